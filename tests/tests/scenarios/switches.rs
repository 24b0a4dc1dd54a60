//! Reading and setting switches. What each does is tested with its service group.

use crate::prelude::*;

type Get = fn(&mut blocking::Federate) -> Result<bool>;
type Set = fn(&mut blocking::Federate, bool) -> Result<()>;

const OWN: [(Switch, Get, Set); 8] = {
    use {Switch::*, blocking::Federate as F};
    [
        (
            ObjectClassRelevanceAdvisory,
            F::get_object_class_relevance_advisory_switch,
            F::set_object_class_relevance_advisory_switch,
        ),
        (
            AttributeRelevanceAdvisory,
            F::get_attribute_relevance_advisory_switch,
            F::set_attribute_relevance_advisory_switch,
        ),
        (
            AttributeScopeAdvisory,
            F::get_attribute_scope_advisory_switch,
            F::set_attribute_scope_advisory_switch,
        ),
        (
            InteractionRelevanceAdvisory,
            F::get_interaction_relevance_advisory_switch,
            F::set_interaction_relevance_advisory_switch,
        ),
        (
            ConveyRegionDesignatorSets,
            F::get_convey_region_designator_sets_switch,
            F::set_convey_region_designator_sets_switch,
        ),
        (ServiceReporting, F::get_service_reporting_switch, F::set_service_reporting_switch),
        (ExceptionReporting, F::get_exception_reporting_switch, F::set_exception_reporting_switch),
        (
            SendServiceReportsToFile,
            F::get_send_service_reports_to_file_switch,
            F::set_send_service_reports_to_file_switch,
        ),
    ]
};

const SHARED: [(Switch, Get); 5] = {
    use {Switch::*, blocking::Federate as F};
    [
        (AutoProvide, F::get_auto_provide_switch),
        (DelaySubscriptionEvaluation, F::get_delay_subscription_evaluation_switch),
        (AdvisoriesUseKnownClass, F::get_advisories_use_known_class_switch),
        (AllowRelaxedDdm, F::get_allow_relaxed_ddm_switch),
        (NonRegulatedGrant, F::get_non_regulated_grant_switch),
    ]
};

fn all() -> impl Iterator<Item = (Switch, Get)> {
    OWN.into_iter().map(|(switch, get, _)| (switch, get)).chain(SHARED)
}

#[track_caller]
fn switched_on(federate: &mut Actor) -> Vec<Switch> {
    all().filter(|(_, get)| get(federate).unwrap()).map(|(switch, _)| switch).collect()
}

#[apply(scenario)]
fn every_switch_starts_as_the_fom_says(rti: &Rti) {
    for (switch, _) in all() {
        let federation = rti.federation_of([sample_module()]).named(switch.name());
        assert_eq!(switched_on(&mut federation.switch(switch, true).member("a")?), [switch]);
    }
}

#[apply(scenario)]
fn a_federate_sets_its_own_switches_and_nobody_elses(rti: &Rti) {
    let [mut a, mut b] = rti.federation_of([sample_module()]).join(["a", "b"])?;
    for (switch, _, set) in OWN {
        set(&mut a, true)?;
        set(&mut a, true)?;
        assert_eq!(switched_on(&mut a), [switch]);
        assert_eq!(switched_on(&mut b), []);
        set(&mut a, false)?;
    }
    assert_eq!(switched_on(&mut a), []);
}
