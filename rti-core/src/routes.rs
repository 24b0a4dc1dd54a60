//! Where earlier sends went, so that one like them needs no judging.
//!
//! A route is only ever a copy of what the full rules have just done. All are forgotten at any input
//! that is not a plain send, so none can be out of date.

use rti_protocol::*;
use smallvec::SmallVec;

use crate::{ByFederate, Federates, objects::Shape};

/// How many routes one sender has. The oldest makes way for a new one.
const MOST: usize = 16;

#[derive(Debug, Default)]
pub struct Routes {
    by_sender: ByFederate<Vec<Route>>,
    /// The input that is being handled is a plain send.
    pub is_learning: bool,
    /// Where a [`Cut`] is put together.
    room: Vec<u8>,
}

#[derive(Debug)]
pub struct Route {
    pub kind: Kind,
    /// The numbers of the attributes or parameters.
    pub handles: SmallVec<u32, 8>,
    /// Each gets all of the message, at once.
    pub receivers: Federates,
    pub cuts: Vec<Cut>,
    pub delivery: Delivery,
    /// How many have taken it. The MOM counts them when it is forgotten.
    pub taken: u64,
}

/// Receivers who get the same part of an update.
#[derive(Debug)]
pub struct Cut {
    /// For each of the route's handles.
    pub kept: Vec<bool>,
    pub receivers: Federates,
}

#[derive(Debug)]
pub enum Kind {
    /// Of any object of this shape that has no update regions.
    Update(Shape),
    Interaction(InteractionClassHandle),
}

impl Route {
    /// The sender and the receivers, if any message has taken it.
    pub fn parties(&self) -> impl Iterator<Item = FederateHandle> {
        let cuts = self.cuts.iter().flat_map(|cut| &cut.receivers);
        let all = [&self.delivery.producer].into_iter().chain(&self.receivers).chain(cuts);
        all.copied().filter(|_| self.taken > 0)
    }
}

impl Routes {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_sender.is_empty()
    }

    /// Passes `send` on by the first of the sender's routes that `fits`, if there is one, and gives
    /// its transportation type.
    #[inline]
    pub fn take(
        &mut self,
        sender: FederateHandle,
        send: &PlainSend<'_>,
        fits: impl Fn(&Kind) -> bool,
        mut pass_on: impl FnMut(&[FederateHandle], &PlainSend<'_>, &Delivery),
    ) -> Option<TransportationTypeHandle> {
        let mut own = self.by_sender.get_mut(&sender).into_iter().flatten();
        let route = own.find(|it| send.has_exactly(&it.handles) && fits(&it.kind))?;
        route.taken += 1;
        if !route.receivers.is_empty() {
            pass_on(&route.receivers, send, &route.delivery);
        }
        for Cut { kept, receivers } in &route.cuts {
            pass_on(receivers, &send.only(kept, &mut self.room), &route.delivery);
        }
        Some(route.delivery.transportation)
    }

    /// Gives the route that has made way.
    pub fn learn(&mut self, route: Route) -> Option<Route> {
        let routes = self.by_sender.entry(route.delivery.producer).or_default();
        routes.push(route);
        (routes.len() > MOST).then(|| routes.remove(0))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Route> {
        self.by_sender.values().flatten()
    }

    pub fn forget(&mut self) -> impl Iterator<Item = Route> + use<> {
        std::mem::take(&mut self.by_sender).into_values().flatten()
    }
}
