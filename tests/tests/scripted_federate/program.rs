//! The federate of the scenarios that need a process to kill, suspend or see exit.
//!
//! `scripted-federate ADDRESS` joins a running sample federation as `remote`. It then follows one
//! command a line, and prints the outcome of each. The end of its input is the end of `main`.

use std::{io, process, thread};

use federate_sdk::{Error, Result, blocking::Federate};
use rti_tests::{Actor, Federation, PATIENCE};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = std::env::args().nth(1).ok_or("usage: scripted-federate ADDRESS")?;
    let mut federate = Actor::new("remote", Federate::connect(address)?);
    federate.join_federation_execution("remote", Federation::FEDERATE_TYPE, Federation::NAME)?;
    federate.publish_interaction("Note")?;
    federate.subscribe_interaction("Note")?;

    for line in io::stdin().lines() {
        let outcome = match line?.split(' ').collect::<Vec<_>>()[..] {
            ["regulate"] => federate.become_regulating(1, PATIENCE).map(drop),
            ["register"] => federate
                .publish("Beacon", ["Light"])
                .and_then(|()| federate.register("Beacon").map(drop)),
            ["send"] => federate.send("Note"),
            ["burst", count, "and", "exit"] => {
                burst(&mut federate, count.parse()?)?;
                process::exit(0);
            }
            ["burst", count, "and", "return"] => return Ok(burst(&mut federate, count.parse()?)?),
            ["burst", count, "and", "abandon"] => {
                burst(&mut federate, count.parse()?)?;
                // A federate on another thread is never dropped.
                thread::spawn(move || federate.callbacks().count());
                return Ok(());
            }
            ["listen"] => {
                println!("listening");
                return listen(&mut federate);
            }
            ref other => return Err(format!("unknown command {other:?}").into()),
        };
        println!("{}", outcome.as_ref().map_or_else(Error::name, |()| "done"));
    }
    Ok(())
}

/// Sends notes whose tags count up, without waiting for the RTI.
fn burst(federate: &mut Federate, count: u32) -> Result<()> {
    let note = federate.get_interaction_class_handle("Note")?;
    let data = federate.get_parameter_handle(note, "Data")?;
    (0..count)
        .try_for_each(|n| federate.send_interaction(note, [(data, [0; 64])], &n.to_be_bytes()))
}

/// Hears notes until it is killed, or until one's tag is not the next number.
fn listen(federate: &mut Federate) -> Result<(), Box<dyn std::error::Error>> {
    let mut next = None;
    loop {
        let federate_sdk::Callback::ReceiveInteraction { tag, .. } = federate.next_callback()?
        else {
            return Err("heard something other than a note".into());
        };
        let number = u32::from_be_bytes(tag[..].try_into()?);
        if next.replace(number + 1).is_some_and(|next| next != number) {
            return Err(format!("note {number} is out of turn").into());
        }
    }
}
