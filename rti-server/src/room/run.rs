//! A run of plain sends from one member to the same receivers. Their frames are written once, and
//! each receiver gets them in one piece.

use bytes::BytesMut;
use rti_protocol::{Delivery, FederateHandle, PlainSend, wire};

use super::seat::SeatId;
use crate::connection::Frames;

#[derive(Default)]
pub struct Run {
    pub receivers: Vec<FederateHandle>,
    /// Those of them that speak the native protocol.
    pub native: Vec<SeatId>,
    /// The others, whose frames are numbered one by one.
    pub others: Vec<FederateHandle>,
    /// One of them is congested.
    pub feeds_congested: bool,
    frames: BytesMut,
    spares: wire::Spares,
}

impl Run {
    #[inline]
    pub fn add(&mut self, send: &PlainSend<'_>, delivery: &Delivery) {
        if !self.native.is_empty() {
            wire::put_plain_callback(send, delivery, &mut self.frames);
        }
    }

    /// Hands the frames to each native receiver, and starts afresh.
    pub fn end(&mut self, mut deliver: impl FnMut(SeatId, Frames<'_>)) {
        let size = self.frames.len();
        let frames = Frames::of(&mut self.frames);
        self.native.drain(..).for_each(|seat| deliver(seat, frames.clone()));
        self.frames.clear();
        self.spares.renew(&mut self.frames, size);
        self.receivers.clear();
        self.others.clear();
        self.feeds_congested = false;
    }
}
