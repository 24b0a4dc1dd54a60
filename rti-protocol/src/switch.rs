//! The switches that services read and set.

use serde::{Deserialize, Serialize};

/// A switch that each federate has for itself. It starts as the FOM says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FederateSwitch {
    /// `StartRegistrationForObjectClass` and its opposite.
    ObjectClassRelevanceAdvisory,
    /// `TurnUpdatesOnForObjectInstance` and its opposite.
    AttributeRelevanceAdvisory,
    /// `AttributesInScope` and its opposite.
    AttributeScopeAdvisory,
    /// `TurnInteractionsOn` and its opposite.
    InteractionRelevanceAdvisory,
    /// Messages carry the regions that they were sent with.
    ConveyRegionDesignatorSets,
    /// The MOM reports each of the federate's calls and callbacks.
    ServiceReporting,
    /// The MOM reports each of the federate's exceptions.
    ExceptionReporting,
    /// Service reports go to a file instead.
    SendServiceReportsToFile,
}

/// A switch of the whole federation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FederationSwitch {
    /// Owners are asked for attributes that come into scope.
    AutoProvide,
    /// Subscriptions count as they are at delivery, not at sending.
    DelaySubscriptionEvaluation,
    /// Attribute relevance goes by the class that subscribers know an object as.
    AdvisoriesUseKnownClass,
    /// The RTI may deliver more than regions call for. Partita never does.
    AllowRelaxedDdm,
    /// A constrained federate advances although nobody else regulates.
    NonRegulatedGrant,
}
