//! Which series are compared, and with which.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use wildmatch::WildMatch;

use crate::Run;

/// The series to compare. With none named, it is all of them.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub struct Selection {
    /// Compare only this series; `*` stands for any text. May be repeated
    #[arg(long, value_name = "NAME", value_parser = |it: &str| anyhow::Ok(WildMatch::new(it)))]
    series: Vec<WildMatch>,
    /// Compare only these two, whose names differ. May be repeated
    #[arg(long, num_args = 2, value_names = ["IN-REFERENCE", "IN-CANDIDATE"])]
    pair: Vec<String>,
}

impl Selection {
    /// Whether a reader needs to keep this series.
    pub fn wants(&self, name: &str) -> bool {
        self.matches(name)
            || self.series.iter().any(|it| folded(&it.pattern()) == folded(name))
            || self.pair.iter().any(|it| it == name)
    }

    fn matches(&self, name: &str) -> bool {
        (self.series.is_empty() && self.pair.is_empty())
            || self.series.iter().any(|pattern| pattern.matches(name))
    }

    /// The chosen series of the reference, each with the name that it should have in the candidate.
    pub(crate) fn names<'a>(
        &'a self,
        reference: &'a Run,
        candidate: &'a Run,
    ) -> Result<Vec<(&'a str, &'a str)>> {
        let (file, all) = (&reference.name, &reference.series);
        for pattern in &self.series {
            let (is_found, pattern) = (all.keys().any(|it| pattern.matches(it)), pattern.pattern());
            ensure!(is_found, "{file:?} has no series {pattern:?}");
        }
        let mut names: Vec<(&str, &str)> = Vec::new();
        for [name, other] in self.pair.as_chunks().0 {
            ensure!(all.contains_key(name), "{file:?} has no series {name:?}");
            ensure!(names.iter().all(|it| it.0 != name), "{name:?} is in more than one --pair");
            names.push((name, other));
        }
        let is_paired = |name: &str| self.pair.iter().step_by(2).any(|it| it == name);
        let others = all.keys().filter(|name| self.matches(name) && !is_paired(name));
        let (ours, theirs) = (unmatched(reference, candidate), unmatched(candidate, reference));
        names.extend(others.map(|name| {
            let key = folded(name);
            match (ours.get(&key), theirs.get(&key)) {
                (Some(&Some(only)), Some(&Some(other))) if only == name => (only, other),
                _ => (name.as_str(), name.as_str()),
            }
        }));
        Ok(names)
    }
}

/// The names that `other` lacks, by their folded form. `None` where several have one form.
fn unmatched<'a>(run: &'a Run, other: &Run) -> HashMap<String, Option<&'a str>> {
    let mut names = HashMap::new();
    for name in run.series.keys().filter(|name| !other.series.contains_key(*name)) {
        names.entry(folded(name)).and_modify(|it| *it = None).or_insert(Some(name.as_str()));
    }
    names
}

/// Without what varies as people retype a name.
fn folded(name: &str) -> String {
    name.to_lowercase().replace(|it: char| it == '_' || it.is_whitespace(), "")
}
