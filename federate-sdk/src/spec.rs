//! What a federation is created from.

use std::{fs::File, io::Read, path::Path};

use rti_protocol::{wire::MAX_PAYLOAD, *};

/// A federation's name, FOM modules and time type.
#[derive(Clone, Debug)]
pub struct FederationSpec {
    name: String,
    pub(crate) modules: Vec<FomModule>,
    mim: Option<FomModule>,
    pub(crate) time_type: TimeType,
}

impl FederationSpec {
    /// A federation with the standard MIM, floating-point time and no modules yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), modules: Vec::new(), mim: None, time_type: TimeType::default() }
    }

    /// Adds a module. Their order makes no difference.
    pub fn module(mut self, module: FomModule) -> Self {
        self.modules.push(module);
        self
    }

    /// Adds the module in a file.
    pub fn module_file(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(self.module(read_module(path)?))
    }

    /// Replaces the standard MIM with an extended one.
    pub fn mim(self, mim: FomModule) -> Self {
        Self { mim: Some(mim), ..self }
    }

    /// Replaces the standard MIM with the one in a file.
    pub fn mim_file(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(self.mim(read(path.as_ref()).map_err(Error::CouldNotOpenMIM)?))
    }

    /// Sets how the federation represents time.
    pub fn time_type(self, time_type: TimeType) -> Self {
        Self { time_type, ..self }
    }

    /// The federation's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn create_call(&self, if_absent: bool) -> ExecutionCall {
        let Self { name: federation, modules, mim, time_type } = self.clone();
        ExecutionCall::CreateFederationExecution { federation, modules, mim, time_type, if_absent }
    }
}

/// Reads a FOM module from a file.
pub fn read_module(path: impl AsRef<Path>) -> Result<FomModule> {
    read(path.as_ref()).map_err(Error::CouldNotOpenFOM)
}

fn read(path: &Path) -> Result<FomModule, String> {
    let mut content = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_PAYLOAD as u64 + 1).read_to_end(&mut content))
        .map_err(|error| format!("{}: {error}", path.display()))?;
    wire::check_payload(content.len())
        .map_err(|error| format!("{}: {}", path.display(), error.details()))?;
    // The folders are this machine's business, and the name reaches other federates.
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    Ok(FomModule { name, content, form: ModuleForm::Text })
}
