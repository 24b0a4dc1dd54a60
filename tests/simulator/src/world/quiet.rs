//! With nothing on its way, the SDK, the engine and the federate's own view must agree.

use rti_protocol::*;

use super::{NAMES, Seat, World};
use crate::{engine::Input, view::View};

impl World<'_> {
    /// Delivers everything, with no federate making a call of its own.
    pub(super) fn drain(&mut self) {
        for seat in 0..self.seats.len() {
            self.carry_up(seat, self.seats[seat].federate.outgoing.len());
        }
        while self.work_disk() {}
        for seat in 0..self.seats.len() {
            self.carry_down(seat, self.seats[seat].incoming.len());
            while self.take_callback(seat) {}
            self.seats[seat].federate.acknowledge();
        }
        let busy = |seat: &Seat| !seat.federate.outgoing.is_empty() || !seat.incoming.is_empty();
        if self.seats.iter().any(busy) {
            self.drain();
        }
    }

    pub(super) fn check_quiet(&mut self) {
        self.drain();
        self.record.note(format_args!("all is quiet"));
        if !self.ledger.views().any(View::is_paused) {
            self.ledger.check_relevance(self.record);
            (0..self.seats.len()).for_each(|seat| self.compare_knowledge(seat));
            (0..self.seats.len()).for_each(|seat| self.sample_galt(seat));
        }
        let seat = self.dice.index(self.seats.len());
        for _ in 0..8 {
            if !self.compare_verdict(seat) {
                break;
            }
        }
    }

    /// A call that does not come from the federate, and must change nothing.
    fn probe(&mut self, member: FederateHandle, call: Call) -> Result<Reply, &'static str> {
        self.engine.apply(&Input::Call(member, call)).outcome.map_err(|error| error.name())
    }

    /// Federates ask too seldom for their answers to be compared.
    fn sample_galt(&mut self, seat: usize) {
        let Some(member) = self.seats[seat].member else { return };
        let call = Call::from(TimeCall::QueryGalt {});
        let reply = self.probe(member, call.clone()).expect("a member may ask for its GALT");
        self.record.note(format_args!("    {member}'s GALT is {reply:?}"));
        self.ledger.accepted(member, &call, &reply, self.record);
    }

    fn compare_knowledge(&mut self, seat: usize) {
        let Some(member) = self.seats[seat].member else { return };
        let views = self.ledger.views().chain(&self.seats[seat].federate.view);
        let mut objects = Vec::from_iter(views.flat_map(|view| view.objects.keys().copied()));
        objects.sort();
        objects.dedup();
        for object in objects {
            let mut call = Call::from(ObjectCall::GetKnownObjectClassHandle { object });
            let (engine, federate) =
                (self.probe(member, call.clone()).ok(), &mut self.seats[seat].federate);
            let sdk = federate.call(&mut call).ok().flatten();
            let known = federate.view.as_ref().and_then(|view| view.objects.get(&object)).cloned();
            let view = known.as_ref().map(|known| known.class.into());
            assert!(
                engine == sdk && sdk == view,
                "{member} knows {object} as {view:?}, its SDK says {sdk:?}, and the engine {engine:?}"
            );
            let Some(known) = known.filter(|_| self.ledger.is_live(object)) else { continue };
            for &attribute in self.model.clone().attributes(known.class) {
                let engine = self.probe(
                    member,
                    OwnershipCall::IsAttributeOwnedByFederate { object, attribute }.into(),
                );
                let owned = known.owned.contains(attribute);
                assert_eq!(
                    engine,
                    Ok(owned.into()),
                    "whether {member} owns {attribute} of {object}"
                );
            }
        }
    }

    /// Makes a random call. If the SDK settles it alone, the engine must settle it the same way.
    /// Returns whether all is still quiet.
    fn compare_verdict(&mut self, seat: usize) -> bool {
        let (Some(member), Some(mut turn)) = (self.seats[seat].member, self.turn(seat)) else {
            return false;
        };
        let Some(mut call) = turn.any_call() else { return true };
        let verdict = self.call(seat, &mut call).map_err(|error| error.name()).transpose();
        let (Some(verdict), true) = (verdict, self.seats[seat].federate.outgoing.is_empty()) else {
            return false;
        };
        // The engine has dropped the owners of a deleted object, and absorbs all calls about it.
        let absorbed = changed_object(&call).is_some_and(|object| {
            self.ledger
                .views()
                .any(|view| view.handle == member && view.objects.contains_key(&object))
                && !self.ledger.is_live(object)
                && !self.ledger.is_doomed_by(object, member)
        });
        // Look-ups go on during a save, while the engine holds back discoveries.
        let held_back = self.seats[seat].federate.view.as_ref().is_some_and(View::is_paused)
            && !matches!(verdict, Err("SaveInProgress" | "RestoreInProgress"));
        if !absorbed && !held_back {
            self.record.count("verdict compared");
            assert_eq!(
                verdict,
                self.probe(member, call),
                "{}'s SDK and the engine differ",
                NAMES[seat]
            );
        }
        true
    }
}

fn changed_object(call: &Call) -> Option<ObjectInstanceHandle> {
    use ObjectCall::*;
    match *call {
        Call::Object(
            UpdateAttributeValues { object, .. } | DeleteObjectInstance { object, .. },
        ) => Some(object),
        _ => None,
    }
}
