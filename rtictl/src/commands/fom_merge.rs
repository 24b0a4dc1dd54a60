//! `rtictl fom merge`: a set of modules as one IEEE 1516-2025 file.

use std::fmt;
use std::process::ExitCode;

use serde::Serialize;

use crate::{modules::Modules, output::Output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    modules: Modules,
    /// The name of the merged model
    #[arg(long, default_value = "Merged")]
    name: String,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<ExitCode> {
    let fom = args.modules.load()?;
    // Where two modules differ, a warning is the only trace of the one that lost.
    fom.warnings().iter().for_each(|warning| output.warn(warning));
    output.print(&Merged { xml: fom.to_xml(&args.name) })?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Merged {
    xml: String,
}

impl fmt::Display for Merged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.xml.trim_end())
    }
}
