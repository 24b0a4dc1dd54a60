//! The common clock and paced loops.
//!
//! Nothing here counts on the machine being quick: a bound must hold however long things take.

use std::{
    io::{self, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::{Duration, Instant, SystemTime, UNIX_EPOCH},
};

use federate_sdk::real_time::{Clock, Pacer, Reading};
use rti_protocol::wire::clock;

use crate::{prelude::*, traffic::*, transports::Certificate};

const MS: Duration = Duration::from_millis(1);

fn apart(a: SystemTime, b: SystemTime) -> Duration {
    a.duration_since(b).unwrap_or_else(|behind| behind.duration())
}

#[track_caller]
fn assert_agree(a: &Clock, b: &Clock) {
    let now = Instant::now();
    let (a, b) = (a.at(now), b.at(now));
    assert!(apart(a.time, b.time) <= a.error + b.error, "{a:?} and {b:?}");
}

#[apply(scenario)]
fn federates_agree_on_the_time_within_their_bounds(rti: &Rti) {
    let mut member = rti.federation().member("member")?;
    if rti.is_fedpro() {
        let refusal = member.common_clock().fails_with(RTIinternalError);
        assert!(refusal.contains("Federate Protocol cannot tell"), "{refusal}");
        return Ok(());
    }
    let clock = member.common_clock()?;
    let visitor = block_on(async { Federate::connect(rti.address()).await?.common_clock().await })?;
    assert_agree(&clock, &visitor);
    assert!(clock.offset().abs() < PATIENCE.as_secs_f64());
}

#[test]
fn the_time_can_be_had_over_tls() -> Outcome {
    let certificate = Certificate::new()?;
    let rti = Rti::start(Link::TCP, |config| config.tls = Some(certificate.tls.clone()));
    let mut secure = rti.connect_at(certificate.address("tls", rti.listen()), "secure")?;
    assert_agree(&secure.common_clock()?, &rti.connect("plain")?.common_clock()?);
    Ok(())
}

/// Stands between federates and an RTI. It delays readings, and puts its own clock into them.
struct FarAway {
    address: SocketAddr,
    clock: Skewed,
    /// A message for each measurement that has ended.
    measured: mpsc::Receiver<()>,
    /// While it is locked, nothing of a session gets to its federate.
    jam: Arc<Mutex<()>>,
}

/// It runs 150 parts in a million fast, from the time that it is set to.
#[derive(Clone)]
struct Skewed(Instant, Arc<Mutex<Duration>>);

impl Skewed {
    fn at(&self, instant: Instant) -> Duration {
        *self.1.lock().unwrap() + (instant - self.0).mul_f64(1.000_150)
    }

    fn is_within(&self, clock: &Clock, at: Instant) -> bool {
        let Reading { time, error } = clock.at(at);
        apart(time, UNIX_EPOCH + self.at(at)) <= error
    }
}

impl FarAway {
    fn new(rti: &Rti, delays: [Duration; 2]) -> Outcome<Self> {
        let (rti, listener) = (rti.listen(), TcpListener::bind("127.0.0.1:0")?);
        let clock = Skewed(Instant::now(), Arc::new(Duration::from_secs(1_000_000_000).into()));
        let ((ended, measured), jam) = (mpsc::channel(), Arc::<Mutex<()>>::default());
        let far = Self { address: listener.local_addr()?, clock: clock.clone(), measured, jam };
        let jam = far.jam.clone();
        thread::spawn(move || -> io::Result<()> {
            loop {
                let (mut inside, mut outside) = (listener.accept()?.0, TcpStream::connect(rti)?);
                let mut greeting = [0; 8];
                inside.read_exact(&mut greeting)?;
                outside.write_all(&greeting)?;
                if greeting == clock::GREETING {
                    Self::pass_readings(&inside, &outside, delays, &clock)?;
                    let _ = ended.send(());
                    continue;
                }
                let back = (outside.try_clone()?, inside.try_clone()?, jam.clone());
                thread::spawn(move || io::copy(&mut inside, &mut outside));
                thread::spawn(move || while pass_jammed(&back.0, &back.1, &back.2).is_some() {});
            }
        });
        Ok(far)
    }

    fn pass_readings(
        mut inside: &TcpStream,
        mut outside: &TcpStream,
        [there, back]: [Duration; 2],
        clock: &Skewed,
    ) -> io::Result<()> {
        io::copy(&mut inside.take(16), &mut outside)?;
        io::copy(&mut outside.take(8), &mut inside)?;
        for _ in 0..clock::READINGS {
            io::copy(&mut inside.take(1), &mut outside)?;
            outside.read_exact(&mut [0; 8])?;
            thread::sleep(there);
            let time = clock.at(Instant::now());
            thread::sleep(back);
            inside.write_all(&clock::encode(time))?;
        }
        Ok(())
    }
}

fn pass_jammed(mut from: &TcpStream, mut to: &TcpStream, jam: &Mutex<()>) -> Option<()> {
    let mut chunk = [0; 16 << 10];
    let count = from.read(&mut chunk).ok().filter(|&count| count > 0)?;
    drop(jam.lock());
    to.write_all(&chunk[..count]).ok()
}

#[test]
fn the_bound_holds_for_a_skewed_clock_behind_a_slow_or_lopsided_link() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    for delays in [[0, 0], [20, 20], [40, 0], [0, 40]].map(|delays| delays.map(|it| it * MS)) {
        let far = FarAway::new(&rti, delays)?;
        let (mut federate, began) = (rti.connect_at(far.address, "far")?, Instant::now());
        let (clock, now) = (federate.common_clock()?, Instant::now());
        for age in [0, 1, 3600].map(Duration::from_secs) {
            assert!(far.clock.is_within(&clock, now + age), "{delays:?}, after {age:?}");
        }
        let (error, took) = (clock.at(now).error, now - began);
        assert!(error + MS >= (delays[0] + delays[1]) / 2, "{error:?} with {delays:?}");
        // Half of the quickest round trip, and its drift.
        assert!(
            error <= took / (2 * clock::READINGS as u32) + took / 2000,
            "{error:?} of {took:?}"
        );
        let behind = UNIX_EPOCH.elapsed()? - far.clock.at(now);
        assert!((clock.offset() + behind.as_secs_f64()).abs() < PATIENCE.as_secs_f64());
    }
    Ok(())
}

