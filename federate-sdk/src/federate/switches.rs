//! The switches, each under the standard's name.

use rti_protocol::{FederationCall::*, *};

macro_rules! federate_switches {
    ($($switch:ident: $get:ident, $set:ident, $what:literal;)*) => {
        both!(impl Federate {$(
            #[doc = concat!("Whether ", $what, ".")]
            pub async fn $get(&mut self) -> Result<bool> {
                self.ask(GetFederateSwitch { switch: FederateSwitch::$switch }).await
            }

            #[doc = concat!("Sets whether ", $what, ".")]
            pub async fn $set(&mut self, on: bool) -> Result<()> {
                self.ask(SetFederateSwitch { switch: FederateSwitch::$switch, on }).await
            }
        )*});
    };
}

federate_switches! {
    ObjectClassRelevanceAdvisory: get_object_class_relevance_advisory_switch,
        set_object_class_relevance_advisory_switch,
        "this federate is told when to start and stop registering objects";
    AttributeRelevanceAdvisory: get_attribute_relevance_advisory_switch,
        set_attribute_relevance_advisory_switch,
        "this federate is told when to turn updates on and off";
    AttributeScopeAdvisory: get_attribute_scope_advisory_switch,
        set_attribute_scope_advisory_switch,
        "this federate is told when attributes enter and leave its scope";
    InteractionRelevanceAdvisory: get_interaction_relevance_advisory_switch,
        set_interaction_relevance_advisory_switch,
        "this federate is told when to turn interactions on and off";
    ConveyRegionDesignatorSets: get_convey_region_designator_sets_switch,
        set_convey_region_designator_sets_switch,
        "messages to this federate carry the regions that they were sent with";
    ServiceReporting: get_service_reporting_switch, set_service_reporting_switch,
        "the MOM reports this federate's calls and callbacks";
    ExceptionReporting: get_exception_reporting_switch, set_exception_reporting_switch,
        "the MOM reports this federate's exceptions";
    SendServiceReportsToFile: get_send_service_reports_to_file_switch,
        set_send_service_reports_to_file_switch,
        "this federate's service reports go to a file";
}

macro_rules! federation_switches {
    ($($switch:ident: $get:ident, $what:literal;)*) => {
        both!(impl Federate {$(
            #[doc = concat!("Whether ", $what, ".")]
            pub async fn $get(&mut self) -> Result<bool> {
                self.ask(GetFederationSwitch { switch: FederationSwitch::$switch }).await
            }
        )*});
    };
}

federation_switches! {
    AutoProvide: get_auto_provide_switch, "owners are asked for attributes that come into scope";
    DelaySubscriptionEvaluation: get_delay_subscription_evaluation_switch,
        "held messages are matched against subscriptions only when they are delivered";
    AdvisoriesUseKnownClass: get_advisories_use_known_class_switch,
        "attribute relevance goes by the class that subscribers know an object as";
    AllowRelaxedDdm: get_allow_relaxed_ddm_switch, "the FOM would allow inexact region matching";
    NonRegulatedGrant: get_non_regulated_grant_switch,
        "a constrained federate advances although nobody else regulates";
}
