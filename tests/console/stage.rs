//! The federates that the console's tests look at.
//!
//! `console-stage ADDRESS stuck TEXT` stages a federation that `laggard` holds up, with `TEXT` at the
//! end of every name and value. `console-stage ADDRESS crowd COUNT` stages that many moving objects.
//! It prints `ready`, and then what the radar is granted and told, until it is killed or the RTI ends.

use std::{env, thread, time::Duration};

use federate_sdk::{blocking::Federate, encoding::Encoding, *};
use rti_tests::PATIENCE;

type Outcome<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const ATTRIBUTES: [&str; 3] = ["Position", "Cargo", "Serial"];

/// This many objects are updated, and then there is a rest.
const ROUND: usize = 1000;
const REST: Duration = Duration::from_millis(100);

fn main() -> Outcome {
    let args = Vec::from_iter(env::args().skip(1));
    match &args[..] {
        [rti, scene, text] if scene == "stuck" => stuck(&Stage { rti, text }),
        [rti, scene, count] if scene == "crowd" => crowd(&Stage { rti, text: "" }, count.parse()?),
        _ => Err("usage: console-stage ADDRESS stuck TEXT | crowd COUNT".into()),
    }
}

/// The radar waits for the ship, and both for the laggard. The bystander regulates too, far ahead.
fn stuck(stage: &Stage) -> Outcome {
    let [mut bystander, mut ship, mut laggard, mut radar] = [
        stage.join("bystander")?,
        stage.join("ship")?,
        stage.join("laggard")?,
        stage.join("radar")?,
    ];
    bystander.become_regulating(15.0, PATIENCE)?;
    laggard.become_regulating(1.0, PATIENCE)?;
    ship.become_regulating(2.0, PATIENCE)?;
    for (federate, time) in [(&mut ship, 6.0), (&mut radar, 7.0)] {
        federate.become_constrained(PATIENCE)?;
        federate.time_advance_request(time)?;
        federate.flush()?;
    }
    let (class, name) = (publish(&mut ship, "Ship")?, format!("Argo{}", stage.text));
    ship.reserve_object_instance_name(&name)?;
    let argo = ship.register_object_instance_with_name(class, &name)?;
    stage.sail(ship, radar, &[argo])
}

/// Every thousandth object is a tug.
fn crowd(stage: &Stage, count: usize) -> Outcome {
    let mut fleet = stage.join("fleet")?;
    let (ship, tug) = (publish(&mut fleet, "Ship")?, publish(&mut fleet, "Ship.Tug")?);
    let register = |n| fleet.register_object_instance(if n % 1000 == 0 { tug } else { ship });
    let objects: Vec<_> = (1..=count).map(register).collect::<Result<_>>()?;
    let _idle: Vec<_> =
        (1..=60).map(|n| stage.join(&format!("idle {n}"))).collect::<Result<_>>()?;
    stage.sail(fleet, stage.join("radar")?, &objects)
}

struct Stage<'a> {
    rti: &'a str,
    text: &'a str,
}

impl Stage<'_> {
    fn join(&self, name: &str) -> Result<Federate> {
        let Self { rti, text } = *self;
        let model = FomModule::new("Harbour.xml", include_str!("Harbour.xml"));
        let spec = FederationSpec::new(format!("Harbour{text}")).module(model);
        let mut federate = Federate::connect(rti)?;
        federate.create_or_join(&spec, &format!("{name}{text}"), &format!("vessel{text}"))?;
        Ok(federate)
    }

    /// The RTI keeps no values, so they are sent again and again.
    fn sail(
        &self,
        mut owner: Federate,
        mut radar: Federate,
        ships: &[ObjectInstanceHandle],
    ) -> Outcome {
        let (class, hail) =
            (radar.get_object_class_handle("Ship")?, radar.get_interaction_class_handle("Hail")?);
        let words = radar.get_parameter_handle(hail, "Words")?;
        let [position, cargo, serial] = attributes(&mut radar, class)?;
        radar.subscribe_object_class_attributes(class, [position])?;
        radar.subscribe_interaction_class(hail)?;
        owner.flush()?;
        radar.flush()?;
        println!("ready");

        let load = String::to_bytes(&format!("tea{}", self.text))?;
        for (round, part) in ships.chunks(ROUND).cycle().enumerate() {
            for (n, &ship) in (round * ROUND % ships.len().next_multiple_of(ROUND)..).zip(part) {
                let (sine, cosine) = (n as f64 * 2.4 + round as f64 / 500.0).sin_cos();
                let radius = 12.5 * (n as f64).sqrt();
                let values = [
                    (
                        position,
                        <[f64; 2]>::to_bytes(&[1.5 + radius * cosine, radius * sine - 2.25])?,
                    ),
                    (cargo, load.clone()),
                    (serial, i64::to_bytes(&(i64::MAX - n as i64))?),
                ];
                owner.update_attribute_values(ship, values, "")?;
            }
            owner.flush()?;
            for callback in radar.pending_callbacks()? {
                match callback {
                    Callback::TimeAdvanceGrant { time } => println!("granted {time}"),
                    Callback::ReceiveInteraction { values, .. } => {
                        println!(
                            "told {}",
                            String::from_bytes(values.get(words).ok_or("no words")?)?
                        );
                    }
                    _ => {}
                }
            }
            thread::sleep(REST);
        }
        Ok(())
    }
}

fn attributes(federate: &mut Federate, class: ObjectClassHandle) -> Result<[AttributeHandle; 3]> {
    let [a, b, c] = ATTRIBUTES.map(|name| federate.get_attribute_handle(class, name));
    Ok([a?, b?, c?])
}

fn publish(federate: &mut Federate, class: &str) -> Result<ObjectClassHandle> {
    let class = federate.get_object_class_handle(class)?;
    let attributes = attributes(federate, class)?;
    federate.publish_object_class_attributes(class, attributes).map(|()| class)
}
