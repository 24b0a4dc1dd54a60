//! Connections that drop, and sessions that go on.

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use rti_protocol::admin::WaitKind;

use crate::{
    operators::{wait_of, waits},
    prelude::*,
    traffic::*,
    transports::Certificate,
};

const SCHEMES: [&str; 4] = ["tcp", "fedpro", "tls", "fedpro+tls"];

/// Passes connections on to an RTI, and cuts them.
pub struct Relay {
    pub address: SocketAddr,
    /// The federate's side of each connection, as it is made.
    pub connections: mpsc::Receiver<TcpStream>,
    /// Where connections go. While it is `None`, they are closed at once.
    target: Arc<Mutex<Option<SocketAddr>>>,
}

impl Relay {
    /// Cuts each connection in mid-read once `budget` bytes have gone one way, behind `noise`.
    pub fn new(rti: SocketAddr, budget: usize, noise: &'static [u8]) -> Outcome<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let (made, connections) = mpsc::channel();
        let target = Arc::new(Mutex::new(Some(rti)));
        let relay = Self { address: listener.local_addr()?, connections, target: target.clone() };
        thread::spawn(move || -> Option<()> {
            loop {
                let inside = listener.accept().ok()?.0;
                let Some(rti) = *target.lock().unwrap() else { continue };
                let outside = TcpStream::connect(rti).ok()?;
                made.send(inside.try_clone().ok()?).ok()?;
                for (from, to) in [(&inside, &outside), (&outside, &inside)] {
                    let (from, to) = (from.try_clone().ok()?, to.try_clone().ok()?);
                    thread::spawn(move || forward(from, to, budget, noise));
                }
            }
        });
        Ok(relay)
    }

    pub fn cut(&self) -> Outcome {
        Ok(self.connections.recv_timeout(PATIENCE)?.shutdown(Shutdown::Both)?)
    }
}

fn forward(mut from: TcpStream, mut to: TcpStream, mut budget: usize, noise: &[u8]) {
    let mut chunk = [0; 16 << 10];
    let _ = to.set_nodelay(true);
    while let Ok(count @ 1..) = from.read(&mut chunk)
        && let noise = if count < budget { &[] } else { noise }
        && to.write_all(&[&chunk[..count.min(budget)], noise].concat()).is_ok()
        && count < budget
    {
        budget -= count;
    }
    // Either may be closed already.
    let _ = [from, to].map(|socket| socket.shutdown(Shutdown::Both));
}

struct Site {
    rti: Rti,
    relay: Relay,
    /// The way through the relay.
    address: Address,
}

impl Site {
    fn new(scheme: &str, grace: Duration, budget: usize) -> Outcome<Self> {
        let certificate = Certificate::new()?;
        let rti = Rti::start(Link::TCP, |config| {
            (config.resume_grace, config.tls) = (grace, Some(certificate.tls.clone()))
        });
        // Only TLS can tell that bytes were garbled on the way.
        let noise: &[u8] = if scheme.ends_with("tls") { &[0; 20 << 10] } else { &[] };
        let relay = Relay::new(rti.listen(), budget, noise)?;
        Ok(Self { address: certificate.address(scheme, relay.address), rti, relay })
    }

    fn members(&self) -> Outcome<[Actor; 2]> {
        let steady = self.rti.federation().exchanging(["Note"]).member("steady")?;
        let mut shaky = self.rti.connect_at(&self.address, "shaky")?;
        shaky.join_federation_execution("shaky", "actor", Federation::NAME)?;
        shaky.publish_interaction("Note")?;
        shaky.subscribe_interaction("Note")?;
        Ok([steady, shaky])
    }
}

