//! The federate's side of a session in the IEEE Federate Protocol: what arrives, and what it is owed.

use std::{collections::VecDeque, time::Duration};

use bytes::Buf;
use rti_protocol::{
    fedpro::{self, Frame, Header, Kind, Number, Terms},
    wire::{MAX_RTI_FRAME, WireError},
    *,
};

use super::{Client, Member, Outline, SessionId, Ticket};

/// How many bytes of calls may await their responses. The protocol has no flow control of its own.
const WINDOW: u32 = 1 << 20;

/// How long resuming is tried for. The RTI does not say how long it waits.
const GRACE: Duration = Duration::from_secs(30);

/// The state of the exchange of frames.
#[derive(Debug)]
pub struct Exchange {
    /// What the session's bytes mean.
    pub terms: Terms,
    /// The newest HLA message from the RTI.
    pub(super) received: Number,
    /// The newest one that the RTI has from the federate.
    pub(super) acknowledged: Number,
    /// The frame whose response is the answer.
    awaited: Option<(Kind, Number)>,
    /// The calls that were not waited for, until their responses come.
    told: VecDeque<Told>,
    /// The callbacks that get their responses when they are taken. The others get them on arrival.
    untaken: VecDeque<Number>,
    /// The callbacks whose responses must go out before anything else.
    pub owed: Vec<Number>,
}

#[derive(Debug)]
struct Told {
    number: Number,
    size: usize,
    object: Option<ObjectInstanceHandle>,
}

impl Exchange {
    pub(super) fn new() -> Self {
        Self {
            terms: Terms::of_federate(),
            received: Number::NONE,
            acknowledged: Number::NONE,
            awaited: None,
            told: VecDeque::new(),
            untaken: VecDeque::new(),
            owed: Vec::new(),
        }
    }

    /// A call or a heartbeat has gone out, whose response is the answer.
    pub fn asked(&mut self, kind: Kind, number: Number) {
        self.awaited = Some((kind, number));
    }

    /// A call has gone out that is not waited for.
    #[inline]
    pub fn told(&mut self, call: &Call, number: Number, size: usize) {
        self.told.push_back(Told { number, size, object: sent_about(call) });
    }

    /// Whether each such call has had its response.
    pub fn is_settled(&self) -> bool {
        self.told.is_empty()
    }

    /// The oldest callback that [`Callback::is_acknowledged`] holds for has been taken.
    pub(super) fn taken(&mut self) {
        self.owed.extend(self.untaken.pop_front());
    }

    /// No callback that has arrived will be taken.
    pub(super) fn abandon(&mut self) {
        self.owed.extend(self.untaken.drain(..));
    }
}

fn sent_about(call: &Call) -> Option<ObjectInstanceHandle> {
    use ObjectCall::*;
    match *call {
        Call::Object(
            UpdateAttributeValues { object, .. } | DeleteObjectInstance { object, .. },
        ) => Some(object),
        Call::Object(SendInteraction { ref reach, .. }) => reach.target(),
        _ => None,
    }
}

/// What a frame comes to.
enum Event {
    Nothing,
    Opened(u64),
    Over(String),
    Callback(Callback),
    Answer(Result<Reply>),
    Settled(Told, Option<Error>),
}

impl Exchange {
    #[inline]
    fn read(&mut self, frame: Frame<'_>) -> Result<Event, WireError> {
        let Header { number, session, received, kind } = frame.header;
        if kind.is_hla() {
            // After a resume the RTI may repeat what the old connection has brought meanwhile.
            if !number.follows(self.received) {
                return Ok(Event::Nothing);
            }
            self.received = number;
        }
        if received.follows(self.acknowledged) {
            self.acknowledged = received;
        }
        Ok(match kind {
            Kind::Callback => {
                let callback = fedpro::get_callback(frame.payload, &mut self.terms);
                let callback = callback.map_err(|it| WireError::Malformed(it.details().into()))?;
                match callback.as_ref().is_some_and(Callback::is_acknowledged) {
                    true => self.untaken.push_back(number),
                    false => self.owed.push(number),
                }
                callback.map_or(Event::Nothing, Event::Callback)
            }
            Kind::CallResponse => {
                let ([call], envelope) = frame.words()?;
                let outcome = fedpro::get_response(envelope, &mut self.terms);
                if self.awaited.take_if(|it| *it == (Kind::Call, Number(call))).is_some() {
                    return Ok(Event::Answer(outcome));
                }
                let place = self.told.iter().position(|told| told.number == Number(call));
                let told = place.and_then(|place| self.told.remove(place));
                told.map_or(Event::Nothing, |told| Event::Settled(told, outcome.err()))
            }
            Kind::HeartbeatResponse => {
                let ([heartbeat], _) = frame.words()?;
                let awaited =
                    self.awaited.take_if(|it| *it == (Kind::Heartbeat, Number(heartbeat)));
                awaited.map_or(Event::Nothing, |_| Event::Answer(Ok(().into())))
            }
            Kind::NewSessionStatus => match frame.words()?.0 {
                [0] => Event::Opened(session),
                [status] => Event::Over(format!(
                    "the RTI refused the session with status {status}; it may want TLS"
                )),
            },
            Kind::Terminated => Event::Over("the RTI has ended the session".into()),
            _ => return Err(WireError::Malformed(format!("{kind:?} from an RTI"))),
        })
    }
}

