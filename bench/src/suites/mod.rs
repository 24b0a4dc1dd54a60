//! Commands that make many runs, each on a fresh RTI, and print a table.

mod breadth;
mod chart;
mod cluster;
mod compare;
mod daemon;
pub mod launch;
mod row;
mod scale;
mod table;
mod trial;

use std::{collections::HashMap, path::PathBuf};

use anyhow::{Result, ensure};
use clap::{CommandFactory, error::ErrorKind, value_parser};

pub use self::{breadth::Breadth, cluster::Cluster, compare::Compare, scale::Scale};
use self::{
    row::{Outcome, Row},
    trial::{Peer, Programs},
};
use crate::{options::Options, output};

/// The options that say which runs to make, and how to print them.
#[derive(clap::Args)]
pub struct Plan {
    /// How many runs each median is taken from
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// Only the rows whose names start with one of these
    #[arg(long, value_name = "ROW", num_args = 1..)]
    only: Vec<String>,
    /// Do this fraction of the work, for a quick look
    #[arg(long, value_name = "FRACTION", default_value_t = 1.0, value_parser = fraction)]
    scale: f64,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

/// The option that says which daemon is ours.
#[derive(clap::Args)]
struct Server {
    /// Partita's daemon [default: the rti-server beside this program]
    #[arg(long, value_name = "PATH")]
    server: Option<PathBuf>,
}

fn fraction(text: &str) -> Result<f64> {
    let fraction = text.parse()?;
    ensure!(fraction > 0.0 && fraction <= 1.0, "it must be above 0 and at most 1");
    Ok(fraction)
}

impl Plan {
    fn scaled(&self, count: u32) -> u32 {
        ((f64::from(count) * self.scale).round() as u32).max(1)
    }

    /// The rows that were asked for. Exits with status 2 if a name fits none.
    fn select(&self, mut rows: Vec<Row>) -> Vec<Row> {
        let fits = |row: &Row, name: &String| row.name.starts_with(name);
        if let Some(name) = self.only.iter().find(|name| !rows.iter().any(|row| fits(row, name))) {
            let names = Vec::from_iter(rows.iter().map(|row| row.name.as_str())).join(", ");
            let complaint = format!("no row starts with {name:?}; the rows are {names}");
            Options::command().error(ErrorKind::ValueValidation, complaint).exit();
        }
        rows.retain(|row| self.only.is_empty() || self.only.iter().any(|name| fits(row, name)));
        rows
    }

    /// Makes each of the rows' trials once in every round, so that the sides of a ratio alternate.
    /// A trial that has failed is not made again.
    fn measure(
        &self,
        rows: Vec<Row>,
        run: impl Fn(&trial::Trial) -> Result<trial::Figures>,
    ) -> Vec<Outcome> {
        let rows = self.select(rows);
        let mut results = HashMap::new();
        for round in 1..=self.runs {
            for trial in rows.iter().flat_map(Row::trials) {
                let result = results.entry(trial.clone()).or_insert(Ok(Vec::new()));
                if let Ok(runs) = result
                    && runs.len() < round as usize
                {
                    output::remark(&format!("run {round} of {}: {trial}", self.runs));
                    match run(trial) {
                        Ok(figures) => runs.push(figures),
                        Err(error) => *result = Err(output::printable(&format!("{error:#}"))),
                    }
                }
            }
        }
        rows.into_iter().map(|row| row.judge(&results)).collect()
    }

    /// Prints the outcomes, and returns whether every run passed its checks.
    fn print(&self, outcomes: &[Outcome], headings: table::Headings) -> Result<bool> {
        let text = match self.json {
            true => serde_json::to_string(outcomes)?,
            false => table::markdown(outcomes, headings),
        };
        output::print(&text)?;
        Ok(outcomes.iter().all(|outcome| outcome.errors.is_empty()))
    }
}

impl Server {
    fn beside(&self, peer: Option<Peer>) -> Result<Programs> {
        let server = match &self.server {
            Some(path) => path.clone(),
            None => std::env::current_exe()?.with_file_name("rti-server"),
        };
        Programs::new(server, peer)
    }
}
