//! What a federate may call during a save or a restore.

use crate::*;

/// Why a federate's ordinary business is suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// From `InitiateFederateSave` to the save's outcome.
    Save,
    /// From `FederationRestoreBegun` to the restore's outcome.
    Restore,
}

impl Pause {
    /// The exception for a call that has to wait.
    pub fn exception(self) -> Error {
        match self {
            Self::Save => Error::SaveInProgress("the federation is being saved".into()),
            Self::Restore => Error::RestoreInProgress("the federation is being restored".into()),
        }
    }

    /// Lets through resigning, look-ups, and the steps of the operation itself.
    pub fn check(self, call: &Call) -> Result<()> {
        use {FederationCall::*, ObjectCall::*, SaveCall::*};
        let allowed = match call {
            Call::Save(RequestFederationSave { .. } | RequestFederationRestore { .. }) => false,
            Call::Save(
                FederateSaveBegun {} | FederateSaveEnded { .. } | QueryFederationSaveStatus {},
            ) => self == Self::Save,
            Call::Save(FederateRestoreEnded { .. } | QueryFederationRestoreStatus {}) => {
                self == Self::Restore
            }
            Call::Execution(_)
            | Call::Lookup(_)
            | Call::Save(AbortFederationSave {} | AbortFederationRestore {})
            | Call::Federation(
                ResignFederationExecution { .. }
                | GetFederateHandle { .. }
                | GetFederateName { .. }
                | NormalizeFederateHandle { .. }
                | Acknowledge { .. }
                | ReportSettledCall { .. },
            )
            | Call::Object(
                GetKnownObjectClassHandle { .. }
                | GetObjectInstanceHandle { .. }
                | GetObjectInstanceName { .. }
                | GetUpdateRateValueForAttribute { .. }
                | NormalizeObjectInstanceHandle { .. },
            ) => true,
            _ => false,
        };
        if allowed { Ok(()) } else { Err(self.exception()) }
    }
}
