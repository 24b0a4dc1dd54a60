//! The interactions under `HLAservice`: calls that one federate makes in the name of another.

use rti_protocol::*;

use super::{
    Federation,
    commands::{Command, Fault},
};
use crate::{
    mom::encoding::decode,
    outbox::{Post, Recording},
};

impl Federation {
    pub(super) fn serve(
        &mut self,
        federate: FederateHandle,
        command: &Command<'_>,
        out: &mut Post<'_>,
    ) -> Result<(), Fault> {
        let call = command.call(self.time.time_type())?;
        // The federate's SDK must hear of the call before it gets the callbacks that follow from it,
        // and only if it succeeds.
        let mut later = Recording::default();
        let mut post = Post { outbox: &mut later, deferred: std::mem::take(&mut out.deferred) };
        self.mom.acting_for = Some(federate);
        let outcome = self.invoke(federate, call.clone(), &mut post);
        self.mom.acting_for = None;
        out.deferred = post.deferred;

        let resigned =
            matches!(call, Call::Federation(FederationCall::ResignFederationExecution { .. }));
        match &outcome {
            Ok(_) if resigned => {
                let reason = "another federate has resigned it through the MOM".into();
                out.send_now(federate, Callback::FederateResigned { reason });
                out.outbox.dismiss(federate);
            }
            Ok(reply) => {
                let (call, reply) = (wire::Packed::new(&call), reply.clone());
                out.outbox.notify(&[federate], &Notice::Imposed { call, reply });
            }
            Err(_) => {}
        }
        later.replay(out.outbox, |_, _| {});
        Ok(outcome.map(drop)?)
    }

    /// The retraction handle of a message that is sent in `sender`'s name. These count down from
    /// the top, so they never meet the sender's own, which may be on their way.
    pub(crate) fn stamp_in_name_of(
        &mut self,
        sender: FederateHandle,
        time: LogicalTime,
        order: OrderType,
    ) -> Result<Option<MessageRetractionHandle>> {
        Ok(self.time[sender].clock().check_timestamp(time, order)?.map(|time| {
            self.mom.stamped += 1;
            MessageRetractionHandle { time, sender, serial: u64::MAX - self.mom.stamped }
        }))
    }
}

