//! `rtictl replay`: plays a recording into a federation, through the SDK.
//!
//! | Module | Job |
//! |---|---|
//! | `survey` | A first reading: the model, the senders, and how far time may go when |
//! | `cast` | The federates: joining, time and synchronization points |
//! | `player` | One of them, and its answers to callbacks |
//! | `stage` | Sending each message as it was sent |
//! | `object`, `translation` | An object's owners and regions; the federation's own handles |

mod cast;
mod object;
mod player;
mod stage;
mod survey;
mod translation;

use std::{
    fmt,
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rti_protocol::tap::Event;
use serde::Serialize;

use self::{cast::Cast, stage::Stage, survey::Survey};
use crate::{output::Output, text::Printable, traffic::Recording};

#[derive(clap::Args)]
pub struct Args {
    /// A file from `rtictl record`
    file: PathBuf,
    /// Where the RTI listens for federates
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:15164")]
    rti: String,
    /// The federation to play into, which is created if need be [default: the recorded one]
    #[arg(long, value_name = "NAME")]
    federation: Option<String>,
    /// How many times faster than it was recorded
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    /// As fast as the federation takes it
    #[arg(long, conflicts_with = "speed")]
    fast: bool,
    /// Take part in time management, and send in timestamp order what was sent so
    #[arg(long)]
    timed: bool,
    /// Wait for everybody at the recorded synchronization points
    #[arg(long)]
    synchronize: bool,
    /// Begin once this federate has joined; may be repeated
    #[arg(long, value_name = "NAME")]
    wait_for: Vec<String>,
    /// Begin once everybody has achieved this synchronization point
    #[arg(long, value_name = "LABEL")]
    start_point: Option<String>,
}

#[derive(Default, Serialize)]
struct Summary {
    messages: u64,
    refused: u64,
    first_refusal: Option<String>,
    seconds: f64,
}

pub fn run(args: &Args, output: Output) -> Result<ExitCode> {
    let mut survey = Survey::of(&args.file)?;
    survey.flaw.iter().for_each(|flaw| output.warn(Printable(flaw)));
    let cast = Cast::assemble(args, &survey)?;
    let mut stage = Stage::new(cast, &survey)?;
    // It draws itself only on a terminal.
    let progress = ProgressBar::new(survey.length)
        .with_style(ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed_precise}")?);

    let (mut summary, began, mut first) = (Summary::default(), Instant::now(), None);
    // The file may have grown since the survey.
    for (index, sighting) in (0..survey.length).zip(Recording::open(&args.file)?) {
        let recorded = sighting.wall.saturating_sub(*first.get_or_insert(sighting.wall));
        let due = if args.fast { 0.0 } else { recorded as f64 / 1e9 / args.speed };
        stage.cast.idle_until(began, Duration::try_from_secs_f64(due).unwrap_or(Duration::MAX))?;
        stage.cast.advance(survey.bound_at(index))?;
        match &sighting.event {
            Event::Synchronized { label } if args.synchronize => stage.cast.meet(label)?,
            event => summary.count(event.messages(), stage.play(&sighting))?,
        }
        progress.inc(1);
    }
    summary.count(0, stage.clear())?;
    stage.cast.dismiss()?;
    progress.finish_and_clear();
    summary.seconds = began.elapsed().as_secs_f64();
    output.print(&summary)?;
    Ok(if summary.refused == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn parse_speed(text: &str) -> Result<f64> {
    let speed: f64 = text.parse()?;
    ensure!(speed > 0.0, "it must be more than 0");
    Ok(speed)
}

impl Summary {
    /// A refusal does not end the replay, unless all that follows would be refused too.
    fn count(&mut self, messages: u64, outcome: Result<()>) -> Result<()> {
        use federate_sdk::Error::{FederateNotExecutionMember, NotConnected};
        match outcome {
            Ok(()) => self.messages += messages,
            Err(error) => {
                if let Some(NotConnected(_) | FederateNotExecutionMember(_)) = error.downcast_ref()
                {
                    return Err(error);
                }
                self.refused += 1;
                self.first_refusal.get_or_insert_with(|| format!("{error:#}"));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "replayed {} messages in {:.1} s", self.messages, self.seconds)?;
        self.first_refusal.iter().try_for_each(|first| {
            write!(
                f,
                "\n{} events were refused, the first with: {}",
                self.refused,
                Printable(first)
            )
        })
    }
}
