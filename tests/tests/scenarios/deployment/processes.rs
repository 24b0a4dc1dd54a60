//! A federate whose process exits, is killed or is suspended.

use super::*;
use crate::traffic::hears_series;

/// Starts the scripted federate, and waits until it has joined and is regulating.
fn remote(rti: &Rti) -> Outcome<Process> {
    let program = env!("CARGO_BIN_EXE_scripted-federate");
    let mut remote = Process::spawn(Command::new(program).arg(rti.url()))?;
    assert_eq!(tell(&mut remote, "regulate")?, "done");
    Ok(remote)
}

fn tell(remote: &mut Process, command: &str) -> Outcome<String> {
    remote.write(command)?;
    remote.read()
}

#[apply(scenario)]
fn a_killed_federate_is_resigned_and_the_others_advance(rti: &Rti) {
    let [mut a, mut c] = rti.federation().timed(1).join(["a", "c"])?;
    let mut remote = remote(rti)?;
    a.subscribe("Beacon", ["Light"])?;
    assert_eq!(tell(&mut remote, "register")?, "done");
    let DiscoverObjectInstance { object, .. } = a.next_callback()? else { panic!("no discovery") };
    a.time_advance_request(10)?;
    c.time_advance_request(10)?;
    a.hears_nothing();

    remote.child.kill()?;
    a.hears([removal(object), grant(10)]);
    c.hears([grant(10)]);
}

#[apply(scenario)]
fn a_burst_arrives_in_full_however_its_process_ends(rti: &Rti) {
    const COUNT: u32 = 20_000;
    for ending in ["return", "exit", "abandon"] {
        let mut receiver = rti.federation().exchanging(["Note"]).member("receiver")?;
        let mut remote = remote(rti)?;
        // Closing a socket with unread input resets it, which can discard unsent output.
        receiver.send("Note")?;
        remote.write(&format!("burst {COUNT} and {ending}"))?;
        hears_series(&mut receiver, COUNT);
        assert!(remote.child.wait()?.success());
        receiver.get_federate_handle("remote").fails_with(NameNotFound);
    }
}

#[apply(scenario)]
fn a_federate_that_makes_no_call_stays_joined_while_the_others_work(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
    let mut remote = remote(rti)?;
    a.send("Note")?;
    b.hears([interaction("Note")]);
    assert_eq!(tell(&mut remote, "send")?, "done");
    a.hears([interaction("Note").by(b.get_federate_handle("remote")?)]);
}

#[cfg(unix)]
mod suspended {
    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

    use super::*;

    fn suspend(process: &Process) -> Outcome {
        let pid = Pid::from_child(&process.child);
        kill_process(pid, Signal::STOP)?;
        assert!(waitpid(Some(pid), WaitOptions::UNTRACED)?.is_some_and(|(_, it)| it.stopped()));
        Ok(())
    }

    fn resume(process: &Process) -> Outcome {
        Ok(kill_process(Pid::from_child(&process.child), Signal::CONT)?)
    }

    #[apply(scenario)]
    fn a_suspended_federate_keeps_its_place_and_carries_on(rti: &Rti) {
        let mut a = rti.federation().exchanging(["Note"]).timed(1).member("a")?;
        let mut remote = remote(rti)?;
        suspend(&remote)?;
        a.send("Note")?;
        a.time_advance_request(5)?;
        a.hears_nothing();
        resume(&remote)?;
        assert_eq!(tell(&mut remote, "send")?, "done");
        a.hears([interaction("Note")]);
    }

    #[apply(scenario)]
    fn a_suspended_federate_can_be_evicted_and_learns_of_it(rti: &Rti) {
        let mut a = rti.federation().exchanging(["Note"]).timed(1).member("a")?;
        let mut remote = remote(rti)?;
        suspend(&remote)?;
        a.time_advance_request(5)?;
        rti.evict("remote", "it holds up time")?;
        resume(&remote)?;
        assert_eq!(tell(&mut remote, "send")?, "FederateNotExecutionMember");
        a.hears([grant(5)]);
    }
}