impl Client {
    /// `None` if no whole frame is there, and otherwise the callback if the frame was one.
    #[inline]
    pub(super) fn decode_fedpro(&mut self) -> Result<Option<Option<Callback>>, WireError> {
        let frame = Frame::peek(&self.input.bytes, MAX_RTI_FRAME)?;
        let Some((frame, exchange)) = frame.zip(self.exchange.as_mut()) else { return Ok(None) };
        let (event, size) = (exchange.read(frame)?, frame.size());
        self.input.bytes.advance(size);
        match event {
            Event::Nothing => {}
            Event::Opened(id) => {
                self.open(Ticket { session: SessionId::Federate(id), grace: GRACE }, WINDOW)
            }
            Event::Over(reason) => self.lose(reason),
            Event::Callback(callback) => {
                self.outline().into_iter().for_each(|outline| outline.arrived(&callback));
                return Ok(Some(self.arrived(callback)));
            }
            Event::Answer(outcome) => self.responded(outcome),
            Event::Settled(Told { size, object, .. }, refusal) => {
                self.credit += size as i64;
                return Ok(Some(refusal.and_then(|error| self.refused_late(object, error))));
            }
        }
        Ok(Some(None))
    }

    /// The outline, if the federate is joined over the Federate Protocol.
    #[inline]
    pub fn outline(&mut self) -> Option<&mut Outline> {
        if let Some(Member::Outlined(outline)) = &mut self.member { Some(outline) } else { None }
    }

    fn responded(&mut self, mut outcome: Result<Reply>) {
        use ExecutionCall::JoinFederationExecution as Join;
        let object = self.asked.as_ref().and_then(sent_about);
        let is_removed = object.and_then(|object| self.outline()?.is_removed(object));
        match (&self.asked, &outcome, &self.exchange) {
            // The send has crossed the removal.
            (_, Err(Error::ObjectInstanceNotKnown(_)), _) if is_removed == Some(true) => {
                outcome = Ok(Reply::Retraction(None))
            }
            (
                Some(Call::Execution(Join { name, federation, .. })),
                &Ok(Reply::Federate(federate)),
                Some(it),
            ) => {
                let (name, federation) = (name.clone().unwrap_or_default(), federation.clone());
                let membership =
                    Membership { federate, name, federation, time_type: it.terms.time_type };
                self.change_membership(Some(Member::Outlined(Outline::new(membership).into())));
            }
            _ => {}
        }
        self.answered(outcome);
    }

    fn refused_late(
        &mut self,
        object: Option<ObjectInstanceHandle>,
        error: Error,
    ) -> Option<Callback> {
        let outline = self.outline();
        let crossed = outline.and_then(|outline| {
            outline.doubt();
            outline.is_removed(object?)
        });
        let is_absorbed =
            matches!(error, Error::ObjectInstanceNotKnown(_)) && crossed != Some(false);
        (!is_absorbed).then(|| self.refused(error))
    }

    /// The session goes on over a new connection.
    pub fn resumed(&mut self) {
        let Some(exchange) = &mut self.exchange else { return };
        // Frames come again from their beginnings, and heartbeats not at all.
        self.input.bytes.clear();
        if exchange.awaited.take_if(|it| it.0 == Kind::Heartbeat).is_some() {
            self.answered(Ok(().into()));
        }
    }
}
