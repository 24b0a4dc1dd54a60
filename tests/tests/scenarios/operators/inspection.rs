//! Lists of members, flows, objects, regions and saves.

use std::collections::BTreeSet;

use rti_protocol::admin::Party;

use super::*;
use crate::{
    regions::{place, watch},
    saves::*,
    traffic::*,
};

const NAME: &str = Federation::NAME;

#[apply(scenario)]
fn counts_are_current_also_for_sends_that_repeat_a_route(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish_interaction("Note.Memo")?;
    b.subscribe_interaction("Note")?;
    b.subscribe("Beacon", ["Light"])?;
    let series = Series::new("Note.Memo", 8)?;
    series.send(&mut a, 50)?;
    (0..50).try_for_each(|_| b.next_callback().map(drop))?;

    let directory = rti.server().directory();
    // Looking twice counts nothing twice.
    for _ in 0..2 {
        let counts =
            block_on(directory.federates(NAME))?.into_iter().map(|it| (it.sent, it.received));
        assert_eq!(Vec::from_iter(counts), [(50, 0), (0, 50)]);
    }
    let brief =
        |parties: &[Party]| {
            Vec::from_iter(parties.iter().map(|it| {
                format!("{} {} {:?} {}", it.federate, it.class, it.attributes, it.messages)
            }))
        };
    let [beacon, memo] = &block_on(directory.flows(NAME))?[..] else { panic!("two flows") };
    assert!(beacon.publishers.is_empty());
    assert_eq!(brief(&beacon.subscribers), [r#"b HLAobjectRoot.Beacon ["Light"] 0"#]);
    assert_eq!(brief(&memo.publishers), ["a HLAinteractionRoot.Note.Memo [] 50"]);
    assert_eq!(brief(&memo.subscribers), ["b HLAinteractionRoot.Note [] 50"]);
}

#[apply(scenario)]
fn the_latest_five_exceptions_are_kept(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    (0..7).for_each(|n| drop(a.get_federate_handle(format!("x{n}")).fails_with(NameNotFound)));
    let exceptions = block_on(rti.server().directory().federates(NAME))?.remove(0).exceptions;
    let details = Vec::from_iter((2..7).map(|n| format!("no member is called \"x{n}\"")));
    assert_eq!(Vec::from_iter(exceptions.iter().map(|it| it.details.clone())), details);
    assert_eq!(exceptions[0].exception, "NameNotFound");
}

#[test]
fn a_search_goes_through_any_number_of_objects() -> Outcome {
    const COUNT: usize = 100_000;
    let rti = Rti::start(Link::EMBEDDED, |_| {});
    let mut a = rti.federation().member("a")?;
    a.publish(AIRCRAFT, ["Position"])?;
    a.publish("Beacon", ["Light"])?;
    let classes = [a.get_object_class_handle(AIRCRAFT)?, a.get_object_class_handle("Beacon")?];
    (0..COUNT).try_for_each(|n| a.register_object_instance(classes[n % 2]).map(drop))?;
    a.flush()?;
    let find = |class, name, offset, limit| {
        let window = rti_protocol::admin::Window { offset, limit };
        let page = block_on(rti.server().directory().objects(NAME, class, name, window)).unwrap();
        (page.total, Vec::from_iter(page.items.into_iter().map(|object| object.name)))
    };
    assert_eq!(find(None, "", COUNT - 1, 5), (COUNT, vec![format!("HLAobject1-{COUNT}")]));
    assert_eq!(find(Some(VEHICLE), "", 1, 1), (COUNT / 2, vec!["HLAobject1-3".into()]));
    assert_eq!(find(Some("Beacon"), "OBJECT1-9999", 0, 1), (5, vec!["HLAobject1-99990".into()]));
    assert_eq!(BTreeSet::from_iter(find(None, "", 4000, usize::MAX).1).len(), 1000);
    Ok(())
}

#[apply(scenario)]
fn objects_and_regions_show_their_owners_and_ranges(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    place(&mut a, 5..15)?;
    watch(&mut b, 0..10)?;
    let directory = rti.server().directory();
    let objects = block_on(directory.objects(NAME, None, "", Default::default()))?;
    let area = |lower, upper| serde_json::json!([{ "dimension": "Area", "lower": lower, "upper": upper, "bound": 100 }]);
    assert_eq!(
        serde_json::to_value(objects.items)?,
        serde_json::json!([{
            "handle": "1-1", "name": "HLAobject1-1", "class": "HLAobjectRoot.Vehicle", "deleted": false,
            "owners": [{ "federate": "a", "attributes": [PRIVILEGE, "Callsign", "Position"] }],
            "known_by": ["a", "b"],
            "regions": [{ "handle": "1-1", "attributes": ["Position"], "ranges": area(5, 15) }],
        }])
    );
    assert_eq!(
        serde_json::to_value(block_on(directory.regions(NAME, None, Default::default()))?.items)?,
        serde_json::json!([
            { "handle": "1-1", "federate": "a", "ranges": area(5, 15), "subscriptions": [], "objects": 1 },
            { "handle": "2-1", "federate": "b", "ranges": area(0, 10), "subscriptions": ["HLAobjectRoot.Vehicle"], "objects": 0 },
        ])
    );
    assert_eq!(block_on(directory.regions(NAME, Some("b"), Default::default()))?.total, 1);
}

#[apply(scenario)]
fn saves_are_listed_by_their_exact_labels_also_when_the_federation_has_ended(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let labels = ["at noon", "Übung/1"];
    labels.into_iter().try_for_each(|label| save([&mut a], label))?;
    let saves = || block_on(rti.server().directory().saves(NAME));
    a.request_federation_save("third")?;
    assert_eq!(
        saves()?.saving.map(|it| (it.label, it.working)),
        Some(("third".into(), vec!["a".into()]))
    );

    a.resign_federation_execution(NoAction)?;
    a.destroy_federation_execution(NAME)?;
    let stored = saves()?.stored.into_iter().filter_map(|save| save.label);
    assert_eq!(BTreeSet::from_iter(stored), labels.map(String::from).into());
}
