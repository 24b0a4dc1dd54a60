//! From the modules that a call carries to an object model, or to the standard's exception.
//!
//! Reading a large model takes a while, so these steps stand apart from [`crate::Federation`] and
//! can run on another thread.

use fom::{ErrorKind, Fom, Module};
use rti_protocol::{Error, FomModule, Result};

/// Reads the modules given to create or join. Most federates bring the same as the first did, so
/// those that are `known` are not read again.
pub fn parse_modules(modules: &[FomModule], known: &[Module]) -> Result<Vec<Module>> {
    let parse = |FomModule { name, content, .. }: &FomModule| {
        let same = known.iter().find(|it| it.name() == name && it.text().as_bytes() == content);
        same.cloned().map_or_else(|| Module::parse(name, content).map_err(exception), Ok)
    };
    modules.iter().map(parse).collect()
}

/// The object model of a new federation.
pub fn create_model(modules: &[FomModule], mim: Option<&FomModule>) -> Result<Fom> {
    let mim = mim.map(parse_mim).transpose()?;
    if modules.is_empty() {
        return Err(Error::InvalidFOM("a federation needs at least one FOM module".into()));
    }
    Fom::merge(&parse_modules(modules, &[])?, mim.as_ref()).map_err(exception)
}

fn parse_mim(mim: &FomModule) -> Result<Module> {
    if mim.name == "HLAstandardMIM" {
        let cause = "that name is the standard MIM's; give no MIM to use it";
        return Err(Error::DesignatorIsHLAstandardMIM(cause.into()));
    }
    Module::parse(&mim.name, &mim.content).map_err(|error| match error.kind() {
        ErrorKind::Unreadable => Error::ErrorReadingMIM(error.to_string()),
        ErrorKind::Invalid | ErrorKind::Inconsistent => Error::InvalidMIM(error.to_string()),
    })
}

pub(crate) fn exception(error: fom::Error) -> Error {
    match error.kind() {
        ErrorKind::Unreadable => Error::ErrorReadingFOM(error.to_string()),
        ErrorKind::Invalid => Error::InvalidFOM(error.to_string()),
        ErrorKind::Inconsistent => Error::InconsistentFOM(error.to_string()),
    }
}
