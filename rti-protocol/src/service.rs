//! The standard's names for services, where one row of the service table stands for several.

use crate::*;

macro_rules! switch_service {
    ($verb:literal, $switch:expr) => {{
        use FederateSwitch::*;
        match $switch {
            ObjectClassRelevanceAdvisory => concat!($verb, "ObjectClassRelevanceAdvisorySwitch"),
            AttributeRelevanceAdvisory => concat!($verb, "AttributeRelevanceAdvisorySwitch"),
            AttributeScopeAdvisory => concat!($verb, "AttributeScopeAdvisorySwitch"),
            InteractionRelevanceAdvisory => concat!($verb, "InteractionRelevanceAdvisorySwitch"),
            ConveyRegionDesignatorSets => concat!($verb, "ConveyRegionDesignatorSetsSwitch"),
            ServiceReporting => concat!($verb, "ServiceReportingSwitch"),
            ExceptionReporting => concat!($verb, "ExceptionReportingSwitch"),
            SendServiceReportsToFile => concat!($verb, "SendServiceReportsToFileSwitch"),
        }
    }};
}

impl Call {
    /// The name of the service, as the MOM reports it.
    #[inline]
    pub fn service(&self) -> &'static str {
        use {FederationCall::*, ObjectCall::*};
        match *self {
            Self::Object(SendInteraction { ref reach, .. }) => match reach {
                Reach::Everywhere => "SendInteraction",
                Reach::Regions(_) => "SendInteractionWithRegions",
                Reach::Object(_) => "SendDirectedInteraction",
            },
            Self::Object(RegisterObjectInstance { ref regions, .. }) if !regions.0.is_empty() => {
                "RegisterObjectInstanceWithRegions"
            }
            Self::Object(
                RequestInstanceAttributeValueUpdate { .. }
                | RequestClassAttributeValueUpdate { .. },
            ) => "RequestAttributeValueUpdate",
            Self::Publish(PublishCall::UnpublishObjectClass { .. }) => {
                "UnpublishObjectClassAttributes"
            }
            Self::Subscribe(SubscribeCall::UnsubscribeObjectClass { .. }) => {
                "UnsubscribeObjectClassAttributes"
            }
            Self::Save(SaveCall::FederateSaveEnded { .. }) => "FederateSaveComplete",
            Self::Save(SaveCall::FederateRestoreEnded { .. }) => "FederateRestoreComplete",
            Self::Time(TimeCall::RequestAdvance { kind, .. }) => match kind {
                AdvanceKind::TimeAdvance => "TimeAdvanceRequest",
                AdvanceKind::TimeAdvanceAvailable => "TimeAdvanceRequestAvailable",
                AdvanceKind::NextMessage => "NextMessageRequest",
                AdvanceKind::NextMessageAvailable => "NextMessageRequestAvailable",
                AdvanceKind::FlushQueue => "FlushQueueRequest",
            },
            Self::Time(TimeCall::QueryGalt {}) => "QueryGALT",
            Self::Time(TimeCall::QueryLits {}) => "QueryLITS",
            Self::Federation(GetFederateSwitch { switch }) => switch_service!("Get", switch),
            Self::Federation(SetFederateSwitch { switch, .. }) => switch_service!("Set", switch),
            Self::Federation(GetFederationSwitch { switch }) => {
                use FederationSwitch::*;
                match switch {
                    AutoProvide => "GetAutoProvideSwitch",
                    DelaySubscriptionEvaluation => "GetDelaySubscriptionEvaluationSwitch",
                    AdvisoriesUseKnownClass => "GetAdvisoriesUseKnownClassSwitch",
                    AllowRelaxedDdm => "GetAllowRelaxedDDMSwitch",
                    NonRegulatedGrant => "GetNonRegulatedGrantSwitch",
                }
            }
            _ => self.name(),
        }
    }
}
