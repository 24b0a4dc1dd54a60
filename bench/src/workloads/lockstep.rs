//! `lockstep`: in each time step, every federate updates all the others and asks to advance.

use anyhow::{Result, ensure};

use crate::{
    api::call,
    federate::{Federate, Heard},
    measurement::Measurement,
    payload::Message,
};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    let federates = federate.options.federates();
    federate.in_turn(Federate::join).await?;
    let entity = federate.publish_entity().await?;
    federate.subscribe_entity().await?;
    federate.meet("declared").await?;
    let object = call!(federate.rti, register_object_instance(entity.class))?;
    federate.discover(federates as u64 - 1).await?;
    federate.meet("ready").await?;
    federate.enable_time().await?;

    let mut step = Step::first(federates);
    let pass = async |federate: &mut Federate<'_>, count| {
        for _ in 0..count {
            let time = step.time();
            let values = [(entity.data, federate.payload.numbered(step.number))];
            call!(federate.rti, update_attribute_values_with_time(object, values, "", time))?;
            call!(federate.rti, time_advance_request(time))?;
            while !step.accept(federate.hear().await?)? {}
        }
        // The steps are the federation's, so only one federate counts them.
        Ok(if federate.index == 0 { count } else { 0 })
    };
    federate.time(pass).await
}

/// Checks that a step brings one update from each other federate, and then its grant.
pub struct Step {
    pub number: u64,
    reflected: Vec<bool>,
}

impl Step {
    pub fn first(federates: usize) -> Self {
        Self { number: 1, reflected: vec![false; federates] }
    }

    pub fn time(&self) -> f64 {
        self.number as f64
    }

    /// Returns whether that was the step's grant.
    pub fn accept(&mut self, heard: Heard) -> Result<bool> {
        match heard {
            Heard::Message(update) => self.reflect(update).map(|()| false),
            Heard::Grant(time) => self.finish(time).map(|()| true),
        }
    }

    fn reflect(&mut self, update: Message) -> Result<()> {
        let Self { number, .. } = *self;
        let belongs = update.sequence == number && update.time == Some(self.time());
        ensure!(belongs, "{update:?} came in step {number}");
        ensure!(!self.reflected[update.sender], "{update:?} came twice");
        self.reflected[update.sender] = true;
        Ok(())
    }

    fn finish(&mut self, granted: f64) -> Result<()> {
        let Self { number, .. } = *self;
        ensure!(granted == self.time(), "step {number} ended with a grant of {granted}");
        // A federate does not reflect its own update.
        let missing = self.reflected.iter().filter(|&&reflected| !reflected).count() - 1;
        ensure!(missing == 0, "step {number} was granted before {missing} of its updates");
        self.number += 1;
        self.reflected.fill(false);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(sender: usize, sequence: u64, time: f64) -> Message {
        Message { sequence, sender, time: Some(time) }
    }

    #[test]
    fn a_step_takes_one_update_from_each_of_the_others_and_then_its_grant() {
        let mut step = Step::first(3);
        assert!(step.reflect(update(1, 2, 1.0)).is_err(), "wrong number");
        assert!(step.reflect(update(1, 1, 2.0)).is_err(), "wrong time");
        step.reflect(update(1, 1, 1.0)).unwrap();
        assert!(step.reflect(update(1, 1, 1.0)).is_err(), "repeated");
        assert!(step.finish(1.0).is_err(), "early grant");
        step.reflect(update(2, 1, 1.0)).unwrap();
        assert!(step.finish(2.0).is_err(), "wrong grant");
        step.finish(1.0).unwrap();
        step.reflect(update(1, 2, 2.0)).unwrap();
    }
}
