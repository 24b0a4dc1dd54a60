//! Restoring a save is as good as carrying on: a fresh engine is restored from it, gets the same
//! inputs as the one that made it, and must give the same outputs.

use std::rc::Rc;

use rti_core::Storage;
use rti_protocol::*;

use super::Ledger;
use crate::engine::{Effects, Engine, Input, Output};

pub struct Twin {
    engine: Engine,
    /// How many more inputs it follows.
    pub life: u32,
}

impl Twin {
    /// Restores `save` in `engine`, and compares what follows with the effects of storing it.
    pub fn new(mut engine: Engine, ledger: &Ledger, save: Rc<[u8]>, stored: &Effects) -> Self {
        let mut apply = |input| {
            let effects = engine.apply(&input);
            effects.outcome.as_ref().expect("a fresh engine restores the save");
            effects
        };
        let mut members = Vec::new();
        for member in ledger.members.values() {
            let (name, federate_type) = (Some(member.name.clone()), member.federate_type.clone());
            let joined = apply(Input::Join { name, federate_type }).outcome;
            members.push(joined.and_then(Admission::try_from).unwrap().membership.federate);
        }
        let label = String::new();
        apply(Input::Call(members[0], SaveCall::RequestFederationRestore { label }.into()));
        let mut restored = apply(Input::Loaded(Some(save)));
        for member in members {
            apply(Input::Call(member, FederationCall::Acknowledge { count: 1 }.into()));
            restored = apply(Input::Call(
                member,
                SaveCall::FederateRestoreEnded { complete: true }.into(),
            ));
        }
        assert_eq!(callbacks(&restored), callbacks(stored), "a restore differs from carrying on");
        Self { engine, life: 500 }
    }

    pub fn follow(&mut self, input: &Input, original: &Effects) {
        let twin = self.engine.apply(input);
        assert_eq!(
            (&twin.outcome, callbacks(&twin), stores(&twin)),
            (&original.outcome, callbacks(original), stores(original)),
            "a restored engine differs from one that has carried on"
        );
        self.life -= 1;
    }
}

/// Each federate's callbacks, less the one that tells a save from a restore.
fn callbacks(effects: &Effects) -> Vec<(FederateHandle, &Callback)> {
    let mut all = Vec::from_iter(effects.outputs.iter().filter_map(|output| match output {
        Output::Callback(_, Callback::FederationSaved {} | Callback::FederationRestored {}) => None,
        Output::Callback(to, callback) => Some((*to, callback)),
        _ => None,
    }));
    all.sort_by_key(|pair| pair.0);
    all
}

/// Equal states may be saved as different bytes, as hash tables remember their past.
fn stores(effects: &Effects) -> bool {
    effects.outputs.iter().any(|output| matches!(output, Output::Storage(Storage::Store { .. })))
}
