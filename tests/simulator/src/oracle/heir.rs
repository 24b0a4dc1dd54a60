//! A journal can be replayed: an engine that is reopened from a checkpoint gets the same inputs as the
//! one that made it, and must give each federate the very same outputs.

use rti_core::Storage;
use rti_protocol::*;

use crate::engine::{Effects, Engine, Input, Output};

pub struct Heir {
    engine: Engine,
    /// How many more inputs it follows.
    pub life: u32,
}

impl Heir {
    pub fn of(engine: &mut Engine) -> Self {
        Self { engine: engine.reopened(), life: 400 }
    }

    pub fn follow(&mut self, input: &Input, original: &Effects) {
        let heir = self.engine.apply(input);
        assert_eq!(
            (&heir.outcome, by_receiver(&heir)),
            (&original.outcome, by_receiver(original)),
            "a reopened engine differs from one that has carried on"
        );
        self.life -= 1;
    }
}

/// A save's bytes are left out, as equal states may be saved differently.
fn by_receiver(effects: &Effects) -> Vec<(Option<FederateHandle>, Option<&Output>)> {
    let mut all = Vec::from_iter(effects.outputs.iter().map(|output| match output {
        Output::Callback(to, _) | Output::Notice(to, _) => (Some(*to), Some(output)),
        Output::Storage(Storage::Store { .. }) => (None, None),
        _ => (None, Some(output)),
    }));
    all.sort_by_key(|pair| pair.0);
    all
}
