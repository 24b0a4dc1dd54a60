//! Tables through saves and restores.

use crate::prelude::*;

/// A federate with a table, through which all its events go.
struct Keeper {
    federate: Federate,
    ferries: Objects<Ferry>,
}

impl Keeper {
    fn tracking(mut federate: Federate) -> Result<Self> {
        Ok(Self { ferries: federate.track()?, federate })
    }

    /// Takes all that has arrived before it applies any, and does its part in saves and restores.
    fn step(&mut self) -> Result<()> {
        self.federate.flush()?;
        for event in self.federate.pending_events()? {
            self.federate.apply(&mut self.ferries, &event)?;
            match event.callback {
                InitiateFederateSave { .. } => {
                    self.federate.federate_save_begun()?;
                    self.federate.federate_save_complete()?;
                }
                InitiateFederateRestore { .. } => self.federate.federate_restore_complete()?,
                _ => {}
            }
        }
        Ok(())
    }

    fn until(&mut self, wanted: Callback) -> Result<()> {
        loop {
            let event = self.federate.next_event()?;
            self.federate.apply(&mut self.ferries, &event)?;
            if event.callback == wanted {
                return self.federate.flush();
            }
        }
    }
}

fn finish(mut keepers: [&mut Keeper; 2], outcome: Callback) -> Result<()> {
    keepers.iter_mut().try_for_each(|keeper| keeper.step())?;
    keepers.iter_mut().try_for_each(|keeper| keeper.until(outcome.clone()))
}

#[apply(scenario)]
fn a_request_that_meets_a_save_is_answered_after_it(rti: &Rti) {
    let [owner, tower] = join(rti, ["owner", "tower"])?;
    let mut owner = Keeper::tracking(owner)?;
    let ferry = owner.ferries.insert(marta(&mut owner.federate)?);
    owner.federate.flush()?;
    let mut tower = Keeper::tracking(tower)?;
    tower.federate.request_federation_save("noon")?;

    finish([&mut owner, &mut tower], FederationSaved {})?;
    tower.step()?;
    assert_eq!(tower.ferries[ferry].name(), Some("Marta"));
}

#[apply(scenario)]
fn a_restore_drops_newer_objects_and_brings_back_deleted_ones(rti: &Rti) {
    let [owner, tower] = join(rti, ["owner", "tower"])?;
    let (mut owner, mut tower) = (Keeper::tracking(owner)?, Keeper::tracking(tower)?);
    let old = owner.ferries.insert(marta(&mut owner.federate)?);
    owner.federate.request_federation_save("noon")?;
    finish([&mut owner, &mut tower], FederationSaved {})?;
    let saved = owner.ferries.clone();

    owner.federate.delete_object_instance(old, "")?;
    let new = marta(&mut owner.federate)?.handle();
    catch_up(&mut owner.federate, &mut tower.federate, &mut tower.ferries)?;
    assert_eq!(Vec::from_iter(tower.ferries.iter().map(Object::handle)), [new]);
    owner.federate.request_federation_restore("noon")?;
    owner.until(RequestFederationRestoreSucceeded { label: "noon".into() })?;
    finish([&mut owner, &mut tower], FederationRestored {})?;
    assert!(tower.ferries.is_empty());

    owner.ferries = saved;
    owner.federate.update(&mut owner.ferries[old])?;
    catch_up(&mut owner.federate, &mut tower.federate, &mut tower.ferries)?;
    assert_eq!(tower.ferries[old], owner.ferries[old]);
}
