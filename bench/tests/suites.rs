//! Runs the commands that start their own daemons.
//!
//! This program also stands in for what they start: Partita's daemon, `rtictl record`, and a peer
//! that is Partita under OpenRTI's command line.

use std::{
    env, fs,
    io::{BufRead, BufReader, Read},
    os::unix::{fs::symlink, process::CommandExt},
    process::{Command, Output, Stdio},
    thread,
};

use federate_sdk::EmbeddedRti;
use rti_server::AdminApi;
use serde_json::Value;
use tokio::signal::unix::{SignalKind, signal};

const BENCH: &str = env!("CARGO_BIN_EXE_rti-bench");

macro_rules! tests {
    ($($test:ident),* $(,)?) => { [$((stringify!($test), $test as fn())),*] };
}

fn main() {
    let arguments = Vec::from_iter(env::args().skip(1));
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--listen" | "-i", address, ..] => serve(address),
        ["record", "--json", "--admin", admin, federation, _] => record(admin, federation),
        [workload, options @ ..] if options.contains(&"--fom") => be_the_peer(workload, options),
        _ => {}
    }
    let filter = arguments.iter().find(|it| !it.starts_with('-')).map_or("", String::as_str);
    let tests = tests![
        compare_measures_both_sides_of_every_row,
        the_sides_alternate_and_make_a_table_and_a_chart,
        a_side_that_fails_is_reported_and_the_rest_goes_on,
        scale_measures_both_sizes_of_every_row,
        breadth_measures_every_service_through_every_interface,
        wrong_usage_is_named,
        pinned_daemons_have_one_core_and_end_with_the_program,
    ];
    for (name, test) in tests.into_iter().filter(|(name, _)| name.contains(filter)) {
        println!("test {name}");
        test();
    }
}

fn serve(address: &str) -> ! {
    let rti = EmbeddedRti::start().unwrap();
    eprintln!("cores {}", thread::available_parallelism().unwrap());
    println!("listen {}", rti.listen(address).unwrap());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let api = runtime.block_on(AdminApi::bind(([127, 0, 0, 1], 0).into())).unwrap();
    println!("admin {}", api.local_addr().unwrap());
    panic!("{:?}", runtime.block_on(api.serve(rti.directory().clone())))
}

/// When it is interrupted, it reports what the daemon has counted.
fn record(admin: &str, federation: &str) -> ! {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let mut interrupts = signal(SignalKind::interrupt()).unwrap();
        eprintln!("recording");
        interrupts.recv().await
    });
    let request = ureq::get(format!("http://{admin}/api/federates?federation={federation}"));
    let answer = request.config().proxy(None).build().call().unwrap().into_body().into_reader();
    let federates: Value = serde_json::from_reader(answer).unwrap();
    println!(r#"{{"messages": {}}}"#, federates[0]["sent"]);
    std::process::exit(0)
}

fn be_the_peer(workload: &str, options: &[&str]) -> ! {
    let options = options.chunks(2).filter(|pair| !["--fom", "--window"].contains(&pair[0]));
    let options = options.flatten().map(|it| it.replace("rti://", "tcp://"));
    panic!("{}", Command::new(BENCH).arg(workload).args(options).exec())
}

/// `rti-bench` with stand-ins for the programs that `arguments` do not name.
struct Bench {
    command: Command,
    folder: tempfile::TempDir,
}

impl Bench {
    fn new(arguments: &str) -> Self {
        let (mut command, folder) = (Command::new(BENCH), tempfile::tempdir().unwrap());
        command.args(arguments.split(' ')).current_dir(&folder).env("TMPDIR", folder.path());
        let programs = match arguments.split(' ').next().unwrap() {
            "compare" => &["--server", "--peer-daemon", "--peer-federate", "--peer-fom"][..],
            "scale" => &["--server"],
            _ => &[],
        };
        for name in ["rti-server", "rtictl"] {
            symlink(env::current_exe().unwrap(), folder.path().join(name)).unwrap();
        }
        for option in programs.iter().filter(|&option| !arguments.contains(option)) {
            command.arg(option).arg("rti-server");
        }
        Self { command, folder }
    }

    /// Daemons share the standard error, so this returns only when all have ended.
    fn output(&mut self) -> Output {
        self.command.output().unwrap()
    }