impl Command<'_> {
    /// The call that a service interaction stands for.
    fn call(&self, time_type: TimeType) -> Result<Call, Fault> {
        use {
            AdvanceKind::*, FederationCall::*, ObjectCall::*, OwnershipCall::*, PublishCall::*,
            SaveCall::*, SubscribeCall::*, TimeCall::*,
        };
        let class = || self.handle("HLAobjectClass");
        let interaction = || self.handle("HLAinteractionClass");
        let object = || self.handle("HLAobjectInstance");
        let attributes = || self.get("HLAattributeList", decode::handles);
        let interactions = || self.get("HLAinteractionClassList", decode::handles);
        // Leaving out the list withdraws the whole class.
        let some_attributes = || self.optional("HLAattributeList", decode::handles);
        let some_interactions = || self.optional("HLAinteractionClassList", decode::handles);
        let time = |name| self.get(name, |value| decode::time(value, time_type));
        let lookahead = || time("HLAlookahead").map(LogicalTimeInterval);
        let advance = |kind| time("HLAtimeStamp").map(|time| RequestAdvance { kind, time }.into());
        let order = || self.get("HLAsendOrder", |value| decode::order(value, self.edition));
        let transportation =
            || self.get("HLAtransportation", |value| decode::transportation(value, &self.fdd));

        Ok(match self.name {
            "HLAresignFederationExecution" => {
                let action = |value| decode::resign_action(value, self.edition);
                ResignFederationExecution { action: self.get("HLAresignAction", action)? }.into()
            }
            "HLAsynchronizationPointAchieved" => {
                let label = self.get("HLAlabel", decode::text)?;
                SynchronizationPointAchieved { label, successfully: true }.into()
            }
            "HLAfederateSaveBegun" => FederateSaveBegun {}.into(),
            "HLAfederateSaveComplete" => {
                FederateSaveEnded { complete: self.flag("HLAsuccessIndicator")? }.into()
            }
            "HLAfederateRestoreComplete" => {
                FederateRestoreEnded { complete: self.flag("HLAsuccessIndicator")? }.into()
            }

            "HLApublishObjectClassAttributes" => {
                PublishObjectClassAttributes { class: class()?, attributes: attributes()? }.into()
            }
            "HLAunpublishObjectClassAttributes" => match (class()?, some_attributes()?) {
                (class, None) => UnpublishObjectClass { class }.into(),
                (class, Some(attributes)) => {
                    UnpublishObjectClassAttributes { class, attributes }.into()
                }
            },
            "HLApublishInteractionClass" => {
                PublishInteractionClass { class: interaction()? }.into()
            }
            "HLAunpublishInteractionClass" => {
                UnpublishInteractionClass { class: interaction()? }.into()
            }
            "HLApublishObjectClassDirectedInteractions" => {
                let (class, interactions) = (class()?, interactions()?);
                PublishObjectClassDirectedInteractions { class, interactions }.into()
            }
            "HLAunpublishObjectClassDirectedInteractions" => {
                let (class, interactions) = (class()?, some_interactions()?);
                UnpublishObjectClassDirectedInteractions { class, interactions }.into()
            }

            "HLAsubscribeObjectClassAttributes" => {
                let (class, attributes, active) =
                    (class()?, attributes()?, self.flag("HLAactive")?);
                SubscribeObjectClassAttributes { class, attributes, active, rate: "".into() }.into()
            }
            "HLAunsubscribeObjectClassAttributes" => match (class()?, some_attributes()?) {
                (class, None) => UnsubscribeObjectClass { class }.into(),
                (class, Some(attributes)) => {
                    UnsubscribeObjectClassAttributes { class, attributes }.into()
                }
            },
            "HLAsubscribeInteractionClass" => {
                let (class, active) = (interaction()?, self.flag("HLAactive")?);
                SubscribeInteractionClass { class, active }.into()
            }
            "HLAunsubscribeInteractionClass" => {
                UnsubscribeInteractionClass { class: interaction()? }.into()
            }
            "HLAsubscribeObjectClassDirectedInteractions" => {
                let (class, interactions, universal) = (class()?, interactions()?, false);
                SubscribeObjectClassDirectedInteractions { class, interactions, universal }.into()
            }
            "HLAunsubscribeObjectClassDirectedInteractions" => {
                let (class, interactions) = (class()?, some_interactions()?);
                UnsubscribeObjectClassDirectedInteractions { class, interactions }.into()
            }

            "HLAdeleteObjectInstance" => {
                let tag = self.optional("HLAtag", decode::bytes)?.unwrap_or_default().into();
                let time = self.optional("HLAtimeStamp", |value| match decode::bytes(value)? {
                    [] => Some(None),
                    _ => decode::time(value, time_type).map(Some),
                })?;
                let stamp = time.flatten().map(|time| Stamp { time, serial: None });
                DeleteObjectInstance { object: object()?, tag, stamp }.into()
            }
            "HLAlocalDeleteObjectInstance" => {
                LocalDeleteObjectInstance { object: object()? }.into()
            }
            "HLArequestAttributeTransportationTypeChange" => {
                let (object, attributes) = (object()?, attributes()?);
                let transportation = transportation()?;
                RequestAttributeTransportationTypeChange { object, attributes, transportation }
                    .into()
            }
            "HLArequestInteractionTransportationTypeChange" => {
                let (class, transportation) = (interaction()?, transportation()?);
                RequestInteractionTransportationTypeChange { class, transportation }.into()
            }
            "HLAunconditionalAttributeOwnershipDivestiture" => {
                let (object, attributes, tag) = (object()?, attributes()?, Tag::default());
                UnconditionalAttributeOwnershipDivestiture { object, attributes, tag }.into()
            }

            "HLAenableTimeRegulation" => EnableTimeRegulation { lookahead: lookahead()? }.into(),
            "HLAdisableTimeRegulation" => DisableTimeRegulation {}.into(),
            "HLAenableTimeConstrained" => EnableTimeConstrained {}.into(),
            "HLAdisableTimeConstrained" => DisableTimeConstrained {}.into(),
            "HLAtimeAdvanceRequest" => advance(TimeAdvance)?,
            "HLAtimeAdvanceRequestAvailable" => advance(TimeAdvanceAvailable)?,
            "HLAnextMessageRequest" => advance(NextMessage)?,
            "HLAnextMessageRequestAvailable" => advance(NextMessageAvailable)?,
            "HLAflushQueueRequest" => advance(FlushQueue)?,
            "HLAenableAsynchronousDelivery" => EnableAsynchronousDelivery {}.into(),
            "HLAdisableAsynchronousDelivery" => DisableAsynchronousDelivery {}.into(),
            "HLAmodifyLookahead" => ModifyLookahead { lookahead: lookahead()? }.into(),
            "HLAchangeAttributeOrderType" => {
                let (object, attributes, order) = (object()?, attributes()?, order()?);
                ChangeAttributeOrderType { object, attributes, order }.into()
            }
            "HLAchangeInteractionOrderType" => {
                ChangeInteractionOrderType { class: interaction()?, order: order()? }.into()
            }
            _ => return Err(self.unknown()),
        })
    }
}
