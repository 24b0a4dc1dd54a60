//! What one cell says: a number, a time, or nothing.

use std::fmt;

use jiff::{
    Timestamp,
    civil::{DateTime, Time},
    tz::Offset,
};

use crate::Clock;

/// What stands for no value, in any case.
const GAPS: [&str; 7] = ["", "-", "NA", "N/A", "#N/A", "null", "none"];

/// What stands between thousands, besides the mark that is not the decimal one.
const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Besides ISO 8601. None has slashes with the year last, where day and month cannot be told apart.
const DATES: [&str; 6] = [
    "%d.%m.%Y %H:%M:%S%.f",
    "%d.%m.%Y %H:%M",
    "%d.%m.%Y",
    "%Y/%m/%d %H:%M:%S%.f",
    "%Y/%m/%d %H:%M",
    "%Y/%m/%d",
];

/// The mark before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    pub(super) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    fn mark(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub(super) fn number(self, cell: &str) -> Option<f64> {
        let plain = if self == Self::Point { cell.parse().ok() } else { None };
        plain.or_else(|| self.respell(cell)?.parse().ok())
    }

    /// The number as Rust spells it, unless its thousands are not in threes.
    fn respell(self, cell: &str) -> Option<String> {
        let digits = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        let (whole, fraction) = digits.split_once(self.mark()).unwrap_or((digits, ""));
        let mut groups = whole.split(|it| it == self.other().mark() || GROUPING.contains(&it));
        let first = groups.next().filter(|it| !it.starts_with(['-', '+']))?;
        let mut plain = String::with_capacity(cell.len());
        plain.extend([if cell.starts_with(['-', '−']) { "-" } else { "" }, first]);
        for group in groups {
            let is_digits = |text: &str| text.bytes().all(|it| it.is_ascii_digit());
            let leads = matches!(first.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3);
            (leads && is_digits(first) && group.len() == 3 && is_digits(group)).then_some(())?;
            plain.push_str(group);
        }
        if whole.len() < digits.len() {
            plain.extend([".", fraction]);
        }
        Some(plain)
    }

    /// A number, a truth as 0 or 1, or a gap. `None` is other text.
    pub(super) fn value(self, cell: &str) -> Option<Option<f64>> {
        let is = |word: &str| cell.eq_ignore_ascii_case(word);
        let truth = || [("false", 0.0), ("true", 1.0)].iter().find(|it| is(it.0)).map(|it| it.1);
        match self.number(cell).or_else(truth) {
            None => GAPS.into_iter().any(is).then_some(None),
            number => Some(number),
        }
    }

    pub(super) fn time(self, cell: &str) -> Option<(Clock, f64)> {
        match self.number(cell) {
            Some(number) => number.is_finite().then_some((Clock::Plain, number)),
            None => date(cell),
        }
    }
}

fn date(cell: &str) -> Option<(Clock, f64)> {
    let seconds = |instant: Timestamp| instant.as_duration().as_secs_f64();
    if let Ok(instant) = cell.parse() {
        return Some((Clock::Utc, seconds(instant)));
    }
    // A year of two digits could be a day.
    let spelled = |format| {
        DateTime::strptime(format, cell.replace(',', ".")).ok().filter(|it| it.year() > 999)
    };
    if let Some(local) = cell.parse().ok().or_else(|| DATES.into_iter().find_map(spelled)) {
        return Some((Clock::Local, seconds(Offset::UTC.to_timestamp(local).ok()?)));
    }
    let time: Time =
        format!("{}{cell}", if cell.find(':')? == 1 { "0" } else { "" }).parse().ok()?;
    Some((Clock::TimeOfDay, time.duration_since(Time::midnight()).as_secs_f64()))
}

/// Whether a table's reader could take it for a number or a truth, with either decimal mark.
pub fn is_number(cell: &str) -> bool {
    [Decimal::Point, Decimal::Comma].iter().any(|it| it.value(cell).flatten().is_some())
}

/// With either decimal mark.
pub(super) fn is_time(cell: &str) -> bool {
    [Decimal::Point, Decimal::Comma].iter().any(|it| it.time(cell).is_some())
}

/// A cell in a message.
pub(super) fn quoted(cell: &str) -> String {
    let start = &cell[..cell.floor_char_boundary(40)];
    format!("{start:?}{}", if start.len() < cell.len() { "…" } else { "" })
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Point { "point" } else { "comma" })
    }
}
