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
                let (members, waits) = look.parts();
                terminal.write_all(screen(&members, &waits, terminal.size()).as_bytes())?
            }
            None => output.print(&look)?,
        }
    }
    Ok(())
}

impl Look<'_> {
    fn parts(&self) -> (String, String) {
        let members = format!("Federation {}\n\n{}", Printable(self.federation), self.federates);
        (members, fmt::from_fn(|f| show_waits(f, &self.waits)).to_string())
    }
}

impl fmt::Display for Look<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (members, waits) = self.parts();
        write!(f, "{members}\n\n{waits}")
    }
}

/// What overwrites a screen, where the waits may take up to half from the members. Clearing it first
/// would flicker.
fn screen(members: &str, waits: &str, (height, width): (u16, u16)) -> String {
    const HOME: &str = "\x1b[H";
    const CLEAR_LINE: &str = "\x1b[K";
    const CLEAR_BELOW: &str = "\x1b[J";
    // One row parts the two, and the cursor has the last.
    let room = usize::from(height).saturating_sub(2);
    let (members, taken) = fit(members, room - fit(waits, room / 2, width).1, width);
    let lines = [members, vec![""], fit(waits, room - taken, width).0].concat();
    let lines: String = lines.into_iter().flat_map(|line| [line, CLEAR_LINE, "\n"]).collect();
    [HOME, &lines, CLEAR_BELOW].concat()
}

/// The lines of `text` that fit into `room` rows, with dots for any others, and the rows they take.
fn fit(text: &str, room: usize, width: u16) -> (Vec<&str>, usize) {
    let rows = |line| console::measure_text_width(line).div_ceil(width.max(1).into()).max(1);
    let mut lines = Vec::from_iter(text.lines());
    let mut taken: usize = lines.iter().copied().map(rows).sum();
    if taken <= room {
        return (lines, taken);
    }
    while let Some(line) = lines.pop_if(|_| taken >= room) {
        taken -= rows(line);
    }
    lines.extend((room > 0).then_some("..."));
    (lines, room.min(taken + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_screen_never_scrolls_and_many_members_do_not_hide_the_waits() {
        let shown = |height| screen("a\nb\nc\nd", "wraps", (height, 4)).replace("\x1b[K\n", "|");
        assert_eq!(shown(8), "\x1b[Ha|b|c|d||wraps|\x1b[J");
        assert_eq!(shown(7), "\x1b[Ha|b|...||wraps|\x1b[J");
        assert_eq!(shown(1), "\x1b[H|\x1b[J");
    }
}
