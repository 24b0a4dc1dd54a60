//! The FOM modules that create and join bring.

use crate::prelude::*;

fn objects(classes: &str) -> String {
    format!("<objects><objectClass><name>HLAobjectRoot</name>{classes}</objectClass></objects>")
}

fn class(name: &str, content: &str) -> String {
    format!("<objectClass><name>{name}</name>{content}</objectClass>")
}

fn attribute(name: &str, order: &str, transportation: &str) -> String {
    format!(
        "<attribute><name>{name}</name><dataType>HLAopaqueData</dataType>\
         <transportation>{transportation}</transportation><order>{order}</order></attribute>"
    )
}

fn plain(name: &str) -> String {
    attribute(name, "Receive", "HLAreliable")
}

/// Adds `Vehicle.Ship` and `Hail` to the sample.
fn harbour() -> FomModule {
    let ships = objects(&class("Vehicle", &class("Ship", &(plain("Draught") + &plain("Flag")))));
    let hails = "<interactions><interactionClass><name>HLAinteractionRoot</name>
        <interactionClass><name>Hail</name>
          <transportation>HLAreliable</transportation><order>Receive</order>
          <parameter><name>From</name><dataType>HLAopaqueData</dataType></parameter>
          <parameter><name>To</name><dataType>HLAopaqueData</dataType></parameter>
        </interactionClass></interactionClass></interactions>";
    module("harbour.xml", &(ships + hails))
}

fn join_with<const N: usize>(rti: &Rti, name: &str, modules: [FomModule; N]) -> Result<Actor> {
    let mut actor = rti.connect(name)?;
    actor.join_federation_execution_with_modules(name, "actor", Federation::NAME, modules)?;
    Ok(actor)
}

#[apply(scenario)]
fn a_module_given_at_join_means_the_same_to_everybody(rti: &Rti) {
    let mut manager = rti.federation().member("manager")?;
    let before = manager.attributes(GLIDER, ["Position", "Lift"])?;
    let [mut a, mut b] = [join_with(rti, "a", [harbour()])?, join_with(rti, "b", [harbour()])?];
    let handles = [&mut manager, &mut a, &mut b].map(|federate| -> Result<_> {
        let hail = federate.get_interaction_class_handle("Hail")?;
        let ship = federate.attributes("Vehicle.Ship", ["Draught", "Flag"])?;
        Ok((ship, hail, federate.get_parameter_handle(hail, "To")?))
    });
    assert!(handles.iter().all(|found| found.is_ok() && *found == handles[0]), "{handles:?}");
    assert_eq!(b.attributes(GLIDER, ["Position", "Lift"])?, before);

    a.publish("Vehicle.Ship", ["Draught", "Flag", "Callsign"])?;
    a.publish_interaction("Hail")?;
    b.subscribe("Vehicle.Ship", ["Draught", "Flag", "Callsign"])?;
    b.subscribe_interaction("Hail")?;
    let ship = a.register("Vehicle.Ship")?;
    let (values, words) =
        ([("Flag", "f"), ("Callsign", "c"), ("Draught", "d")], [("To", "b"), ("From", "a")]);
    a.update(ship, values)?;
    a.send_with("Hail", words)?;
    b.hears([
        discovery(ship, "Vehicle.Ship"),
        reflection(ship, values),
        interaction("Hail").with(words),
    ]);
}

#[apply(scenario)]
fn an_earlier_subscription_covers_a_subclass_that_comes_later(rti: &Rti) {
    let mut early = rti.federation().member("early")?;
    early.subscribe(VEHICLE, ["Callsign"])?;
    let mut late = join_with(rti, "late", [harbour()])?;
    late.publish("Vehicle.Ship", ["Callsign"])?;
    let ship = late.register("Vehicle.Ship")?;
    early.hears([discovery(ship, VEHICLE)]);
}

#[apply(scenario)]
fn a_module_stays_after_its_supplier_has_left(rti: &Rti) {
    let _founder = rti.federation().member("founder")?;
    let hail = join_with(rti, "supplier", [harbour()])?.get_interaction_class_handle("Hail")?;
    assert_eq!(rti.federation().member("late")?.get_interaction_class_handle("Hail")?, hail);
}

