//! `rtictl new`: a crate with a typed federate in it.

mod sdk;
mod sources;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde::Serialize;

use self::sdk::Sdk;
use super::fom_generate::Picks;
use crate::{modules::Modules, output::Output};

#[derive(clap::Args)]
pub struct Args {
    /// The crate, and the new folder that it is made in
    #[arg(value_parser = crate_name)]
    name: String,
    /// FOM modules in any order; they are copied into the crate
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    fom: Vec<PathBuf>,
    /// A MIM of your own; the standard one is built in
    #[arg(long, value_name = "FILE")]
    mim: Option<PathBuf>,
    #[command(flatten)]
    picks: Picks,
    /// The federation to join [default: the first module's file name]
    #[arg(long, value_name = "NAME")]
    federation: Option<String>,
    /// Partita's repository, as a git URL or a folder [default: where this program was built]
    #[arg(long, value_name = "URL|PATH")]
    sdk: Option<String>,
}

/// A file of the crate: its path there, and its content.
type File = (String, Vec<u8>);

pub fn run(args: &Args, output: Output) -> Result<ExitCode> {
    let sdk = Sdk::at(args.sdk.as_deref())?;
    let given = Modules { files: args.fom.clone(), mim: args.mim.clone() };
    let generated = args.picks.generate(&given, output)?;

    let mut files = Vec::new();
    let modules = given.files().map(|it| adopt(it, &mut files)).collect::<Result<Vec<_>>>()?;
    let mim = given.mim.as_ref().map(|mim| adopt(mim, &mut files)).transpose()?;
    let stem = args.fom[0].file_stem().unwrap_or_default().to_string_lossy();
    let federation = args.federation.as_deref().unwrap_or(&stem);
    let sources = [
        ("Cargo.toml", sources::manifest(&args.name, &sdk)),
        ("build.rs", sources::build_script(&modules, mim.as_deref(), &args.picks.classes)),
        ("src/main.rs", sources::program(&args.name, federation, &generated)),
        (".gitignore", "/target\n".to_owned()),
    ];
    files.extend(sources.map(|(path, text)| (path.to_owned(), text.into_bytes())));

    write(Path::new(&args.name), &files)?;
    let files = files.into_iter().map(|(path, _)| path).collect();
    output.print(&Created { name: &args.name, files })?;
    Ok(ExitCode::SUCCESS)
}

/// What Cargo takes as the name of a package and of its program, which is also harmless as a path.
fn crate_name(name: &str) -> Result<String, &'static str> {
    const FOLDERS: [&str; 4] = ["build", "deps", "examples", "incremental"];
    // A lock file cannot tell two local packages of one name and version apart.
    const PACKAGES: [&str; 5] = ["federate-sdk", "fom", "fom-derive", "rti-protocol", "rti-shm"];
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    if !is_plain || !name.starts_with(|c: char| c.is_ascii_alphabetic()) || name.len() > 64 {
        Err("a crate's name is a letter, then up to 63 letters, digits, - and _")
    } else if FOLDERS.contains(&name) || PACKAGES.contains(&name.replace('_', "-").as_str()) {
        Err("Cargo or one of the crate's dependencies has that name")
    } else {
        Ok(name.to_owned())
    }
}

/// Adds a copy of a module, under a path that is plain and not taken, and gives that path.
fn adopt(module: &Path, files: &mut Vec<File>) -> Result<String> {
    let name = module.file_name().unwrap_or_default().to_string_lossy();
    let name = name.replace(|c: char| !c.is_alphanumeric() && !"-_. ".contains(c), "_");
    let mut path = format!("fom/{name}");
    while files.iter().any(|(taken, _)| taken.eq_ignore_ascii_case(&path)) {
        path.insert_str("fom/".len(), &format!("{}-", files.len() + 1));
    }
    let content = fs::read(module).with_context(|| format!("cannot read {module:?}"))?;
    files.push((path.clone(), content));
    Ok(path)
}

/// Making the folder fails if anything has that name, so nothing is ever overwritten.
fn write(folder: &Path, files: &[File]) -> Result<()> {
    fs::create_dir(folder).with_context(|| format!("cannot make the folder {folder:?}"))?;
    files.iter().try_for_each(|(path, content)| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, content))
            .with_context(|| format!("cannot write {path:?}"))
    })
}

#[derive(Serialize)]
struct Created<'a> {
    name: &'a str,
    files: Vec<String>,
}

impl fmt::Display for Created<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name;
        write!(f, "made the crate {name}; start rti-server, and then: cd {name} && cargo run")
    }
}
