//! The real engine, as a function from one input to all that it causes.

use std::{rc::Rc, time::Duration};

use rti_core::{Applicant, Federation, Identity, Outbox, Saved, Settings, Storage};
use rti_protocol::*;

use crate::model::Model;

pub struct Engine(Federation);

pub enum Input {
    Join { name: Option<String>, federate_type: String },
    Call(FederateHandle, Call),
    Lose(FederateHandle),
    Evict(FederateHandle),
    Congest(FederateHandle, bool),
    Tick(Duration),
    Pause(bool),
    Stored(Result<(), String>),
    Loaded(Option<Rc<[u8]>>),
}

#[derive(Debug, PartialEq)]
pub enum Output {
    Callback(FederateHandle, Callback),
    Notice(FederateHandle, Notice),
    Rebind(Vec<(FederateHandle, FederateHandle)>),
    Storage(Storage),
}

pub struct Effects {
    pub outcome: Result<Reply>,
    pub outputs: Vec<Output>,
}

impl Engine {
    pub fn new(model: &Model, settings: Settings) -> Self {
        Self(Federation::new(Identity::default(), model.fom.clone(), model.time_type, settings))
    }

    /// Another engine, from this one's checkpoint.
    pub fn reopened(&mut self) -> Self {
        Self(Federation::reopen(&self.0.checkpoint()).expect("a checkpoint opens"))
    }

    pub fn apply(&mut self, input: &Input) -> Effects {
        let mut effects = Effects { outcome: Ok(().into()), outputs: Vec::new() };
        let (federation, out) = (&mut self.0, &mut effects);
        match *input {
            Input::Join { ref name, ref federate_type } => {
                let applicant = Applicant {
                    edition: Edition::Hla4,
                    name: name.clone(),
                    federate_type: federate_type.clone(),
                    host: String::new(),
                    modules: Vec::new(),
                };
                let joined = federation.join(applicant, out);
                out.outcome = joined.map(Reply::from);
            }
            Input::Call(federate, ref call) => {
                out.outcome = federation.call(federate, call.clone(), out)
            }
            Input::Lose(federate) => federation.lose(federate, "crashed", out),
            Input::Evict(federate) => {
                let name = federation.name_of(federate).expect("only a member is evicted");
                out.outcome = federation.evict(&name, "evicted".into(), out).map(Reply::from);
            }
            Input::Congest(federate, congested) => federation.set_congested(federate, congested),
            Input::Tick(now) => federation.tick(now, out),
            Input::Pause(true) => out.outcome = federation.pause_time(out).map(Reply::from),
            Input::Pause(false) => out.outcome = federation.resume_time(out).map(Reply::from),
            Input::Stored(ref outcome) => federation.stored(outcome.clone(), out),
            Input::Loaded(None) => federation.loaded(Err("there is no such save".into()), out),
            Input::Loaded(Some(ref bytes)) => {
                federation.loaded(Ok(Saved::decode(bytes).expect("a save can be read")), out)
            }
        }
        effects
    }
}

impl Outbox for Effects {
    fn broadcast(&mut self, receivers: &[FederateHandle], callback: &Callback) {
        self.outputs.extend(receivers.iter().map(|&to| Output::Callback(to, callback.clone())));
    }

    fn notify(&mut self, receivers: &[FederateHandle], notice: &Notice) {
        self.outputs.extend(receivers.iter().map(|&to| Output::Notice(to, notice.clone())));
    }

    fn rebind(&mut self, handles: &[(FederateHandle, FederateHandle)]) {
        self.outputs.push(Output::Rebind(handles.to_vec()));
    }

    fn storage(&mut self, request: Storage) {
        self.outputs.push(Output::Storage(request));
    }
}
