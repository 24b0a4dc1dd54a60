//! What crosses between two nodes, seen by a relay between the edge and NATS.

use std::{
    io::Read,
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use rti_server::ClusterSettings;

use super::*;
use crate::traffic::*;

#[derive(Default)]
struct Wire {
    delay: Duration,
    bytes: AtomicUsize,
    sockets: Mutex<Vec<TcpStream>>,
}

impl Wire {
    fn pass_on(self: &Arc<Self>, from: &TcpStream, to: &TcpStream) -> std::io::Result<()> {
        let (wire, mut from, mut to) = (self.clone(), from.try_clone()?, to.try_clone()?);
        to.set_nodelay(true)?;
        self.sockets.lock().unwrap().push(to.try_clone()?);
        thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                wire.bytes.fetch_add(count, Relaxed);
                thread::sleep(wire.delay);
                to.write_all(&buffer[..count])?;
            }
            to.shutdown(Shutdown::Both)
        });
        Ok(())
    }

    /// Loses whatever is under way.
    fn cut(&self) {
        self.sockets.lock().unwrap().drain(..).for_each(|it| _ = it.shutdown(Shutdown::Both));
    }
}

struct Pair {
    home: EmbeddedRti,
    edge: EmbeddedRti,
    wire: Arc<Wire>,
}

impl Pair {
    fn start(nats: &Nats) -> Outcome<Self> {
        Self::over(Wire::default(), nats, nats.settings())
    }

    fn over(wire: Wire, nats: &Nats, direct: ClusterSettings) -> Outcome<Self> {
        let (listener, wire) = (TcpListener::bind("127.0.0.1:0")?, Arc::new(wire));
        let servers = vec![format!("nats://{}", listener.local_addr()?)];
        let (relay, server) = (wire.clone(), nats.address(0));
        thread::spawn(move || {
            listener.incoming().try_for_each(|inside| {
                let (inside, outside) = (inside?, TcpStream::connect(&server)?);
                relay.pass_on(&inside, &outside).and(relay.pass_on(&outside, &inside))
            })
        });
        let start = |settings| EmbeddedRti::start_with(|config| config.cluster = Some(settings));
        Ok(Self {
            edge: start(ClusterSettings { servers, ..direct.clone() })?,
            home: start(direct)?,
            wire,
        })
    }
}

const UPDATES: i64 = 300;

/// The bytes that the edge exchanges with NATS, both ways, for each update of 1 KiB.
fn cost(nats: &Nats, subscribers: i64, is_timed: bool) -> Outcome<usize> {
    let pair = Pair::start(nats)?;
    let mut sender = member(&pair.home, "Exercise", "sender")?;
    sender.publish(VEHICLE, ["Position"]).and(sender.become_regulating(1, PATIENCE))?;
    let (vehicle, mut readers) = (sender.register(VEHICLE)?, Vec::new());
    for index in 0..subscribers {
        let mut reader = member(&pair.edge, "Exercise", &format!("reader {index}"))?;
        reader.subscribe(VEHICLE, ["Position"])?;
        if is_timed {
            reader.become_constrained(PATIENCE)?;
        }
        reader.hears([discovery(vehicle, VEHICLE)]);
        readers.push(reader);
    }
    let mut dice = fastrand::Rng::with_seed(10);
    let values = Vec::from_iter(
        (0..UPDATES).map(|_| String::from_iter((0..1024).map(|_| dice.alphanumeric()))),
    );
    let reflects = |reader: &mut Actor, time: i64| {
        let heard = reader.next_callback_within(PATIENCE).unwrap();
        let Some(ReflectAttributeValues { values: heard, .. }) = heard else {
            panic!("heard {heard:?}")
        };
        assert!(heard.iter().map(|it| it.1).eq([values[time as usize - 1].as_bytes()]));
    };
    let before = pair.wire.bytes.load(Relaxed);
    for (time, value) in (1..).zip(&values) {
        if is_timed {
            sender.update_at(time, vehicle, [("Position", value)])?;
        } else {
            // One at a time, so that no two share a message.
            sender.update(vehicle, [("Position", value)])?;
            readers.iter_mut().for_each(|reader| reflects(reader, time));
        }
    }
    if is_timed {
        sender.time_advance_request(UPDATES + 1)?;
        // One reader after another, and each in steps of its own.
        for (step, reader) in (30..).zip(&mut readers) {
            for first in (1..=UPDATES).step_by(step) {
                let last = UPDATES.min(first + step as i64 - 1);
                reader.time_advance_request(last)?;
                (first..=last).for_each(|time| reflects(reader, time));
                assert_eq!(reader.next_callback()?, TimeAdvanceGrant { time: last.into() });
            }
        }
    }
    Ok((pair.wire.bytes.load(Relaxed) - before) / UPDATES as usize)
}

#[test]
#[ignore = "needs nats-server"]
fn an_update_crosses_once_however_many_get_it_and_whenever() -> Outcome {
    let nats = Nats::single()?;
    let (one, fifty, timed) =
        (cost(&nats, 1, false)?, cost(&nats, 50, false)?, cost(&nats, 50, true)?);
    println!(
        "bytes for each update: {one} for 1 subscriber, {fifty} for 50, {timed} with timestamps"
    );
    assert!((1024..1300).contains(&one), "{one}");
    assert!(fifty.abs_diff(one) * 10 <= one, "{fifty} against {one}");
    assert!((1024..=2 * one).contains(&timed), "{timed} against {one}");
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn cuts_lose_and_repeat_nothing_either_way_with_messages_over_the_limit_of_nats() -> Outcome {
    let nats = Nats::single()?;
    let pair = Pair::start(&nats)?;
    let mut actors =
        [member(&pair.home, "Exercise", "near")?, member(&pair.edge, "Exercise", "far")?];
    for actor in &mut actors {
        actor.publish_interaction("Note").and(actor.subscribe_interaction("Note"))?;
    }
    for (size, count) in [(200, 100_000), (3 << 20, 20)].repeat(2) {
        let ([sender, receiver], series) = (&mut actors, Series::new("Note", size)?);
        thread::scope(|scope| {
            scope.spawn(|| series.send(sender, count).unwrap());
            for expected in 0..count {
                let heard = receiver.next_callback_within(PATIENCE).unwrap().expect("more comes");
                assert_eq!(number(&heard), expected);
                assert!(
                    matches!(heard, ReceiveInteraction { values, .. } if values == series.values)
                );
                if expected % (count / 5) == 0 {
                    pair.wire.cut();
                }
            }
        });
        receiver.hears_nothing();
        if size > 200 {
            actors.reverse();
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn a_distant_node_keeps_its_lease_through_a_burst_of_new_federations() -> Outcome {
    let (nats, wire) =
        (Nats::single()?, Wire { delay: Duration::from_millis(40), ..Wire::default() });
    let pair = Pair::over(wire, &nats, ClusterSettings::new(nats.urls()))?;
    let mut far = member(&pair.edge, "Far", "far")?;
    let mut near = blocking::Federate::connect(&pair.home)?;
    for number in 1..200 {
        near.create_federation_execution(
            &FederationSpec::new(number.to_string()).module(sample_module()),
        )?;
    }
    within_patience(move || {
        far.list_federation_executions().unwrap();
        far.hears([like!(ReportFederationExecutions { report } if report.len() == 200)]);
    })
}
