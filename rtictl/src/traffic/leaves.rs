//! A message's values, taken apart into single numbers and strings.

use std::fmt::Write;

use fom::encoding::dynamic::Value;

/// Visits each with its path, such as `Position.X` or `Legs[0]`.
pub fn for_each_leaf<'a>(
    values: impl IntoIterator<Item = (&'a String, &'a Value)>,
    mut visit: impl FnMut(&str, &'a Value),
) {
    values.into_iter().for_each(|(name, value)| descend(&mut name.clone(), value, &mut visit));
}

fn descend<'a>(path: &mut String, value: &'a Value, visit: &mut impl FnMut(&str, &'a Value)) {
    let parent = path.len();
    let mut enter = |step: std::fmt::Arguments<'_>, part| {
        path.write_fmt(step).expect("a string takes any text");
        descend(path, part, visit);
        path.truncate(parent);
    };
    match value {
        Value::Record(fields) if !fields.is_empty() => {
            fields.iter().for_each(|(name, it)| enter(format_args!(".{name}"), it));
        }
        Value::Array(elements) if !elements.is_empty() => {
            (0..).zip(elements).for_each(|(at, it)| enter(format_args!("[{at}]"), it));
        }
        _ => visit(path, value),
    }
}
