//! A merged model is stored as its modules, and merged again when it is read.

use std::{borrow::Cow, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Draft, Fom};
use crate::{Error, Fdd, Module};

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    mim: Option<Module>,
    merges: Cow<'a, [Vec<Module>]>,
    /// Federates hold these handles, whichever a later release would give out.
    fdd: Arc<Fdd>,
}

impl Stored<'_> {
    fn merge(self) -> Result<Fom, Error> {
        let (first, later) =
            self.merges.split_first().map_or((&[][..], &[][..]), |it| (it.0, it.1));
        let mut draft = Draft::new(self.mim.as_ref())?;
        draft.add_all(&Vec::from_iter(first), None)?;
        for modules in later {
            super::defaults::apply(&mut draft.model, &mut draft.warnings);
            draft.add_all(&Vec::from_iter(modules), Some(self.fdd.switches()))?;
        }
        draft.finish(&self.fdd)
    }
}

impl Serialize for Fom {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Draft { mim, merges, .. } = &self.0.draft;
        Stored { mim: mim.clone(), merges: merges.into(), fdd: self.fdd().clone() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Fom {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.merge().map_err(de::Error::custom)
    }
}
