//! Compares a simulation's time series with a reference. This is the engine of `rtictl compare`, and
//! its messages name that command's options.
//!
//! | Step | Part |
//! |---|---|
//! | Read a CSV file as people save it | [`Table`], which gives a [`Run`] of [`Series`] |
//! | Choose the series and match their names | [`Selection`] |
//! | Pair their samples by time | [`Alignment`] |
//! | Measure how well they agree | [`statistics`] |
//! | Accept or reject | [`Thresholds`] |
//! | The last four together, and as a page | [`Comparison`], [`report()`] |

mod alignment;
mod comparison;
mod report;
mod selection;
mod series;
pub mod statistics;
pub mod summary;
mod table;
mod thresholds;

pub use alignment::Alignment;
pub use comparison::{Comparison, Method, Outcome};
pub use report::report;
pub use selection::Selection;
pub use series::{Clock, Run, Series};
pub use table::{Decimal, Dialect, Row, Rows, Table, is_number};
pub use thresholds::Thresholds;
