//! `rtictl compare` as a process.

mod alignment;
#[path = "../daemon/mod.rs"]
mod daemon;
mod recordings;
mod report;
mod scipy;
mod spelling;
mod statistics;
mod verdicts;

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

/// `args` are parted by spaces.
fn rtictl(folder: impl AsRef<Path>, args: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rtictl"));
    let output = command.args(args.split_whitespace()).current_dir(&folder).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

/// A folder with these as `a.csv` and `b.csv`.
fn files(reference: impl AsRef<[u8]>, candidate: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.csv"), reference).unwrap();
    fs::write(folder.path().join("b.csv"), candidate).unwrap();
    folder
}

fn compare(reference: impl AsRef<[u8]>, candidate: impl AsRef<[u8]>, options: &str) -> Ran {
    rtictl(files(reference, candidate), &format!("compare a.csv b.csv {options}"))
}

/// The series `x`, from rows that are parted by spaces.
fn table(rows: &str) -> String {
    format!("t,x\n{}\n", rows.replace(' ', "\n"))
}

/// The series `x` at the times 0, 1, 2 and so on.
fn sampled(count: u32, x: impl Fn(f64) -> f64) -> String {
    let rows = (0..count).map(|time| format!("{time},{:e}", x(time.into())));
    table(&Vec::from_iter(rows).join(" "))
}

/// The result for `x`.
#[track_caller]
fn x(reference: &str, candidate: &str, options: &str) -> Value {
    compare(reference, candidate, &format!("--json {options}")).series()["x"].take()
}

impl Ran {
    #[track_caller]
    fn series(&self) -> Value {
        assert_eq!(self.status, 0, "{self:?}");
        serde_json::from_str::<Value>(&self.out).unwrap()["series"].take()
    }

    #[track_caller]
    fn ends(&self, status: i32, saying: &str) {
        let has_said = self.out.contains(saying) || self.err.contains(saying);
        assert!(self.status == status && has_said, "{status} and {saying:?}, not {self:#?}");
    }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    let is_near = found.as_f64().is_some_and(|it| (it - expected).abs() <= 1e-9 * expected.abs());
    assert!(is_near, "{found}, not {expected}");
}
