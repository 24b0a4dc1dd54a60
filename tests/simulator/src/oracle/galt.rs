//! A GALT is a promise: until somebody begins to regulate, it does not fall, and nobody sends below
//! it.

use rti_protocol::*;

use super::Ledger;
use crate::{record::Record, view::Role};

impl Ledger {
    pub(super) fn check_galt(
        &mut self,
        by: FederateHandle,
        call: &Call,
        reply: &Reply,
        record: &mut Record,
    ) {
        let mut others = self.members.values().filter(|member| member.view.handle != by);
        match (call, reply) {
            (Call::Time(TimeCall::QueryGalt {}), &Reply::Bound(galt)) => {
                let bound = others.any(|other| other.view.time.regulating != Role::Off);
                assert_eq!(galt.is_some(), bound, "{by}'s GALT is {galt:?}");
                let galt = galt.map(LogicalTime::as_f64);
                let before = std::mem::replace(&mut self.member(by).galt, galt);
                if let Some((before, galt)) = before.zip(galt) {
                    assert!(galt >= before, "{by}'s GALT falls from {before} to {galt}");
                    record.count("GALT compared");
                }
            }
            (Call::Time(TimeCall::EnableTimeRegulation { .. }), _) => {
                self.members.values_mut().for_each(|member| member.galt = None);
            }
            (_, Reply::Retraction(Some(message))) => {
                for other in others {
                    let time = other.view.model.time_type.time(message.time).as_f64();
                    let (to, galt) = (other.view.handle, other.galt.unwrap_or(time));
                    assert!(time >= galt, "{by} sends at {time}, and {to}'s GALT is {galt}");
                }
            }
            _ => {}
        }
    }
}
