//! The management object model. Expected values are written out as bytes.

mod effects;
mod extensions;
mod objects;
mod reporting;
mod requests;
mod services;

use std::collections::BTreeMap;

use crate::prelude::*;

const FEDERATE: &str = "HLAmanager.HLAfederate";
const FEDERATION: &str = "HLAmanager.HLAfederation";

/// The attributes or parameters of a message, by name.
type Named = BTreeMap<String, Vec<u8>>;

/// 32-bit big-endian numbers, which is what most of the MIM's datatypes come down to.
fn words<const N: usize>(words: [u32; N]) -> Vec<u8> {
    words.map(u32::to_be_bytes).concat()
}

/// An `HLAunicodeString` of ASCII letters.
fn text(text: &str) -> Vec<u8> {
    words([text.len() as u32]).into_iter().chain(text.bytes().flat_map(|it| [0, it])).collect()
}

fn read_text(value: &[u8]) -> String {
    let units = value[4..].as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit));
    String::from_utf16(&Vec::from_iter(units)).unwrap()
}

fn time(time: u32) -> Vec<u8> {
    words([8, 0, time])
}

fn named<const N: usize>(values: [(&str, Vec<u8>); N]) -> Named {
    values.map(|(name, value)| (name.to_owned(), value)).into()
}

/// The RTI's object for the federate with this handle, or with 0 for the federation.
fn object_of(federate: u32) -> ObjectInstanceHandle {
    ObjectInstanceHandle { registrar: FederateHandle::RTI, serial: federate + 1 }
}

/// Sends the interaction at `path` below `HLAmanager`.
fn command(sender: &mut Actor, path: &str, values: Named) -> Result<()> {
    let class = sender.get_interaction_class_handle(format!("HLAmanager.{path}"))?;
    // During a save this fails, and an earlier publication counts.
    let _ = sender.publish_interaction_class(class);
    let entry = |(name, value)| Ok((sender.get_parameter_handle(class, name)?, value));
    let values: ParameterValues = values.into_iter().map(entry).collect::<Result<_>>()?;
    sender.step(|it| it.send_interaction(class, values, ""))
}

/// Sends the interaction at `path` below `HLAfederate`, about the federate with handle `about`.
fn tell<const N: usize>(
    sender: &mut Actor,
    about: u32,
    path: &str,
    values: [(&str, Vec<u8>); N],
) -> Result<()> {
    let mut values = named(values);
    values.insert("HLAfederate".into(), words([4, about]));
    command(sender, &format!("HLAfederate.{path}"), values)
}

/// Has a call made in the name of the federate with handle `about`.
fn steer<const N: usize>(
    sender: &mut Actor,
    about: u32,
    service: &str,
    values: [(&str, Vec<u8>); N],
) -> Result<()> {
    tell(sender, about, &format!("HLAservice.HLA{service}"), values)
}

/// Sends a request, and takes the reports without the parameter that names their federate.
fn ask<const N: usize>(
    watcher: &mut Actor,
    about: u32,
    request: &str,
    values: [(&str, Vec<u8>); N],
) -> Result<Vec<Named>> {
    tell(watcher, about, &format!("HLArequest.HLArequest{request}"), values)?;
    let mut reports = messages(watcher);
    for report in &mut reports {
        assert_eq!(report.remove("HLAfederate"), Some(words([4, about])));
    }
    Ok(reports)
}

fn watch<const N: usize>(watcher: &mut Actor, reports: [&str; N]) -> Result<()> {
    reports
        .iter()
        .try_for_each(|it| watcher.subscribe_interaction(&format!("{FEDERATE}.HLAreport.{it}")))
}

/// The values of a message from the RTI, which has no tag and no timestamp.
#[track_caller]
fn values(receiver: &Actor, callback: &Callback) -> Named {
    let fdd = &receiver.fdd().unwrap();
    let (values, tag, delivery) = match callback {
        ReflectAttributeValues { values, tag, delivery, .. } => {
            let entry =
                |(it, value): (_, &[u8])| (fdd.attribute(it).unwrap().name.clone(), value.into());
            (values.iter().map(entry).collect(), tag, delivery)
        }
        ReceiveInteraction { values, tag, delivery, .. } => {
            let entry =
                |(it, value): (_, &[u8])| (fdd.parameter(it).unwrap().name.clone(), value.into());
            (values.iter().map(entry).collect(), tag, delivery)
        }
        other => panic!("expected a message, but heard {other:?}"),
    };
    assert_eq!((tag.len(), delivery.producer, delivery.timestamp), (0, FederateHandle::RTI, None));
    values
}

#[track_caller]
fn messages(receiver: &mut Actor) -> Vec<Named> {
    receiver.heard().iter().map(|callback| values(receiver, callback)).collect()
}

/// Subscribes to and asks for every attribute of one of the RTI's objects.
fn inspect(watcher: &mut Actor, class: &str, object: ObjectInstanceHandle) -> Result<Named> {
    let class = watcher.get_object_class_handle(class)?;
    let all: AttributeHandleSet = watcher.fdd().unwrap().attributes_of(class).collect();
    watcher.subscribe_object_class_attributes(class, all.clone())?;
    watcher.heard();
    watcher.request_instance_attribute_value_update(object, all.clone(), "")?;
    let [values] = messages(watcher).try_into().unwrap();
    assert_eq!(values.len(), all.len());
    Ok(values)
}

#[track_caller]
fn assert_has<const N: usize>(values: &Named, expected: [(&str, Vec<u8>); N]) {
    expected.into_iter().for_each(|(name, value)| assert_eq!(values[name], value, "{name}"));
}
