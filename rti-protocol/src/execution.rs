//! What the federation management services take and return.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{Fdd, FederateHandle, TimeType};

/// The edition of the standard whose API a federate was written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edition {
    /// IEEE 1516-2025.
    #[default]
    Hla4,
    /// IEEE 1516-2010.
    Evolved,
}

/// A FOM module, in any format that the `fom` crate reads.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FomModule {
    /// What errors call the module: usually its file name.
    pub name: String,
    /// The file's bytes.
    #[serde(with = "serde_bytes")]
    pub content: Vec<u8>,
    /// How the RTI gets at the text.
    pub form: ModuleForm,
}

/// How a FOM module is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModuleForm {
    /// The content is the text.
    Text,
    /// The content is a zip archive with one file.
    Zip,
    /// There is no content. The name is that of a file which the RTI has, or a URL that ends in it.
    Reference,
}

impl FomModule {
    /// A module from text that the program already has, as from `include_str!`.
    pub fn new(name: impl Into<String>, content: impl AsRef<[u8]>) -> Self {
        Self { name: name.into(), content: content.as_ref().to_vec(), form: ModuleForm::Text }
    }

    /// A module that the RTI has in its FOM folder.
    pub fn named(name: impl Into<String>) -> Self {
        Self { form: ModuleForm::Reference, ..Self::new(name, "") }
    }
}

impl fmt::Debug for FomModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FomModule({:?}, {} bytes)", self.name, self.content.len())
    }
}

/// Who a federate is, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Membership {
    /// The new member's handle.
    pub federate: FederateHandle,
    /// Its name: the one it asked for, or one that the RTI made up.
    pub name: String,
    /// The federation's name.
    pub federation: String,
    /// How the federation represents time.
    pub time_type: TimeType,
}

/// What a federate learns by joining.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Admission {
    /// Who it is. It is boxed because every reply takes the room of the largest.
    pub membership: Box<Membership>,
    /// The merged object model.
    pub fdd: Arc<Fdd>,
}

/// A running federation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FederationExecutionInformation {
    /// The federation's name.
    pub name: String,
    /// How it represents time.
    pub time_type: TimeType,
}

/// A member of a federation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FederationExecutionMemberInformation {
    /// The federate's name.
    pub name: String,
    /// The type it joined with.
    pub federate_type: String,
}

/// Why a synchronization point was not registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SynchronizationPointFailureReason {
    /// A point with that label is still open.
    LabelNotUnique,
    /// A federate in the synchronization set has resigned.
    SetMemberNotJoined,
}
