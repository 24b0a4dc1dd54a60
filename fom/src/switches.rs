//! The switches table, as a federation sees it once defaults are applied.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::omt::{ResignAction, SwitchTable};

macro_rules! switches {
    ($($(#[$doc:meta])* $variant:ident $field:ident $name:literal,)*) => {
        /// A switch that is either on or off.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Switch {
            $($(#[$doc])* $variant,)*
        }

        impl Switch {
            /// Every such switch.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in XML.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        /// The value of every switch.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub struct Switches {
            $($(#[$doc])* pub $field: bool,)*
            /// What the RTI does for a federate that is lost or leaves without resigning.
            pub automatic_resign_action: ResignAction,
        }

        impl Switches {
            /// Whether `switch` is on.
            pub fn is_on(&self, switch: Switch) -> bool {
                match switch {
                    $(Switch::$variant => self.$field,)*
                }
            }

            fn new(is_on: impl Fn(Switch) -> bool, automatic_resign_action: ResignAction) -> Self {
                Self { $($field: is_on(Switch::$variant),)* automatic_resign_action }
            }
        }
    };
}

switches! {
    /// Discovering an object asks its owners for updates.
    AutoProvide auto_provide "autoProvide",
    /// Callbacks carry the regions that the data was sent with.
    ConveyRegionDesignatorSets convey_region_designator_sets "conveyRegionDesignatorSets",
    /// Callbacks name the sender. From 2025 on they always do.
    ConveyProducingFederate convey_producing_federate "conveyProducingFederate",
    /// Subscribers hear when attributes enter and leave scope.
    AttributeScopeAdvisory attribute_scope_advisory "attributeScopeAdvisory",
    /// Owners hear whether anybody wants their updates.
    AttributeRelevanceAdvisory attribute_relevance_advisory "attributeRelevanceAdvisory",
    /// Publishers hear whether anybody wants objects of a class.
    ObjectClassRelevanceAdvisory object_class_relevance_advisory "objectClassRelevanceAdvisory",
    /// Publishers hear whether anybody wants interactions of a class.
    InteractionRelevanceAdvisory interaction_relevance_advisory "interactionRelevanceAdvisory",
    /// The MOM reports each service call.
    ServiceReporting service_reporting "serviceReporting",
    /// The MOM reports each exception.
    ExceptionReporting exception_reporting "exceptionReporting",
    /// Service reports go to a file.
    SendServiceReportsToFile send_service_reports_to_file "sendServiceReportsToFile",
    /// Subscriptions are applied when a message is delivered and not when it is sent.
    DelaySubscriptionEvaluation delay_subscription_evaluation "delaySubscriptionEvaluation",
    /// Advisories go by the class at which a subscriber knows an object.
    AdvisoriesUseKnownClass advisories_use_known_class "advisoriesUseKnownClass",
    /// Regions may match although they do not overlap.
    AllowRelaxedDdm allow_relaxed_ddm "allowRelaxedDDM",
    /// A constrained federate may advance while nobody regulates.
    NonRegulatedGrant non_regulated_grant "nonRegulatedGrant",
}

impl Switches {
    /// The stated values over the defaults. Editions before 2025 have no non-regulated grant
    /// switch and behave as if it were on.
    pub(crate) fn resolve(table: &SwitchTable, before_2025: bool) -> Self {
        let default = |switch| before_2025 && switch == Switch::NonRegulatedGrant;
        let action = table.automatic_resign_action.as_ref();
        Self::new(
            |switch| table.flags.get(&switch).map_or(default(switch), |stated| stated.value),
            action.map_or(ResignAction::CancelThenDeleteThenDivest, |stated| stated.value),
        )
    }
}

/// The values in a 2025 federation whose modules state no switch.
impl Default for Switches {
    fn default() -> Self {
        Self::resolve(&SwitchTable::default(), false)
    }
}

impl fmt::Display for Switch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
