//! Time steps, with the async API: two federates solve y0' = 1/y1 and y1' = -1/y0, one equation
//! each, by the fourth-order Runge-Kutta method.
//!
//! They exchange values at all four stages of a step, or the method would be only of first order. So
//! logical time counts stages.

use std::{env, time::Duration};

use anyhow::{Context, bail};
use federate_sdk::{Federate, TimeType};
use fom::Variable;

mod fom {
    include!(concat!(env!("OUT_DIR"), "/cosimulation.rs"));
}

const STEP: f64 = 0.1;
const PATIENCE: Duration = Duration::from_secs(60);

/// One variable, and how it changes.
trait Model {
    fn start(&self) -> f64;
    fn slope(&self, own: f64, other: f64) -> f64;
}

struct Growth;
struct Decay;

impl Model for Growth {
    fn start(&self) -> f64 {
        1.1
    }
    fn slope(&self, _: f64, other: f64) -> f64 {
        1.0 / other
    }
}

impl Model for Decay {
    fn start(&self) -> f64 {
        0.9
    }
    fn slope(&self, _: f64, other: f64) -> f64 {
        -1.0 / other
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let (rti, name, model): (_, _, &dyn Model) = match &args[..] {
        [rti, name] if name == "y0" => (rti, name, &Growth),
        [rti, name] if name == "y1" => (rti, name, &Decay),
        _ => bail!("usage: cosimulation RTI-ADDRESS y0|y1"),
    };
    let federation = fom::federation("Cosimulation").time_type(TimeType::Integer64);
    let mut federate = Federate::connect(rti).await?;
    federate.create_or_join(&federation, name, "model").await?;
    federate.publish::<Variable>().await?;
    federate.subscribe::<Variable>().await?;
    let mut variable = federate.register::<Variable>().await?;
    federate.become_regulating(1, PATIENCE).await?;
    federate.become_constrained(PATIENCE).await?;
    federate.wait_for_federates(["y0", "y1"], PATIENCE).await?;
    federate.synchronize("start", PATIENCE).await?;

    let mut stage = 0;
    let mut slope_at = async |own| -> anyhow::Result<f64> {
        stage += 1;
        variable.set_value(own);
        federate.update_at(&mut variable, stage).await?;
        federate.advance_to(stage, PATIENCE).await?;
        let mut other = None;
        for event in federate.pending_events().await? {
            other = event.reflection::<Variable>()?.map_or(other, |update| update.values.value());
        }
        Ok(model.slope(own, other.context("the other model has left")?))
    };

    let mut y = model.start();
    for step in 1..=10 {
        let k1 = slope_at(y).await?;
        let k2 = slope_at(y + STEP / 2.0 * k1).await?;
        let k3 = slope_at(y + STEP / 2.0 * k2).await?;
        let k4 = slope_at(y + STEP * k3).await?;
        y += STEP / 6.0 * (k1 + 2.0 * k2 + 2.0 * k3 + k4);
        println!("{name}({:.1}) = {y:.9}", f64::from(step) * STEP);
    }
    // Each result is sent as the first stage of the next step, and the last has none.
    slope_at(y).await?;
    federate.synchronize("finish", PATIENCE).await?;
    Ok(())
}