    fn rows(&mut self) -> Vec<Value> {
        self.command.arg("--json");
        let output = self.output();
        let rows: Vec<Value> = serde_json::from_slice(&output.stdout).expect("rows");
        let passed = rows.iter().all(|row| row["errors"][0].is_null());
        assert_eq!(output.status.code(), Some(i32::from(!passed)));
        rows
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

fn compare_measures_both_sides_of_every_row() {
    let rows = Bench::new("compare --runs 1 --scale 0.002").rows();
    assert_eq!(rows.len(), 25);
    for row in rows {
        let name = row["row"].as_str().unwrap();
        let needs_linux = ["pinned", "memory", "shm"].iter().any(|word| name.contains(word));
        if needs_linux && !cfg!(target_os = "linux") {
            continue;
        }
        assert!(row["ratio"].as_f64() > Some(0.0) && row["met"].is_boolean(), "{row}");
        let has_relay = !["events", "latejoin", "regions", "typed", "watched", "journal"]
            .iter()
            .any(|it| name.starts_with(it));
        assert_eq!(row["share_of_relay"].as_f64() > Some(0.0), has_relay, "{row}");
    }
}

fn the_sides_alternate_and_make_a_table_and_a_chart() {
    let mut bench = Bench::new("compare --runs 2 --scale 0.001 --only lockstep-2 --chart it.svg");
    let output = bench.output();
    assert!(output.status.success(), "{output:?}");
    let runs = text(&output.stderr).lines().filter_map(|line| line.split_once(" of 2: "));
    let sides = Vec::from_iter(runs.map(|(_, run)| run.split(',').next().unwrap()));
    assert_eq!(sides, ["the peer", "Partita over tcp", "the bare relay"].repeat(2));
    let table = Vec::from_iter(text(&output.stdout).lines());
    let headings =
        "| Row | Unit | Partita | OpenRTI | Ratio | Bare relay | Share of it | Goal | Met |";
    assert_eq!(table[0], headings);
    assert!(table[2].starts_with("| `lockstep-2` | steps/s | "), "{table:?}");
    assert!(table[2].contains("| 2x or 85% of the relay |"), "{table:?}");
    let chart = fs::read_to_string(bench.folder.path().join("it.svg")).unwrap();
    assert!(chart.contains(">lockstep-2</text>") && !chart.contains("NaN"), "{chart}");
}

fn a_side_that_fails_is_reported_and_the_rest_goes_on() {
    for (option, cause) in [("daemon", "the daemon ended"), ("federate", "gave no result")] {
        let mut bench = Bench::new(&format!(
            "compare --peer-{option} broken --runs 2 --scale 0.001 --only events regions-100k"
        ));
        // It refuses the peer's options.
        symlink(BENCH, bench.folder.path().join("broken")).unwrap();
        let [events, regions] = bench.rows().try_into().unwrap();
        assert!(events["errors"][0].as_str().unwrap().contains(cause), "{events}");
        assert!(events["ours"].is_object() && events["met"] == false, "{events}");
        assert!(regions["ratio"].is_f64(), "{regions}");
    }
}

fn scale_measures_both_sizes_of_every_row() {
    if !cfg!(target_os = "linux") {
        return;
    }
    let rows = Bench::new("scale --runs 1 --scale 0.01").rows();
    assert_eq!(rows.len(), 13);
    for row in rows {
        assert!(row["ours"].is_object(), "{row}");
        assert_eq!(row["baseline"].is_object(), !row["row"].to_string().contains("idle"), "{row}");
    }
}

fn breadth_measures_every_service_through_every_interface() {
    let mut bench = Bench::new("breadth --runs 1 --scale 0.01 --modules .");
    fs::write(bench.folder.path().join("it.xml"), include_str!("../src/fom.xml")).unwrap();
    let rows = bench.rows();
    assert_eq!(rows.len(), 8 * 4);
    for row in rows {
        assert!(row["ratio"].as_f64() > Some(0.0), "{row}");
    }
    let rows = Bench::new("breadth --runs 1 --scale 0.01 --modules . --only join-async").rows();
    assert!(rows[0]["errors"][0].as_str().unwrap().contains("has no .xml file"), "{rows:?}");
}

fn wrong_usage_is_named() {
    for (arguments, status, cause) in [
        ("compare --only sprint", 2, "the rows are updates-64B, "),
        ("compare --scale 0", 2, "above 0"),
        ("compare --runs 0", 2, "--runs"),
        ("compare --server missing", 1, "there is no file missing"),
    ] {
        let output = Bench::new(arguments).output();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        assert!(text(&output.stderr).contains(cause), "{output:?}");
    }
}

fn pinned_daemons_have_one_core_and_end_with_the_program() {
    if !cfg!(target_os = "linux") {
        return;
    }
    let mut bench = Bench::new("compare --only pingpong-pinned");
    let mut run = bench.command.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(run.stderr.take().unwrap());
    let cores = log.by_ref().lines().map(Result::unwrap).find(|line| line.starts_with("cores"));
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(cores.unwrap(), "cores 1");
    let (ended, end) = std::sync::mpsc::channel();
    thread::spawn(move || ended.send(log.read_to_end(&mut Vec::new())));
    assert!(end.recv_timeout(std::time::Duration::from_secs(60)).is_ok(), "a process is left");
}
