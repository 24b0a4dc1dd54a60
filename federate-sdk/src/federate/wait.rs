//! Methods that make a request and wait for its callback, leaving all other callbacks queued.
//!
//! What they wait for is recorded in the client and not in their future. So after a timeout or a
//! cancellation, calling again goes on with the same wait.

use std::time::Duration;

use rti_protocol::{Callback::*, rules::Advance, *};

use super::{Deadline, Federate};
use crate::{client::Client, link::Urgency};

both!(
    impl Federate {
        /// Advances to `time` and waits for the grant. The messages up to that time are queued
        /// when it returns: take them with `pending_callbacks`.
        ///
        /// After `TimedOut` or a cancellation the request stays open, and calling again with the
        /// same time goes on waiting.
        pub async fn advance_to(
            &mut self,
            time: impl Into<LogicalTime>,
            timeout: Duration,
        ) -> Result<LogicalTime> {
            self.advance(AdvanceKind::TimeAdvance, time.into(), Deadline::after(timeout)).await
        }

        /// Advances to the next message, or to `limit` if none comes before it, and returns the
        /// granted time. Otherwise it is like `advance_to`.
        pub async fn advance_to_next_message(
            &mut self,
            limit: impl Into<LogicalTime>,
            timeout: Duration,
        ) -> Result<LogicalTime> {
            self.advance(AdvanceKind::NextMessage, limit.into(), Deadline::after(timeout)).await
        }

        /// Waits for the grant of the open request, of whichever kind, and returns the federate's
        /// time. With no request open it returns at once.
        pub async fn wait_for_grant(&mut self, timeout: Duration) -> Result<LogicalTime> {
            self.grant(Deadline::after(timeout)).await
        }

        /// Becomes time-regulating and returns the federate's time, which moves forward if others
        /// are ahead. If the federate is regulating already, it changes the lookahead.
        pub async fn become_regulating(
            &mut self,
            lookahead: impl Into<LogicalTimeInterval>,
            timeout: Duration,
        ) -> Result<LogicalTime> {
            let (lookahead, deadline) = (lookahead.into(), Deadline::after(timeout));
            self.catch_up(deadline).await?;
            let member = self.client.member()?;
            let wanted = member.membership().time_type.lookahead(lookahead)?;
            if member.requests().regulation != Some(wanted) {
                let enable = TimeCall::EnableTimeRegulation { lookahead };
                match self.ask_by(deadline, enable.into()).await {
                    Err(Error::TimeRegulationAlreadyEnabled(_)) => {
                        self.modify_lookahead(lookahead).await?;
                        return self.query_logical_time().await;
                    }
                    requested => drop(requested?),
                }
            }
            let enabled = self.pluck(deadline, |callback| match *callback {
                TimeRegulationEnabled { time } => Some(time),
                _ => None,
            });
            enabled.await?.ok_or_else(|| deadline.missed("time regulation"))
        }

        /// Becomes time-constrained, unless the federate is already, and returns its time.
        pub async fn become_constrained(&mut self, timeout: Duration) -> Result<LogicalTime> {
            let deadline = Deadline::after(timeout);
            self.catch_up(deadline).await?;
            if !self.client.member()?.requests().constraint {
                match self.ask_by(deadline, TimeCall::EnableTimeConstrained {}.into()).await {
                    Err(Error::TimeConstrainedAlreadyEnabled(_)) => {
                        return self.query_logical_time().await;
                    }
                    requested => drop(requested?),
                }
            }
            let enabled = self.pluck(deadline, |callback| match *callback {
                TimeConstrainedEnabled { time } => Some(time),
                _ => None,
            });
            enabled.await?.ok_or_else(|| deadline.missed("the regulating federates to catch up"))
        }

        /// Achieves the synchronization point `label`, opening it for everybody if nobody has, and
        /// waits until all have achieved it. Returns those that did so without success.
        ///
        /// Only current members are waited for, so call `wait_for_federates` first. After
        /// `TimedOut` or a cancellation, calling again goes on waiting.
        pub async fn synchronize(
            &mut self,
            label: &str,
            timeout: Duration,
        ) -> Result<FederateHandleSet> {
            let deadline = Deadline::after(timeout);
            self.catch_up(deadline).await?;
            self.client.member()?.check_running()?;
            if let Some(failed) = self.client.member()?.points().await_point(label) {
                return Ok(failed);
            }
            if !self.client.member()?.points().has_achieved(label) {
                let (label, tag, set) = (label.to_owned(), Tag::default(), HandleSet::default());
                let register = FederationCall::RegisterFederationSynchronizationPoint {
                    label: label.clone(),
                    tag,
                    set,
                };
                // No wait comes between the two calls, so they cannot be parted.
                self.tell(&register.into(), Urgency::Soon)?;
                let achieve =
                    FederationCall::SynchronizationPointAchieved { label, successfully: true };
                self.ask_by(deadline, achieve.into()).await?;
            }
            let mut passed = 0;
            let synchronized = |callback: &Callback| match callback {
                FederationSynchronized { label: done, failed } if done == label => {
                    Some(failed.clone())
                }
                _ => None,
            };
            let failed =
                self.listen(deadline, |client| client.pluck(&mut passed, synchronized)).await?;
            let failed = failed
                .ok_or_else(|| deadline.missed(format!("everybody to achieve {label:?}")))??;
            self.client.discard(passed, |callback| match callback {
                SynchronizationPointRegistrationSucceeded { label: about }
                | SynchronizationPointRegistrationFailed { label: about, .. }
                | AnnounceSynchronizationPoint { label: about, .. } => about == label,
                _ => false,
            });
            Ok(self.client.member()?.points().await_point(label).unwrap_or(failed))
        }

        /// Waits until all the federates with these names are members. `TimedOut` names those that
        /// are missing.
        pub async fn wait_for_federates(
            &mut self,
            names: impl IntoIterator<Item: AsRef<str>>,
            timeout: Duration,
        ) -> Result<()> {
            let deadline = Deadline::after(timeout);
            let names = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
            let missing = match self.is_fedpro() {
                true => self.poll_for_federates(names, deadline).await?,
                false => self.watch_for_federates(names, deadline).await?,
            };
            match missing.is_empty() {
                true => Ok(()),
                false => Err(deadline.missed(format!("{missing:?} to join"))),
            }
        }
    }
);

