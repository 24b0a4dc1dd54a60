//! Offers a gateway Entity State in both directions at once, and counts what arrives.
//!
//! `PARTITA_MODELS=DIR cargo bench -p rti-dis -- [--entities N] [--rate HZ] [--seconds S] [--bundle]`

#![allow(dead_code, unused_imports, reason = "the tests use more of what they share")]

#[path = "../tests/gateway/pdus.rs"]
mod pdus;
#[path = "../tests/gateway/site.rs"]
mod site;

use std::{
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use clap::Parser;
use federate_sdk::{AttributeValues, Callback, blocking::Federate};
use pdus::{Entity, jet, x};
use site::{Rti, Site};

#[derive(Clone, Copy, Parser)]
struct Load {
    /// On each side
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u16).range(1..30_000))]
    entities: u16,
    #[arg(long, default_value_t = 5)]
    rate: u32,
    #[arg(long, default_value_t = 20)]
    seconds: u32,
    /// Ten PDUs to a datagram, instead of one
    #[arg(long)]
    bundle: bool,
    #[arg(long, hide = true)]
    bench: bool,
}

const PDU: usize = 144;
/// How long a receiver waits for more.
const SILENCE: Duration = Duration::from_secs(3);

impl Load {
    fn total(self) -> u32 {
        u32::from(self.entities) * self.rate * self.seconds
    }

    /// Gives each update's entity from 0, and its number as a first coordinate, when it is due.
    fn offer(self, start: Instant, mut send: impl FnMut(u16, f64)) {
        for number in 0..self.total() {
            if let Some(early) = self.due(start, number).checked_duration_since(Instant::now()) {
                thread::sleep(early.max(Duration::from_millis(1)));
            }
            send((number % u32::from(self.entities)) as u16, number.into());
        }
    }

    fn due(self, start: Instant, number: u32) -> Instant {
        start
            + Duration::from_secs(self.seconds.into()).mul_f64(number as f64 / self.total() as f64)
    }
}

/// How long after it was due each update arrived.
struct Arrivals(Load, Instant, Vec<Option<Duration>>);

impl Arrivals {
    fn new(load: Load, start: Instant) -> Self {
        Self(load, start, vec![None; load.total() as usize])
    }

    fn note(&mut self, location: &[u8]) {
        // Answers to requests for values have been reckoned on.
        if let number = x(location)
            && number.fract() == 0.0
            && let Some(slot) = self.2.get_mut(number as usize)
        {
            slot.get_or_insert(self.0.due(self.1, number as u32).elapsed());
        }
    }

    fn report(self, direction: &str) -> bool {
        let (total, lost) = (self.2.len(), self.2.iter().filter(|it| it.is_none()).count());
        let longest = self.2.iter().flatten().max().copied().unwrap_or_default();
        let mut late = Vec::from_iter(self.2[total / 2..].iter().flatten().copied());
        late.sort();
        let [median, high] = [50, 99].map(|part| late.get(late.len() * part / 100).copied());
        let [median, high] = [median, high].map(Option::unwrap_or_default);
        println!(
            "{direction}: {lost} of {total} lost; longest delay {longest:.1?}; \
             in the second half, median {median:.1?} and 99th percentile {high:.1?}"
        );
        lost == 0
    }
}

fn main() -> ExitCode {
    let (load, rti) = (Load::parse(), Rti::rpr());
    let mut site = rti.site(&["--bundle", if load.bundle { "1440" } else { "0" }]);
    socket2::SockRef::from(&site.socket).set_recv_buffer_size(8 << 20).unwrap();
    let [mut sender, mut receiver] = ["sender", "receiver"].map(|name| {
        let mut federate = Federate::connect(rti.address).unwrap();
        federate.join_federation_execution(name, "bench", site::FEDERATION).unwrap();
        federate
    });
    // Aircraft come from DIS, and ground vehicles go there.
    let [aircraft, class] = ["Aircraft", "GroundVehicle"].map(|name| {
        sender
            .get_object_class_handle(format!("BaseEntity.PhysicalEntity.Platform.{name}"))
            .unwrap()
    });
    let [entity_type, spatial, identifier] =
        jet(0).attributes().map(|(name, _)| sender.get_attribute_handle(class, name).unwrap());
    sender.publish_object_class_attributes(class, [entity_type, spatial, identifier]).unwrap();
    let all = Vec::from_iter(receiver.object_model().unwrap().attributes_of(aircraft));
    receiver.subscribe_object_class_attributes(aircraft, all).unwrap();

    let start = Instant::now();
    let (to_hla, to_dis) = thread::scope(|scope| {
        scope.spawn(|| simulate(load, start, &site));
        scope.spawn(|| {
            let (mut objects, mut place) = (Vec::new(), moving().spatial());
            load.offer(start, |index, x| {
                place[8..16].copy_from_slice(&x.to_be_bytes());
                let values = if usize::from(index) == objects.len() {
                    objects.push(sender.register_object_instance(class).unwrap());
                    let id = pdus::id(index + 1 + load.entities);
                    [(spatial, &*place), (entity_type, &pdus::TANK), (identifier, &id)].into()
                } else {
                    AttributeValues::from([(spatial, &place)])
                };
                sender.update_attribute_values(objects[usize::from(index)], values, "").unwrap();
                if index % 1000 == 0 {
                    sender.pending_callbacks().unwrap();
                }
            });
        });
        let to_dis = scope.spawn(|| listen(Arrivals::new(load, start), &site));
        let mut to_hla = Arrivals::new(load, start);
        while let Some(callback) = receiver.next_callback_within(SILENCE).unwrap() {
            if let Callback::ReflectAttributeValues { values, .. } = callback {
                to_hla.note(&values.get(spatial).unwrap()[8..]);
            }
        }
        (to_hla, to_dis.join().unwrap())
    });
    println!("{}", site.gateway.stop());
    let is_whole = to_hla.report("DIS to HLA") & to_dis.report("HLA to DIS");
    ExitCode::from(u8::from(!is_whole))
}

fn moving() -> Entity {
    Entity { position: [0.0; 3], velocity: [200.0, 0.0, 0.0], ..jet(0) }
}

fn simulate(load: Load, start: Instant, site: &Site) {
    let (template, mut datagram) = (moving().pdu(), Vec::new());
    load.offer(start, |index, x| {
        let at = datagram.len();
        datagram.extend_from_slice(&template);
        datagram[at + 16..][..2].copy_from_slice(&(index + 1).to_be_bytes());
        datagram[at + 48..][..8].copy_from_slice(&x.to_be_bytes());
        if !load.bundle || datagram.len() == 10 * PDU {
            site.send(&datagram);
            datagram.clear();
        }
    });
    if !datagram.is_empty() {
        site.send(&datagram);
    }
}

/// It polls, because on loopback the gateway would pay for waking a reader at each datagram.
fn listen(mut arrivals: Arrivals, site: &Site) -> Arrivals {
    let (mut buffer, mut heard) = ([0; 2000], Instant::now());
    // On loopback a send never has to wait, so this does no harm to the sender.
    site.socket.set_nonblocking(true).unwrap();
    while heard.elapsed() < SILENCE {
        thread::sleep(Duration::from_micros(500));
        while let Ok(length) = site.socket.recv(&mut buffer) {
            buffer[..length].chunks(PDU).for_each(|pdu| arrivals.note(&pdu[48..]));
            heard = Instant::now();
        }
    }
    arrivals
}
