//! Time management calls, and taking the steps that they make possible.

use rti_protocol::{tap::Event, *};

use super::Federation;
use crate::{outbox::Post, time::Step};

impl Federation {
    pub(super) fn time_call(
        &mut self,
        federate: FederateHandle,
        call: &TimeCall,
        out: &mut Post<'_>,
    ) -> Result<Reply> {
        use TimeCall::*;
        let time_type = self.time.time_type();
        let timeline = &self.time[federate];
        let galt = || self.time.bounds().galt(federate);
        match *call {
            QueryLogicalTime {} => return Ok(time_type.time(timeline.clock().time()).into()),
            QueryLookahead {} => return Ok(timeline.clock().lookahead()?.into()),
            QueryGalt {} => return Ok(galt().map(|galt| time_type.time(galt)).into()),
            QueryLits {} => {
                return Ok(timeline.lits(galt()).map(|lits| time_type.time(lits)).into());
            }
            Retract { message } => self.retract(federate, message, out)?,
            _ => {
                self.time.apply(federate, call)?;
                if let RequestAdvance { .. }
                | EnableTimeRegulation { .. }
                | EnableTimeConstrained {} = call
                {
                    self.time[federate].asked = self.meters.now;
                }
                self.count_time(federate);
                // In this order, so that no message is about an object that is gone.
                self.expire(federate, out);
                self.release_due(federate, out);
            }
        }
        Ok(Reply::Done(()))
    }

    fn retract(
        &mut self,
        federate: FederateHandle,
        message: MessageRetractionHandle,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let receivers = self.time.retract(federate, message)?;
        let (serial, time) = (message.serial, self.time_type().time(message.time));
        self.tap.note(|| Event::Retracted { federate, serial, time });
        out.broadcast(&receivers, &Callback::RequestRetraction { message });
        self.reprieve(message, out);
        Ok(())
    }

    /// Takes steps until none is left.
    #[inline]
    pub(super) fn settle(&mut self, out: &mut Post<'_>) {
        while self.time.take_unsettled() {
            self.mom.stale = true;
            // A save comes before the grant that would carry a federate past it.
            self.initiate_saves(out);
            let mut steps = self.time.steps(self.switches.non_regulated_grant);
            self.apply_hold(&mut steps);
            self.release_together(&steps, out);
            for (federate, step) in steps {
                self.take_step(federate, step, out);
            }
            while let Some(object) = self.objects.pop_doomed_if(|it| !self.time.lies_ahead(it)) {
                self.end(object);
            }
        }
    }

    fn take_step(&mut self, federate: FederateHandle, step: Step, out: &mut Post<'_>) {
        let time_type = self.time.time_type();
        let mut release = |time| self.release_through(federate, time, out);
        let answer = match step {
            Step::Regulate(time) => {
                release(time);
                self.time[federate].regulation_enabled(time);
                Callback::TimeRegulationEnabled { time: time_type.time(time) }
            }
            Step::Constrain => {
                let timeline = &mut self.time[federate];
                timeline.constraint_enabled();
                Callback::TimeConstrainedEnabled { time: time_type.time(timeline.clock().time()) }
            }
            Step::Grant(time) | Step::GrantAtMessage(time) => {
                if release(time).is_none() && matches!(step, Step::GrantAtMessage(_)) {
                    // The federate no longer wanted those messages, and waits for the next.
                    return self.time.unsettle();
                }
                self.time[federate].granted(time, None);
                Callback::TimeAdvanceGrant { time: time_type.time(time) }
            }
            Step::Flush { requested, safe } => {
                let optimistic =
                    release(Tick::NEVER).map_or(requested, |first| first.min(requested));
                let time = optimistic.min(safe);
                // The 2010 edition has no optimistic time, and so no limit that follows from one.
                let is_evolved = self.time[federate].edition == Edition::Evolved;
                self.time[federate].granted(time, Some(if is_evolved { time } else { optimistic }));
                let [time, optimistic_time] = [time, optimistic].map(|tick| time_type.time(tick));
                match is_evolved {
                    true => Callback::TimeAdvanceGrant { time },
                    false => Callback::FlushQueueGrant { time, optimistic_time },
                }
            }
            Step::Stranded => {
                return tracing::warn!(
                    "{:?} cannot advance: it is time-constrained, no other federate regulates, and \
                     the FOM's nonRegulatedGrant switch is off",
                    self.members[federate].name
                );
            }
        };
        if let Callback::TimeAdvanceGrant { time } | Callback::FlushQueueGrant { time, .. } = answer
        {
            self.tap.sample(federate, 0, || Event::Advanced { federate, time });
        }
        out.send(federate, answer);
        self.count_time(federate);
        self.expire(federate, out);
        self.time.unsettle();
    }
}
