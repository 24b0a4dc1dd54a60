//! `typed` and `untyped`: federate 0 streams an aircraft's `Spatial` to federate 1, through the
//! generated types or as the same bytes made beforehand.

use anyhow::{Result, bail, ensure};
use federate_sdk::{Callback, encoding::Encoding};

use self::fom::{Aircraft, Location, Motion, Spatial, Vector};
use crate::{api::call, federate::Federate, measurement::Measurement};

mod fom {
    include!(concat!(env!("OUT_DIR"), "/spatial.rs"));
}

pub async fn run(federate: &mut Federate<'_>, typed: bool) -> Result<Measurement> {
    federate.in_turn(join).await?;
    if federate.index == 0 {
        publish(federate, typed).await
    } else {
        subscribe(federate, typed).await
    }
}

async fn join(federate: &mut Federate<'_>) -> Result<()> {
    let (name, federation) = (format!("f{}", federate.index), &federate.federation);
    let modules = fom::modules();
    call!(
        federate.rti,
        join_federation_execution_with_modules(&name, "bench", federation, modules)
    )?;
    Ok(())
}

async fn publish(federate: &mut Federate<'_>, typed: bool) -> Result<Measurement> {
    call!(federate.rti, publish::<Aircraft>())?;
    federate.meet("declared").await?;
    let mut aircraft = call!(federate.rti, register::<Aircraft>())?;
    let attribute = call!(federate.rti, handles::<Aircraft>())?.attribute(Aircraft::SPATIAL);
    federate.meet("ready").await?;

    let (mut sequences, mut bytes) = (0.., Bytes::new()?);
    let pass = async |federate: &mut Federate<'_>, count| {
        for sequence in sequences.by_ref().take(count as usize) {
            if typed {
                aircraft.set_spatial(spatial(sequence));
                call!(federate.rti, update(&mut aircraft))?;
            } else {
                let values = [(attribute, bytes.of(sequence))];
                call!(federate.rti, update_attribute_values(aircraft.handle(), values, ""))?;
            }
        }
        Ok(0)
    };
    federate.time(pass).await
}

async fn subscribe(federate: &mut Federate<'_>, typed: bool) -> Result<Measurement> {
    call!(federate.rti, subscribe::<Aircraft>())?;
    let attribute = call!(federate.rti, handles::<Aircraft>())?.attribute(Aircraft::SPATIAL);
    federate.meet("declared").await?;
    federate.discover(1).await?;
    federate.meet("ready").await?;

    let (mut sequences, mut bytes) = (0.., Bytes::new()?);
    let pass = async |federate: &mut Federate<'_>, count| {
        for sequence in sequences.by_ref().take(count as usize) {
            let is_right = if typed {
                let event = call!(federate.rti, next_event())?;
                let Some(reflection) = event.reflection::<Aircraft>()? else {
                    bail!("expected an update")
                };
                reflection.values.spatial() == Some(spatial(sequence))
            } else {
                let callback = call!(federate.rti, next_callback())?;
                let Callback::ReflectAttributeValues { values, .. } = callback else {
                    bail!("expected an update")
                };
                values.get(attribute) == Some(bytes.of(sequence))
            };
            ensure!(is_right, "update {sequence} is missing or has changed");
        }
        Ok(count)
    };
    federate.time(pass).await
}

fn spatial(sequence: u64) -> Spatial {
    let vector = |x| Vector { x, y: x + 0.25, z: x + 0.5 };
    Spatial::Moving(Motion {
        location: Location { x: sequence as f64, y: 1e6, z: -1e6 },
        is_frozen: false,
        orientation: vector(1.0),
        velocity: vector(2.0),
        acceleration: vector(3.0),
        rotation: vector(4.0),
    })
}

/// An encoded [`spatial`], of which only the number that changes is written again.
struct Bytes(Vec<u8>);

impl Bytes {
    fn new() -> Result<Self> {
        Ok(Self(Spatial::to_bytes(&spatial(0))?))
    }

    fn of(&mut self, sequence: u64) -> &[u8] {
        self.0[8..16].copy_from_slice(&(sequence as f64).to_be_bytes());
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_workloads_send_the_same_84_bytes() {
        let typed = Spatial::to_bytes(&spatial(77)).unwrap();
        assert_eq!((typed.len(), &typed[..]), (84, Bytes::new().unwrap().of(77)));
    }
}