#[test]
fn nothing_is_lost_or_repeated_however_often_a_busy_connection_is_cut() -> Outcome {
    const COUNT: u32 = 3000;
    for scheme in SCHEMES {
        let site = Site::new(scheme, PATIENCE, 100_003)?;
        let (mut members, series) = (site.members()?, Series::new("Note", 700)?);
        println!("over {scheme}");
        thread::scope(|scope| {
            for member in &mut members {
                scope.spawn(|| {
                    series.send(member, COUNT).unwrap();
                    // A call that waits must get its own answer too.
                    member.get_federate_handle("shaky").unwrap();
                    hears_series(member, COUNT);
                    member.hears_nothing();
                });
            }
        });
        assert!(site.relay.connections.try_iter().count() > 20, "{scheme}");
    }
    Ok(())
}

#[test]
fn an_async_federate_resumes_too() -> Outcome {
    for scheme in SCHEMES {
        let site = Site::new(scheme, PATIENCE, 100_003)?;
        let mut steady = site.rti.federation().exchanging(["Note"]).member("steady")?;
        let series = Series::new("Note", 700)?;
        block_on(async {
            let mut shaky = Federate::connect(&site.address).await?;
            shaky.join_federation_execution("shaky", "actor", Federation::NAME).await?;
            shaky.subscribe_interaction_class(series.class).await?;
            series.send(&mut steady, 500)?;
            for expected in 0..500 {
                assert_eq!(number(&shaky.next_callback().await?), expected);
            }
            Outcome::Ok(())
        })?;
        assert!(site.relay.connections.try_iter().count() > 3, "{scheme}");
    }
    Ok(())
}

#[test]
fn a_federate_that_is_computing_is_reconnected_without_its_help() -> Outcome {
    for scheme in ["tcp", "fedpro"] {
        let site = Site::new(scheme, PATIENCE, usize::MAX)?;
        let [mut steady, mut shaky] = site.members()?;
        site.relay.cut()?;
        steady.send("Note")?;
        site.relay.connections.recv_timeout(PATIENCE)?;
        shaky.hears([interaction("Note")]);
    }
    Ok(())
}

#[test]
fn operators_are_told_of_a_dropped_connection_and_of_who_waits_for_it() -> Outcome {
    let site = Site::new("tcp", 2 * PATIENCE, usize::MAX)?;
    let [mut steady, mut shaky] = site.members()?;
    shaky.become_regulating(1, PATIENCE)?;
    steady.become_constrained(PATIENCE)?;
    steady.time_advance_request(10)?;
    let target = site.relay.target.lock().unwrap().take();
    site.relay.cut()?;

    let resume = wait_of(&site.rti, WaitKind::Resume);
    assert_eq!(resume.blocked_by, ["shaky"]);
    let cause = "for shaky to resume: its connection has dropped, and it counts as lost in ";
    assert!(resume.explanation.contains(cause), "{resume:?}");
    let time = wait_of(&site.rti, WaitKind::Time);
    assert!(time.explanation.ends_with("; the connection of shaky has dropped"), "{time:?}");

    *site.relay.target.lock().unwrap() = target;
    shaky.time_advance_request(10)?;
    assert_eq!(waits(&site.rti), []);
    Ok(())
}

#[test]
fn a_federate_that_ends_just_after_a_cut_loses_nothing_and_is_not_waited_for() -> Outcome {
    for (scheme, count) in SCHEMES.into_iter().flat_map(|it| [0, 1, 50].map(|count| (it, count))) {
        println!("{count} over {scheme}");
        let site = Site::new(scheme, 2 * PATIENCE, usize::MAX)?;
        let [mut steady, mut shaky] = site.members()?;
        let (vehicle, series) =
            (watched_vehicle(&mut shaky, &mut steady)?, Series::new("Note", 1)?);
        // After this one, sends do not wait in either protocol.
        series.send(&mut shaky, 1)?;
        hears_series(&mut steady, 1);
        site.relay.cut()?;
        series.send(&mut shaky, count)?;
        shaky.abort();
        hears_series(&mut steady, count);
        steady.hears([removal(vehicle)]);
    }
    Ok(())
}

