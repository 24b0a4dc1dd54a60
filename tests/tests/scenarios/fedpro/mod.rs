//! The IEEE Federate Protocol, as clients other than the SDK speak it.

mod catalogue;
mod evolved;
mod modules;
mod noise;
mod peer;
mod session;
mod vectors;

pub use peer::Peer;
use rti_protocol::{
    Call, ExecutionCall, FederationCall, ObjectCall, OwnershipCall, PublishCall, Reply, SaveCall,
    SubscribeCall, TimeCall,
    fedpro::{self, Frame, Header, Kind, Number, Terms},
};

use crate::prelude::*;

/// What Pitch's clients for the 2010 API connect with.
const EVOLVED: &str = "API.version=IEEE 1516-2010\n";

/// An RTI whose other federates are native, and which waits for a resume as long as a test does.
fn patient_rti() -> Rti {
    Rti::start(Link::TCP, |config| config.resume_grace = 2 * PATIENCE)
}

pub fn join(name: &str) -> Call {
    ExecutionCall::JoinFederationExecution {
        name: Some(name.into()),
        federate_type: Federation::FEDERATE_TYPE.into(),
        federation: Federation::NAME.into(),
        modules: Vec::new(),
    }
    .into()
}

fn note(class: InteractionClassHandle, number: u32) -> Call {
    let (values, tag) = (ParameterValues::default(), Tag::from(&number.to_be_bytes()));
    let reach = rti_protocol::Reach::Everywhere;
    ObjectCall::SendInteraction { class, reach, values, tag, stamp: None }.into()
}

/// A native federate and a peer that exchange notes.
fn talking(rti: &Rti, settings: &str) -> Outcome<(Actor, Peer, InteractionClassHandle)> {
    let mut native = rti.federation().exchanging(["Note"]).member("native")?;
    let class = native.get_interaction_class_handle("Note")?;
    let mut peer = Peer::joined(rti, settings)?;
    peer.ask(PublishCall::PublishInteractionClass { class })??;
    peer.ask(SubscribeCall::SubscribeInteractionClass { class, active: true })??;
    Ok((native, peer, class))
}
