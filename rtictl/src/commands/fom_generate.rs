//! `rtictl fom generate`: Rust types for an object model.

use std::fmt;
use std::process::ExitCode;

use fom::generate::{Generated, Generator};
use serde::Serialize;

use crate::{modules::Modules, output::Output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    modules: Modules,
    #[command(flatten)]
    picks: Picks,
}

#[derive(clap::Args)]
pub struct Picks {
    /// Only these classes, such as Aircraft or Platform.Aircraft, and what they need
    #[arg(long = "class", value_name = "CLASS,...", value_delimiter = ',')]
    pub classes: Vec<String>,
}

impl Picks {
    pub fn generate(&self, modules: &Modules, output: Output) -> anyhow::Result<Generated> {
        let generator = modules.mim.iter().fold(Generator::new(modules.files()), Generator::mim);
        let generated = generator.classes(&self.classes).generate()?;
        generated.warnings.iter().for_each(|warning| output.warn(warning));
        Ok(generated)
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<ExitCode> {
    let code = args.picks.generate(&args.modules, output)?.code;
    output.print(&Code { code })?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Code {
    code: String,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code.trim_end())
    }
}
