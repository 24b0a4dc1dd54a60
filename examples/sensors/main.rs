//! Regions: a target flies along a coast, and each sensor gets only the updates from its own
//! stretch. The RTI does the filtering, so the rest never reach the sensor.

use std::{env, ops::Range, time::Duration};

use anyhow::{Result, bail};
use federate_sdk::blocking::Federate;
use fom::Target;

mod fom {
    include!(concat!(env!("OUT_DIR"), "/sensors.rs"));
}

const PATIENCE: Duration = Duration::from_secs(60);

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    match &args[..] {
        [rti, name] if name == "target" => fly(join(rti, name)?),
        [rti, name] if name == "west" => watch(join(rti, name)?, 0..40),
        [rti, name] if name == "east" => watch(join(rti, name)?, 30..70),
        _ => bail!("usage: sensors RTI-ADDRESS target|west|east"),
    }
}

fn fly(mut federate: Federate) -> Result<()> {
    federate.publish::<Target>()?;
    let region = federate.create_region_at(&[("Coast", 0..1)])?;
    let mut target = federate.register_with_regions([Target::POSITION], [region])?;
    federate.synchronize("start", PATIENCE)?;

    for kilometre in (0..100).step_by(10) {
        federate.move_region_to(region, &[("Coast", kilometre..kilometre + 1)])?;
        target.set_position(kilometre);
        federate.update(&mut target)?;
    }
    federate.synchronize("finish", PATIENCE)?;
    Ok(())
}

fn watch(mut federate: Federate, stretch: Range<u32>) -> Result<()> {
    let region = federate.create_region_at(&[("Coast", stretch)])?;
    federate.subscribe_attributes_with_regions([Target::POSITION], [region])?;
    federate.synchronize("start", PATIENCE)?;
    federate.synchronize("finish", PATIENCE)?;

    for event in federate.pending_events()? {
        if let Some(kilometre) = event.reflection::<Target>()?.and_then(|it| it.values.position()) {
            println!("contact at {kilometre} km");
        }
    }
    Ok(())
}

/// Returns once all three are there.
fn join(rti: &str, name: &str) -> Result<Federate> {
    let mut federate = Federate::connect(rti)?;
    federate.create_or_join(&fom::federation("Sensors"), name, "sensors")?;
    federate.wait_for_federates(["target", "west", "east"], PATIENCE)?;
    Ok(federate)
}
