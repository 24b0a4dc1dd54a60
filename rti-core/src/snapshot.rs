//! A federation's state as the bytes of a save.
//!
//! A save is eight letters, a format version, a CRC-32 of the rest, and then the state as
//! MessagePack with named fields. Both numbers are 32 bits, little-endian. Saves must open in every
//! later release: a field that is added needs a default, and any other change needs a new version
//! and a migration.

use std::{borrow::Cow, sync::Arc};

use rti_protocol::Fdd;
use serde::{Deserialize, Serialize};

use crate::{
    advisories::Advisories, ddm::Associations, declarations::Declarations, members::Members,
    mom::Mom, objects::Objects, outbox::Deferred, ownership::Transfers,
    synchronization::Synchronization, time::Timelines,
};

const MAGIC: &[u8; 8] = b"PRTASAVE";
const VERSION: u32 = 1;
const HEADER: usize = 16;

#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot<'a> {
    pub fdd: Arc<Fdd>,
    pub switches: fom::Switches,
    pub members: Cow<'a, Members>,
    pub synchronization: Cow<'a, Synchronization>,
    pub declarations: Cow<'a, Declarations>,
    pub objects: Cow<'a, Objects>,
    pub transfers: Cow<'a, Transfers>,
    pub associations: Cow<'a, Associations>,
    pub advisories: Cow<'a, Advisories>,
    pub time: Cow<'a, Timelines>,
    pub mom: Cow<'a, Mom>,
    pub deferred: Cow<'a, Deferred>,
}

/// A save that has been read and found whole. Reading a large one takes a while, so it stands apart
/// from [`crate::Federation`] and can be done on another thread.
#[derive(Debug)]
pub struct Saved(pub(crate) Box<Snapshot<'static>>);

impl Snapshot<'_> {
    /// The label that it was saved under.
    pub fn label(&self) -> Option<&str> {
        self.mom.last_save.as_ref().map(|save| save.0.as_str())
    }

    pub fn encode(&self) -> Result<Vec<u8>, String> {
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 4]].concat();
        rmp_serde::encode::write_named(&mut bytes, self).map_err(|error| error.to_string())?;
        let checksum = crc32fast::hash(&bytes[HEADER..]);
        bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
        Ok(bytes)
    }
}

impl Saved {
    /// The label that it was saved under.
    pub fn label(&self) -> Option<&str> {
        self.0.label()
    }

    /// Reads a save, or tells what is wrong with it.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let parts = bytes.strip_prefix(MAGIC).and_then(|rest| {
            let (version, rest) = rest.split_first_chunk()?;
            let (checksum, state) = rest.split_first_chunk()?;
            Some((u32::from_le_bytes(*version), u32::from_le_bytes(*checksum), state))
        });
        let (version, checksum, state) =
            parts.ok_or("it is not a Partita save, or its header is damaged")?;
        crate::check_version(version, VERSION)?;
        if checksum != crc32fast::hash(state) {
            return Err("it is damaged: its checksum does not match".into());
        }
        crate::unpack(state).map(Self)
    }
}
