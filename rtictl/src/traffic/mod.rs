//! A federation's traffic, for the commands that show, record and replay it.

mod leaves;
mod lines;
mod live;
mod recording;

pub use leaves::for_each_leaf;
pub use lines::{Line, Selection};
pub use live::{Fidelity, Live};
pub use recording::{Recorder, Recording};
use rti_protocol::tap::{Batch, Scene, Sighting};

/// The sightings in a batch's encoded events.
pub fn sightings(scene: &mut Scene, wall: u64, events: &[u8]) -> anyhow::Result<Vec<Sighting>> {
    let batch = Batch::decode(wall, events)?;
    Ok(batch.unpacked().map(|event| scene.see(wall, event?)).collect::<Result<_, _>>()?)
}
