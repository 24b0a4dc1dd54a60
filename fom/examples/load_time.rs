//! Times the loading of a set of modules.
//!
//! `cargo run --release -p fom --example load_time -- FILE...`

use std::error::Error;
use std::time::Instant;

use fom::{Fom, Module};

const RUNS: usize = 21;

fn main() -> Result<(), Box<dyn Error>> {
    let mut files = Vec::new();
    for path in std::env::args().skip(1) {
        files.push((std::fs::read(&path)?, path));
    }
    let parse = || files.iter().map(|(bytes, path)| Module::parse(path, bytes)).collect();

    let (modules, again): (Vec<_>, Vec<_>) = (time("parse", parse)?, parse()?);
    let fom = time("merge", || Fom::merge(&modules, None))?;
    time("extend with the same files", || fom.extend(&again))?;
    println!("{:?}", fom.fdd().counts());
    Ok(())
}

fn time<T>(step: &str, run: impl Fn() -> Result<T, fom::Error>) -> Result<T, fom::Error> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        run()?;
        times.push(start.elapsed());
    }
    let first = times[0];
    times.sort();
    println!("{step}: first {first:.2?}, median of {RUNS} {:.2?}", times[RUNS / 2]);
    run()
}
