//! `events`: tokens hop between federates, far apart in time, so the RTI must cross empty time.

use std::iter::successors;

use anyhow::{Result, ensure};

use super::mix;
use crate::{
    api::call,
    federate::{Federate, Heard},
    measurement::Measurement,
    payload::Message,
};

const TOKENS_EACH: usize = 2;
const LONGEST_HOP: u64 = 1000;

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    let (federates, seed) = (federate.options.federates(), federate.options.seed);
    federate.in_turn(Federate::join).await?;
    let mut classes = Vec::new();
    for holder in 0..federates {
        classes.push(federate.publish_interaction(&format!("Event{holder}")).await?);
    }
    federate.subscribe_interaction(&format!("Event{}", federate.index)).await?;
    federate.enable_time().await?;

    let mut begin = 0;
    let pass = async |federate: &mut Federate<'_>, count| {
        let course = Course::new(federates, seed, begin, count);
        let mut holder = Holder::new(course, federate.index);
        while holder.time < course.end {
            for token in holder.tokens.drain(..).filter_map(|token| course.hop(token)) {
                let (event, time) = (classes[token.holder], token.time as f64);
                let values = [(event.data, federate.payload.numbered(token.state))];
                call!(federate.rti, send_interaction_with_time(event.class, values, "", time))?;
            }
            call!(federate.rti, next_message_request(course.end as f64))?;
            loop {
                match federate.hear().await? {
                    Heard::Message(event) => holder.receive(event)?,
                    Heard::Grant(time) => break holder.grant(time)?,
                }
            }
        }
        begin = course.end;
        holder.finish()
    };
    federate.time(pass).await
}

#[derive(Clone, Copy)]
struct Token {
    state: u64,
    holder: usize,
    time: u64,
}

/// Where all tokens go during one pass. Any federate can work that out alone.
#[derive(Clone, Copy)]
struct Course {
    federates: usize,
    seed: u64,
    begin: u64,
    end: u64,
}

impl Course {
    /// A course that is long enough for about `events` hops.
    fn new(federates: usize, seed: u64, begin: u64, events: u64) -> Self {
        let length = events * (LONGEST_HOP / 2) / (TOKENS_EACH * federates) as u64;
        Self { federates, seed, begin, end: begin + length }
    }

    fn starts(self) -> impl Iterator<Item = Token> {
        (0..TOKENS_EACH * self.federates).map(move |number| Token {
            state: mix(self.seed).wrapping_add(number as u64),
            holder: number / TOKENS_EACH,
            time: self.begin,
        })
    }

    /// Where `token` goes next, unless that lies past the end.
    fn hop(self, token: Token) -> Option<Token> {
        let state = mix(token.state);
        let skipped = state as u32 as usize % (self.federates - 1);
        let holder = (token.holder + 1 + skipped) % self.federates;
        let time = token.time + 1 + (state >> 32) % LONGEST_HOP;
        (time <= self.end).then_some(Token { state, holder, time })
    }

    fn arrivals(self, holder: usize) -> impl Iterator<Item = Token> {
        self.starts()
            .flat_map(move |start| successors(self.hop(start), move |&token| self.hop(token)))
            .filter(move |token| token.holder == holder)
    }
}

/// One federate's tokens, and the checks on how they arrive.
struct Holder {
    course: Course,
    index: usize,
    time: u64,
    /// The tokens to pass on, all at `time`.
    tokens: Vec<Token>,
    /// The events that wait for their grant.
    events: Vec<Message>,
    received: u64,
    checksum: u64,
}

impl Holder {
    fn new(course: Course, index: usize) -> Self {
        let tokens = course.starts().filter(|token| token.holder == index).collect();
        let time = course.begin;
        Self { course, index, time, tokens, events: Vec::new(), received: 0, checksum: 0 }
    }

    fn receive(&mut self, event: Message) -> Result<()> {
        ensure!(event.time > Some(self.time as f64), "{event:?} came at time {}", self.time);
        self.events.push(event);
        Ok(())
    }

    fn grant(&mut self, time: f64) -> Result<()> {
        self.time = time as u64;
        for event in self.events.drain(..) {
            ensure!(event.time == Some(time), "{event:?} came with a grant of {time}");
            let token = Token { state: event.sequence, holder: self.index, time: self.time };
            self.received += 1;
            self.checksum = add_to_checksum(self.checksum, token);
            self.tokens.push(token);
        }
        Ok(())
    }

    /// Returns how many events came, if they were the right ones.
    fn finish(self) -> Result<u64> {
        let replayed = self.course.arrivals(self.index).fold(0, add_to_checksum);
        ensure!(self.checksum == replayed, "the events differ from those of a sequential replay");
        Ok(self.received)
    }
}

fn add_to_checksum(sum: u64, token: Token) -> u64 {
    sum.wrapping_add(token.state ^ token.time)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holder() -> Holder {
        Holder::new(Course::new(3, 1, 100, 30), 0)
    }

    fn event(sequence: u64, time: u64) -> Message {
        Message { sequence, sender: 1, time: Some(time as f64) }
    }

    #[test]
    fn an_event_must_lie_ahead_and_match_its_grant() {
        let mut holder = holder();
        assert!(holder.receive(event(0, 100)).is_err());
        assert!(holder.receive(Message { time: None, ..event(0, 101) }).is_err());
        holder.receive(event(0, 101)).unwrap();
        assert!(holder.grant(102.0).is_err());
    }

    #[test]
    fn a_lost_event_fails_the_replay() {
        let mut arrivals = Vec::from_iter(holder().course.arrivals(0));
        arrivals.sort_by_key(|token| token.time);
        let deliver = |tokens: &[Token]| {
            let mut holder = holder();
            for token in tokens {
                holder.receive(event(token.state, token.time)).unwrap();
                holder.grant(token.time as f64).unwrap();
            }
            holder.finish()
        };
        assert_eq!(deliver(&arrivals).unwrap(), arrivals.len() as u64);
        assert!(deliver(&arrivals[1..]).is_err());
    }
}
