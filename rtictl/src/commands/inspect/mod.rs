//! The commands that look into a federation, and change nothing.

mod federates;
mod flows;
mod objects;
mod progress;
mod top;
mod why;

use serde::de::DeserializeOwned;

use crate::{admin::Admin, output::Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say why federates wait, or why one hears nothing of a class
    Why(why::Args),
    /// Watch a federation's members and waits, until Ctrl-C
    Top(top::Args),
    /// List a federation's members: their time, queues, rates and latest exceptions
    Federates(Subject),
    /// List who publishes and subscribes to each class
    Flows(Subject),
    /// List object instances and their owners
    Objects(objects::ObjectArgs),
    /// List regions, and what they are used for
    Regions(objects::RegionArgs),
    /// List the open synchronization points
    SyncPoints(Subject),
    /// List the saves on disk, and a save or restore that is under way
    Saves(Subject),
}

impl Command {
    pub fn run(self, admin: &Admin, output: Output) -> anyhow::Result<()> {
        match self {
            Self::Why(args) => why::run(&args, admin, output),
            Self::Top(args) => top::run(&args, admin, output),
            Self::Federates(subject) => federates::run(&subject, admin, output),
            Self::Flows(subject) => flows::run(&subject, admin, output),
            Self::Objects(args) => objects::objects(&args, admin, output),
            Self::Regions(args) => objects::regions(&args, admin, output),
            Self::SyncPoints(subject) => progress::points(&subject, admin, output),
            Self::Saves(subject) => progress::saves(&subject, admin, output),
        }
    }
}

/// The federation that is looked into.
#[derive(clap::Args)]
pub struct Subject {
    /// The federation's name
    federation: String,
}

impl Subject {
    /// Asks about the federation, with those of the `options` that are given.
    fn get<T: DeserializeOwned>(
        &self,
        admin: &Admin,
        path: &str,
        options: &[(&str, Option<&str>)],
    ) -> anyhow::Result<T> {
        let given = options.iter().filter_map(|&(key, value)| Some((key, value?)));
        admin.get(path, &Vec::from_iter(given.chain([("federation", &*self.federation)])))
    }
}
