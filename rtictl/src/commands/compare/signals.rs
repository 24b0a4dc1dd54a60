//! The numbers in a federation's messages, as series whose names are the same in every run.

use std::{collections::HashMap, sync::Arc};

use fom::encoding::dynamic::Value;
use indexmap::IndexMap;
use rti_protocol::{ObjectInstanceHandle, tap::Kind};
use rti_validation::{Clock, Run, Selection, Series};

use crate::traffic::for_each_leaf;

/// An entry without its values.
pub struct Message<'a> {
    pub kind: Kind,
    pub wall: f64,
    pub time: Option<f64>,
    /// Those of its federate, class and object.
    pub names: [&'a str; 3],
}

/// Times and values.
type Samples = (Vec<f64>, Vec<Option<f64>>);

#[derive(Default)]
struct Signal {
    stamped: Samples,
    unstamped: Samples,
}

pub struct Signals<'a> {
    selection: &'a Selection,
    by_wall: bool,
    /// `None` for one that is not selected.
    signals: IndexMap<String, Option<Signal>>,
    /// What stands for each generated name, which depends on the order of joining.
    aliases: HashMap<String, String>,
    /// How many objects each alias has been given to.
    uses: HashMap<String, usize>,
    /// A buffer for the name at hand.
    name: String,
    retracted: usize,
    undecoded: usize,
    skipped: usize,
}

impl<'a> Signals<'a> {
    pub fn new(selection: &'a Selection, by_wall: bool) -> Self {
        let (signals, aliases, uses, name) = Default::default();
        let [retracted, undecoded, skipped] = [0; 3];
        Self { selection, by_wall, signals, aliases, uses, name, retracted, undecoded, skipped }
    }

    pub fn add_values<'v>(
        &mut self,
        message: &Message<'_>,
        values: impl IntoIterator<Item = (&'v String, &'v Value)>,
    ) {
        match message.kind {
            Kind::Update | Kind::Interaction => {
                for_each_leaf(values, |field, value| self.add(message, field, number(value)));
            }
            _ => self.add(message, "", None),
        }
    }

    /// One value of a message, which is `None` if it is no number.
    pub fn add(&mut self, message: &Message<'_>, field: &str, value: Option<f64>) {
        self.retracted += usize::from(message.kind == Kind::Retract);
        self.skipped += usize::from(message.kind == Kind::Skipped);
        self.undecoded += usize::from(field.ends_with(".#error"));
        if value.is_none() {
            return;
        }
        self.name_after(message, field);
        let place = self.signals.get_index_of(&self.name).unwrap_or_else(|| {
            let signal = self.selection.wants(&self.name).then(Signal::default);
            self.signals.insert_full(self.name.clone(), signal).0
        });
        if let Some(signal) = &mut self.signals[place] {
            match message.time.filter(|_| !self.by_wall) {
                Some(time) => signal.stamped.extend([(time, value)]),
                None => signal.unstamped.extend([(message.wall, value)]),
            }
        }
    }

    fn name_after(&mut self, message: &Message<'_>, field: &str) {
        let [federate, class, object] = message.names;
        self.name.clear();
        if message.kind == Kind::Interaction {
            self.name.extend([federate, ".", class]);
        } else if let Some(alias) = self.aliases.get(object) {
            self.name.push_str(alias);
        } else if ObjectInstanceHandle::from_generated_name(object).is_some() {
            self.name.extend([federate, ".", class]);
            let uses = self.uses.entry(self.name.clone()).or_default();
            *uses += 1;
            self.name.extend((*uses > 1).then(|| format!("#{uses}")));
            self.aliases.insert(object.to_owned(), self.name.clone());
        } else {
            self.name.push_str(object);
        }
        self.name.extend([".", field]);
    }

    /// A series is in logical time if any of its values has a timestamp. The run has no name yet.
    pub fn finish(self) -> Run {
        let (mut run, mut untimed) = (Run::default(), 0);
        for (name, signal) in self.signals {
            let Some(Signal { stamped, unstamped }) = signal else { continue };
            let (clock, (times, values)) = if stamped.0.is_empty() {
                (Clock::Utc, unstamped)
            } else {
                untimed += unstamped.0.len();
                (Clock::Plain, stamped)
            };
            run.series.insert(name, Series { clock, times: Arc::new(times), values });
        }
        let counts = [
            (untimed, "values left out for having no timestamp, which --wall takes in"),
            (self.undecoded, "values left out because they cannot be decoded"),
            (self.retracted, "retracted messages, whose values are compared like any others"),
            (self.skipped, "stretches of traffic that are missing"),
        ];
        let counts = counts.into_iter().filter(|it| it.0 > 0);
        run.warnings.extend(counts.map(|(count, what)| format!("{what}: {count}")));
        run
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Boolean(truth) => Some(f64::from(*truth)),
        Value::Integer(number) => Some(*number as f64),
        Value::Float(number) => Some(*number),
        _ => None,
    }
}