#[apply(scenario)]
fn a_join_that_fails_adds_none_of_its_modules(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let clash = module("clash.xml", &objects(&class("Vehicle", &plain("Position"))));
    join_with(rti, "a", [harbour()]).fails_with(FederateNameAlreadyInUse);
    join_with(rti, "b", [harbour(), clash]).fails_with(InconsistentFOM);
    join_with(rti, "b", [harbour(), FomModule::new("torn.xml", "<objectM")])
        .fails_with(ErrorReadingFOM);
    a.get_interaction_class_handle("Hail").fails_with(NameNotFound);
    a.get_federate_handle("b").fails_with(NameNotFound);
}

#[apply(scenario)]
fn a_definition_may_be_repeated_but_not_changed(rti: &Rti) {
    let radio = |reliable| {
        let row = format!("<name>Radio</name><reliable>{reliable}</reliable>");
        format!("<transportations><transportation>{row}</transportation></transportations>")
    };
    let _a = rti.federation().module(module("radio.xml", &radio("Yes"))).member("a")?;
    let light = |attribute: String| objects(&class("Beacon", &attribute));
    let area = |bound, range| {
        let row =
            format!("<name>Area</name><upperBound>{bound}</upperBound><value>{range}</value>");
        format!("<dimensions><dimension>{row}</dimension></dimensions>")
    };
    for changed in [
        light(attribute("Light", "TimeStamp", "HLAreliable")),
        light(attribute("Light", "Receive", "HLAbestEffort")),
        area(99, "Excluded"),
        area(100, "[1..5)"),
        radio("No"),
        "<updateRates><updateRate><name>Slow</name><rate>2</rate></updateRate></updateRates>"
            .into(),
        "<switches><nonRegulatedGrant isEnabled='false'/></switches>".into(),
    ] {
        let cause =
            join_with(rti, "b", [module("changed.xml", &changed)]).fails_with(InconsistentFOM);
        assert!(cause.contains("changed.xml"), "{cause}");
    }
    let retyped = light(plain("Light").replace("HLAopaqueData", "HLAunicodeString"));
    join_with(rti, "b", [sample_module(), module("retyped.xml", &retyped)])?;
}

#[apply(scenario)]
fn a_later_module_adds_an_attribute_that_live_objects_have_unowned(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let old = watched_vehicle(&mut a, &mut b)?;
    join_with(rti, "c", [module("more.xml", &objects(&class("Vehicle", &plain("Colour"))))])?;
    a.publish(VEHICLE, ["Colour"])?;
    b.subscribe(VEHICLE, ["Colour"])?;
    a.update(old, [("Colour", "red")]).fails_with(AttributeNotOwned);
    let new = watched_vehicle(&mut a, &mut b)?;
    a.update(new, [("Colour", "red")])?;
    b.hears([reflection(new, [("Colour", "red")])]);
}

#[apply(scenario)]
fn a_federation_is_not_created_from_bad_modules(rti: &Rti) {
    let mut a = rti.connect("a")?;
    let spec = || FederationSpec::new("Exercise");
    let torn = FomModule::new("torn.xml", "<objectModel>\n<objects>\n</objectModel>");
    let standard = FomModule { name: "HLAstandardMIM".into(), ..sample_module() };
    let mut create = |spec| a.create_federation_execution(&spec);

    create(spec()).fails_with(InvalidFOM);
    let cause = create(spec().module(torn.clone())).fails_with(ErrorReadingFOM);
    assert!(cause.contains("torn.xml:3"), "{cause}");
    create(spec().module(sample_module()).mim(torn)).fails_with(ErrorReadingMIM);
    create(spec().module(sample_module()).mim(standard)).fails_with(DesignatorIsHLAstandardMIM);
    spec().module_file("no such file.xml").fails_with(CouldNotOpenFOM);
    spec().mim_file("no such file.xml").fails_with(CouldNotOpenMIM);
    a.list_federation_executions()?;
    a.hears([ReportFederationExecutions { report: Vec::new() }]);
}

