//! The limit on names that an RTI has to keep.

use crate::*;

/// The most bytes in the name of a federation, a federate, a federate's type or an object, and in a
/// label.
pub const MAX_NAME: usize = 64 << 10;

/// Refuses a call that brings a new name of more than [`MAX_NAME`] bytes.
#[inline]
pub fn check_names(call: &Call) -> Result<()> {
    use {ExecutionCall::*, FederationCall::*, ObjectCall::*, SaveCall::*};
    let longest = match call {
        Call::Execution(CreateFederationExecution { federation: name, .. })
        | Call::Federation(RegisterFederationSynchronizationPoint { label: name, .. })
        | Call::Save(RequestFederationSave { label: name, .. })
        | Call::Object(ReserveObjectInstanceName { name }) => name.len(),
        Call::Execution(JoinFederationExecution { name, federate_type, .. }) => {
            federate_type.len().max(name.as_ref().map_or(0, String::len))
        }
        Call::Object(ReserveMultipleObjectInstanceNames { names }) => {
            names.iter().map(String::len).max().unwrap_or(0)
        }
        _ => 0,
    };
    if longest > MAX_NAME {
        let cause =
            format!("a name of {longest} bytes is over the limit of {} KiB", MAX_NAME >> 10);
        return Err(Error::RTIinternalError(cause));
    }
    Ok(())
}
