//! The federate's side of the protocol as a state machine, with no I/O. Both APIs drive it, and so
//! can a simulation. Programs use [`Federate`](crate::Federate) instead: this may change freely.

mod known;
mod mirror;
mod sends;

use std::collections::{BTreeSet, VecDeque};

pub use mirror::Mirror;
use rti_protocol::{
    wire::{Control, FromRti, Intake, RtiCodec},
    *,
};
pub use sends::Sent;
use tokio_util::codec::Decoder;

/// One session.
#[derive(Debug, Default)]
pub struct Client {
    /// Frames are decoded only as they are needed, so a backlog stays compact.
    pub input: Intake,
    /// Callbacks that were decoded on the way to something else.
    inbox: VecDeque<Callback>,
    session: Session,
    mirror: Option<Mirror>,
    /// The call that awaits its answer. It outlives a future that is dropped.
    asked: Option<Call>,
    answer: Option<Result<Reply>>,
    credit: i64,
    /// The first late refusal since the last flush.
    refusal: Option<Error>,
    /// The watched federates that are not members.
    missing: BTreeSet<String>,
}

#[derive(Debug, Default)]
enum Session {
    #[default]
    Greeting,
    Open,
    Lost(String),
}

impl Client {
    /// Whether the RTI has welcomed the federate, and is still there.
    pub fn is_open(&self) -> bool {
        matches!(self.session, Session::Open)
    }

    /// Checks that the session has not ended.
    #[inline]
    pub fn check_connected(&self) -> Result<()> {
        match &self.session {
            Session::Lost(reason) => Err(Error::NotConnected(reason.clone())),
            Session::Greeting | Session::Open => Ok(()),
        }
    }

    /// The mirror, if the federate is joined.
    pub fn joined(&self) -> Option<&Mirror> {
        self.mirror.as_ref()
    }

    /// The mirror, for a call that needs membership.
    #[inline]
    pub fn mirror(&mut self) -> Result<&mut Mirror> {
        self.check_connected()?;
        self.mirror.as_mut().ok_or_else(rules::not_joined)
    }

    /// The call that must go out before any other, if there is one.
    #[inline]
    pub fn take_acknowledgement(&mut self) -> Option<Call> {
        self.mirror.as_mut()?.take_acknowledgement()
    }

    /// Whether the mirror is up to date with every call made.
    pub fn is_answered(&self) -> bool {
        self.asked.is_none()
    }

    /// Whether a call that does not wait for its answer may go out.
    #[inline]
    pub fn may_send(&self) -> bool {
        self.credit > 0 && self.is_answered()
    }

    /// A call that does not wait for its answer has gone out.
    pub fn spend(&mut self, frame_size: usize) {
        self.credit -= frame_size as i64;
    }

    /// Checks a call against what the federate has seen, and answers it from that if possible.
    pub fn check(&mut self, call: &Call) -> Result<Option<Reply>> {
        match call {
            Call::Execution(_) => self.check_connected().map(|()| None),
            _ => self.mirror()?.check(call),
        }
    }

    /// A call has gone out that waits for its answer.
    pub fn asked(&mut self, call: Call) {
        (self.asked, self.answer) = (Some(call), None);
    }

    /// The answer, once it has come.
    pub fn take_answer(&mut self) -> Option<Result<Reply>> {
        self.answer.take()
    }