#[apply(scenario)]
fn a_class_that_is_only_a_name_stays_empty_until_a_module_defines_it(rti: &Rti) {
    let mut a = rti.federation_of([harbour()]).member("a")?;
    let ship = a.get_object_class_handle("Vehicle.Ship")?;
    a.get_attribute_handle(ship, "Position").fails_with(NameNotFound);
    join_with(rti, "b", [sample_module()])?;
    a.publish("Vehicle.Ship", ["Position"])?;
}

#[apply(scenario)]
fn a_switch_that_was_left_out_keeps_its_default_whatever_joins(rti: &Rti) {
    let mut a = rti.federation_of([sample_module()]).member("a")?;
    assert_eq!(a.get_automatic_resign_directive()?, CancelThenDeleteThenDivest);
    let switches = "<switches><nonRegulatedGrant isEnabled='true'/>\
                    <automaticResignAction resignAction='NoAction'/></switches>";
    let mut b = join_with(rti, "b", [module("switches.xml", switches)])?;
    assert_eq!(b.get_automatic_resign_directive()?, CancelThenDeleteThenDivest);
    b.become_constrained(PATIENCE)?;
    b.time_advance_request(1)?;
    b.hears_nothing();
}

#[apply(scenario)]
fn the_fom_seeds_each_federates_own_resign_directive(rti: &Rti) {
    // With no attribute, the element means no action.
    let switches = module("resign.xml", "<switches><automaticResignAction/></switches>");
    let [mut a, mut b] = rti.federation().module(switches).join(["a", "b"])?;
    a.set_automatic_resign_directive(DeleteObjects)?;
    assert_eq!(a.get_automatic_resign_directive()?, DeleteObjects);
    assert_eq!(b.get_automatic_resign_directive()?, NoAction);
}

/// Two federates find and publish these attributes of `leaf`, and each reflects the other's.
fn attributes_of_a_leaf_are_usable<const N: usize>(
    federation: &Federation,
    leaf: &str,
    names: [&str; N],
) -> Outcome {
    let [mut a, mut b] = federation.join(["a", "b"])?;
    for federate in [&mut a, &mut b] {
        let (class, attributes) = federate.attributes(leaf, names)?;
        assert_eq!(attributes.len(), N);
        federate.get_attribute_handle(class, "Missing").fails_with(NameNotFound);
        federate.publish(leaf, names)?;
        federate.subscribe(leaf, names)?;
    }
    let object = a.register(leaf)?;
    a.update(object, names.map(|name| (name, name)))?;
    b.hears([discovery(object, leaf), reflection(object, names.map(|name| (name, name)))]);
    Ok(())
}

#[apply(scenario)]
fn a_leaf_of_a_deep_modular_tree_has_all_its_inherited_attributes(rti: &Rti) {
    let levels = ["Entity", "Physical", "Platform", "Air", "Rotary", "Drone"];
    let attributes = ["Identity", "Mass", "Crew", "Ceiling", "Blades", "Range"];
    // Each module defines one level under the bare names of those above it. The deepest comes first.
    let modules = (0..levels.len()).rev().map(|depth| {
        let nested = levels[..=depth]
            .iter()
            .rfold(plain(attributes[depth]), |inner, name| class(name, &inner));
        module(&format!("{}.xml", levels[depth]), &objects(&nested))
    });
    attributes_of_a_leaf_are_usable(&rti.federation_of(modules), &levels.join("."), attributes)?;
}

#[apply(scenario)]
#[ignore = "needs the RPR FOM 2.0 modules in $PARTITA_MODELS/rpr2-modules"]
fn an_rpr_aircraft_has_all_its_inherited_attributes(rti: &Rti) {
    let folder = std::path::Path::new(&std::env::var("PARTITA_MODELS")?).join("rpr2-modules");
    let mut modules = Vec::new();
    for entry in folder.read_dir()? {
        modules.push(read_module(entry?.path())?);
    }
    attributes_of_a_leaf_are_usable(
        &rti.federation_of(modules),
        "BaseEntity.PhysicalEntity.Platform.Aircraft",
        ["EntityType", "Spatial", "Marking", "DamageState", "AfterburnerOn"],
    )?;
}
