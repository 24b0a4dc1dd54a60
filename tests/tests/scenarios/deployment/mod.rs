//! Federates and RTIs as they are deployed: in processes of their own, and across networks.

mod binaries;
#[cfg(target_os = "linux")]
mod cluster;
mod daemon;
#[cfg(target_os = "linux")]
mod exercise;
#[cfg(target_os = "linux")]
mod journal;
mod log;
mod processes;
mod relay;
mod reports;
mod saves;
#[cfg(target_os = "linux")]
mod soak;
mod steering;
#[cfg(target_os = "linux")]
mod users;
#[cfg(unix)]
mod validation;

use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use crate::prelude::*;

/// A child process that is talked to by the line, and is killed on drop.
struct Process {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn spawn(command: &mut Command) -> Outcome<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { output: BufReader::new(child.stdout.take().unwrap()).lines(), child })
    }

    fn write(&mut self, line: &str) -> Outcome {
        Ok(writeln!(self.child.stdin.as_mut().unwrap(), "{line}")?)
    }

    fn read(&mut self) -> Outcome<String> {
        Ok(self.output.next().expect("the process has more to say")?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
