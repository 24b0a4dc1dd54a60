//! `rtictl user`: an entry for the daemon's file of users.

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use anyhow::ensure;
use federate_sdk::User;

use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// What the daemon's log calls it
    name: String,
    /// Ask for a password, or read one from standard input, instead of making a token
    #[arg(long)]
    password: bool,
    /// A federation that it may create; a name that ends in * stands for all that begin so
    #[arg(long, value_name = "FEDERATION")]
    create: Vec<String>,
    /// One that it may join
    #[arg(long, value_name = "FEDERATION")]
    join: Vec<String>,
    /// One that it may destroy
    #[arg(long, value_name = "FEDERATION")]
    destroy: Vec<String>,
}

#[derive(serde::Serialize)]
struct Entry {
    user: [User; 1],
}

pub fn run(args: Args, output: Output) -> anyhow::Result<ExitCode> {
    let Args { name, password, create, join, destroy } = args;
    let mut user = User { name, create, join, destroy, ..User::default() };
    if password {
        user.set_password(&read_password()?);
    } else {
        writeln!(io::stderr(), "The token, which is not shown again: {}", user.set_token())?;
    }
    output.print(&(toml::to_string(&Entry { user: [user] })? + "\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn read_password() -> anyhow::Result<String> {
    let line = if io::stdin().is_terminal() {
        write!(io::stderr(), "Password: ")?;
        console::Term::stderr().read_secure_line()?
    } else {
        io::stdin().lines().next().transpose()?.unwrap_or_default()
    };
    let password = line.trim_start_matches('\u{feff}');
    ensure!(!password.is_empty(), "the password is empty");
    Ok(password.to_owned())
}