#[test]
fn a_reading_does_not_wait_behind_the_messages_of_its_session() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let far = FarAway::new(&rti, [Duration::ZERO; 2])?;
    let mut sender = rti.federation().exchanging(["Note"]).member("sender")?;
    let mut reader = rti.connect_at(far.address, "reader")?;
    reader.join_federation_execution("reader", "actor", Federation::NAME)?;
    reader.subscribe_interaction("Note")?;

    let jam = far.jam.lock().unwrap();
    Series::new("Note", 700)?.send(&mut sender, 1000)?;
    sender.flush()?;
    assert!(far.clock.is_within(&reader.common_clock()?, Instant::now()));
    drop(jam);
    hears_series(&mut reader, 1000);
    Ok(())
}

#[test]
fn the_clock_is_measured_again_without_being_asked() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let far = FarAway::new(&rti, [Duration::ZERO; 2])?;
    let mut federate = rti.connect_at(far.address, "far")?;
    let clock = federate.common_clock()?;
    *far.clock.1.lock().unwrap() += Duration::from_secs(3600);
    for _ in 0..2 {
        far.measured.recv_timeout(PATIENCE)?;
    }
    // The last answer is on its way.
    let deadline = Instant::now() + PATIENCE;
    while !far.clock.is_within(&clock, Instant::now()) {
        assert!(Instant::now() < deadline, "{:?}", clock.now());
        thread::yield_now();
    }
    Ok(())
}

#[test]
fn no_step_begins_early_and_a_long_one_is_reported() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let clock = rti.connect("paced")?.common_clock()?;
    let start = clock.now().time + 20 * MS;
    let mut pacer = Pacer::starting_at(clock.clone(), start, 5 * MS);
    for number in 0..10 {
        let step = match number % 2 {
            0 => pacer.blocking_next_step(),
            _ => block_on(pacer.next_step()),
        };
        assert_eq!((step.number, step.elapsed), (number.into(), number * 5 * MS));
        assert!(clock.now().time >= start + step.elapsed);
    }
    thread::sleep(12 * MS);
    assert!(pacer.blocking_next_step().overrun >= Some(7 * MS));
    Ok(())
}
