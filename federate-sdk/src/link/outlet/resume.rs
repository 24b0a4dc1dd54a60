//! Going on over a new connection when one has dropped.
//!
//! It happens on a thread of its own, because the program may be computing for longer than the RTI
//! waits. The program's side reads the old connection to its end, and then asks for the successor.

use std::{
    io,
    net::Shutdown,
    sync::{Arc, Weak},
    task::{Context, Poll, Waker},
    thread,
    time::{Duration, Instant},
};

use bytes::BytesMut;
use rti_protocol::session::{Output, Refusal};

use super::{Ending, Outlet, State};
use crate::{
    client::Ticket,
    link::{HANDSHAKE, framing::read_answer, transport::Transport},
};

/// The pause between attempts doubles from the first of these to the second.
const PAUSES: (Duration, Duration) = (Duration::from_millis(10), Duration::from_millis(500));

#[derive(Debug)]
pub(super) enum Health {
    Up,
    /// With the reader, if it waits for the outcome.
    Resuming(Option<Waker>),
    Down(String),
}

/// A connection, and what its reader needs in order to take over from the one before.
#[derive(Clone, Debug)]
pub struct Leg {
    pub transport: Arc<Transport>,
    /// In the native protocol, how many of the RTI's bytes precede this connection's.
    pub from: Option<u64>,
    /// What was read together with the answer to the resume.
    pub first: BytesMut,
}

impl Outlet {
    /// The connection after `ended`, which has ended for this `cause`.
    pub fn poll_successor(
        self: &Arc<Self>,
        cx: &mut Context<'_>,
        ended: &Arc<Transport>,
        cause: &str,
    ) -> Poll<Result<Leg, String>> {
        let state = &mut *self.state.lock();
        if !Arc::ptr_eq(&state.leg.transport, ended) {
            return Poll::Ready(Ok(state.leg.clone()));
        }
        self.dropped(state, cause.to_owned());
        if let Health::Down(cause) = &state.health {
            return Poll::Ready(Err(cause.clone()));
        }
        state.health = Health::Resuming(Some(cx.waker().clone()));
        Poll::Pending
    }

    pub(super) fn dropped(self: &Arc<Self>, state: &mut State, cause: String) {
        if !matches!(state.health, Health::Up) {
            return;
        }
        let Some(ticket) = state.ticket.filter(|ticket| !ticket.grace.is_zero()) else {
            return state.give_up(cause);
        };
        tracing::info!("{cause}; resuming");
        state.leg.transport.shut(Shutdown::Both);
        state.health = Health::Resuming(None);
        let (outlet, why) = (Arc::downgrade(self), cause.clone());
        let resume = move || keep_trying(&outlet, ticket, &why);
        if thread::Builder::new().name("federate-resume".into()).spawn(resume).is_err() {
            state.give_up(cause);
        }
    }

    fn try_to_resume(
        self: &Arc<Self>,
        ticket: Ticket,
        timeout: Duration,
    ) -> io::Result<Result<(), Refusal>> {
        let (transport, node) = self.dial(timeout)?;
        let (claim, from) = self.state.lock().framing.claim(ticket.session);
        transport.open_with(&claim)?;
        let mut first = BytesMut::new();
        let answer = read_answer(ticket.session, &transport, &mut first, Instant::now() + timeout)?;
        let state = &mut *self.state.lock();
        Ok(answer.and_then(|it| state.framing.rewind(it, &mut state.output)).map(|()| {
            (state.leg, state.node) = (Leg { transport: transport.into(), from, first }, node);
            state.set_health(Health::Up);
            if state.ending != Ending::No {
                // The Federate Protocol does not send it again, and a second one is never read.
                state.terminate();
            }
            self.write(state);
        }))
    }
}

fn keep_trying(outlet: &Weak<Outlet>, ticket: Ticket, cause: &str) {
    let (began, (mut pause, longest)) = (Instant::now(), PAUSES);
    let is_wanted =
        |outlet: &Arc<Outlet>| matches!(outlet.state.lock().health, Health::Resuming(_));
    while let Some(outlet) = outlet.upgrade().filter(is_wanted) {
        // One attempt that hangs must leave time for others.
        let failure = match outlet.try_to_resume(ticket, HANDSHAKE.min(ticket.grace / 2)) {
            Ok(Ok(())) => return,
            Ok(Err(refusal)) => refusal.to_string(),
            Err(error) if began.elapsed() >= ticket.grace => error.to_string(),
            // A program that is ending does not wait for an RTI that has stopped.
            Err(error)
                if error.kind() == io::ErrorKind::ConnectionRefused
                    && outlet.state.lock().ending != Ending::No =>
            {
                error.to_string()
            }
            Err(_) => {
                drop(outlet);
                thread::sleep(pause);
                pause = longest.min(2 * pause);
                continue;
            }
        };
        return outlet.state.lock().give_up(format!("{cause}, and resuming failed: {failure}"));
    }
}

impl State {
    pub(super) fn give_up(&mut self, cause: String) {
        self.output = Output::default();
        self.set_health(Health::Down(cause));
    }

    fn set_health(&mut self, health: Health) {
        if let Health::Resuming(Some(reader)) = std::mem::replace(&mut self.health, health) {
            reader.wake();
        }
    }
}
