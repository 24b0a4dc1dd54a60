//! Going on with a session over a new connection, which is the federate's or its edge's.

use std::task::Context;

use rti_protocol::session::Refusal;

use super::{Claim, Connection, Resumption};
use crate::stream::Stream;

impl Connection {
    /// Takes over a new connection that has come for this session. Gives the last bytes of the old
    /// one, and the claim that the session has then been given.
    #[inline]
    pub fn poll_resumption(&mut self, cx: &mut Context<'_>) -> Option<(Vec<u8>, Option<Claim>)> {
        let resumption = self.registration.as_mut()?.poll(cx)?;
        Some(self.resume(resumption))
    }

    #[cold]
    fn resume(&mut self, mut resumption: Resumption) -> (Vec<u8>, Option<Claim>) {
        // The federate tries again, for as long as the session lasts.
        let Ok(()) = resumption.stream.rehome() else { return Default::default() };
        if !self.is_rightful(&resumption) {
            tokio::spawn(resumption.refuse(Refusal::UnknownSession));
            return Default::default();
        }
        resumption.stream.trust();
        // The answer tells how much has been read.
        self.kept = None;
        let mut last = self.line.hang_up(&mut self.session.buffers);
        let claim = (!self.line.is_given_up()).then_some(resumption.claim);
        let answer = claim.map_or(Err(Refusal::UnknownSession), |claim| self.session.resume(claim));
        let answer = answer.and_then(|answer| {
            let Some(leftovers) = &mut resumption.leftovers else { return Ok(answer) };
            leftovers.input.rewind(self.session.received())?;
            for piece in leftovers.input.unwritten() {
                self.session.replay_read(piece);
                last.extend(piece);
            }
            Ok(std::mem::take(&mut leftovers.output))
        });
        match answer {
            Ok(mut answer) => {
                if !matches!(claim, Some(Claim::Edge(_))) {
                    tracing::info!(peer = self.session.peer, "resumed");
                }
                if let Stream::Relayed(relayed) = &mut resumption.stream {
                    let answer = std::mem::take(&mut answer);
                    relayed.attach(self.session.place(), self.session.received(), answer);
                }
                self.line.go_on(resumption.stream, answer);
            }
            Err(refusal) => {
                self.line.give_up(format!("it could not resume: {refusal}"));
                tokio::spawn(resumption.refuse(refusal));
            }
        }
        (last, claim)
    }

    fn is_rightful(&self, Resumption { stream, claim, .. }: &Resumption) -> bool {
        if let Claim::Edge(place) = claim {
            return place.leg == self.session.place().leg;
        }
        // It may have been under way between nodes while the federate resumed by another.
        if matches!(stream, Stream::Relayed(_))
            && !self.is_dropped()
            && !self.session.reaches(*claim)
        {
            return false;
        }
        let (callers, login) = (&self.directory.config().callers, self.session.login.as_ref());
        let is_rightful = callers.may_resume(login, stream.certificate());
        if !is_rightful {
            tracing::warn!(peer = self.session.peer, "refused a resume that is not its user's");
        }
        is_rightful
    }
}
