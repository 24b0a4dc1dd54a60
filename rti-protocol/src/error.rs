//! The standard's exceptions.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The outcome of a service.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! exceptions {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// An exception, under the standard's name, with a sentence that gives the cause.
        ///
        /// A call that fails changes nothing, `NoAcquisitionPending` aside.
        #[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
        #[error("{}: {}", self.name(), self.details())]
        #[non_exhaustive]
        pub enum Error {
            $($(#[$doc])* $name(String),)*
        }

        impl Error {
            /// The exception's name, such as `NameNotFound`.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => stringify!($name),)*
                }
            }

            /// The cause.
            pub fn details(&self) -> &str {
                match self {
                    $(Self::$name(details))|* => details,
                }
            }

            pub(crate) fn named(name: &str, details: String) -> Self {
                match name {
                    $(stringify!($name) => Self::$name(details),)*
                    _ => Self::RTIinternalError(format!("{name}: {details}")),
                }
            }
        }
    };
}

exceptions! {
    /// The federate has connected already.
    AlreadyConnected,
    /// Asynchronous delivery is off already.
    AsynchronousDeliveryAlreadyDisabled,
    /// Asynchronous delivery is on already.
    AsynchronousDeliveryAlreadyEnabled,
    /// The federate is not acquiring the attribute.
    AttributeAcquisitionWasNotRequested,
    /// The federate is acquiring the attribute already.
    AttributeAlreadyBeingAcquired,
    /// An earlier change of the attribute's transportation has not been confirmed.
    AttributeAlreadyBeingChanged,
    /// The federate is offering the attribute already.
    AttributeAlreadyBeingDivested,
    /// The federate owns the attribute already.
    AttributeAlreadyOwned,
    /// The federate is not offering the attribute, or has not been asked to confirm.
    AttributeDivestitureWasNotRequested,
    /// The class has no such attribute.
    AttributeNotDefined,
    /// The federate does not own the attribute.
    AttributeNotOwned,
    /// The federate does not publish the attribute at that class.
    AttributeNotPublished,
    /// The service cannot be called from a callback handler.
    CallNotAllowedFromWithinCallback,
    /// The RTI could not be reached, or refused the connection.
    ConnectionFailed,
    /// No time type has that name.
    CouldNotCreateLogicalTimeFactory,
    /// Received bytes are no value of their datatype.
    CouldNotDecode,
    /// A value does not fit its datatype.
    CouldNotEncode,
    /// A FOM module could not be opened.
    CouldNotOpenFOM,
    /// The MIM could not be opened.
    CouldNotOpenMIM,
    /// The federate does not own the object's `HLAprivilegeToDeleteObject`.
    DeletePrivilegeNotHeld,
    /// A user-supplied MIM cannot be called `HLAstandardMIM`.
    DesignatorIsHLAstandardMIM,
    /// A FOM module is not well-formed.
    ErrorReadingFOM,
    /// The MIM is not well-formed.
    ErrorReadingMIM,
    /// The federate has joined a federation already.
    FederateAlreadyExecutionMember,
    /// The federate with that handle has left.
    FederateHandleNotKnown,
    /// The federate has not called `federate_save_begun`.
    FederateHasNotBegunSave,
    /// The federate must resign first.
    FederateIsExecutionMember,
    /// Another member has that name.
    FederateNameAlreadyInUse,
    /// The federate has not joined a federation.
    FederateNotExecutionMember,
    /// The federate still owns attributes.
    FederateOwnsAttributes,
    /// A federate whose services are reported cannot subscribe to such reports.
    FederateServiceInvocationsAreBeingReportedViaMOM,
    /// The federate does not regulate, and nobody else does.
    FederateUnableToUseTime,
    /// The federation still has members.
    FederatesCurrentlyJoined,
    /// A federation of that name exists.
    FederationExecutionAlreadyExists,
    /// No federation of that name exists.
    FederationExecutionDoesNotExist,
    /// The object name is empty or begins with `HLA`.
    IllegalName,
    /// An advance has been requested and not yet granted.
    InTimeAdvancingState,
    /// Modules contradict each other, or the running federation.
    InconsistentFOM,
    /// An earlier change of the class's transportation has not been confirmed.
    InteractionClassAlreadyBeingChanged,
    /// The FOM has no such interaction class.
    InteractionClassNotDefined,
    /// The federate does not publish the interaction class.
    InteractionClassNotPublished,
    /// The interaction class has no such parameter.
    InteractionParameterNotDefined,
    /// No attribute has that handle.
    InvalidAttributeHandle,
    /// The RTI cannot read the credentials.
    InvalidCredentials,
    /// No dimension has that handle.
    InvalidDimensionHandle,
    /// The modules are well-formed but make no object model.
    InvalidFOM,
    /// No federate ever had that handle.
    InvalidFederateHandle,
    /// No interaction class has that handle.
    InvalidInteractionClassHandle,
    /// The time does not fit the federation's time type, or is too early to send at.
    InvalidLogicalTime,
    /// The lookahead is negative or does not fit the federation's time type.
    InvalidLookahead,
    /// The MIM is well-formed but makes no object model.
    InvalidMIM,
    /// The handle is not of a message that this federate sent.
    InvalidMessageRetractionHandle,
    /// No object class has that handle.
    InvalidObjectClassHandle,
    /// No object has that handle.
    InvalidObjectInstanceHandle,
    /// No order type has that name.
    InvalidOrderName,
    /// No order type has that number.
    InvalidOrderType,
    /// No parameter has that handle.
    InvalidParameterHandle,
    /// The range is empty or reaches beyond its dimension.
    InvalidRangeBound,
    /// The region does not exist, or its ranges have not been set and committed.
    InvalidRegion,
    /// The region has a dimension that the class lacks.
    InvalidRegionContext,
    /// No resign action has that number.
    InvalidResignAction,
    /// No service group has that number.
    InvalidServiceGroup,
    /// No transportation type has that name.
    InvalidTransportationName,
    /// No transportation type has that handle.
    InvalidTransportationTypeHandle,
    /// The FOM has no such update rate.
    InvalidUpdateRateDesignator,
    /// The federate is past that time.
    LogicalTimeAlreadyPassed,
    /// The message is too near, or has been retracted already.
    MessageCanNoLongerBeRetracted,
    /// Nothing has that name.
    NameNotFound,
    /// No names were given.
    NameSetWasEmpty,
    /// Nobody wants the attribute any more. It is on offer again.
    NoAcquisitionPending,
    /// There is no connection to the RTI.
    NotConnected,
    /// The FOM has no such object class.
    ObjectClassNotDefined,
    /// The federate publishes no attribute of the object class.
    ObjectClassNotPublished,
    /// A live object has that name.
    ObjectInstanceNameInUse,
    /// The federate has not reserved that name.
    ObjectInstanceNameNotReserved,
    /// The federate has neither registered nor discovered the object, or it is gone.
    ObjectInstanceNotKnown,
    /// The federate is still acquiring attributes.
    OwnershipAcquisitionPending,
    /// The RTI failed, or a limit was passed.
    RTIinternalError,
    /// The region was not created with that dimension.
    RegionDoesNotContainSpecifiedDimension,
    /// The region is still associated or subscribed with.
    RegionInUseForUpdateOrSubscription,
    /// The region is another federate's.
    RegionNotCreatedByThisFederate,
    /// A federate that subscribes to service reports cannot have its own services reported.
    ReportServiceInvocationsAreSubscribed,
    /// `TimeConstrainedEnabled` has not been delivered yet.
    RequestForTimeConstrainedPending,
    /// `TimeRegulationEnabled` has not been delivered yet.
    RequestForTimeRegulationPending,
    /// The federation is being restored.
    RestoreInProgress,
    /// The federation is not being restored.
    RestoreNotInProgress,
    /// The federate has not been told to restore.
    RestoreNotRequested,
    /// The federation is being saved.
    SaveInProgress,
    /// The federation is not being saved.
    SaveNotInProgress,
    /// The federate has not been told to save.
    SaveNotInitiated,
    /// The point was not announced to this federate, or it has achieved it already.
    SynchronizationPointLabelNotAnnounced,
    /// The federate is time-constrained already.
    TimeConstrainedAlreadyEnabled,
    /// The federate is not time-constrained.
    TimeConstrainedIsNotEnabled,
    /// The federate is time-regulating already.
    TimeRegulationAlreadyEnabled,
    /// The federate is not time-regulating.
    TimeRegulationIsNotEnabled,
    /// A waiting method ran out of time. This one is not in the standard.
    TimedOut,
    /// The RTI does not let this federate do that.
    Unauthorized,
}

// Exceptions travel by name, so that either side may know some that the other does not.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.name(), self.details()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Error {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, details) = <(String, String)>::deserialize(deserializer)?;
        Ok(Self::named(&name, details))
    }
}
