//! One federate: the real client core, driven as the SDK drives it, and a view of what it has seen.

use std::{collections::VecDeque, rc::Rc};

use bytes::BytesMut;
use federate_sdk::client::Client;
use rti_protocol::{wire::Mode, *};

use crate::{model::Model, view::View};

#[derive(Default)]
pub struct Federate {
    client: Client,
    /// Bytes on their way to the RTI.
    pub outgoing: BytesMut,
    /// The reply that the SDK has given to each call in `outgoing` that does not wait for one.
    pub promised: VecDeque<Reply>,
    /// The call that the federate is blocked in.
    pub asking: Option<Call>,
    /// `None` unless it takes itself to be joined.
    pub view: Option<View>,
    /// The view that it takes over with `FederationRestored`.
    pub restored: Option<View>,
    /// Calls that it means to make next.
    plan: VecDeque<Call>,
}

impl Federate {
    /// What a joined federate chooses its calls by.
    pub fn mind(&mut self) -> Option<(&View, &rules::Clock, &mut VecDeque<Call>)> {
        Some((self.view.as_ref()?, self.client.joined()?.clock(), &mut self.plan))
    }

    /// Whether it is blocked in a call that can end its ownership of something.
    pub fn may_be_divesting(&self) -> bool {
        use OwnershipCall::*;
        matches!(
            self.asking,
            Some(
                Call::Publish(_)
                    | Call::Ownership(
                        UnconditionalAttributeOwnershipDivestiture { .. }
                            | ConfirmDivestiture { .. }
                            | AttributeOwnershipDivestitureIfWanted { .. }
                    )
            )
        )
    }

    /// Makes a call. The result is the SDK's own verdict, and `None` if it waits for the RTI's.
    pub fn call(&mut self, call: &mut Call) -> Result<Option<Reply>> {
        if let Some(reply) = self.judge(call)? {
            self.acknowledge();
            self.view.iter_mut().for_each(|view| view.did(call, &reply));
            self.tell(call, reply.clone());
            return Ok(Some(reply));
        }
        let reply = self.client.check(call)?;
        if reply.is_none() {
            self.acknowledge();
            wire::put_call(Mode::Ask, call, &mut self.outgoing);
            self.client.asked(call.clone());
            self.asking = Some(call.clone());
        }
        Ok(reply)
    }

    /// Passes a call through the mirror, which numbers it unless it refuses it.
    fn judge(&mut self, call: &mut Call) -> Result<Option<Reply>> {
        let (Ok(mirror), mut numbered) = (self.client.mirror(), call.clone()) else {
            return Ok(None);
        };
        mirror.judge(&mut numbered).inspect(|_| *call = numbered)
    }

    pub fn acknowledge(&mut self) {
        if let Some(call) = self.client.take_acknowledgement() {
            self.tell(&call, ().into());
        }
    }

    fn tell(&mut self, call: &Call, reply: Reply) {
        wire::put_call(Mode::Tell, call, &mut self.outgoing);
        self.promised.push_back(reply);
    }

    /// Reads bytes from the RTI. The result is the answer to the open call, if they hold it.
    pub fn receive(&mut self, bytes: &[u8], model: &Rc<Model>) -> Option<Result<Reply>> {
        self.client.input.bytes.extend_from_slice(bytes);
        while !self.client.is_answered() && self.client.pump() {}
        let answer = self.client.take_answer()?;
        match (self.asking.take()?, &answer) {
            (_, Ok(Reply::Joined(Admission { membership, .. }))) => {
                self.view = Some(View::new(model.clone(), membership.federate));
            }
            (call, Ok(reply)) => self.view.iter_mut().for_each(|view| view.did(&call, reply)),
            (_, Err(_)) => {}
        }
        self.view.take_if(|_| self.client.joined().is_none());
        Some(answer)
    }

    /// The next callback, which is not in the view yet. A blocked federate takes none.
    pub fn next_callback(&mut self) -> Option<Callback> {
        let callback = self.asking.is_none().then(|| self.client.next_callback())?;
        self.client.check_connected().expect("the client can read all that the engine writes");
        callback
    }

    pub fn hear(&mut self, callback: &Callback) {
        match callback {
            Callback::FederationRestored {} => self.view = self.restored.take(),
            Callback::FederateResigned { .. } => self.view = None,
            _ => {}
        }
        self.view.iter_mut().for_each(|view| view.heard(callback));
    }
}