    /// Reports the first late refusal since this was last asked.
    pub fn take_refusal(&mut self) -> Result<()> {
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// The watched federates that are not members.
    pub fn missing_federates(&self) -> &BTreeSet<String> {
        &self.missing
    }

    /// Ends the session, behind the callbacks that have arrived.
    pub fn lose(&mut self, reason: String) {
        if self.check_connected().is_ok() {
            self.session = Session::Lost(reason.clone());
            self.input = Intake::default();
            self.inbox.push_back(Callback::ConnectionLost { reason });
        }
    }

    /// Ends the session at the federate's own wish.
    pub fn disconnect(&mut self) {
        *self = Self {
            session: Session::Lost("this federate has disconnected".into()),
            ..Self::default()
        };
    }

    /// Decodes one frame, and queues it if it is a callback. False if no whole frame is there.
    pub fn pump(&mut self) -> bool {
        self.decode().map(|callback| self.inbox.extend(callback)).is_some()
    }

    /// Delivers the next callback that has arrived.
    #[inline]
    pub fn next_callback(&mut self) -> Option<Callback> {
        loop {
            let next = match self.inbox.pop_front() {
                None => self.decode()?,
                queued => queued,
            };
            if let delivered @ Some(_) = next.and_then(|callback| self.deliver(callback)) {
                return delivered;
            }
        }
    }

    /// Whether a callback has arrived.
    pub fn has_callback(&mut self) -> bool {
        while self.inbox.is_empty() && self.pump() {}
        !self.inbox.is_empty()
    }

    /// Delivers the first queued callback that `wanted` maps to something, ahead of the others.
    /// `from` is how many have been looked at already.
    pub fn pluck<T>(
        &mut self,
        from: &mut usize,
        wanted: impl Fn(&Callback) -> Option<T>,
    ) -> Option<Result<T>> {
        if let Some(Err(paused)) = self.joined().map(Mirror::check_running) {
            return Some(Err(paused));
        }
        while let Some(callback) = self.inbox.get(*from) {
            if let Some(error) = interruption(callback) {
                return Some(Err(error));
            }
            if let Some(found) = wanted(callback) {
                self.inbox.remove(*from).and_then(|callback| self.deliver(callback));
                return Some(Ok(found));
            }
            *from += 1;
        }
        None
    }

    /// Drops those of the first `count` queued callbacks that `spent` accepts.
    pub fn discard(&mut self, count: usize, spent: impl Fn(&Callback) -> bool) {
        let mut earlier = 0..count;
        self.inbox.retain(|callback| earlier.next().is_none() || !spent(callback));
    }

    #[inline]
    fn deliver(&mut self, callback: Callback) -> Option<Callback> {
        if let Callback::FederateResigned { .. } | Callback::ConnectionLost { .. } = callback {
            self.mirror = None;
        }
        match &mut self.mirror {
            Some(mirror) => mirror.deliver(callback),
            None => Some(callback),
        }
    }

    /// `None` if no whole frame is there, and otherwise the callback if the frame was one.
    #[inline]
    fn decode(&mut self) -> Option<Option<Callback>> {
        match RtiCodec.decode(&mut self.input.bytes) {
            Ok(frame) => match frame? {
                FromRti::Callback(Callback::ConnectionLost { reason }) => self.lose(reason),
                FromRti::Callback(Callback::CallRefused { error }) => {
                    return Some(self.refused(error));
                }
                FromRti::Callback(callback) => return Some(Some(callback)),
                FromRti::Control(control) => self.control(control),
                FromRti::Notice(notice) => self.notice(notice),
            },
            Err(error) => {
                self.lose(format!("the other side does not speak Partita's protocol: {error}"))
            }
        }
        Some(None)
    }

    fn refused(&mut self, error: Error) -> Option<Callback> {
        // The object was known when the call was made, so the call has crossed its removal.
        if let Error::ObjectInstanceNotKnown(_) = error {
            return None;
        }
        self.refusal.get_or_insert_with(|| error.clone());
        Some(Callback::CallRefused { error })
    }

    fn control(&mut self, control: Control) {
        match control {
            Control::Welcome { session, credit } => {
                tracing::debug!(%session, "connected");
                (self.session, self.credit) = (Session::Open, credit.into());
            }
            Control::Credit { bytes } => self.credit = self.credit.saturating_add_unsigned(bytes),
            Control::Answer { outcome } => {
                if let (Some(call), Ok(reply)) = (self.asked.take(), &outcome) {
                    self.commit(&call, reply);
                }
                self.answer = Some(outcome);
            }
        }
    }

    /// Takes note of a call that has succeeded.
    fn commit(&mut self, call: &Call, reply: &Reply) {
        match (call, reply) {
            (_, Reply::Joined(membership)) => {
                self.change_membership(Some(rules::Standing::new(membership.clone()).into()))
            }
            (Call::Federation(FederationCall::ResignFederationExecution { .. }), _) => {
                self.change_membership(None);
            }
            (Call::Federation(FederationCall::WatchFederates { .. }), Reply::Names(missing)) => {
                self.missing = missing.iter().cloned().collect();
            }
            _ => self.mirror.iter_mut().for_each(|mirror| mirror.commit(call, reply)),
        }
    }

    /// Callbacks from the federation that was left would mean nothing, or the wrong thing.
    fn change_membership(&mut self, mirror: Option<Mirror>) {
        use Callback::*;
        self.mirror = mirror;
        self.inbox.retain(|callback| {
            matches!(
                callback,
                ReportFederationExecutions { .. }
                    | ReportFederationExecutionMembers { .. }
                    | ReportFederationExecutionDoesNotExist { .. }
                    | CallRefused { .. }
            )
        });
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::FomExtended { fdd } => {
                if let Some(mirror) = &mut self.mirror {
                    mirror.membership.fdd = fdd;
                }
            }
            Notice::Restored { standing } => {
                if let Some(mirror) = &mut self.mirror {
                    mirror.restored = Some(standing);
                }
            }
            // Once all have been there together, the wait is over whoever leaves.
            Notice::Presence { .. } if self.missing.is_empty() => {}
            Notice::Presence { name, joined: true } => drop(self.missing.remove(&name)),
            Notice::Presence { name, joined: false } => drop(self.missing.insert(name)),
        }
    }
}

/// Why no wait can end until the federate has taken `callback`.
fn interruption(callback: &Callback) -> Option<Error> {
    let advice = "take this federate's callbacks and do its part, then wait again";
    Some(match callback {
        Callback::FederateResigned { reason } => Error::FederateNotExecutionMember(format!(
            "the RTI has resigned this federate: {reason}"
        )),
        Callback::InitiateFederateSave { .. } => Error::SaveInProgress(advice.into()),
        Callback::FederationRestoreBegun {} => Error::RestoreInProgress(advice.into()),
        _ => return None,
    })
}
