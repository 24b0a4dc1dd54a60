//! The standard's exceptions.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The outcome of a service.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! exceptions {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// An exception, under the standard's name, with a sentence that gives the cause.
        ///
        /// A call that fails changes nothing.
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

            fn named(name: &str, details: String) -> Self {
                match name {
                    $(stringify!($name) => Self::$name(details),)*
                    _ => Self::RTIinternalError(format!("{name}: {details}")),
                }
            }
        }
    };
}

exceptions! {
    /// Asynchronous delivery is off already.
    AsynchronousDeliveryAlreadyDisabled,
    /// Asynchronous delivery is on already.
    AsynchronousDeliveryAlreadyEnabled,
    /// The class has no such attribute.
    AttributeNotDefined,
    /// The federate does not own the attribute.
    AttributeNotOwned,
    /// The service cannot be called from a callback handler.
    CallNotAllowedFromWithinCallback,
    /// The RTI could not be reached, or refused the connection.
    ConnectionFailed,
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
    /// The federate must resign first.
    FederateIsExecutionMember,
    /// Another member has that name.
    FederateNameAlreadyInUse,
    /// The federate has not joined a federation.
    FederateNotExecutionMember,
    /// The federate still owns attributes.
    FederateOwnsAttributes,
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
    /// The FOM has no such interaction class.
    InteractionClassNotDefined,
    /// The federate does not publish the interaction class.
    InteractionClassNotPublished,
    /// The interaction class has no such parameter.
    InteractionParameterNotDefined,
    /// No attribute has that handle.
    InvalidAttributeHandle,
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
    /// No order type has that name.
    InvalidOrderName,
    /// No parameter has that handle.
    InvalidParameterHandle,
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
    /// The RTI failed, or a limit was passed.
    RTIinternalError,
    /// `TimeConstrainedEnabled` has not been delivered yet.
    RequestForTimeConstrainedPending,
    /// `TimeRegulationEnabled` has not been delivered yet.
    RequestForTimeRegulationPending,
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
