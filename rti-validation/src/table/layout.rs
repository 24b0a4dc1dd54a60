//! Finds the table in a text: its header, its columns of time, and where its data begins.

use anyhow::{Context, Result, bail, ensure};

use super::{
    Decimal,
    cells::{is_number, is_time, quoted},
    delimiter::split,
    rows::Row,
};
use crate::Clock;

/// Parts of what a column of times is called.
const TIME_WORDS: [&str; 7] = ["time", "date", "zeit", "datum", "temps", "tempo", "tiempo"];

pub(super) struct Layout {
    pub delimiter: u8,
    /// Where in the text the data begins.
    pub start: usize,
    /// The first that is not empty.
    pub time_column: usize,
    /// The next, if the first has only the date and this has the time of day.
    pub hour_column: Option<usize>,
    /// How many cells a row needs to reach the last column of numbers.
    pub width: usize,
    /// By column.
    pub names: Vec<String>,
    /// `None` if the names are made up.
    pub header_line: Option<usize>,
}

impl Layout {
    pub fn of(text: &str, header_line: Option<usize>) -> Result<Self> {
        let (delimiter, mut rows) = split(text);
        if let Some(line) = header_line {
            rows.drain(..rows.partition_point(|row| row.line() < line));
        }
        let below_header = &rows[rows.len().min(header_line.map_or(0, |_| 1))..];
        let time_column = time_column(below_header)?;
        let has_time = |row: &Row<'_>| is_time(row.cell(time_column));
        let data = below_header.iter().position(|row| has_time(row) && row.has_numbers());
        let (above, data) = rows.split_at(rows.len() - below_header.len() + data.unwrap_or(0));
        let widest = data.iter().filter(|row| !row.is_remark()).map(Row::width).max().unwrap_or(0);
        let numeric =
            Vec::from_iter((time_column + 1..widest).filter(|&column| {
                data.iter().any(|row| has_time(row) && is_number(row.cell(column)))
            }));
        let width = numeric.last().map_or(0, |last| last + 1);

        // A name with a space in it would put those after it above the wrong columns.
        let fits = |row: &Row<'_>| delimiter != b' ' || row.width() == widest;
        let header = match header_line {
            Some(line) => {
                let header = above.first().filter(|row| row.line() == line);
                Some(header.with_context(|| format!("line {line} is blank, so it is no header"))?)
            }
            None => header(above.iter().filter(|row| fits(row)), time_column, &numeric)?,
        };
        if let Some(row) = header.or(above.iter().rfind(|row| !row.is_comment())) {
            ensure!(
                fits(row),
                "line {}: spaces part it into {} names, but the rows below into {widest} cells; put \
                 quotes around whatever has a space in it, or use commas",
                row.line(),
                row.width()
            );
        }
        // Units, such as 1, may come between the header and the data. Other numbers are never passed over.
        let is_value = |cell: &str| is_number(cell) && cell != "1";
        let is_data = |row: &&Row<'_>| {
            header.is_some_and(|header| row.offset > header.offset)
                && !row.is_remark()
                && (has_time(row) || numeric.iter().any(|&column| is_value(row.cell(column))))
        };
        Ok(Self {
            delimiter,
            start: above.iter().find(is_data).unwrap_or(&data[0]).offset,
            time_column,
            hour_column: hour_column(header, data, time_column),
            width,
            names: match header {
                Some(header) => header.cells().map(String::from).collect(),
                None => (1..=widest).map(|column| format!("column {column}")).collect(),
            },
            header_line: header.map(Row::line),
        })
    }
}

fn time_column(rows: &[Row<'_>]) -> Result<usize> {
    let first = |row: &Row<'_>| row.cells().take_while(|cell| cell.is_empty()).count();
    let numeric = rows.iter().filter(|row| row.has_numbers());
    let columns = numeric.clone().filter(|row| is_time(row.cell(first(row)))).map(first);
    match (columns.min(), numeric.into_iter().next()) {
        (Some(column), _) => Ok(column),
        (None, Some(row)) => bail!(not_a_time(row, first(row))),
        (None, None) => bail!(
            "no row has a time and then a number without a unit, with a comma, a semicolon, a tab, | or \
             spaces between them"
        ),
    }
}

/// Where each date is new, times of day are data, such as that of sunrise, unless their name says otherwise.
fn hour_column(header: Option<&Row<'_>>, data: &[Row<'_>], date: usize) -> Option<usize> {
    let clock = |column| Some(Decimal::Point.time(data[0].cell(column))?.0);
    let is_split = [date, date + 1].map(clock) == [Some(Clock::Local), Some(Clock::TimeOfDay)]
        && !data[0].cell(date).contains(':');
    let is_time = header.is_none_or(|header| is_name_of_time(header.cell(date + 1)))
        || data.array_windows().any(|[a, b]| a.cell(date) == b.cell(date));
    (is_split && is_time).then_some(date + 1)
}

pub(super) fn not_a_time(row: &Row<'_>, column: usize) -> String {
    let (line, cell) = (row.line(), row.cell(column));
    let advice = match cell.matches('/').count() {
        2 => "day and month could be either way round, so write it as 2026-01-31 12:00:00",
        _ => "each row below the header must begin with a number or an ISO 8601 time",
    };
    format!("line {line}: {} is not a time; {advice}", quoted(cell))
}

/// Of the rows above the data, the one that names the most columns of numbers. Among equals, such as
/// names and their units, it is the one that names the time, and then one with no number or date.
fn header<'r, 't: 'r>(
    above: impl Iterator<Item = &'r Row<'t>> + Clone,
    time_column: usize,
    numeric: &[usize],
) -> Result<Option<&'r Row<'t>>> {
    let rank = |row: &Row<'_>| {
        let named = numeric.iter().filter(|&&column| !row.cell(column).is_empty()).count();
        let time = row.cell(time_column);
        let is_words = !row.cells().any(is_time);
        (named > 0 && !is_time(time))
            .then(|| (named, is_name_of_time(time), is_words, !row.is_comment()))
    };
    let Some(best) = above.clone().filter_map(rank).max() else { return Ok(None) };
    match Vec::from_iter(above.filter(|row| rank(row) == Some(best)))[..] {
        [.., one, other] => {
            let (one, other) = (one.line(), other.line());
            bail!("line {one} or line {other} could be the header; choose with --header-line")
        }
        ref one => Ok(one.first().copied()),
    }
}

pub(super) fn is_name_of_time(name: &str) -> bool {
    let name = name.to_lowercase();
    name.split(|it: char| !it.is_alphanumeric()).find(|it| !it.is_empty()) == Some("t")
        || TIME_WORDS.iter().any(|word| name.contains(word))
}
