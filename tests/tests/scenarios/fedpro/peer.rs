//! A client that does only what it is told, frame by frame.

use std::{
    collections::VecDeque,
    io::{Read, Write},
    net::TcpStream,
};

use bytes::{Buf, BytesMut};

use super::*;

pub struct Peer<S = TcpStream> {
    pub socket: S,
    input: BytesMut,
    pub session: u64,
    /// That of its next frame.
    pub number: Number,
    /// The newest HLA message that it has read.
    pub received: Number,
    terms: Terms,
    /// What came on the way to a response.
    callbacks: VecDeque<(Number, Vec<u8>)>,
}

impl Peer {
    /// A connection on which nothing has been said.
    pub fn dial(rti: &Rti) -> Outcome<Self> {
        let socket = TcpStream::connect(rti.listen())?;
        socket.set_read_timeout(Some(PATIENCE))?;
        Ok(Self::over(socket))
    }

    /// A member called `peer` of the federation with the default name.
    pub fn joined(rti: &Rti, settings: &str) -> Outcome<Self> {
        let mut peer = Self::dial(rti)?.connected(settings)?;
        peer.ask(join("peer"))??;
        Ok(peer)
    }

    /// Goes on over a new connection. Gives the status, and what the RTI has received.
    pub fn resume(&mut self, rti: &Rti, oldest: Number) -> Outcome<(u32, Number)> {
        (self.socket, self.input) = (Self::dial(rti)?.socket, BytesMut::new());
        let header = Header { number: Number::NONE, ..self.header(Kind::Resume) };
        self.socket.write_all(&header.with([self.received.0, oldest.0]))?;
        let mut status = &self.expect(Kind::ResumeStatus)?[..];
        Ok((status.get_u32(), Number(status.get_u32())))
    }
}

impl<S: Read + Write> Peer<S> {
    pub fn over(socket: S) -> Self {
        let (input, callbacks) = Default::default();
        let (number, received, terms) = (Number(0), Number::NONE, Terms::of_federate());
        Self { socket, input, session: 0, number, received, terms, callbacks }
    }

    pub fn opened(mut self) -> Outcome<Self> {
        self.send(Kind::NewSession, &fedpro::VERSION.to_be_bytes())?;
        assert_eq!(self.expect(Kind::NewSessionStatus)?, [0; 4]);
        Ok(self)
    }

    pub fn connected(self, settings: &str) -> Outcome<Self> {
        let mut peer = self.opened()?;
        peer.exchange(|out| fedpro::put_connect(settings, &Default::default(), out))??;
        Ok(peer)
    }

    fn header(&self, kind: Kind) -> Header {
        Header { number: self.number, session: self.session, received: self.received, kind }
    }

    /// Numbers a frame without sending it.
    pub fn frame(&mut self, kind: Kind, payload: &[u8]) -> BytesMut {
        let mut frame = BytesMut::new();
        self.header(kind).put(&mut frame, 0, |out| out.extend_from_slice(payload));
        self.number = self.number.next();
        frame
    }

    pub fn call_frame(&mut self, call: impl Into<Call>) -> BytesMut {
        let mut envelope = BytesMut::new();
        fedpro::put_call(&call.into(), &self.terms, &mut envelope).expect("a standard call");
        self.frame(Kind::Call, &envelope)
    }

    pub fn send(&mut self, kind: Kind, payload: &[u8]) -> Outcome {
        let frame = self.frame(kind, payload);
        Ok(self.socket.write_all(&frame)?)
    }

    /// `None` once the RTI has closed the connection.
    pub fn next(&mut self) -> Outcome<Option<(Header, Vec<u8>)>> {
        loop {
            if let Some(frame @ Frame { header, payload }) = Frame::peek(&self.input, usize::MAX)? {
                let (payload, size) = (payload.to_vec(), frame.size());
                self.input.advance(size);
                self.session = header.session;
                self.received = if header.kind.is_hla() { header.number } else { self.received };
                return Ok(Some((header, payload)));
            }
            let mut chunk = [0; 4096];
            match self.socket.read(&mut chunk)? {
                0 => return Ok(None),
                count => self.input.extend_from_slice(&chunk[..count]),
            }
        }
    }

    /// The payload of the next frame that is no callback.
    pub fn expect(&mut self, kind: Kind) -> Outcome<Vec<u8>> {
        loop {
            match self.next()?.expect("the connection is open") {
                (Header { kind: Kind::Callback, number, .. }, it) => {
                    self.callbacks.push_back((number, it))
                }
                (header, payload) => {
                    assert_eq!(header.kind, kind);
                    return Ok(payload);
                }
            }
        }
    }

    pub fn response(&mut self) -> Outcome<Result<Reply>> {
        let payload = self.expect(Kind::CallResponse)?;
        Ok(fedpro::get_response(&payload[4..], &mut self.terms))
    }

    pub fn exchange(&mut self, envelope: impl FnOnce(&mut BytesMut)) -> Outcome<Result<Reply>> {
        let mut payload = BytesMut::new();
        envelope(&mut payload);
        self.send(Kind::Call, &payload)?;
        self.response()
    }

    pub fn ask(&mut self, call: impl Into<Call>) -> Outcome<Result<Reply>> {
        let frame = self.call_frame(call);
        self.socket.write_all(&frame)?;
        self.response()
    }

    /// The name, as it is on the wire, of the exception that `call` must raise.
    pub fn exception(&mut self, call: impl Into<Call>) -> Outcome<String> {
        Ok(match self.ask(call)?.expect_err("the call fails") {
            // That is how a name that the SDK lacks is decoded.
            RTIinternalError(text) => text.split(':').next().unwrap_or_default().to_owned(),
            error => error.name().to_owned(),
        })
    }

    /// The next callback's number and envelope. It gets no response.
    pub fn raw_callback(&mut self) -> Outcome<(Number, Vec<u8>)> {
        if let Some(callback) = self.callbacks.pop_front() {
            return Ok(callback);
        }
        let (header, envelope) = self.next()?.expect("the connection is open");
        assert_eq!(header.kind, Kind::Callback);
        Ok((header.number, envelope))
    }

    pub fn callback(&mut self) -> Outcome<Callback> {
        let (_, envelope) = self.raw_callback()?;
        Ok(fedpro::get_callback(&envelope, &mut self.terms)?.expect("a standard callback"))
    }

    pub fn hears_nothing(&mut self) -> Outcome {
        self.send(Kind::Heartbeat, &[])?;
        self.expect(Kind::HeartbeatResponse)?;
        assert_eq!(self.callbacks, []);
        Ok(())
    }
}
