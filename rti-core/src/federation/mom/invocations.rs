//! Reporting a member's calls, callbacks and exceptions.

use rti_protocol::*;

use super::Federation;
use crate::{
    Outbox, Storage,
    mom::{Invocation, Sink, encoding::text},
    outbox::{Post, Recording},
};

impl Federation {
    /// Runs an input and then reports its calls, and the callbacks that it has caused.
    /// The callbacks that deliver these reports are not reported, or that would never end.
    #[cold]
    pub(crate) fn audit<T>(
        &mut self,
        outbox: &mut dyn Outbox,
        work: impl FnOnce(&mut Self, &mut Post<'_>) -> T,
    ) -> T {
        let mut recording = Recording::default();
        let result = self.run(&mut recording, work);
        let mut invoked = std::mem::take(&mut self.mom.invoked);
        // The call that completes a restore was made under a handle that may be another's now.
        invoked.retain_mut(|(by, _)| {
            *by = recording.rebound(*by);
            self.mom.audited.contains_key(by)
        });
        recording.replay(outbox, |federate, callback| {
            if self.mom.audited.contains_key(&federate) {
                invoked.extend(Invocation::of_callback(callback).map(|it| (federate, it)));
            }
        });
        self.run(outbox, |this, out| {
            invoked.into_iter().for_each(|(by, it)| this.report_invocation(by, &it, out))
        });
        result
    }

    /// Handles a call, and takes note of it if its federate's services are reported.
    #[inline]
    pub(crate) fn invoke(
        &mut self,
        federate: FederateHandle,
        call: Call,
        out: &mut Post<'_>,
    ) -> Result<Reply> {
        let service = call.service();
        let reported = self.mom.audited.contains_key(&federate).then(|| Box::new(call.clone()));
        let outcome = self.handle(federate, call, out);
        if let Some(call) = reported {
            self.mom.invoked.extend(Invocation::of_call(&call, &outcome).map(|it| (federate, it)));
        }
        if let Err(error) = &outcome {
            self.report_exception(federate, service, error, out);
        }
        outcome
    }

    pub(crate) fn note_call(&mut self, by: FederateHandle, call: &Call, outcome: &Result<Reply>) {
        if self.mom.audited.contains_key(&by) {
            let invocation = Invocation::of_call(call, outcome);
            self.mom.invoked.extend(invocation.map(|invocation| (by, invocation)));
        }
    }

    #[cold]
    pub(crate) fn report_exception(
        &mut self,
        federate: FederateHandle,
        service: &str,
        error: &Error,
        out: &mut Post<'_>,
    ) {
        if !self.members.contains(federate) {
            return;
        }
        self.members[federate].refused(service, error, self.meters.now);
        if self.members[federate].switches.exception_reporting {
            let parameters = |_: &Self| {
                [vec![("HLAservice", text(service)), ("HLAexception", text(&error.to_string()))]]
            };
            self.report(Some(federate), "HLAreportException", parameters, out);
        }
    }

    fn report_invocation(&mut self, by: FederateHandle, call: &Invocation, out: &mut Post<'_>) {
        let next = self.mom.serials.entry(by).or_default();
        let serial = std::mem::replace(next, *next + 1);
        match self.mom.audited[&by] {
            Sink::File => out.outbox.storage(Storage::Report { line: call.line(by, serial) }),
            Sink::Subscribers => {
                let parameters = call.parameters(serial, self.model.mim_edition());
                let class = self.catalog.service_report;
                self.send_report(class, Some(by), Some(call.group), parameters, out);
            }
        }
    }

    /// Works out whose service reports anybody reads.
    #[cold]
    pub(crate) fn review_audits(&mut self) {
        let heard = self.is_heard(self.catalog.service_report);
        let reported = self.members.iter().filter(|(_, it)| it.switches.service_reporting);
        self.mom.audited = reported
            .filter_map(|(federate, member)| match member.switches.service_reports_to_file {
                true => Some((federate, Sink::File)),
                false => heard.then_some((federate, Sink::Subscribers)),
            })
            .collect();
        self.mom.serials.retain(|&federate, _| self.members.contains(federate));
        self.mom.audited_is_stale = false;
    }

    /// Follows a change of the member's switches.
    pub(crate) fn reporting_changed(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        let switches = &self.members[federate].switches;
        self.mom[federate].has_report_file |=
            switches.service_reporting && switches.service_reports_to_file;
        self.mom.audited_is_stale = true;
        let (services, exceptions) = (switches.service_reporting, switches.exception_reporting);
        out.outbox.notify(&[federate], &Notice::Reporting { services, exceptions });
    }

    /// A federate that heard the reports of its own callbacks would be called back without end.
    pub(crate) fn check_switch(
        &self,
        federate: FederateHandle,
        switch: FederateSwitch,
        on: bool,
    ) -> Result<()> {
        if (switch, on) == (FederateSwitch::ServiceReporting, true)
            && self.declarations.interactions.is_subscribed(federate, self.catalog.service_report)
        {
            let cause = "the federate subscribes to HLAreportServiceInvocation";
            return Err(Error::ReportServiceInvocationsAreSubscribed(cause.into()));
        }
        Ok(())
    }

    pub(crate) fn check_subscription(
        &self,
        by: FederateHandle,
        call: &SubscribeCall,
    ) -> Result<()> {
        use SubscribeCall::*;
        if let SubscribeInteractionClass { class, .. }
        | SubscribeInteractionClassWithRegions { class, .. } = *call
            && class == self.catalog.service_report
            && self.members[by].switches.service_reporting
        {
            let cause = "switch this federate's service reporting off first";
            return Err(Error::FederateServiceInvocationsAreBeingReportedViaMOM(cause.into()));
        }
        Ok(())
    }
}
