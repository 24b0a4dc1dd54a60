//! The small notations inside cells: ranges, cardinalities and lists of enumerators.

use crate::omt::{Cardinality, DefaultRange, EnumeratorValue, Selector};

pub(super) fn upper_bound(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&bound| bound > 0)
}

pub(super) fn rate(text: &str) -> Option<f64> {
    text.parse().ok().filter(|rate: &f64| rate.is_finite() && *rate >= 0.0)
}

/// `Excluded`, `[2..5)`, or the one point `2` or `[2)`.
pub(super) fn default_range(text: &str) -> Option<DefaultRange> {
    if text.eq_ignore_ascii_case("Excluded") {
        return Some(DefaultRange::Excluded);
    }
    let number = |text: &str| text.trim().parse::<u32>().ok();
    let range = match bracketed(text, ')') {
        Some((start, Some(end))) => number(start)?..number(end)?,
        point => {
            let point = number(point.map_or(text, |(point, _)| point))?;
            point..point.checked_add(1)?
        }
    };
    (!range.is_empty()).then_some(DefaultRange::Range(range))
}

/// A list, with one entry an axis, of `3`, `[1..8]` or `Dynamic`.
pub(super) fn cardinality(text: &str) -> Option<Vec<Cardinality>> {
    let axis = |text: &str| match bracketed(text, ']') {
        Some((least, most)) => {
            let range = least.parse().ok()?..=most?.parse().ok()?;
            (!range.is_empty()).then_some(Cardinality::Bounded(range))
        }
        None if text.eq_ignore_ascii_case("Dynamic") => Some(Cardinality::Dynamic),
        None => text.parse().ok().map(Cardinality::Fixed),
    };
    list(text).map(axis).collect()
}

/// A list of `Name`, `[First .. Last]` or `HLAother`.
pub(super) fn selectors(text: &str) -> Vec<Selector> {
    let selector = |text| match bracketed(text, ']') {
        Some((first, last)) => Selector::Range(first.to_owned(), last.unwrap_or(first).to_owned()),
        None if text == "HLAother" => Selector::Other,
        None => Selector::Enumerator(text.to_owned()),
    };
    list(text).map(selector).collect()
}

/// A list of whole numbers, or else one value of another kind.
pub(super) fn enumerator_values(text: &str) -> Vec<EnumeratorValue> {
    let integer = |text: &str| match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    };
    let integers: Option<Vec<_>> =
        list(text).map(|n| integer(n).map(EnumeratorValue::Integer)).collect();
    integers
        .filter(|list| !list.is_empty())
        .unwrap_or_else(|| vec![EnumeratorValue::Text(text.to_owned())])
}

/// A list of names, set apart by spaces or commas.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The one or two ends between `[` and `close`.
fn bracketed(text: &str, close: char) -> Option<(&str, Option<&str>)> {
    let inside = text.strip_prefix('[')?.strip_suffix(close)?;
    Some(match inside.split_once("..") {
        Some((first, last)) => (first.trim(), Some(last.trim())),
        None => (inside.trim(), None),
    })
}
