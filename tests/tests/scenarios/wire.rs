//! The native protocol, spoken over a plain socket: pipelining, and input that no SDK sends.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use bytes::BytesMut;
use rti_protocol::{
    Call, ExecutionCall, FederationCall, ObjectCall, PublishCall, Reach, Reply,
    wire::{self, Control, FromRti, GREETING, MAX_FRAME, Mode, RtiCodec},
};
use tokio_util::codec::Decoder;

use crate::prelude::*;

pub struct Peer {
    socket: TcpStream,
    input: BytesMut,
}

impl Peer {
    fn connect(rti: &Rti) -> Outcome<Self> {
        let socket = TcpStream::connect(rti.listen())?;
        socket.set_read_timeout(Some(PATIENCE))?;
        Ok(Self { socket, input: BytesMut::new() })
    }

    /// Sends the greeting and `calls` in one write, and takes the welcome.
    fn open(rti: &Rti, calls: &[(Mode, Call)]) -> Outcome<Self> {
        let mut peer = Self::connect(rti)?;
        peer.socket.write_all(&[&GREETING[..], &frames(calls)].concat())?;
        assert!(matches!(peer.next()?, Some(FromRti::Control(Control::Welcome { .. }))));
        Ok(peer)
    }

    /// A member called `peer` of the federation with the default name.
    pub fn joined(rti: &Rti) -> Outcome<Self> {
        let mut peer = Self::open(rti, &[join(Federation::NAME)])?;
        peer.answer()??;
        Ok(peer)
    }

    /// Makes a call that causes no callback.
    pub fn ask(&mut self, call: impl Into<Call>) -> Outcome<Reply> {
        self.socket.write_all(&frames(&[(Mode::Ask, call.into())]))?;
        Ok(self.answer()??)
    }

    /// `None` once the RTI has closed the connection.
    fn next(&mut self) -> Outcome<Option<FromRti>> {
        loop {
            if let frame @ Some(_) = RtiCodec.decode(&mut self.input)? {
                return Ok(frame);
            }
            let mut chunk = [0; 4096];
            match self.socket.read(&mut chunk)? {
                0 => return Ok(None),
                count => self.input.extend_from_slice(&chunk[..count]),
            }
        }
    }

    fn answer(&mut self) -> Outcome<Result<Reply>> {
        match self.next()? {
            Some(FromRti::Control(Control::Answer { outcome })) => Ok(outcome),
            other => panic!("expected an answer, but got {other:?}"),
        }
    }

    pub fn callback(&mut self) -> Outcome<Callback> {
        match self.next()? {
            Some(FromRti::Callback(callback)) => Ok(callback),
            other => panic!("expected a callback, but got {other:?}"),
        }
    }

    /// Asserts that the RTI gives `cause` and then closes the connection in an orderly way. A reset
    /// could overtake the reason.
    fn expect_dismissal(mut self, cause: &str) -> Outcome {
        let last = self.callback()?;
        assert!(matches!(&last, ConnectionLost { reason } if reason.contains(cause)), "{last:?}");
        assert_eq!(self.next()?, None);
        Ok(())
    }
}

fn frames(calls: &[(Mode, Call)]) -> BytesMut {
    let mut bytes = BytesMut::new();
    calls.iter().for_each(|(mode, call)| wire::put_call(*mode, call, &mut bytes));
    bytes
}

fn join(federation: &str) -> (Mode, Call) {
    let (name, federate_type) = (Some("peer".into()), "raw".into());
    let (federation, modules) = (federation.into(), Vec::new());
    (
        Mode::Ask,
        ExecutionCall::JoinFederationExecution { name, federate_type, federation, modules }.into(),
    )
}

fn resign() -> (Mode, Call) {
    (Mode::Ask, FederationCall::ResignFederationExecution { action: NoAction }.into())
}

fn flush() -> (Mode, Call) {
    (Mode::Ask, ExecutionCall::Flush {}.into())
}

fn publish(class: InteractionClassHandle) -> (Mode, Call) {
    (Mode::Tell, PublishCall::PublishInteractionClass { class }.into())
}

fn send(class: InteractionClassHandle, tag: &str) -> (Mode, Call) {
    let values = ParameterValues::default();
    (
        Mode::Tell,
        ObjectCall::SendInteraction {
            class,
            reach: Reach::Everywhere,
            values,
            tag: tag.into(),
            stamp: None,
        }
        .into(),
    )
}

fn listener(rti: &Rti, federation: &str) -> Outcome<(Actor, InteractionClassHandle)> {
    let mut member = rti.federation().named(federation).exchanging(["Note"]).member("listener")?;
    let note = member.get_interaction_class_handle("Note")?;
    Ok((member, note))
}

