//! Starts programs that end when this one does, however that comes about.
//!
//! They start as this program's hidden `launch` command, which prepares its process and then
//! becomes the program. So no code has to run between `fork` and `exec`.

use std::{
    env,
    ffi::OsString,
    os::unix::process::{CommandExt, parent_id},
    path::{Path, PathBuf},
    process::{self, Command, Stdio},
};

use anyhow::{Context, Result, ensure};

#[derive(clap::Args)]
pub struct Launch {
    #[arg(long)]
    pinned: bool,
    parent: u32,
    program: PathBuf,
    arguments: Vec<OsString>,
}

/// A command for `program`. If `pinned`, it and its children run on one core, always the same.
pub fn command(program: &Path, pinned: bool) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("launch").args(pinned.then_some("--pinned"));
    command.arg("--").arg(process::id().to_string()).arg(program).stdin(Stdio::null());
    Ok(command)
}

impl Launch {
    /// Returns only if it fails.
    pub fn run(&self) -> Result<bool> {
        self.prepare()?;
        ensure!(parent_id() == self.parent, "the program that asked for this has ended");
        Err(Command::new(&self.program).args(&self.arguments).exec())
            .with_context(|| format!("cannot run {}", self.program.display()))
    }

    #[cfg(target_os = "linux")]
    fn prepare(&self) -> Result<()> {
        use rustix::{
            process::{Signal, set_parent_process_death_signal},
            thread::{CpuSet, sched_getaffinity, sched_setaffinity},
        };

        set_parent_process_death_signal(Some(Signal::KILL))?;
        if self.pinned {
            let (allowed, mut one) = (sched_getaffinity(None)?, CpuSet::new());
            one.set((0..CpuSet::MAX_CPU).find(|&core| allowed.is_set(core)).context("no core")?);
            sched_setaffinity(None, &one)?;
        }
        Ok(())
    }

    #[cfg(not(target_os = "linux"))]
    fn prepare(&self) -> Result<()> {
        ensure!(!self.pinned, "pinning to a core needs Linux");
        Ok(())
    }
}
