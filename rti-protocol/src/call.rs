//! What a federate asks of the RTI, and what it gets back.

use serde::{Deserialize, Serialize};

use crate::{wire::tagged_enum, *};

macro_rules! calls {
    ($(
        $(#[$group_doc:meta])* $group:ident($kind:ident) {$(
            $(#[$doc:meta])*
            [$tag:literal $(, $overload:literal)*] $name:ident($($field:ident: $type:ty),*)
            $(-> $reply:ty)? $(=> $method:ident)?;
        )*}
    )*) => {
        /// Any call.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum Call {
            $($(#[$group_doc])* $group($kind),)*
        }

        impl Call {
            /// The name of the call's row in the service table.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$group(call) => call.name(),)*
                }
            }

            /// The first number of that row.
            pub fn number(&self) -> u16 {
                match self {
                    $(Self::$group(call) => call.number(),)*
                }
            }

            /// The call's arguments, for showing them.
            pub fn fields(&self) -> Vec<wire::Field<'_>> {
                match self {
                    $(Self::$group(call) => call.fields(),)*
                }
            }
        }

        impl wire::Tagged for Call {
            fn encode(&self, out: &mut bytes::BytesMut) {
                match self {
                    $(Self::$group(call) => call.encode(out),)*
                }
            }

            fn decode(tag: u16, fields: &[u8]) -> Result<Option<Self>, wire::WireError> {
                Ok(match tag {
                    $($($tag => $kind::decode(tag, fields)?.map(Self::$group),)*)*
                    _ => None,
                })
            }
        }

        $(
            tagged_enum! {
                $(#[$group_doc])*
                $kind { $($(#[$doc])* [$tag] $name($($field: $type),*);)* }
            }

            impl From<$kind> for Call {
                fn from(call: $kind) -> Self {
                    Self::$group(call)
                }
            }
        )*
    };
}
with_calls!(calls);

/// Whom an interaction is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// All subscribers.
    Everywhere,
    /// Subscribers whose regions overlap one of these.
    Regions(RegionHandleSet),
    /// Those who subscribe to it as directed at this object.
    Object(ObjectInstanceHandle),
}

impl Reach {
    /// The object that the interaction is directed at.
    pub fn target(&self) -> Option<ObjectInstanceHandle> {
        if let Self::Object(object) = *self { Some(object) } else { None }
    }

    /// The regions that the interaction is sent with.
    pub fn regions(&self) -> Option<&RegionHandleSet> {
        if let Self::Regions(regions) = self { Some(regions) } else { None }
    }
}

impl OwnershipCall {
    /// The object and the attributes that the call is about.
    pub fn subject(&self) -> (ObjectInstanceHandle, AttributeHandleSet) {
        use OwnershipCall::*;
        match self {
            UnconditionalAttributeOwnershipDivestiture { object, attributes, .. }
            | NegotiatedAttributeOwnershipDivestiture { object, attributes, .. }
            | ConfirmDivestiture { object, attributes, .. }
            | AttributeOwnershipAcquisition { object, attributes, .. }
            | AttributeOwnershipAcquisitionIfAvailable { object, attributes, .. }
            | AttributeOwnershipReleaseDenied { object, attributes, .. }
            | AttributeOwnershipDivestitureIfWanted { object, attributes, .. }
            | CancelNegotiatedAttributeOwnershipDivestiture { object, attributes }
            | CancelAttributeOwnershipAcquisition { object, attributes }
            | QueryAttributeOwnership { object, attributes } => (*object, attributes.clone()),
            IsAttributeOwnedByFederate { object, attribute } => (*object, [*attribute].into()),
        }
    }

    /// The attributes that the caller has given up, if the call has had this `reply`.
    pub fn divested<'a>(&'a self, reply: &'a Reply) -> Option<&'a AttributeHandleSet> {
        use OwnershipCall::*;
        match (self, reply) {
            (UnconditionalAttributeOwnershipDivestiture { attributes, .. }, _)
            | (ConfirmDivestiture { attributes, .. }, _)
            | (AttributeOwnershipDivestitureIfWanted { .. }, Reply::Attributes(attributes)) => {
                Some(attributes)
            }
            _ => None,
        }
    }
}

/// The five services that ask for an advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdvanceKind {
    /// To the given time, after which no message at that time arrives.
    TimeAdvance,
    /// To the given time, at which more messages may arrive.
    TimeAdvanceAvailable,
    /// To the next message or the given time, after which no message at that time arrives.
    NextMessage,
    /// To the next message or the given time, at which more messages may arrive.
    NextMessageAvailable,
    /// As far as is safe now, with every queued message delivered.
    FlushQueue,
}

impl AdvanceKind {
    /// Whether the grant closes its time: nothing more is sent or received at it.
    pub fn is_strict(self) -> bool {
        matches!(self, Self::TimeAdvance | Self::NextMessage)
    }

    /// Whether a message can bring a grant below the time that was asked for.
    pub fn stops_at_messages(self) -> bool {
        !matches!(self, Self::TimeAdvance | Self::TimeAdvanceAvailable)
    }
}

macro_rules! replies {
    ($($name:ident($type:ty),)*) => {
        /// The result of a call, by type. Variants are encoded by position: add new ones last.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[expect(missing_docs, reason = "a variant is only a label for its type")]
        pub enum Reply {
            $($name($type),)*
        }

        impl Reply {
            /// The result, for showing it.
            pub fn field(&self) -> wire::Field<'_> {
                match self {$(
                    Self::$name(value) => {
                        wire::Field { name: "result", type_name: stringify!($type), value }
                    }
                )*}
            }
        }

        $(
            impl From<$type> for Reply {
                fn from(value: $type) -> Self {
                    Self::$name(value)
                }
            }

            impl TryFrom<Reply> for $type {
                type Error = Error;

                fn try_from(reply: Reply) -> Result<Self> {
                    match reply {
                        Reply::$name(value) => Ok(value),
                        other => Err(Error::RTIinternalError(format!("unexpected reply {other:?}"))),
                    }
                }
            }
        )*
    };
}

replies! {
    Done(()),
    Name(String),
    Names(Vec<String>),
    Number(u32),
    Rate(f64),
    Joined(Admission),
    Federate(FederateHandle),
    ObjectClass(ObjectClassHandle),
    Attribute(AttributeHandle),
    InteractionClass(InteractionClassHandle),
    Parameter(ParameterHandle),
    Dimension(DimensionHandle),
    Dimensions(DimensionHandleSet),
    Transportation(TransportationTypeHandle),
    Order(OrderType),
    ResignAction(ResignAction),
    Object(ObjectInstanceHandle),
    Retraction(Option<MessageRetractionHandle>),
    Time(LogicalTime),
    Bound(Option<LogicalTime>),
    Interval(LogicalTimeInterval),
    Flag(bool),
    Attributes(AttributeHandleSet),
    Region(RegionHandle),
    Range(RangeBounds),
}
