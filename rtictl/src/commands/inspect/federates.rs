//! `rtictl federates`: a federation's members, where each stands in time, and how busy it is.

use std::{
    fmt, thread,
    time::{Duration, Instant},
};

use rti_protocol::{
    LogicalTime,
    admin::{Exception, FederateStatus, Link, Time},
};
use serde::Serialize;

use super::Subject;
use crate::{
    admin::Admin,
    output::Output,
    text::{self, Printable},
};

/// The time that a first rate is measured over.
pub const GLANCE: Duration = Duration::from_millis(250);

pub fn run(subject: &Subject, admin: &Admin, output: Output) -> anyhow::Result<()> {
    let mut meter = Meter::start(subject, admin)?;
    thread::sleep(GLANCE);
    output.print(&meter.read()?)
}

/// Works out rates from one look at the daemon's counters and the next.
pub struct Meter<'a> {
    subject: &'a Subject,
    admin: &'a Admin,
    seen: Vec<FederateStatus>,
    at: Instant,
}

impl<'a> Meter<'a> {
    pub fn start(subject: &'a Subject, admin: &'a Admin) -> anyhow::Result<Self> {
        Ok(Self { subject, admin, seen: subject.get(admin, "federates", &[])?, at: Instant::now() })
    }

    pub fn read(&mut self) -> anyhow::Result<Federates> {
        let earlier = std::mem::replace(self, Self::start(self.subject, self.admin)?);
        let seconds = (self.at - earlier.at).as_secs_f64();
        let rated = |now: &FederateStatus| {
            let then = earlier.seen.iter().find(|then| then.handle == now.handle).unwrap_or(now);
            // A restore sets the counters back.
            let rate = |now: u64, then| now.saturating_sub(then) as f64 / seconds;
            Rated {
                sent_per_second: rate(now.sent, then.sent),
                received_per_second: rate(now.received, then.received),
                status: now.clone(),
            }
        };
        Ok(Federates(self.seen.iter().map(rated).collect()))
    }
}

#[derive(Serialize)]
pub struct Federates(Vec<Rated>);

#[derive(Serialize)]
struct Rated {
    #[serde(flatten)]
    status: FederateStatus,
    sent_per_second: f64,
    received_per_second: f64,
}

impl fmt::Display for Federates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("no federate is joined");
        }
        let header = [
            "HANDLE",
            "NAME",
            "TYPE",
            "TIMING",
            "TIME",
            "REQUESTED",
            "LOOKAHEAD",
            "GALT",
            "HELD",
            "SENT/S",
            "RECEIVED/S",
            "LINK",
        ];
        text::table(f, header, self.0.iter().map(row))?;
        let mut gap = "\n\n";
        for Rated { status: FederateStatus { name, exceptions, .. }, .. } in &self.0 {
            if let Some(Exception { service, exception, details, seconds_ago }) = exceptions.last()
            {
                let line = format!(
                    "{name} got {exception} from {service} {seconds_ago:.0} s ago: {details}"
                );
                write!(f, "{}{}", std::mem::replace(&mut gap, "\n"), Printable(&line))?;
            }
        }
        Ok(())
    }
}

fn row(Rated { status: federate, sent_per_second, received_per_second }: &Rated) -> [String; 12] {
    let time = |time: Option<Time>| time.map_or("-".into(), |t| LogicalTime::from(t).to_string());
    let timing = match (federate.regulating, federate.constrained) {
        (true, true) => "both",
        (true, false) => "regulating",
        (false, true) => "constrained",
        (false, false) => "-",
    };
    let link = match federate.link {
        Link::Up => "up".into(),
        Link::Congested => format!("{} KiB behind", federate.unwritten_bytes >> 10),
        Link::Dropped => "dropped".into(),
    };
    [
        federate.handle.to_string(),
        text::name(&federate.name),
        text::name(&federate.federate_type),
        timing.to_owned(),
        time(Some(federate.time)),
        time(federate.requested_time),
        time(federate.lookahead),
        time(federate.galt),
        federate.held_messages.to_string(),
        format!("{sent_per_second:.0}"),
        format!("{received_per_second:.0}"),
        link,
    ]
}
