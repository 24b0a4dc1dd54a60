//! Save and restore: fills a tank, saves, goes on until the tank bursts, and goes back.
//!
//! The RTI saves what it knows, such as logical times and which objects exist. Attribute values are
//! not among that, so each federate saves its own.

use std::{env, fs, time::Duration};

use anyhow::{Context, Result, bail};
use federate_sdk::{Callback::*, blocking::Federate, encoding::Encoding, typed::Object};
use fom::{Litres, Tank};

mod fom {
    include!(concat!(env!("OUT_DIR"), "/checkpoint.rs"));
}

const PATIENCE: Duration = Duration::from_secs(60);

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [rti, file] = &args[..] else { bail!("usage: checkpoint RTI-ADDRESS FILE") };
    let mut federate = Federate::connect(rti)?;
    federate.create_or_join(&fom::federation("Checkpoint"), "pump", "pump")?;
    federate.publish::<Tank>()?;
    let mut tank = federate.register::<Tank>()?;

    pump(&mut federate, &mut tank, 40.0)?;
    federate.request_federation_save("safe")?;
    take_part(&mut federate, &mut tank, file)?;

    pump(&mut federate, &mut tank, 90.0)?;
    federate.delete_object_instance(tank.handle(), "burst")?;
    println!("the tank bursts");

    federate.request_federation_restore("safe")?;
    take_part(&mut federate, &mut tank, file)?;
    pump(&mut federate, &mut tank, 10.0)
}

/// Takes a minute.
fn pump(federate: &mut Federate, tank: &mut Object<Tank>, more: Litres) -> Result<()> {
    let minute = federate.query_logical_time()?.as_f64() + 1.0;
    federate.advance_to(minute, PATIENCE)?;
    let content = tank.content().unwrap_or_default() + more;
    tank.set_content(content);
    federate.update(tank)?;
    println!("minute {minute}: {content} litres");
    Ok(())
}

/// What every member does in a save or a restore, whoever asked for it.
fn take_part(federate: &mut Federate, tank: &mut Tank, file: &str) -> Result<()> {
    loop {
        match federate.next_callback_within(PATIENCE)?.context("another member is silent")? {
            InitiateFederateSave { .. } => {
                federate.federate_save_begun()?;
                fs::write(file, Litres::to_bytes(&tank.content().unwrap_or_default())?)?;
                federate.federate_save_complete()?;
            }
            InitiateFederateRestore { .. } => {
                tank.set_content(Litres::from_bytes(&fs::read(file)?)?);
                federate.federate_restore_complete()?;
            }
            FederationSaved {} | FederationRestored {} => return Ok(()),
            failure @ (FederationNotSaved { .. }
            | FederationNotRestored { .. }
            | RequestFederationRestoreFailed { .. }) => bail!("{failure:?}"),
            _ => {}
        }
    }
}