impl Federate {
    /// Gives those who are still missing at the deadline.
    async fn watch_for_federates(
        &mut self,
        names: Vec<String>,
        deadline: Deadline,
    ) -> Result<Vec<String>> {
        // Even a caller with no time to spare must hear who is there now.
        let answered = Deadline::after(deadline.timeout.max(Duration::from_secs(1)));
        self.ask_by(answered, FederationCall::WatchFederates { names }.into()).await?;
        let mut passed = 0;
        let present = self.listen(deadline, |client| match client.missing_federates().is_empty() {
            true => Some(Ok(())),
            false => client.pluck(&mut passed, |_| None),
        });
        present.await?.transpose()?;
        Ok(self.client.missing_federates().iter().cloned().collect())
    }

    async fn advance(
        &mut self,
        kind: AdvanceKind,
        time: LogicalTime,
        deadline: Deadline,
    ) -> Result<LogicalTime> {
        self.catch_up(deadline).await?;
        let member = self.client.member()?;
        let to = member.membership().time_type.tick(time)?;
        if member.requests().advance != Some(Advance { kind, to }) {
            self.request_advance(kind, time, deadline).await?;
        }
        self.grant(deadline).await
    }

    async fn grant(&mut self, deadline: Deadline) -> Result<LogicalTime> {
        self.catch_up(deadline).await?;
        let member = self.client.member()?;
        let Some(advance) = member.requests().advance else {
            return self.query_logical_time().await;
        };
        let requested = member.membership().time_type.time(advance.to);
        let grant = self.pluck(deadline, |callback| match *callback {
            TimeAdvanceGrant { time } | FlushQueueGrant { time, .. } => Some(time),
            _ => None,
        });
        grant.await?.ok_or_else(|| {
            deadline.missed(format!(
                "a grant towards time {requested}; `rtictl federates` shows who is behind"
            ))
        })
    }

    /// Waits for something that depends on other federates.
    async fn listen<T>(
        &mut self,
        deadline: Deadline,
        done: impl FnMut(&mut Client) -> Option<T>,
    ) -> Result<Option<T>> {
        self.report_backlog(true);
        self.until(deadline, done).await
    }

    async fn pluck<T>(
        &mut self,
        deadline: Deadline,
        wanted: impl Fn(&Callback) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut passed = 0;
        self.listen(deadline, |client| client.pluck(&mut passed, &wanted)).await?.transpose()
    }
}
