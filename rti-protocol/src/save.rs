//! What the save and restore services report.

use serde::{Deserialize, Serialize};

use crate::FederateHandle;

/// Why a save failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum SaveFailureReason {
    /// The RTI could not store its own state, for the cause given.
    #[error("the RTI could not save: {0}")]
    RtiUnableToSave(String),
    /// A federate called `federate_save_not_complete`.
    #[error("a federate reported a failure")]
    FederateReportedFailure,
    /// A federate left.
    #[error("a federate left")]
    FederateResigned,
    /// A federate called `abort_federation_save`.
    #[error("a federate aborted it")]
    Aborted,
    /// The RTI noticed a failure. Only other RTIs give this reason.
    #[error("the RTI noticed a failure")]
    RtiDetectedFailure,
    /// The time of the save cannot be kept. Only other RTIs give this reason.
    #[error("its time cannot be kept")]
    SaveTimeCannotBeHonored,
}

/// How far a federate is with a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SaveStatus {
    /// It has not been told to save.
    NoSaveInProgress,
    /// It has been told, and has not begun.
    InstructedToSave,
    /// It has begun.
    Saving,
    /// It is done, and waits for the others.
    WaitingForFederationToSave,
}

/// Why a restore failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum RestoreFailureReason {
    /// A federate called `federate_restore_not_complete`.
    #[error("a federate reported a failure")]
    FederateReportedFailure,
    /// A federate left.
    #[error("a federate left")]
    FederateResigned,
    /// A federate called `abort_federation_restore`.
    #[error("a federate aborted it")]
    Aborted,
    /// The RTI could not restore its own state. Only other RTIs give this reason.
    #[error("the RTI could not restore its state")]
    RtiUnableToRestore,
    /// The RTI noticed a failure. Only other RTIs give this reason.
    #[error("the RTI noticed a failure")]
    RtiDetectedFailure,
}

/// How far a federate is with a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RestoreStatus {
    /// Nothing is being restored.
    NoRestoreInProgress,
    /// It has asked for a restore, and the RTI is reading the save.
    RestoreRequestPending,
    /// It has been told to restore.
    Restoring,
    /// It is done, and waits for the others.
    WaitingForFederationToRestore,
    /// Its request has succeeded. Only other RTIs stop in this state.
    WaitingForRestoreToBegin,
    /// It has been told that a restore has begun. Only other RTIs stop in this state.
    PreparedToRestore,
}

/// One federate's part in a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FederateRestoreStatus {
    /// Its handle now.
    pub before: FederateHandle,
    /// The handle that it takes over, once the restore has begun.
    pub after: Option<FederateHandle>,
    /// How far it is.
    pub status: RestoreStatus,
}
