//! Receiving the interactions that the RTI subscribes to, and reporting those it cannot obey.

use std::sync::Arc;

use fom::MimEdition;
use rti_protocol::*;

use super::Federation;
use crate::{
    mom::encoding::{decode, integer, text},
    outbox::Post,
};

/// An interaction for the RTI.
pub struct Command<'a> {
    /// The last part of its standard class's name.
    pub name: &'static str,
    pub fdd: Arc<Fdd>,
    pub edition: MimEdition,
    class: InteractionClassHandle,
    values: &'a ParameterValues,
}

/// Why a command is not obeyed.
pub enum Fault {
    /// A parameter is missing or makes no sense.
    Parameter(String),
    /// What it asks for is not possible now.
    Refused(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl<'a> Command<'a> {
    pub fn optional<T>(
        &self,
        name: &str,
        decode: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let handle = self.fdd.parameter_handle(self.class, name).ok();
        let malformed = || Fault::Parameter(format!("parameter {name} has no valid value"));
        let value = handle.and_then(|handle| self.values.get(handle));
        value.map(|value| decode(value).ok_or_else(malformed)).transpose()
    }

    pub fn get<T>(
        &self,
        name: &str,
        decode: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<T, Fault> {
        let missing = || Fault::Parameter(format!("parameter {name} is missing"));
        self.optional(name, decode)?.ok_or_else(missing)
    }

    pub fn handle<H: HandleValue>(&self, name: &str) -> Result<H, Fault> {
        self.get(name, H::from_value)
    }

    pub fn flag(&self, name: &str) -> Result<bool, Fault> {
        self.get(name, decode::flag)
    }

    /// For a class that the MIM's table has and this code has not, which the tests rule out.
    pub fn unknown(&self) -> Fault {
        Error::RTIinternalError(format!("the RTI does not know {}", self.name)).into()
    }
}

impl Federation {
    /// Acts on an interaction that the RTI takes as the standard class at `path`.
    pub(crate) fn obey(
        &mut self,
        sender: FederateHandle,
        (class, path): (InteractionClassHandle, &'static str),
        values: &ParameterValues,
        out: &mut Post<'_>,
    ) {
        let &[_, _, subject, kind, name] = &*Vec::from_iter(path.split('.')) else { return };
        let (fdd, edition) = (self.fdd.clone(), self.model.mim_edition());
        let command = Command { name, fdd, edition, class, values };
        let mut about = sender;
        let outcome = match (subject, kind) {
            ("HLAfederation", "HLAadjust") => self.adjust_federation(&command, out),
            ("HLAfederation", _) => self.answer_for_federation(&command, out),
            _ => self.named_member(&command).and_then(|federate| {
                about = federate;
                match kind {
                    "HLAadjust" => self.adjust(federate, &command, out),
                    "HLArequest" => self.answer(federate, &command, out),
                    _ => self.serve(federate, &command, out),
                }
            }),
        };
        self.mom.stale = true;
        let (cause, in_parameter) = match outcome {
            Ok(()) => return,
            Err(Fault::Parameter(cause)) => (cause, true),
            Err(Fault::Refused(error)) => (error.to_string(), false),
        };
        let parameters = |_: &Self| {
            [vec![
                ("HLAservice", text(path)),
                ("HLAexception", text(&cause)),
                ("HLAparameterError", integer(in_parameter)),
            ]]
        };
        self.report(Some(about), "HLAreportMOMexception", parameters, out);
    }

    fn named_member(&self, command: &Command<'_>) -> Result<FederateHandle, Fault> {
        let federate = command.handle("HLAfederate")?;
        Ok(self.members.name_of(federate).map(|_| federate)?)
    }

    /// Handles a call from a federate that is saving or restoring, if it is one of the interactions
    /// that take a step of that. Only the RTI receives it, so that the saved state stays as it is.
    pub(crate) fn obey_in_pause(
        &mut self,
        sender: FederateHandle,
        call: &Call,
        out: &mut Post<'_>,
    ) -> Option<Result<Reply>> {
        let Call::Object(ObjectCall::SendInteraction { class, ref values, .. }) = *call else {
            return None;
        };
        let path = self.catalog.command(class).filter(|_| is_save_step(&self.fdd, class))?;
        let publications = &self.declarations[sender].publications;
        Some(publications.check_interaction(&self.fdd, class, None, values).map(|_| {
            self.obey(sender, (class, path), values, out);
            Reply::Retraction(None)
        }))
    }
}
