//! Outcomes as a Markdown table.

use super::row::{Goal, NEAR_CEILING, Outcome, Spread};

/// The headings of our column and the baseline's.
pub type Headings = [&'static str; 2];

type Cell = fn(&Outcome) -> Option<String>;

/// Leaves out the columns that are empty. Notes and errors follow as a list.
pub fn markdown(outcomes: &[Outcome], [ours, baseline]: Headings) -> String {
    let columns: [(&str, &str, Cell); _] = [
        ("Row", "---", |it| Some(format!("`{}`", it.row))),
        ("Unit", "---", |it| Some(it.unit.into())),
        (ours, "--:", |it| Some(it.ours.map_or("failed".into(), spread))),
        (baseline, "--:", |it| it.baseline.map(spread)),
        ("Ratio", "--:", |it| it.ratio.map(times)),
        ("Bare relay", "--:", |it| it.relay.map(spread)),
        ("Share of it", "--:", |it| it.share_of_relay.map(percent)),
        ("Goal", "--:", goal),
        ("Met", "---", |it| verdict(it).map(String::from)),
    ];
    let is_used = |(_, _, cell): &(_, _, Cell)| outcomes.iter().any(|it| cell(it).is_some());
    let columns = Vec::from_iter(columns.into_iter().filter(is_used));
    let line = |text: &dyn Fn(&(&str, &str, Cell)) -> String| {
        format!("| {} |", Vec::from_iter(columns.iter().map(text)).join(" | "))
    };
    let mut lines = vec![line(&|column| column.0.into()), line(&|column| column.1.into())];
    lines.extend(outcomes.iter().map(|it| line(&|column| column.2(it).unwrap_or_default())));
    lines.push("\nFigures are medians, with the range in brackets.\n".into());
    for Outcome { row, note, errors, .. } in outcomes {
        lines.extend(note.map(|note| format!("- `{row}`: {note}")));
        lines.extend(errors.iter().map(|error| format!("- `{row}` failed: {error}")));
    }
    lines.join("\n").trim_end().into()
}

pub fn goal(outcome: &Outcome) -> Option<String> {
    Some(match outcome.goal? {
        Goal::Times(goal) => times(goal),
        Goal::TimesOrCeiling(goal) => {
            format!("{} or {} of the relay", times(goal), percent(NEAR_CEILING))
        }
        Goal::Growth(limit) => format!("at most {}", times(limit)),
        Goal::AtMost(limit) => format!("at most {} {}", number(limit), outcome.unit),
    })
}

pub fn verdict(outcome: &Outcome) -> Option<&'static str> {
    match outcome.met {
        Some(true) => Some("yes"),
        _ if !outcome.errors.is_empty() => Some("failed"),
        met => met.map(|_| "no"),
    }
}

fn spread(Spread { median, least, most }: Spread) -> String {
    format!("{} ({}-{})", number(median), number(least), number(most))
}

pub fn times(ratio: f64) -> String {
    format!("{}x", number(ratio))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// Three significant digits, with k for thousands and M for millions.
fn number(value: f64) -> String {
    let round = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
    match round(value) {
        value @ 1e6.. => format!("{}M", round(value / 1e6)),
        value @ 1e3.. => format!("{}k", round(value / 1e3)),
        value => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_have_three_digits() {
        let numbers = [0.0, 0.012345, 1.3, 85.84, 8284.0, 999_900.0, 25_540_000.0];
        assert_eq!(
            numbers.map(super::number),
            ["0", "0.0123", "1.3", "85.8", "8.28k", "1M", "25.5M"]
        );
    }
}