#[test]
fn a_flush_that_a_cut_swallows_does_not_spoil_the_next_resume() -> Outcome {
    for scheme in ["tcp", "fedpro"] {
        let site = Site::new(scheme, PATIENCE, usize::MAX)?;
        let [mut steady, mut shaky] = site.members()?;
        let series = Series::new("Note", 1)?;
        site.relay.cut()?;
        shaky.flush()?;
        site.relay.cut()?;
        series.send(&mut shaky, 1)?;
        hears_series(&mut steady, 1);
    }
    Ok(())
}

#[test]
fn a_federate_that_stays_away_is_lost_and_learns_of_it() -> Outcome {
    for scheme in ["tcp", "fedpro"] {
        let site = Site::new(scheme, Duration::from_millis(300), usize::MAX)?;
        let [mut steady, mut shaky] = site.members()?;
        let vehicle = watched_vehicle(&mut shaky, &mut steady)?;
        let rti = site.relay.target.lock().unwrap().take();
        site.relay.cut()?;
        steady.hears([removal(vehicle)]);
        *site.relay.target.lock().unwrap() = rti;
        shaky.hears([like!(ConnectionLost { reason } if reason.contains("resuming failed"))]);
        shaky.send("Note").fails_with(NotConnected);
    }
    Ok(())
}

#[test]
fn a_federate_that_is_started_again_waits_for_its_name() -> Outcome {
    let rti = Rti::start(Link::TCP, |config| config.resume_grace = Duration::from_millis(300));
    let _steady = rti.federation().member("steady")?;
    let mut peer = crate::fedpro::Peer::joined(&rti, "")?;
    rti.federation().member("peer").fails_with(FederateNameAlreadyInUse);
    peer.socket.shutdown(Shutdown::Write)?;
    assert_eq!(peer.next()?, None);
    rti.federation().member("peer")?;
    Ok(())
}

#[test]
fn federates_are_told_when_the_rti_stops() -> Outcome {
    for scheme in ["tcp", "fedpro"] {
        let rti = EmbeddedRti::start()?;
        let address = format!("{scheme}://{}", rti.listen("127.0.0.1:0")?);
        let mut federate = blocking::Federate::connect(address)?;
        drop(rti);
        assert_eq!(
            federate.next_callback()?,
            ConnectionLost { reason: "the RTI has stopped".into() }
        );
        // A program that exits now goes the same way, and has nothing to wait for.
        let began = Instant::now();
        federate.abort();
        assert!(began.elapsed() < Duration::from_secs(4));
    }
    Ok(())
}

#[apply(scenario)]
fn traffic_that_both_sides_acknowledge_on_the_way_arrives(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
    Series::new("Note", 100_000)?.send(&mut a, 6)?;
    hears_series(&mut b, 6);
    b.hears_nothing();
}

#[test]
fn a_sender_that_ends_while_a_slow_reader_holds_it_up_loses_nothing() -> Outcome {
    for link in [Link::TCP, Link::FEDPRO] {
        let rti = Rti::start(link, |_| {});
        let mut slow = rti.federation().exchanging(["Note"]).member("slow")?;
        let series = Series::new("Note", 2000)?;
        let sent = block_on(async {
            let (mut sender, mut sent) = (async_member(&rti, "sender").await?, 0);
            let (held_up, mut keeps_pace) = (Duration::from_millis(500), true);
            while let Ok(outcome) =
                tokio::time::timeout(held_up, series.send_one(&mut sender, sent)).await
            {
                sent += outcome.map(|()| 1)?;
                // At this pace the kernel does not enlarge the RTI's buffer to hold all the rest.
                if keeps_pace {
                    keeps_pace = tokio::time::timeout(held_up, sender.flush()).await.is_ok();
                }
            }
            sender.abort();
            Outcome::Ok(sent)
        })?;
        hears_series(&mut slow, sent);
    }
    Ok(())
}