#[apply(scenario)]
fn calls_can_be_pipelined_behind_a_join_and_a_resignation(rti: &Rti) {
    let [(mut first, note), (mut second, _)] = [listener(rti, "First")?, listener(rti, "Second")?];
    let mut peer = Peer::open(
        rti,
        &[
            join("First"),
            publish(note),
            send(note, "one"),
            resign(),
            send(note, "between"),
            join("Second"),
            publish(note),
            send(note, "two"),
            flush(),
        ],
    )?;
    assert!(matches!(peer.answer()??, Reply::Joined(_)));
    peer.answer()??;
    assert!(matches!(peer.callback()?, CallRefused { error: FederateNotExecutionMember(_) }));
    assert!(matches!(peer.answer()??, Reply::Joined(_)));
    peer.answer()??;
    first.hears([interaction("Note").tagged("one")]);
    second.hears([interaction("Note").tagged("two")]);
}

#[apply(scenario)]
fn calls_behind_a_join_that_fails_are_each_refused(rti: &Rti) {
    let (_listener, note) = listener(rti, "First")?;
    let mut peer = Peer::open(rti, &[join("Absent"), send(note, ""), resign(), join("First")])?;
    peer.answer()?.fails_with(FederationExecutionDoesNotExist);
    assert!(matches!(peer.callback()?, CallRefused { error: FederateNotExecutionMember(_) }));
    peer.answer()?.fails_with(FederateNotExecutionMember);
    peer.answer()??;
}

#[apply(scenario)]
fn the_rti_checks_sends_itself_and_answers_before_it_calls_back(rti: &Rti) {
    let (mut listener, note) = listener(rti, "First")?;
    let reserve = ObjectCall::ReserveObjectInstanceName { name: "Lark".into() };
    let mut peer = Peer::open(rti, &[join("First"), send(note, ""), (Mode::Ask, reserve.into())])?;
    peer.answer()??;
    assert!(matches!(peer.callback()?, CallRefused { error: InteractionClassNotPublished(_) }));
    peer.answer()??;
    assert_eq!(peer.callback()?, ObjectInstanceNameReservationSucceeded { name: "Lark".into() });
    listener.hears_nothing();
}

#[apply(scenario)]
fn calls_may_arrive_a_byte_at_a_time(rti: &Rti) {
    let (mut listener, note) = listener(rti, "First")?;
    let mut peer = Peer::connect(rti)?;
    peer.socket.set_nodelay(true)?;
    for byte in [&GREETING[..], &frames(&[join("First"), publish(note), send(note, "")])].concat() {
        peer.socket.write_all(&[byte])?;
    }
    listener.hears([interaction("Note")]);
}

#[apply(scenario)]
fn another_protocol_or_version_is_told_so(rti: &Rti) {
    for greeting in [&b"PRTA\xff\0\0\0"[..], b"PUT / HTTP/1.1\r\n\r\n"] {
        let mut peer = Peer::connect(rti)?;
        peer.socket.write_all(greeting)?;
        peer.expect_dismissal("another protocol, or another version")?;
    }
}

#[apply(scenario)]
fn a_service_of_a_newer_sdk_is_refused_and_the_session_goes_on(rti: &Rti) {
    let mut peer = Peer::open(rti, &[])?;
    peer.socket.write_all(&[&b"\x04\0\0\0\x01\xfe\xff?"[..], &frames(&[flush()])].concat())?;
    assert!(peer.answer()?.fails_with(RTIinternalError).contains("no service 65534"));
    peer.answer()??;
}

#[apply(scenario)]
fn a_bad_frame_ends_only_its_own_connection(rti: &Rti) {
    let (mut listener, note) = listener(rti, "First")?;
    let oversized = [&(MAX_FRAME as u32 + 1).to_le_bytes()[..], &[0; 64 << 10]].concat();
    for (frame, cause) in [
        (&b"\x01\0\0\0\x01"[..], "shorter than a header"),
        (b"\x03\0\0\0\x09\x40\0", "kind 9 is not a call"),
        (b"\x04\0\0\0\x01\x40\0\x09", "malformed"),
        // A federation's name that claims to be 2^63 bytes long.
        (b"\x0c\0\0\0\x01\x0c\0\xfd\0\0\0\0\0\0\0\x80", "malformed"),
        (&oversized, "over the limit"),
    ] {
        let mut stranger = Peer::open(rti, &[])?;
        let mut member = Peer::open(rti, &[join("First"), publish(note), send(note, cause)])?;
        member.answer()??;
        for peer in [&mut stranger, &mut member] {
            peer.socket.write_all(frame)?;
        }
        stranger.expect_dismissal(cause)?;
        member.expect_dismissal(cause)?;
        listener.hears([interaction("Note").tagged(cause)]);
        listener.get_federate_handle("peer").fails_with(NameNotFound);
    }
}
