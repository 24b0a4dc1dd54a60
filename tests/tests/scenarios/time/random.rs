//! Seeded random federations, checked against what time management promises.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;

const END: i64 = 60;

/// A federate, and what the rules allow it to hear.
struct Player {
    actor: Actor,
    lookahead: i64,
    now: i64,
    /// The lowest timestamp that may still arrive.
    open_from: i64,
    request: Option<Request>,
    /// The messages that others have sent and that have not arrived.
    due: BTreeSet<MessageRetractionHandle>,
    /// The timestamps that have arrived since the request.
    arrived: Vec<i64>,
}

#[derive(Clone, Copy)]
struct Request {
    to: i64,
    strict: bool,
    next_message: bool,
}

impl Player {
    fn request(&mut self, request: Request) -> Result<()> {
        self.request = Some(request);
        match (request.next_message, request.strict) {
            (false, true) => self.actor.time_advance_request(request.to),
            (false, false) => self.actor.time_advance_request_available(request.to),
            (true, true) => self.actor.next_message_request(request.to),
            (true, false) => self.actor.next_message_request_available(request.to),
        }
    }

    fn listen(&mut self) {
        for callback in self.actor.heard() {
            let Request { to, strict, next_message } = self.request.expect("it is advancing");
            match callback {
                ReceiveInteraction {
                    delivery: Delivery { timestamp: Some(stamp), .. }, ..
                } => {
                    let time = stamp.time.as_i64().unwrap();
                    assert!((self.open_from..=to).contains(&time), "{time} is out of place");
                    assert!(self.due.remove(&stamp.retraction.unwrap()), "{stamp:?} is not due");
                    self.open_from = time;
                    self.arrived.push(time);
                }
                TimeAdvanceGrant { time } => {
                    let first = std::mem::take(&mut self.arrived).first().copied();
                    self.now = first.filter(|_| next_message).unwrap_or(to);
                    assert_eq!(time, self.now);
                    self.open_from = self.open_from.max(self.now + i64::from(strict));
                    self.request = None;
                }
                other => panic!("unexpected {other:?}"),
            }
        }
    }
}

fn play(rti: &Rti, seed: u64) -> Outcome {
    let mut rng = Rng::with_seed(seed);
    let federation = talking(rti).named(&format!("seed {seed}"));
    let mut players = Vec::new();
    for index in 0..rng.usize(2..=4) {
        let lookahead = rng.i64(0..=3);
        let actor = federation.clone().timed(lookahead).member(&format!("player {index}"))?;
        let (due, arrived) = Default::default();
        players.push(Player {
            actor,
            lookahead,
            now: 0,
            open_from: 0,
            request: None,
            due,
            arrived,
        });
    }

    while !players.is_empty() {
        players.iter_mut().for_each(Player::listen);
        let idle = (0..players.len()).filter(|&index| players[index].request.is_none());
        let index = rng.choice(Vec::from_iter(idle)).expect("somebody can move");
        let mut player = players.swap_remove(index);
        if player.open_from > END {
            let last = TimeType::Integer64.tick(END.into())?;
            assert!(player.due.iter().all(|message| message.time > last), "a message is missing");
            continue;
        }
        for _ in 0..rng.usize(..3) {
            let time = (player.now + player.lookahead).max(player.open_from) + rng.i64(0..4);
            let message = retractable(player.actor.send_at(time, "Ping"));
            if time > player.now + player.lookahead + 1 && rng.u8(..4) == 0 {
                player.actor.retract(message)?;
            } else {
                players.iter_mut().for_each(|other| _ = other.due.insert(message));
            }
        }
        let to = player.now + rng.i64(0..12);
        player.request(Request { to, strict: rng.bool(), next_message: rng.bool() })?;
        players.push(player);
    }
    Ok(())
}

#[apply(scenario)]
fn nothing_arrives_late_or_out_of_order_and_nobody_waits_for_ever(rti: &Rti) {
    for seed in 0..12 {
        println!("seed {seed}");
        play(rti, seed)?;
    }
}
