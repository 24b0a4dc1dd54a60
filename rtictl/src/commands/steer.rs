//! The commands that change a federation.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Context, bail, ensure};
use federate_sdk::FomModule;
use rti_protocol::admin::{Ended, ModuleFile, Order, Steering, Time};
use rti_protocol::{LogicalTime, TimeType};
use serde::Serialize;

use crate::{admin::Admin, modules::Modules, output::Output, text::Printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create a federation
    Create {
        federation: String,
        #[command(flatten)]
        modules: Modules,
        /// Use HLAinteger64Time, not HLAfloat64Time
        #[arg(long)]
        integer_time: bool,
    },
    /// Destroy a federation
    Destroy {
        federation: String,
        /// Evict its members first
        #[arg(long)]
        evict: bool,
        #[command(flatten)]
        consent: Consent,
    },
    /// Resign a federate, by its automatic resign directive
    Evict {
        federation: String,
        federate: String,
        /// What the federate is told
        #[arg(long)]
        reason: Option<String>,
        #[command(flatten)]
        consent: Consent,
    },
    /// Have a federation save itself, and wait until it has
    Save {
        federation: String,
        label: String,
        /// Save at this logical time
        #[arg(long, value_name = "TIME", value_parser = time)]
        at: Option<Time>,
        #[command(flatten)]
        consent: Consent,
    },
    /// Have a federation go back to a save, and wait until it has
    Restore {
        federation: String,
        label: String,
        #[command(flatten)]
        consent: Consent,
    },
    /// Give up a save or a restore that the federates do not finish
    Abort { federation: String },
    /// Stop logical time
    Pause { federation: String },
    /// Let logical time go as far as the earliest grant that is held
    Step { federation: String },
    /// Let logical time run to a time, and stop there
    Break {
        federation: String,
        #[arg(value_parser = time)]
        time: Time,
    },
    /// End a pause or a break
    Resume { federation: String },
    /// Keep logical time from running ahead of the wall clock
    Pace {
        federation: String,
        /// Units of logical time in a second
        #[arg(required_unless_present = "off")]
        rate: Option<f64>,
        /// Let it run as fast as it can again
        #[arg(long, conflicts_with = "rate")]
        off: bool,
    },
    /// Send an interaction
    Send {
        federation: String,
        class: String,
        /// A JSON object of the parameters, or - to read it from standard input
        #[arg(default_value = "{}")]
        parameters: String,
        /// The interaction's tag
        #[arg(long, default_value = "")]
        tag: String,
    },
}

#[derive(clap::Args)]
pub struct Consent {
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

impl Consent {
    fn ask(&self, deed: fmt::Arguments<'_>) -> anyhow::Result<()> {
        if self.yes {
            return Ok(());
        }
        ensure!(io::stdin().is_terminal(), "this would {deed}; confirm that with --yes");
        eprint!("This will {deed}. Go on? [y/N] ");
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default().to_lowercase();
        ensure!(matches!(answer.trim(), "y" | "yes"), "nothing was done");
        Ok(())
    }
}

fn time(text: &str) -> anyhow::Result<Time> {
    let float = || text.parse().ok().filter(|it: &f64| it.is_finite()).map(Time::Float);
    text.parse().map(Time::Integer).ok().or_else(float).context("expected a number")
}

fn file(path: &PathBuf) -> anyhow::Result<ModuleFile> {
    let FomModule { name, content, .. } = federate_sdk::read_module(path)?;
    Ok(ModuleFile { name, content })
}

impl Command {
    pub fn run(self, admin: &Admin, output: Output) -> anyhow::Result<ExitCode> {
        let (federation, order) = self.order(admin)?;
        let about = [("federation", federation.as_str())];
        let mut steering: Steering = admin.post("steering", &about, &order)?;
        if let Order::Save { label, .. } | Order::Restore { label } = &order {
            let deadline = Instant::now() + admin.timeout();
            while steering.ended.is_none() {
                ensure!(
                    Instant::now() < deadline,
                    "it is still under way; `rtictl why` tells whom it waits for, and \
                     `rtictl abort` gives it up"
                );
                thread::sleep(Duration::from_millis(20));
                steering = admin.get("steering", &about)?;
            }
            match &steering.ended {
                Some(Ended { label: other, .. }) if other != label => {
                    bail!("a federate's request for {other:?} has taken its place")
                }
                Some(Ended { failure: Some(cause), .. }) => bail!("{}", Printable(cause)),
                _ => {}
            }
        }
        output.print(&Done { order, steering })?;
        Ok(ExitCode::SUCCESS)
    }

