//! Frames of both protocols. Calls go on to an engine, and the RTI's frames to the SDK's client.
//!
//! The first byte has the flags below. Frames from the RTI follow as one stream. A call is a byte that
//! picks its sender, and its frame.

use bytes::{Buf, BytesMut};
use federate_sdk::client::Client;
use rti_core::{Saved, Storage};
use rti_protocol::{
    fedpro::{Frame, Kind, Number, Request},
    wire::{FederateCodec, MAX_FRAME},
    *,
};
use tokio_util::codec::Decoder;

use crate::stage::Stage;

/// The Federate Protocol, and not the native one.
pub const FEDPRO: u8 = 1;
/// From the RTI, and not to it.
pub const FROM_RTI: u8 = 2;
const FLOAT: u8 = 4;
const EVOLVED: u8 = 8;

/// Accepted if all frames can be read.
pub fn run(input: &[u8]) -> bool {
    let [flags, frames @ ..] = input else { return false };
    let has = |flag| flags & flag != 0;
    if has(FROM_RTI) {
        let client = if has(FEDPRO) { Client::for_federate_protocol() } else { Client::default() };
        return receive(client, frames);
    }
    let mut stage = Stage::new(if has(FLOAT) { TimeType::Float64 } else { TimeType::Integer64 });
    stage.out.terms.edition = if has(EVOLVED) { Edition::Evolved } else { Edition::Hla4 };
    let (mut frames, mut save) = (BytesMut::from(frames), None);
    let serve = if has(FEDPRO) { serve_fedpro } else { serve_native };
    while let Ok(sender) = frames.try_get_u8()
        && let member = stage.members[usize::from(sender % 2)]
        && serve(&mut stage, member, &mut frames).is_some()
    {
        work_disk(&mut stage, &mut save);
    }
    stage.wind_up();
    frames.is_empty()
}

fn serve_native(stage: &mut Stage, member: FederateHandle, frames: &mut BytesMut) -> Option<()> {
    if let Some((send, _)) = wire::peek_plain_send(frames) {
        stage.federation.repeat(member, &send, |_, part, delivery| {
            wire::put_plain_callback(part, delivery, &mut BytesMut::new())
        });
    }
    if let Ok(call) = FederateCodec.decode(frames).ok()??.call {
        let answer = wire::Control::Answer { outcome: stage.call(member, call) };
        wire::put_control(&answer, &mut BytesMut::new());
    }
    Some(())
}

fn serve_fedpro(stage: &mut Stage, member: FederateHandle, frames: &mut BytesMut) -> Option<()> {
    let frame = Frame::peek(frames, MAX_FRAME).ok()??;
    if frame.header.kind == Kind::CallbackResponse {
        drop(frame.words::<1>().map(|(_, result)| fedpro::callback_failure(result)));
        stage.acknowledge(member);
    } else if let Ok((service, message)) = fedpro::open_envelope(frame.payload)
        && let Ok(Request::Call(call)) = fedpro::get_request(service, message, &mut stage.out.terms)
    {
        let (outcome, terms) = (stage.call(member, call), &stage.out.terms);
        match outcome {
            Ok(reply) => fedpro::put_reply(service, &reply, terms, &mut BytesMut::new()),
            Err(error) => drop(fedpro::declared_name(&error, service, terms.edition, false)),
        }
    }
    frames.advance(frame.size());
    Some(())
}

fn work_disk(stage: &mut Stage, save: &mut Option<Vec<u8>>) {
    while let Some(request) = stage.out.storage.pop() {
        match request {
            Storage::Store { bytes, .. } => {
                *save = Some(bytes);
                stage.federation.stored(Ok(()), &mut stage.out)
            }
            Storage::Load { .. } => {
                let saved = save.as_ref().map(|it| Saved::decode(it).expect("a save can be read"));
                stage.federation.loaded(saved.ok_or_else(String::new), &mut stage.out)
            }
            Storage::Report { .. } => {}
        }
    }
}

/// The client waits for a join until it is a member, and for a flush after that.
fn receive(mut client: Client, frames: &[u8]) -> bool {
    client.input.bytes.extend_from_slice(frames);
    loop {
        let (name, federate_type, federation, modules) = Default::default();
        client.asked(
            match client.membership() {
                None => ExecutionCall::JoinFederationExecution {
                    name,
                    federate_type,
                    federation,
                    modules,
                },
                Some(_) => ExecutionCall::Flush {},
            }
            .into(),
        );
        if let Some((exchange, frame)) =
            client.exchange.as_mut().zip(Frame::all(&client.input.bytes).next())
            && let Ok(([call], _)) = frame.words()
        {
            exchange.asked(Kind::Call, Number(call));
        }
        if client.next_message().is_none() && !client.pump() {
            return client.is_open();
        }
        if client.take_answer().is_none() {
            client.next_callback();
        }
    }
}
