//! Reading the RTI's clock, on a connection apart from the session.

use std::{
    io::{self, ErrorKind},
    sync::Arc,
    time::Instant,
};

use bytes::{Buf, BytesMut};
use rti_protocol::wire::clock;
use uuid::Uuid;

use super::{HANDSHAKE, Link, outlet::Outlet, transport::Transport};
use crate::real_time::{Clock, Estimate};

impl Link {
    /// Measures once, and has that repeated for as long as this link lasts.
    pub async fn follow_clock(&mut self, session: Uuid) -> io::Result<Clock> {
        let (outlet, later) = (self.outlet.clone(), Arc::downgrade(&self.outlet));
        let again = move || later.upgrade().map(|outlet| measure(outlet, session));
        let follow = move || Clock::follow(measure(outlet, session)?, again);
        if self.blocks { follow() } else { tokio::task::spawn_blocking(follow).await? }
    }
}

fn measure(outlet: Arc<Outlet>, session: Uuid) -> io::Result<Estimate> {
    let (transport, _) = outlet.dial(HANDSHAKE)?;
    // A federate that is dropped meanwhile must not be kept.
    drop(outlet);
    let (mut input, deadline) = (BytesMut::with_capacity(64), Instant::now() + HANDSHAKE);
    let mut exchange = |question: &[u8]| {
        transport.open_with(question)?;
        read_answer(&transport, &mut input, deadline)
    };
    match exchange(&clock::opening(session)) {
        Ok(clock::GREETING) => {}
        Err(error) if error.kind() == ErrorKind::TimedOut => return Err(error),
        _ => {
            return Err(io::Error::other(
                "it has ended the session, or is too old to tell the time",
            ));
        }
    }
    let mut read = || {
        let asked = Instant::now();
        let time = clock::decode(exchange(&[clock::QUESTION])?);
        Ok(Estimate::new(asked, time, Instant::now()))
    };
    (1..clock::READINGS).try_fold(read()?, |estimate, _| read().map(|it| estimate.narrowed(it)))
}

fn read_answer(
    transport: &Transport,
    input: &mut BytesMut,
    deadline: Instant,
) -> io::Result<[u8; 8]> {
    loop {
        if let Some(&answer) = input.first_chunk::<8>() {
            input.advance(answer.len());
            return Ok(answer);
        }
        transport.read_more(input, deadline)?;
    }
}