    fn order(self, admin: &Admin) -> anyhow::Result<(String, Order)> {
        Ok(match self {
            Self::Create { federation, modules, integer_time } => {
                let mim = modules.mim.as_ref().map(file).transpose()?;
                let modules = modules.files().map(file).collect::<Result<_, _>>()?;
                let time_type = if integer_time { TimeType::Integer64 } else { TimeType::Float64 };
                (federation, Order::Create { modules, mim, time_type })
            }
            Self::Destroy { federation, evict, consent } => {
                let first = if evict { "evict all members and " } else { "" };
                consent.ask(format_args!("{first}destroy {federation:?}"))?;
                (federation, Order::Destroy { evict })
            }
            Self::Evict { federation, federate, reason, consent } => {
                consent.ask(format_args!("resign {federate:?} from {federation:?}"))?;
                (federation, Order::Evict { federate, reason })
            }
            Self::Save { federation, label, at, consent } => {
                let saves: rti_protocol::admin::SavesStatus =
                    admin.get("saves", &[("federation", &federation)])?;
                if saves.stored.iter().any(|save| save.label.as_ref() == Some(&label)) {
                    consent.ask(format_args!("replace the save {label:?}"))?;
                }
                (federation, Order::Save { label, time: at })
            }
            Self::Restore { federation, label, consent } => {
                consent.ask(format_args!("discard the present state of {federation:?}"))?;
                (federation, Order::Restore { label })
            }
            Self::Abort { federation } => (federation, Order::Abort {}),
            Self::Pause { federation } => (federation, Order::Pause {}),
            Self::Step { federation } => (federation, Order::Step {}),
            Self::Break { federation, time } => (federation, Order::Break { time }),
            Self::Resume { federation } => (federation, Order::Resume {}),
            Self::Pace { federation, rate, .. } => {
                // JSON would turn it into no rate at all.
                ensure!(rate.is_none_or(f64::is_finite), "a pace must be a finite number");
                (federation, Order::Pace { rate })
            }
            Self::Send { federation, class, mut parameters, tag } => {
                if parameters == "-" {
                    parameters = io::read_to_string(io::stdin())?;
                }
                let parameters = serde_json::from_str(parameters.trim_start_matches('\u{feff}'))
                    .context("the parameters are not a JSON object")?;
                (federation, Order::Send { class, parameters, tag })
            }
        })
    }
}

#[derive(Serialize)]
#[serde(transparent)]
struct Done {
    #[serde(skip)]
    order: Order,
    steering: Steering,
}

impl fmt::Display for Done {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Steering { paused, break_at, pace, held, receivers, .. } = &self.steering;
        match (&self.order, receivers.as_deref()) {
            (Order::Create { .. }, _) => return f.write_str("created"),
            (Order::Destroy { .. }, _) => return f.write_str("destroyed"),
            (Order::Evict { .. }, _) => return f.write_str("evicted"),
            (Order::Save { .. }, _) => return f.write_str("saved"),
            (Order::Restore { .. }, _) => return f.write_str("restored"),
            (Order::Abort {}, _) => return f.write_str("aborted"),
            (_, Some([])) => return f.write_str("sent, but nobody subscribes to it"),
            (_, Some(names)) => return write!(f, "sent to {}", Printable(&names.join(", "))),
            (_, None) => {}
        }
        f.write_str(if *paused { "logical time is paused" } else { "logical time runs" })?;
        if let Some(time) = *break_at {
            write!(f, " to {}", LogicalTime::from(time))?;
        }
        if let Some(rate) = pace.filter(|_| !paused) {
            write!(f, " at {rate} a second")?;
        }
        if !held.is_empty() {
            write!(f, "; held: {}", Printable(&held.join(", ")))?;
        }
        Ok(())
    }
}
