//! `rtictl cluster`: the nodes of a cluster.

use std::fmt;

use anyhow::Context;
use clap::Subcommand;
use rti_protocol::admin::{ClusterStatus, NodeStatus};
use serde::Serialize;

use crate::{admin::Admin, output::Output, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// List the nodes, and the federations whose home each is (the default)
    Status,
    /// Move a node's federations to other nodes, so that it can be stopped
    Drain {
        /// Its id, its host, or the address where it accepts federates
        node: String,
    },
}

pub fn run(args: Args, admin: &Admin, output: Output) -> anyhow::Result<()> {
    output.print(&Nodes(match args.command.unwrap_or(Command::Status) {
        Command::Status => admin
            .get::<Option<_>>("cluster", &[])?
            .context("this daemon is in no cluster; start it with --cluster")?,
        Command::Drain { node } => admin.post("cluster/drain", &[("node", &node)], &())?,
    }))
}

#[derive(Serialize)]
struct Nodes(ClusterStatus);

impl fmt::Display for Nodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ClusterStatus { nodes, homeless, .. } = &self.0;
        let row = |node: &NodeStatus| {
            let state = match (node.draining, node.federations.is_empty()) {
                (false, _) => "serving",
                (true, false) => "draining",
                (true, true) => "drained",
            };
            let listen = node.listen.as_deref().unwrap_or("-");
            let [id, host, listen] = [&*node.id, &node.host, listen].map(text::name);
            [id, host, listen, state.into(), text::names(&node.federations)]
        };
        text::table(f, ["NODE", "HOST", "LISTENS AT", "STATE", "HOME OF"], nodes.iter().map(row))?;
        if !homeless.is_empty() {
            write!(f, "\nwithout a home: {}", text::Printable(&text::names(homeless)))?;
        }
        Ok(())
    }
}
