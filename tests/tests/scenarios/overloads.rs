//! Each form of creating and of joining a federation.

use crate::prelude::*;

/// A MIM with one class more than the standard one.
fn extended_mim() -> FomModule {
    let tables = "<objects><objectClass><name>HLAobjectRoot</name>
        <objectClass><name>HLAmanager</name><objectClass><name>Site</name>
          <attribute><name>Town</name><dataType>HLAopaqueData</dataType>
            <transportation>HLAreliable</transportation><order>Receive</order></attribute>
        </objectClass></objectClass></objectClass></objects>";
    module("site-mim.xml", tables)
}

#[apply(scenario)]
fn a_federation_has_the_modules_mim_and_time_type_that_it_was_created_with(rti: &Rti) {
    let mut a = rti.connect("a")?;
    for time_type in [TimeType::Float64, TimeType::Integer64] {
        let one = FederationSpec::new("Exercise").module(sample_module()).time_type(time_type);
        let several = one.clone().module(extras());
        for (spec, has_extras, has_site) in [
            (one.clone(), false, false),
            (several, true, false),
            (one.mim(extended_mim()), false, true),
        ] {
            a.create_federation_execution(&spec)?;
            a.join_federation_execution("a", "actor", "Exercise")?;
            assert_eq!(a.membership().unwrap().time_type, time_type);
            assert_eq!(a.get_interaction_class_handle("Blast").is_ok(), has_extras);
            assert_eq!(a.publish("HLAmanager.Site", ["Town"]).is_ok(), has_site);
            a.get_object_class_handle("HLAmanager.HLAfederate")?;
            a.resign_federation_execution(NoAction)?;
            a.destroy_federation_execution("Exercise")?;
        }
    }
}

#[apply(scenario)]
fn a_federate_without_a_name_can_bring_modules(rti: &Rti) {
    let (mut a, mut b) = (rti.federation().member("a")?, rti.connect("b")?);
    let handle =
        b.join_federation_execution_with_modules("", "actor", Federation::NAME, [extras()])?;
    assert_eq!(a.get_federate_name(handle)?, b.membership().unwrap().name);
    assert_eq!(a.get_interaction_class_handle("Blast")?, b.get_interaction_class_handle("Blast")?);
}
