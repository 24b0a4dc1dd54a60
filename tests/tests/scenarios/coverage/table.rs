//! The numbers in the service table, and which of them a frame stands for.

use std::collections::BTreeSet;

use rti_protocol::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Call,
    Callback,
}

/// One overload of a call or a callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Service {
    pub direction: Direction,
    pub number: u16,
    pub row: &'static str,
}

macro_rules! call_rows {
    ($($(#[$group_doc:meta])* $group:ident($kind:ident) {$(
        $(#[$doc:meta])* [$($number:literal),*] $name:ident $fields:tt $(-> $reply:ty)? $(=> $method:ident)?;
    )*})*) => {
        const CALLS: &[(&str, &[u16])] = &[$($((stringify!($name), &[$($number),*]),)*)*];
    };
}
with_calls!(call_rows);

macro_rules! callback_rows {
    ($($(#[$doc:meta])* [$($number:literal),*] $name:ident $fields:tt => $method:ident;)*) => {
        const CALLBACKS: &[(&str, &[u16])] = &[$((stringify!($name), &[$($number),*]),)*];
    };
}
with_callbacks!(callback_rows);

impl Service {
    /// In the order of the table.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        [(Direction::Call, CALLS), (Direction::Callback, CALLBACKS)].into_iter().flat_map(
            |(direction, rows)| {
                rows.iter().flat_map(move |&(row, numbers)| {
                    numbers.iter().map(move |&number| Self { direction, number, row })
                })
            },
        )
    }

    fn find(direction: Direction, row: &str, overload: usize) -> Self {
        let mut overloads = Self::all().filter(|it| it.direction == direction && it.row == row);
        overloads.nth(overload).expect("the row has that many numbers")
    }

    pub fn of_call(call: &Call) -> Self {
        use {ExecutionCall::*, FederationCall::*, ObjectCall::*, SaveCall::*, SubscribeCall::*};
        let one = usize::from;
        let overload = match call {
            Call::Execution(CreateFederationExecution { modules, mim, time_type, .. }) => {
                let model = if mim.is_some() { 2 } else { one(modules.len() > 1) };
                2 * model + one(*time_type != TimeType::default())
            }
            Call::Execution(JoinFederationExecution { name, modules, .. }) => {
                2 * one(name.as_ref().is_some_and(|name| !name.is_empty()))
                    + one(!modules.is_empty())
            }
            Call::Federation(RegisterFederationSynchronizationPoint { set, .. }) => {
                one(!set.is_empty())
            }
            Call::Federation(GetFederateSwitch { switch } | SetFederateSwitch { switch, .. }) => {
                *switch as usize
            }
            Call::Federation(GetFederationSwitch { switch }) => *switch as usize,
            Call::Save(RequestFederationSave { time, .. }) => one(time.is_some()),
            Call::Save(FederateSaveEnded { complete } | FederateRestoreEnded { complete }) => {
                one(!complete)
            }
            Call::Publish(PublishCall::UnpublishObjectClassDirectedInteractions {
                interactions,
                ..
            })
            | Call::Subscribe(UnsubscribeObjectClassDirectedInteractions {
                interactions, ..
            }) => one(interactions.is_some()),
            Call::Subscribe(SubscribeObjectClassAttributes { active, rate, .. }) => {
                2 * one(!active) + one(!rate.is_empty())
            }
            Call::Subscribe(SubscribeInteractionClass { active, .. }) => one(!active),
            Call::Subscribe(SubscribeObjectClassDirectedInteractions { universal, .. }) => {
                one(*universal)
            }
            Call::Subscribe(SubscribeObjectClassAttributesWithRegions { rate, .. }) => {
                one(!rate.is_empty())
            }
            Call::Object(RegisterObjectInstance { name, regions, .. }) => {
                2 * one(!regions.0.is_empty()) + one(name.is_some())
            }
            Call::Object(
                UpdateAttributeValues { stamp, .. } | DeleteObjectInstance { stamp, .. },
            ) => one(stamp.is_some()),
            Call::Object(SendInteraction { reach, stamp, .. }) => {
                2 * one(reach.target().is_some())
                    + 4 * one(reach.regions().is_some())
                    + one(stamp.is_some())
            }
            Call::Time(TimeCall::RequestAdvance { kind, .. }) => *kind as usize,
            _ => 0,
        };
        Self::find(Direction::Call, call.name(), overload)
    }

    pub fn of_callback(callback: &Callback) -> Self {
        use Callback::*;
        let is_second = match callback {
            InitiateFederateSave { time, .. } => time.is_some(),
            ReflectAttributeValues { delivery, .. }
            | ReceiveInteraction { delivery, .. }
            | ReceiveDirectedInteraction { delivery, .. }
            | RemoveObjectInstance { delivery, .. } => delivery.timestamp.is_some(),
            TurnUpdatesOnForObjectInstance { rate, .. } => rate.is_some(),
            _ => false,
        };
        Self::find(Direction::Callback, callback.name(), is_second.into())
    }
}

#[test]
#[ignore = "needs the Federate Protocol's catalogue in $PARTITA_FEDPRO/messages.json"]
fn every_service_of_the_federate_protocol_is_in_exactly_one_row() {
    /// Connecting and disconnecting are the session itself.
    const SESSION: std::ops::RangeInclusive<u64> = 1..=5;
    let folder = std::env::var_os("PARTITA_FEDPRO").expect("PARTITA_FEDPRO is set");
    let text = std::fs::read(std::path::Path::new(&folder).join("messages.json")).unwrap();
    let catalogue: serde_json::Value = serde_json::from_slice(&text).unwrap();
    for (direction, key, count) in
        [(Direction::Call, "calls", 178), (Direction::Callback, "callbacks", 62)]
    {
        let messages = catalogue[key].as_array().unwrap().iter();
        let mut theirs: BTreeSet<_> = messages.map(|it| it["number"].as_u64().unwrap()).collect();
        assert_eq!(theirs.len(), count);
        theirs.retain(|number| direction == Direction::Callback || !SESSION.contains(number));

        let standard = Service::all().filter(|it| it.direction == direction && it.number < 1000);
        let mut ours = Vec::from_iter(standard.clone().map(|it| u64::from(it.number)));
        ours.sort_unstable();
        assert_eq!(ours, Vec::from_iter(theirs), "{key}");

        // A row with one number has the standard's name, so the number is not merely some number.
        for service in
            standard.filter(|it| Service::all().filter(|other| other.row == it.row).count() == 1)
        {
            let mut messages = catalogue[key].as_array().unwrap().iter();
            let name = messages.find(|it| it["number"] == service.number).unwrap()["name"]
                .as_str()
                .unwrap();
            assert!(name.eq_ignore_ascii_case(service.row), "{service:?} is {name}");
        }
    }
}
