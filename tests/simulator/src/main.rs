//! Runs a range of seeds, and prints the first failure or what the runs reached.

use std::process::ExitCode;

use clap::Parser;
use rti_simulator::{Tally, simulate};

/// Runs random federates against Partita's engine and client core.
#[derive(Parser)]
struct Options {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many seeds to run
    #[arg(long, default_value_t = 100)]
    seeds: usize,
    /// Steps for each seed
    #[arg(long, default_value_t = 10_000)]
    steps: u64,
    /// How many events to print before a failure
    #[arg(long, default_value_t = 60)]
    tail: usize,
}

fn main() -> ExitCode {
    let Options { seed, seeds, steps, tail } = Options::parse();
    let mut total = Tally::default();
    for seed in (seed..=u64::MAX).take(seeds) {
        match simulate(seed, steps, tail) {
            Ok(tally) => total += tally,
            Err(failure) => {
                eprintln!("{failure}");
                return ExitCode::FAILURE;
            }
        }
    }
    println!("{total}no failure in {} steps", total.of("step"));
    ExitCode::SUCCESS
}
