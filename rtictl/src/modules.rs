//! The files that make up an object model, as the `fom` commands take them.

use std::path::PathBuf;

use fom::{Error, Fom, Module};

#[derive(clap::Args)]
pub struct Modules {
    /// FOM or SOM modules in any order: IEEE 1516 XML (2000, 2010, 2025) or HLA 1.3 FED
    #[arg(value_name = "FILE", required_unless_present = "mim")]
    pub files: Vec<PathBuf>,
    /// A MIM of your own; the standard one is built in
    #[arg(long, value_name = "FILE")]
    pub mim: Option<PathBuf>,
}

impl Modules {
    /// The files other than the MIM, which a shell pattern is likely to have matched too.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|&path| Some(path) != self.mim.as_ref())
    }

    pub fn load(&self) -> Result<Fom, Error> {
        let mim = self.mim.as_ref().map(Module::read).transpose()?;
        let modules: Vec<_> = self.files().map(Module::read).collect::<Result<_, _>>()?;
        Fom::merge(&modules, mim.as_ref())
    }
}
