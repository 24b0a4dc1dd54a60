//! Setting up a federation and its members.

use std::collections::BTreeMap;

use federate_sdk::{FederationSpec, FomModule, LogicalTimeInterval, Result, TimeType};

use crate::{Actor, PATIENCE, Rti, Switch};

/// A small FOM with one of everything. Entries are reliable and in receive order unless marked.
///
/// | Object class | Attributes |
/// |---|---|
/// | `Vehicle` (dimension `Area`) | `Position` (timestamp order), `Callsign`, `Glint` (best effort) |
/// | `Vehicle.Aircraft` | `Altitude` (timestamp order) |
/// | `Vehicle.Aircraft.Glider` | `Lift` |
/// | `Beacon` | `Light` |
///
/// | Interaction class | Parameter |
/// |---|---|
/// | `Ping`, `Pong` (timestamp order) | `Data` |
/// | `Note` (dimension `Channel`) | `Data` |
/// | `Note.Memo` | `Topic` |
/// | `Note.Memo.Minute` | `Author` |
/// | `Rumour` (best effort) | `Data` |
/// | `Flash` (timestamp order, best effort) | `Data` |
pub fn sample_module() -> FomModule {
    FomModule::new("sample.xml", include_str!("sample.xml"))
}

/// An HLA 4 module whose `objectModel` element holds `tables`.
pub fn module(name: &str, tables: &str) -> FomModule {
    let namespace = "http://standards.ieee.org/IEEE1516-2025";
    FomModule::new(name, format!(r#"<objectModel xmlns="{namespace}">{tables}</objectModel>"#))
}

/// A federation to be, and how its members start out. Its time is integer unless changed.
#[derive(Clone, Debug)]
pub struct Federation<'a> {
    rti: &'a Rti,
    name: String,
    modules: Vec<FomModule>,
    time_type: TimeType,
    switches: BTreeMap<Switch, bool>,
    exchanged: Vec<String>,
    lookahead: Option<LogicalTimeInterval>,
}

impl<'a> Federation<'a> {
    /// Its name unless it is given another.
    pub const NAME: &'static str = "Exercise";
    /// The type that its members join with.
    pub const FEDERATE_TYPE: &'static str = "actor";

    pub(crate) fn new(rti: &'a Rti, modules: impl IntoIterator<Item = FomModule>) -> Self {
        Self {
            rti,
            name: Self::NAME.to_owned(),
            modules: modules.into_iter().collect(),
            time_type: TimeType::Integer64,
            switches: BTreeMap::new(),
            exchanged: Vec::new(),
            lookahead: None,
        }
    }

    /// Gives it another name.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Adds a module.
    pub fn module(mut self, module: FomModule) -> Self {
        self.modules.push(module);
        self
    }

    /// Sets how it represents time.
    pub fn time_type(self, time_type: TimeType) -> Self {
        Self { time_type, ..self }
    }

    /// States a switch, in a module of its own.
    pub fn switch(mut self, switch: Switch, on: bool) -> Self {
        self.switches.insert(switch, on);
        self
    }

    /// Has members publish and subscribe to these interaction classes.
    pub fn exchanging<'n>(self, classes: impl IntoIterator<Item = &'n str>) -> Self {
        Self { exchanged: classes.into_iter().map(str::to_owned).collect(), ..self }
    }

    /// Makes members regulating and constrained.
    pub fn timed(self, lookahead: impl Into<LogicalTimeInterval>) -> Self {
        Self { lookahead: Some(lookahead.into()), ..self }
    }

    /// What it is created from.
    pub fn spec(&self) -> FederationSpec {
        let switches = self.switches.iter().map(|(name, on)| format!("<{name} isEnabled='{on}'/>"));
        let table = format!("<switches>{}</switches>", String::from_iter(switches));
        let switches = (!self.switches.is_empty()).then(|| module("switches.xml", &table));
        let spec = FederationSpec::new(&self.name).time_type(self.time_type);
        self.modules.iter().cloned().chain(switches).fold(spec, FederationSpec::module)
    }

    /// Joins one member for each name, in this order. The first creates the federation.
    pub fn join<const N: usize>(&self, names: [&str; N]) -> Result<[Actor; N]> {
        let members =
            names.into_iter().map(|name| self.member(name)).collect::<Result<Vec<_>>>()?;
        Ok(members.try_into().expect("one member for each name"))
    }

    /// Joins one member, creating the federation if it is not running.
    pub fn member(&self, name: &str) -> Result<Actor> {
        let mut actor = self.rti.connect(name)?;
        actor.create_or_join(&self.spec(), name, Self::FEDERATE_TYPE)?;
        for class in &self.exchanged {
            actor.publish_interaction(class)?;
            actor.subscribe_interaction(class)?;
        }
        if let Some(lookahead) = self.lookahead {
            actor.become_regulating(lookahead, PATIENCE)?;
            actor.become_constrained(PATIENCE)?;
        }
        Ok(actor)
    }
}
