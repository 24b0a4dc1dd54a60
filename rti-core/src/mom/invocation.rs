//! One call or callback, as a service report depicts it.

use std::fmt::{self, Write};

use fom::{
    MimEdition,
    omt::{DatatypeKind, EnumeratorValue},
};
use rti_protocol::{ServiceGroup::*, wire::Field, *};

use super::encoding::*;

/// An argument's depiction is cut after this many bytes.
const DEPICTION: usize = 1024;

/// Services from this number on are Partita's own, and are not reported.
const NATIVE: u16 = 1000;

/// The last number in each group. The Federate Protocol numbers services in the standard's order.
const CALL_GROUPS: [(u16, ServiceGroup); 7] = [
    (34, FederationManagement),
    (55, DeclarationManagement),
    (77, ObjectManagement),
    (88, OwnershipManagement),
    (108, TimeManagement),
    (123, DataDistributionManagement),
    (NATIVE - 1, SupportServices),
];
const CALLBACK_GROUPS: [(u16, ServiceGroup); 5] = [
    (21, FederationManagement),
    (25, DeclarationManagement),
    (48, ObjectManagement),
    (57, OwnershipManagement),
    (62, TimeManagement),
];

#[derive(Clone, Debug)]
pub struct Invocation {
    service: &'static str,
    pub group: ServiceGroup,
    supplied: Vec<Argument>,
    outcome: Result<Option<Argument>, String>,
}

#[derive(Clone, Debug)]
struct Argument {
    /// An enumerator of `HLAargumentType`.
    kind: &'static str,
    name: &'static str,
    value: String,
}

impl Invocation {
    pub fn of_call(call: &Call, outcome: &Result<Reply>) -> Option<Self> {
        let group = match call {
            Call::Object(ObjectCall::SendInteraction { reach: Reach::Regions(_), .. }) => {
                DataDistributionManagement
            }
            Call::Object(ObjectCall::RegisterObjectInstance { regions, .. })
                if !regions.0.is_empty() =>
            {
                DataDistributionManagement
            }
            _ => group(&CALL_GROUPS, call.number())?,
        };
        let outcome = match outcome {
            Ok(Reply::Done(()) | Reply::Retraction(None)) => Ok(None),
            Ok(Reply::Joined(Admission { membership, .. })) => {
                let federate = &membership.federate;
                Ok(Some(Argument::of(Reply::Federate(*federate).field())))
            }
            Ok(reply) => Ok(Some(Argument::of(reply.field()))),
            Err(error) => Err(depict(format_args!("{error}"))),
        };
        Some(Self { service: call.service(), group, supplied: arguments(call.fields()), outcome })
    }

    pub fn of_callback(callback: &Callback) -> Option<Self> {
        let group = group(&CALLBACK_GROUPS, callback.number())?;
        let supplied = arguments(callback.fields());
        let service = match callback {
            Callback::AttributeIsOwnedByRti { .. } => "AttributeIsOwnedByRTI",
            _ => callback.name(),
        };
        Some(Self { service, group, supplied, outcome: Ok(None) })
    }

    /// The parameters of both editions.
    pub fn parameters(&self, serial: u64, edition: MimEdition) -> Vec<(&'static str, Value)> {
        let list = |arguments: &[Argument]| {
            array(arguments.iter().map(|argument| match edition {
                MimEdition::Ieee2010 => text(&argument.value),
                MimEdition::Ieee2025 => argument.encode(),
            }))
        };
        let null = Argument { kind: "Null", name: "", value: "null".into() };
        let returned = self.outcome.as_ref().map_or(&[][..], Option::as_slice);
        vec![
            ("HLAservice", text(self.service)),
            ("HLAserviceType", (self.group as i16).to_be_bytes().into()),
            ("HLAsuccessIndicator", integer(self.outcome.is_ok())),
            ("HLAsuppliedArguments", list(&self.supplied)),
            ("HLAreturnedArgument", returned.first().unwrap_or(&null).encode()),
            ("HLAreturnedArguments", list(returned)),
            ("HLAexception", text(self.outcome.as_ref().err().map_or("", String::as_str))),
            ("HLAserialNumber", count(serial)),
        ]
    }

    /// One line of a report file. Users' text is escaped in it.
    pub fn line(&self, federate: FederateHandle, serial: u64) -> String {
        let supplied = self.supplied.iter().map(|it| format!("{}: {}", it.name, it.value));
        let outcome = match &self.outcome {
            Ok(None) => String::new(),
            Ok(Some(returned)) => format!(" -> {}", returned.value),
            Err(exception) => format!(" failed: {exception:?}"),
        };
        let (service, supplied) = (self.service, Vec::from_iter(supplied).join(", "));
        format!("federate {federate} #{serial} {service}({supplied}){outcome}\n")
    }
}

fn group(groups: &[(u16, ServiceGroup)], number: u16) -> Option<ServiceGroup> {
    groups.iter().find(|group| number <= group.0).map(|group| group.1)
}

fn arguments(fields: Vec<Field<'_>>) -> Vec<Argument> {
    fields.into_iter().map(Argument::of).collect()
}

impl Argument {
    fn of(Field { name, type_name, value }: Field<'_>) -> Self {
        let value = depict(format_args!("{:?}", value));
        Self { kind: if value == "None" { "Null" } else { kind(type_name) }, name, value }
    }

    fn encode(&self) -> Value {
        let number = |kind| {
            let datatype = &MimEdition::Ieee2025.model().datatypes["HLAargumentType"];
            let DatatypeKind::Enumerated(kinds) = &datatype.kind else { return None };
            match kinds.enumerators.get(kind)?.values[..] {
                [EnumeratorValue::Integer(number)] => Some(number),
                _ => None,
            }
        };
        // What the standard has no type for is just its depiction.
        let number = number(self.kind).or_else(|| number("String")).unwrap_or_default();
        record([count(number), text(self.name), text(&self.value)])
    }
}

/// The standard's name for a type of the service table. Most have the same name in both.
fn kind(type_name: &'static str) -> &'static str {
    let optional = type_name.strip_prefix("Option<").and_then(|rest| rest.strip_suffix('>'));
    match optional.unwrap_or(type_name) {
        "bool" => "Boolean",
        "u32" | "f64" => "Number",
        "Tag" => "UserSuppliedTag",
        "Stamp" => "LogicalTime",
        "AttributeValues" => "AttributeHandleValueMap",
        "ParameterValues" => "ParameterHandleValueMap",
        "AttributeRegions" => "AttributeSetRegionSetPairList",
        "Vec<String>" => "StringSet",
        "Vec<FomModule>" => "FomDesignatorSet",
        "Vec<FederateRestoreStatus>" => "FederateRestoreStatusSet",
        "Vec<(FederateHandle, SaveStatus)>" => "FederateHandleSaveStatusPairSet",
        same => same,
    }
}

/// Formats no more than the limit, however large the value is.
fn depict(value: fmt::Arguments<'_>) -> String {
    struct Limited(String);

    impl Write for Limited {
        fn write_str(&mut self, more: &str) -> fmt::Result {
            more.chars().try_for_each(|letter| match self.0.len() < DEPICTION {
                true => self.0.write_char(letter),
                false => Err(fmt::Error),
            })
        }
    }

    let mut limited = Limited(String::new());
    if limited.write_fmt(value).is_err() {
        limited.0.push('…');
    }
    limited.0
}
