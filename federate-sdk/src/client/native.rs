//! What arrives in the native protocol.

use rti_protocol::{
    wire::{Control, FromRti, RtiCodec, WireError},
    *,
};
use tokio_util::codec::Decoder;

use super::{Client, SessionId, Ticket, inbox::Change};

impl Client {
    /// `None` if no whole frame is there, and otherwise the callback if the frame was one.
    #[inline]
    pub(super) fn decode_native(&mut self) -> Result<Option<Option<Callback>>, WireError> {
        match RtiCodec.decode(&mut self.input.bytes)? {
            None => return Ok(None),
            Some(FromRti::Callback(Callback::CallRefused { error })) => {
                return Ok(Some((!self.has_crossed_removal(&error)).then(|| self.refused(error))));
            }
            Some(FromRti::Callback(callback)) => return Ok(Some(self.arrived(callback))),
            Some(FromRti::Control(control)) => self.control(control),
            Some(FromRti::Notice(notice)) => self.notice(notice),
        }
        Ok(Some(None))
    }

    /// The mirror knew the object when the call was made, or it would have refused it.
    fn has_crossed_removal(&self, error: &Error) -> bool {
        matches!(error, Error::ObjectInstanceNotKnown(cause) if !self.unforeseen.contains(cause))
    }

    fn control(&mut self, control: Control) {
        match control {
            Control::Welcome { session, credit, grace } => {
                self.open(Ticket { session: SessionId::Native(session), grace }, credit)
            }
            Control::Credit { bytes } => self.credit = self.credit.saturating_add_unsigned(bytes),
            Control::Received { bytes } => self.acknowledged = bytes,
            Control::Answer { outcome } => {
                self.answered(outcome);
                // Every earlier send has been judged, and the mirror will judge the later ones.
                if self.inbox.is_empty() {
                    self.unforeseen.clear();
                }
            }
        }
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::FomExtended { fdd } => {
                if let Some(mirror) = self.mirrored() {
                    mirror.fdd = fdd;
                }
            }
            Notice::Restored { standing } => {
                if let Some(mirror) = self.mirrored() {
                    mirror.restored = Some(standing);
                }
            }
            Notice::Imposed { call, reply } => {
                call.call().into_iter().for_each(|call| self.imposed(call, reply.clone()))
            }
            Notice::Ownership { object, attribute, owned } => {
                self.queue(Change::Ownership { object, attribute, owned })
            }
            Notice::Reporting { services, exceptions } => self.reporting = (services, exceptions),
            Notice::ConveyProducer { .. } => {}
            // Once all have been there together, the wait is over whoever leaves.
            Notice::Presence { .. } if self.missing.is_empty() => {}
            Notice::Presence { name, joined: true } => drop(self.missing.remove(&name)),
            Notice::Presence { name, joined: false } => drop(self.missing.insert(name)),
        }
    }

    fn imposed(&mut self, call: Call, reply: Reply) {
        use ObjectCall::*;
        match call {
            // Publications follow the answers to the federate's own calls, which do not queue.
            Call::Publish(_) => return self.apply(Change::Call(call, reply)),
            Call::Object(
                DeleteObjectInstance { object, .. } | LocalDeleteObjectInstance { object },
            ) => {
                self.unforeseen.insert(rules::not_known(object).details().to_owned());
            }
            _ => {}
        }
        self.queue(Change::Call(call, reply));
    }
}
