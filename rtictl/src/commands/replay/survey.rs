//! What a replay must know before it begins.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    path::Path,
    sync::Arc,
};

use anyhow::Result;
use federate_sdk::{FederateHandle, FomModule, LogicalTime, TimeType};
use rti_protocol::tap::{Event, Message, ModuleText};

use crate::traffic::Recording;

#[derive(Default)]
pub struct Survey {
    pub federation: String,
    pub time_type: TimeType,
    /// As they were at the end.
    pub modules: Vec<FomModule>,
    pub mim: Option<FomModule>,
    /// The name and type of each federate that registered or sent anything. They are in the order
    /// of joining, which decides among equal timestamps.
    pub senders: Vec<(Arc<str>, String)>,
    /// The synchronization points that were completed.
    pub points: HashSet<String>,
    /// The messages that were retracted, by sender and serial.
    pub retracted: HashSet<(FederateHandle, u64)>,
    /// How many sightings there are.
    pub length: u64,
    pub flaw: Option<String>,
    /// Up to and at the sighting with this index, time must not pass this. Both ascend.
    bounds: VecDeque<(u64, LogicalTime)>,
}

impl Survey {
    pub fn of(path: &Path) -> Result<Self> {
        let (mut recording, mut survey) = (Recording::open(path)?, Self::default());
        let (mut joined, mut senders) = (HashMap::new(), HashSet::new());
        for sighting in &mut recording {
            if let Event::Registered { .. } | Event::Sent(_) = sighting.event {
                senders.extend(sighting.federate.clone());
            }
            match sighting.event {
                Event::Begun { federation, time_type } => {
                    (survey.federation, survey.time_type) = (federation, time_type);
                }
                Event::Model { modules, mim, .. } => {
                    survey.modules = modules.iter().map(ModuleText::to_module).collect();
                    survey.mim = mim.as_ref().map(ModuleText::to_module);
                }
                Event::Joined { name, federate_type, .. } => {
                    joined.entry(name).or_insert((survey.length, federate_type));
                }
                Event::Sent(Message { time: Some(time), serial: Some(_), .. }) => survey.hold(time),
                Event::Retracted { federate, serial, time } => {
                    survey.retracted.insert((federate, serial));
                    // Only what lies ahead can be retracted.
                    survey.hold(match time {
                        LogicalTime::Float64(time) => time.next_down().into(),
                        LogicalTime::Integer64(time) => time.saturating_sub(1).into(),
                    });
                }
                Event::Synchronized { label } => _ = survey.points.insert(label),
                _ => {}
            }
            survey.length += 1;
        }
        let with_place = |name: Arc<str>| (joined.remove(&*name).unwrap_or_default(), name);
        let mut senders = Vec::from_iter(senders.into_iter().map(with_place));
        senders.sort();
        survey.senders = senders.into_iter().map(|((_, kind), name)| (name, kind)).collect();
        Ok(Self { flaw: recording.flaw(), ..survey })
    }

    fn hold(&mut self, time: LogicalTime) {
        while self.bounds.back().is_some_and(|&(_, bound)| bound >= time) {
            self.bounds.pop_back();
        }
        self.bounds.push_back((self.length, time));
    }

    /// The earliest timestamp from the sighting at `index` on, which must not go down between calls.
    pub fn bound_at(&mut self, index: u64) -> Option<LogicalTime> {
        while self.bounds.front().is_some_and(|&(last, _)| last < index) {
            self.bounds.pop_front();
        }
        self.bounds.front().map(|&(_, time)| time)
    }
}
