//! `attributes`: federate 0 updates 20 attributes at once, and federate `n` subscribes to every
//! `n`th of them.

use anyhow::{Result, ensure};
use federate_sdk::Callback;

use super::Sequence;
use crate::{
    api::call,
    federate::{Federate, Heard},
    measurement::Measurement,
};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    let class = call!(federate.rti, get_object_class_handle("Wide"))?;
    let mut own = Vec::new();
    for number in (0..20).step_by(federate.index.max(1)) {
        own.push(call!(federate.rti, get_attribute_handle(class, &format!("A{number}")))?);
    }
    let mut object = None;
    if federate.index == 0 {
        call!(federate.rti, publish_object_class_attributes(class, &own[..]))?;
        object = Some(call!(federate.rti, register_object_instance(class))?);
    } else {
        call!(federate.rti, subscribe_object_class_attributes(class, &own[..]))?;
        federate.discover(1).await?;
    }

    let (mut numbers, mut updates) = (0.., Sequence::sent_by(0));
    let pass = async |federate: &mut Federate<'_>, count| {
        if let Some(object) = object {
            for number in numbers.by_ref().take(count as usize) {
                let value = federate.payload.numbered(number);
                let values = Vec::from_iter(own.iter().map(|&attribute| (attribute, value)));
                call!(federate.rti, update_attribute_values(object, values, ""))?;
            }
            return Ok(0);
        }
        for _ in 0..count {
            let values = loop {
                match call!(federate.rti, next_callback())? {
                    Callback::ReflectAttributeValues { values, .. } => break values,
                    other => federate.pass_over(other)?,
                }
            };
            let first = values.get(own[0]);
            let is_whole =
                values.iter().count() == own.len() && own.iter().all(|&it| values.get(it) == first);
            ensure!(is_whole, "a reflection differs from the subscription, or its values do");
            updates.accept(Heard::Message(federate.payload.read(values.iter().take(1), None)?))?;
        }
        Ok(count)
    };
    federate.time(pass).await
}
