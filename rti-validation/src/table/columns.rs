//! A table's columns as series.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use indexmap::IndexMap;

use super::{
    Row, Table,
    cells::{is_number, quoted},
    layout::{is_name_of_time, not_a_time},
};
use crate::{Clock, Run, Selection, Series};

struct Column<'a> {
    place: usize,
    values: Vec<Option<f64>>,
    /// The first row that has text here, which is fine only if none has a number.
    text: Option<Row<'a>>,
}

impl Table<'_> {
    /// Each chosen column after the first, over the times in the first. The run has no name yet.
    pub fn run(&self, selection: &Selection) -> Result<Run> {
        let mut columns = self.columns(selection)?;
        let (mut rows, mut times, mut clock) = (self.rows(), Vec::new(), None);
        while let Some(row) = rows.advance() {
            ensure!(!row.is_unclosed(), "line {}: a quote is opened and never closed", row.line());
            if row.is_remark() {
                continue;
            }
            times.push(self.time(row, &mut clock)?);
            self.check_shape(row)?;
            for column in columns.values_mut() {
                let value = self.decimal.value(row.cell(column.place));
                if value.is_none() && column.text.is_none() {
                    column.text = Some(row.clone());
                }
                column.values.push(value.flatten());
            }
        }

        let mut run = Run::default();
        if clock == Some(Clock::TimeOfDay) && pass_midnights(&mut times) {
            run.warnings.push("its time of day goes back, which is taken for the next day".into());
        }
        let (times, clock) = (Arc::new(times), clock.unwrap_or(Clock::Plain));
        if self.layout.header_line.is_none() {
            run.warnings.push("it has no header, so its columns are named by their places".into());
        }
        for (name, Column { place, values, text }) in columns {
            let series = Series { clock, times: times.clone(), values };
            if let Some(row) = text {
                self.check_text(name, &row, row.cell(place), &series)?;
            }
            run.series.insert(name.to_owned(), series);
        }
        Ok(run)
    }

    fn columns(&self, selection: &Selection) -> Result<IndexMap<&str, Column<'_>>> {
        let (mut columns, line) = (IndexMap::new(), self.layout.header_line.unwrap_or(1));
        let first = self.names().get(self.layout.time_column).map_or("", String::as_str);
        let last_of_time = self.layout.hour_column.unwrap_or(self.layout.time_column);
        let named = self.names().iter().enumerate().skip(last_of_time + 1);
        for (place, name) in named.filter(|(_, name)| !name.is_empty() && selection.wants(name)) {
            if name.contains(char::REPLACEMENT_CHARACTER) {
                bail!("line {line}: {}", self.misspelling(name).unwrap_or_default());
            }
            // A first column without a name is often a row's number.
            let lower = name.to_lowercase();
            let is_the_time = ["time", "timestamp"].contains(&&*lower)
                || (first.is_empty() && (name == "t" || lower.starts_with("time ")));
            ensure!(
                is_name_of_time(first) || !is_the_time,
                "line {line}: the first column is the time, but it is {} and not {name:?}; move \
                 {name:?} there, or choose the other columns with --series",
                quoted(first)
            );
            let twin = columns.insert(&**name, Column { place, values: Vec::new(), text: None });
            ensure!(twin.is_none(), "line {line}: two columns are called {}", quoted(name));
        }
        Ok(columns)
    }

    fn time(&self, row: &Row<'_>, first: &mut Option<Clock>) -> Result<f64> {
        let cell = row.cell(self.layout.time_column);
        let (clock, time) =
            self.decimal.time(cell).ok_or_else(|| match self.misspelling(cell) {
                Some(cause) => anyhow!("line {}: {cause}", row.line()),
                None => anyhow!(not_a_time(row, self.layout.time_column)),
            })?;
        let first = *first.get_or_insert(clock);
        ensure!(
            clock == first,
            "line {}: {} is {clock}, but the first time is {first}",
            row.line(),
            quoted(cell)
        );
        let Some(cell) = self.layout.hour_column.map(|it| row.cell(it)) else { return Ok(time) };
        match self.decimal.time(cell) {
            Some((Clock::TimeOfDay, since_midnight)) => Ok(time + since_midnight),
            _ => bail!("line {}: {} is not a time of day", row.line(), quoted(cell)),
        }
    }

    /// A cell too few or too many would put numbers under the wrong names.
    fn check_shape(&self, row: &Row<'_>) -> Result<()> {
        ensure!(
            row.width() >= self.layout.width,
            "line {}: it ends after {} of {} cells; a gap needs an empty cell",
            row.line(),
            row.width(),
            self.layout.width
        );
        let has_no_name = |place| self.names().get(place).is_none_or(String::is_empty);
        let mut places = self.layout.time_column + 1..row.width();
        if let Some(place) = places.find(|&it| has_no_name(it) && is_number(row.cell(it))) {
            bail!(
                "line {}: {} is in column {}, which has no name; name it, or put quotes around \
                 numbers that hold the delimiter",
                row.line(),
                quoted(row.cell(place)),
                place + 1
            );
        }
        Ok(())
    }

    /// Text is for columns of remarks, which have nothing like a number.
    fn check_text(&self, name: &str, row: &Row<'_>, cell: &str, series: &Series) -> Result<()> {
        let without_unit = cell.trim_end_matches(|it: char| !it.is_ascii_digit());
        let cause = match self.misspelling(cell) {
            Some(cause) if !series.is_empty() || is_number(cell) => cause,
            _ if is_number(without_unit) => format!(
                "{} is more than a number; put any unit in the header, or choose the other columns \
                 with --series",
                quoted(cell)
            ),
            _ if series.is_empty() => return Ok(()),
            _ => format!("{} is not a number; for a gap, leave the cell empty", quoted(cell)),
        };
        bail!("line {}, column {}: {cause}", row.line(), quoted(name))
    }
}

/// Adds a day from wherever the time of day goes back by over half of one. Says whether it does.
fn pass_midnights(times: &mut [f64]) -> bool {
    const DAY: f64 = 86_400.0;
    let (mut days, mut last) = (0.0, 0.0);
    for time in times {
        days += f64::from(*time < last - DAY / 2.0);
        last = *time;
        *time += days * DAY;
    }
    days > 0.0
}
