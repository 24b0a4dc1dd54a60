//! `rtictl top`: a federation's waits and members, drawn again and again.
//!
//! It leaves the terminal's modes alone, so there is nothing to undo however it ends.

use std::{fmt, io::Write, thread, time::Duration};

use anyhow::Context;
use console::Term;
use rti_protocol::admin::Waits;
use serde::Serialize;

use super::{
    Subject,
    federates::{Federates, GLANCE, Meter},
    why::show_waits,
};
use crate::{admin::Admin, output::Output, text::Printable};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// The time between two looks
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = parse_interval)]
    interval: Duration,
    /// End after this many looks [default: never on a terminal, otherwise 1]
    #[arg(long, value_name = "COUNT")]
    count: Option<u64>,
}

fn parse_interval(text: &str) -> anyhow::Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).context("expected a number from 0.1 to 3600")
}

#[derive(Serialize)]
struct Look<'a> {
    federation: &'a str,
    federates: Federates,
    #[serde(flatten)]
    waits: Waits,
}

pub fn run(
    Args { subject, interval, count }: &Args,
    admin: &Admin,
    output: Output,
) -> anyhow::Result<()> {
    let terminal = Some(Term::stdout()).filter(|it| it.is_term() && !output.is_json());
    let mut meter = Meter::start(subject, admin)?;
    for round in 0..count.unwrap_or(if terminal.is_some() { u64::MAX } else { 1 }) {
        thread::sleep(if round == 0 { GLANCE } else { *interval });
        let (federates, waits) = (meter.read()?, subject.get(admin, "why", &[])?);
        let look = Look { federation: &subject.federation, federates, waits };
        match terminal.as_ref() {
            Some(mut terminal) => {
                terminal.write_all(screen(&look.to_string(), terminal.size()).as_bytes())?
            }
            None => output.print(&look)?,
        }
    }
    Ok(())
}

impl fmt::Display for Look<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Federation {}\n\n{}\n\n", Printable(self.federation), self.federates)?;
        show_waits(f, &self.waits)
    }
}

/// What overwrites a screen with as much of `text` as fits. Clearing it first would flicker.
fn screen(text: &str, (height, width): (u16, u16)) -> String {
    const HOME: &str = "\x1b[H";
    const CLEAR_LINE: &str = "\x1b[K";
    const CLEAR_BELOW: &str = "\x1b[J";
    let mut rows = 0;
    let fitting = text.lines().take_while(|line| {
        rows += console::measure_text_width(line).div_ceil(width.max(1).into()).max(1);
        rows < height.into()
    });
    let lines: String = fitting.flat_map(|line| [line, CLEAR_LINE, "\n"]).collect();
    [HOME, &lines, CLEAR_BELOW].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_screen_never_scrolls() {
        assert_eq!(screen("a\n\nwraps\nb", (5, 4)), "\x1b[Ha\x1b[K\n\x1b[K\nwraps\x1b[K\n\x1b[J");
    }
}
