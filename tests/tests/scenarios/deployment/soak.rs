//! The daemon's memory, while federates misbehave. `PARTITA_SOAK` is how many seconds that goes on.

use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};

use super::{daemon::*, *};
use crate::{resume::Relay, traffic::*};

const MOST_MIB: u64 = 256;

impl Daemon {
    /// A figure of `/proc/PID/status`, in MiB.
    fn memory(&self, key: &str) -> u64 {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.process.child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        line.trim_matches(|it: char| !it.is_ascii_digit()).parse::<u64>().unwrap() >> 10
    }
}

fn member(address: String, name: &str) -> Outcome<Actor> {
    let mut actor = Actor::new(name, blocking::Federate::connect(address)?);
    let spec = FederationSpec::new(Federation::NAME).module(sample_module());
    actor.create_or_join(&spec, name, "actor")?;
    Ok(actor)
}

/// Hears a series up to its end, which has no values. Returns its length.
fn hear_all(mut reader: Actor, pause: Duration) -> u32 {
    let is_last = |count: &u32| {
        let callback = reader.next_callback_within(PATIENCE).unwrap().expect("the series goes on");
        assert_eq!(number(&callback), *count);
        if count.is_multiple_of(2000) {
            thread::sleep(pause);
        }
        matches!(callback, ReceiveInteraction { values, .. } if values.is_empty())
    };
    (0..).find(is_last).unwrap()
}

/// A process joins under the name of the one before, is suspended for a while, and is killed.
fn come_and_go(daemon: &Daemon, dice: &mut fastrand::Rng) -> Outcome {
    let address = format!("{}://{}", ["tcp", "fedpro", "shm"][dice.usize(..3)], daemon.listen);
    let mut remote =
        Process::spawn(Command::new(env!("CARGO_BIN_EXE_scripted-federate")).arg(address))?;
    remote.write("listen")?;
    assert_eq!(remote.read()?, "listening");
    for signal in [Signal::STOP, Signal::CONT, Signal::STOP].into_iter().take(dice.usize(2..4)) {
        kill_process(Pid::from_child(&remote.child), signal)?;
        thread::sleep(Duration::from_millis(dice.u64(..1500)));
    }
    assert_eq!(remote.child.try_wait()?, None, "it has missed a note");
    Ok(())
}

#[test]
fn memory_stays_flat_and_nothing_reliable_is_lost() -> Outcome {
    let seconds = std::env::var("PARTITA_SOAK").map_or(Ok(0), |it| it.parse())?;
    let daemon =
        Daemon::start_in(tempfile::tempdir()?, |it| it.args(["--journal", "--resume-grace=3"]))?;
    let relay = Relay::new(daemon.listen.parse()?, 15_000_001, &[])?;
    let mut sender = member(format!("tcp://{}", relay.address), "sender")?;
    let mut cut = member(format!("fedpro://{}", relay.address), "cut")?;
    let mut slow = member(daemon.listen.clone(), "slow")?;
    sender.publish_interaction("Note")?;
    cut.subscribe_interaction("Note").and(slow.subscribe_interaction("Note"))?;

    let (Series { class, values }, is_over) = (Series::new("Note", 1000)?, AtomicBool::new(false));
    let (mut dice, mut sizes, mut cuts) = (fastrand::Rng::with_seed(2), Vec::new(), 0);
    let [sent, heard @ ..] = thread::scope(|scope| {
        let send = scope.spawn(|| {
            let mut send =
                |values, n: u32| sender.send_interaction(class, values, &n.to_be_bytes()).unwrap();
            let count =
                (0..).take_while(|_| !is_over.load(Relaxed)).map(|n| send(&values, n)).count()
                    as u32;
            sender
                .send_interaction(class, ParameterValues::default(), &count.to_be_bytes())
                .unwrap();
            sender.flush().map(|()| count).unwrap()
        });
        let [cut, slow] = [(cut, 0), (slow, 20)].map(|(reader, pause)| {
            scope.spawn(move || hear_all(reader, Duration::from_millis(pause)))
        });
        let end = Instant::now() + Duration::from_secs(seconds);
        let mut outcome = Ok(());
        while outcome.is_ok()
            && !send.is_finished()
            && (Instant::now() < end || sizes.len() < 6 || cuts < 4)
        {
            outcome = come_and_go(&daemon, &mut dice);
            sizes.push(daemon.memory("VmRSS"));
            cuts += relay.connections.try_iter().count();
        }
        is_over.store(true, Relaxed);
        outcome.map(|()| [send, cut, slow].map(|it| it.join().unwrap()))
    })?;

    let peak = daemon.memory("VmHWM");
    println!("{sent} notes, {cuts} connections, peak {peak} MiB, after each round {sizes:?}");
    assert_eq!(heard, [sent; 2]);
    let (early, late) = sizes.split_at(sizes.len() / 2);
    // A resume takes more for a moment, so growth shows in the least size.
    assert!(peak < MOST_MIB && late.iter().min() < early.iter().map(|it| it + 48).max().as_ref());
    Ok(())
}

#[test]
fn a_stalled_reader_costs_a_flat_out_senders_daemon_little() -> Outcome {
    let daemon = Daemon::start()?;
    let [mut sender, mut stalled] =
        [daemon.member("Exercise", "sender")?, daemon.member("Exercise", "stalled")?];
    sender.publish_interaction("Ping").and(stalled.subscribe_interaction("Ping"))?;
    let (series, count) = (Series::new("Ping", 10_000)?, 40_000);

    // In receive order the sender is made to wait.
    thread::scope(|scope| {
        scope.spawn(|| series.send(&mut sender, count).unwrap());
        let why = || {
            Command::new(&PROGRAMS["rtictl"])
                .args(["--admin", &daemon.admin, "why", "Exercise"])
                .output()
        };
        while !String::from_utf8_lossy(&why().unwrap().stdout).contains("stalled") {}
        hears_series(&mut stalled, count);
    });
    assert!(daemon.memory("VmHWM") < MOST_MIB / 4);

    // In timestamp order that could be for ever, so it is refused.
    sender.become_regulating(1, PATIENCE).and(stalled.become_constrained(PATIENCE))?;
    let Series { class, values } = &series;
    (0..count)
        .try_for_each(|_| sender.send_interaction_with_time(*class, values, "", 1).map(drop))?;
    assert!(sender.flush().fails_with(RTIinternalError).contains("must advance"));
    assert!(daemon.memory("VmHWM") < MOST_MIB);
    Ok(())
}
