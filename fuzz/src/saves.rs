//! Saves. The input is the state, and gets a header with the right checksum.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rti_core::Saved;
use rti_protocol::*;

use crate::stage::{MODEL, Stage};

/// Accepted if it is restored, and the federation runs on.
pub fn run(state: &[u8]) -> bool {
    let file = [b"PRTASAVE\x01\0\0\0", &crc32fast::hash(state).to_le_bytes()[..], state].concat();
    let Ok(saved) = Saved::decode(&file) else { return false };
    let mut stage = Stage::new(TimeType::Integer64);
    stage.federation.order_restore("s".into(), &mut stage.out).unwrap();
    stage.federation.loaded(Ok(saved), &mut stage.out);
    // From here on a panic ends just this federation, whose state is nonsense. What would harm others
    // is a hang or a huge allocation.
    catch_unwind(AssertUnwindSafe(|| go_on(stage))).unwrap_or(false)
}

fn go_on(mut stage: Stage) -> bool {
    for member in stage.members {
        stage.acknowledge(member);
        drop(stage.call(member, SaveCall::FederateRestoreEnded { complete: true }));
    }
    let Ok(members) = stage.out.rebound[..].try_into() else { return false };
    stage.members = members;
    let class = MODEL.fdd().object_class_handle("Vehicle").unwrap();
    let attributes = AttributeHandleSet::from_iter(MODEL.fdd().attributes_of(class));
    let values = AttributeValues::from_iter(attributes.iter().map(|it| (it, "v")));
    let object = ObjectInstanceHandle { registrar: members[0], serial: 1 };
    for member in members {
        let (attributes, values, tag) = (|| attributes.clone(), values.clone(), Tag::default);
        let (active, rate) = (true, String::new());
        let calls: [Call; _] = [
            SubscribeCall::SubscribeObjectClassAttributes {
                class,
                attributes: attributes(),
                active,
                rate,
            }
            .into(),
            ObjectCall::UpdateAttributeValues { object, values, tag: tag(), stamp: None }.into(),
            OwnershipCall::AttributeOwnershipDivestitureIfWanted {
                object,
                attributes: attributes(),
                tag: tag(),
            }
            .into(),
            TimeCall::RequestAdvance { kind: AdvanceKind::FlushQueue, time: 100.into() }.into(),
        ];
        calls.into_iter().for_each(|call| drop(stage.call(member, call)));
    }
    stage.wind_up();
    true
}
