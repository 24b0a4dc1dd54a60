//! Subscriptions with regions, without their ranges.
//!
//! However many regions there are, few subscriptions differ in anything else. So a question that does
//! not depend on the ranges is answered without going through the regions.

use rti_protocol::Extent;

use super::overlaps;

#[derive(Clone, Debug)]
pub struct Kinds<T>(Vec<Kind<T>>);

#[derive(Clone, Debug)]
struct Kind<T> {
    subscription: T,
    meets_default: bool,
    count: usize,
}

impl<T: Clone + PartialEq> Kinds<T> {
    pub fn add(&mut self, extent: &Extent, subscription: &T) {
        match self.position(extent, subscription) {
            Some(index) => self.0[index].count += 1,
            None => self.0.push(Kind {
                subscription: subscription.clone(),
                meets_default: overlaps(None, Some(extent)),
                count: 1,
            }),
        }
    }

    pub fn remove(&mut self, extent: &Extent, subscription: &T) {
        let Some(index) = self.position(extent, subscription) else { return };
        self.0[index].count -= 1;
        if self.0[index].count == 0 {
            self.0.remove(index);
        }
    }

    fn position(&self, extent: &Extent, subscription: &T) -> Option<usize> {
        let meets_default = overlaps(None, Some(extent));
        self.0
            .iter()
            .position(|it| it.meets_default == meets_default && it.subscription == *subscription)
    }

    /// The subscriptions, without most repeats and in no particular order.
    pub fn distinct(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|kind| &kind.subscription)
    }

    /// Those of [`distinct`](Self::distinct) that hear what is sent to the default region.
    pub fn meeting_default(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter(|kind| kind.meets_default).map(|kind| &kind.subscription)
    }
}

impl<T> Default for Kinds<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
