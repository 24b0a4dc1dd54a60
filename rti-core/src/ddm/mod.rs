//! Data distribution: the regions that attributes are updated with, and finding overlaps.
//!
//! Each federate's own regions are [`rti_protocol::rules::Regions`]. Those that it subscribes with
//! are kept with its other subscriptions.

mod associations;
mod index;
mod kinds;
mod regional;

pub use associations::{Association, Associations};
pub use index::Index;
pub use kinds::Kinds;
pub use regional::Regional;
use rti_protocol::Extent;

/// Where a message is sent to: some regions, or with `None` the default region.
pub type Footprint<'a> = Option<&'a [Extent]>;

/// Whether a subscription with `region`, or with `None` the default region, hears `sent`.
#[inline]
pub fn overlaps(sent: Footprint<'_>, region: Option<&Extent>) -> bool {
    // The default region spans every dimension, so it meets whatever has one.
    let has_dimensions = |extent: &Extent| !extent.ranges().is_empty();
    match (sent, region) {
        (None, None) => true,
        (None, Some(region)) => has_dimensions(region),
        (Some(sent), None) => sent.iter().any(has_dimensions),
        (Some(sent), Some(region)) => sent.iter().any(|sent| sent.overlaps(region)),
    }
}
