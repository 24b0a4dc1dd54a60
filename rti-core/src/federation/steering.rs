//! What an operator can do to a federation without joining it.

use rti_protocol::{admin::Steering, *};

use super::Federation;
use crate::{
    Outbox,
    message::{Content, Message},
    time::{Pace, Step, Stop},
};

const RTI: FederateHandle = FederateHandle::RTI;

impl Federation {
    /// How it is being steered.
    pub fn steering(&self) -> Steering {
        let held = self.hold.held.iter().filter_map(|entry| self.name_of(entry.0));
        Steering {
            paused: self.hold.stop == Stop::Here,
            break_at: match self.hold.stop {
                Stop::After(last) => Some(self.time.time_type().time(last).into()),
                _ => None,
            },
            pace: self.hold.pace.as_ref().map(|pace| pace.rate),
            held: held.collect(),
            ended: self.saves.ended.clone(),
            receivers: None,
        }
    }

    /// Holds every grant.
    pub fn pause_time(&mut self, outbox: &mut dyn Outbox) -> Result<()> {
        self.stop_time(Stop::Here, outbox)
    }

    /// Holds the grants beyond `time`.
    pub fn break_time(&mut self, time: LogicalTime, outbox: &mut dyn Outbox) -> Result<()> {
        self.stop_time(Stop::After(self.time.time_type().tick(time)?), outbox)
    }

    /// Holds the grants beyond the earliest that is held now.
    pub fn step_time(&mut self, outbox: &mut dyn Outbox) -> Result<()> {
        let next = self.hold.held.iter().map(|entry| entry.1).min().ok_or_else(|| {
            Error::InvalidLogicalTime("no grant is held, so there is no next time to go to".into())
        })?;
        self.stop_time(Stop::After(next), outbox)
    }

    /// Ends a pause or a break.
    pub fn resume_time(&mut self, outbox: &mut dyn Outbox) -> Result<()> {
        self.stop_time(Stop::Nowhere, outbox)
    }

    fn stop_time(&mut self, stop: Stop, outbox: &mut dyn Outbox) -> Result<()> {
        self.hold.stop = stop;
        self.input(outbox, |this, _| this.time.unsettle());
        Ok(())
    }

    /// Grants at most `rate` units of logical time in a second.
    pub fn pace_time(&mut self, rate: Option<f64>, outbox: &mut dyn Outbox) -> Result<()> {
        if let Some(rate) = rate.filter(|rate| !(rate.is_finite() && *rate > 0.0)) {
            return Err(Error::InvalidLogicalTime(format!("a pace must be above 0, not {rate}")));
        }
        self.hold.pace = rate.map(|rate| Pace { rate, front: None });
        self.stop_time(self.hold.stop, outbox)
    }

    /// Takes out of `steps` the grants that the hold keeps back.
    #[inline]
    pub(super) fn apply_hold(&mut self, steps: &mut Vec<(FederateHandle, Step)>) {
        self.hold.reconsider();
        if self.hold.is_off() {
            return;
        }
        steps.retain(|&(federate, step)| {
            let Some(to) = step.reach() else { return true };
            let times = [self.time[federate].clock().time(), to];
            let admitted =
                self.hold.admits(federate, times, self.time.time_type(), self.meters.now);
            if !admitted && self.time[federate].delay_flush() {
                self.time.unsettle();
            }
            admitted
        });
    }

    /// Asks for a save. [`steering`](Self::steering) tells when it has ended.
    pub fn order_save(
        &mut self,
        label: String,
        time: Option<LogicalTime>,
        outbox: &mut dyn Outbox,
    ) -> Result<()> {
        if self.members.len() == 0 {
            return Err(Error::FederateNotExecutionMember("nobody is joined to save".into()));
        }
        self.input(outbox, |this, _| {
            this.request_save(RTI, label, time).inspect(|()| this.saves.ended = None)
        })
    }

    /// Asks for a restore. [`steering`](Self::steering) tells when it has ended.
    pub fn order_restore(&mut self, label: String, outbox: &mut dyn Outbox) -> Result<()> {
        if self.saves.restore.is_some() {
            return Err(rules::Pause::Restore.exception());
        }
        self.input(outbox, |this, out| {
            this.request_restore(RTI, label, out).inspect(|()| this.saves.ended = None)
        })
    }

    /// Gives up a restore that has begun, or else a save that is not yet on its way to the disk.
    pub fn order_abort(&mut self, outbox: &mut dyn Outbox) -> Result<()> {
        self.input(outbox, |this, out| {
            if !this.fail_restore(RestoreFailureReason::Aborted, out) {
                this.saves.pending().ok_or_else(|| {
                    Error::SaveNotInProgress("no save or restore is waiting for a federate".into())
                })?;
                this.end_save(Some(SaveFailureReason::Aborted), out);
            }
            Ok(())
        })
    }

    /// Sends an interaction in receive order, and gives the names of those who get it.
    pub fn inject(
        &mut self,
        class: InteractionClassHandle,
        values: ParameterValues,
        tag: Tag,
        outbox: &mut dyn Outbox,
    ) -> Result<Vec<String>> {
        if let Some(pause) = self.saves.pause() {
            return Err(pause.exception());
        }
        if self.catalog.command(class).is_some() {
            let cause = "the RTI takes the MOM's commands only from a federate";
            return Err(Error::InteractionClassNotPublished(cause.into()));
        }
        let content = Content::Interaction { class, target: None, values };
        let message = Message { tag, ..Message::plain(RTI, content) };
        self.check_room(&message)?;
        let mut receivers = Vec::new();
        self.each_candidate(&message, None, |federate| {
            receivers.extend(self.view(federate, &message, None).and(self.name_of(federate)));
        });
        self.input(outbox, |this, out| this.dispatch(message, out));
        Ok(receivers)
    }
}
