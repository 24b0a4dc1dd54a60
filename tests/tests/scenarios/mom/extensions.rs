//! What a FOM adds to the MOM's classes.

use super::*;

/// A module that adds `content` to the interaction class at `path` below `HLAfederate`.
fn extending(path: [&str; 2], content: &str) -> FomModule {
    let above = ["HLAinteractionRoot", "HLAmanager", "HLAfederate"].into_iter().chain(path);
    let wrap = |inner, name| format!("<interactionClass name='{name}'>{inner}</interactionClass>");
    let classes = above.rev().fold(content.to_owned(), wrap);
    module(path[1], &format!("<interactions>{classes}</interactions>"))
}

#[apply(scenario)]
fn an_added_subclass_is_obeyed_as_its_parent_and_added_parameters_are_for_federates(rti: &Rti) {
    let reason = "<parameter name='Reason'/>";
    let urgent = "<interactionClass name='Urgent'><parameter name='Level'/></interactionClass>";
    let mut a = rti.federation().member("a")?;
    let mut w = rti.connect("w")?;
    let modules = [
        extending(["HLAservice", "HLAtimeAdvanceRequest"], &format!("{reason}{urgent}")),
        extending(["HLAreport", "HLAreportInteractionPublication"], reason),
    ];
    w.join_federation_execution_with_modules("w", "t", Federation::NAME, modules)?;
    let request = "HLAmanager.HLAfederate.HLAservice.HLAtimeAdvanceRequest";
    a.subscribe_interaction(request)?;
    let values = [("HLAtimeStamp", time(4)), ("Reason", "why".into()), ("Level", "high".into())];
    steer(&mut w, 1, "timeAdvanceRequest.Urgent", values)?;
    let (federate, at) = (("HLAfederate", "\0\0\0\x04\0\0\0\x01"), "\0\0\0\x08\0\0\0\0\0\0\0\x04");
    a.hears([
        interaction(request).with([federate, ("HLAtimeStamp", at), ("Reason", "why")]),
        grant(4),
    ]);

    watch(&mut w, ["HLAreportInteractionPublication"])?;
    let empty = named([("HLAinteractionClassList", words([0]))]);
    assert_eq!(ask(&mut w, 1, "Publications", [])?, [empty]);
}

#[apply(scenario)]
fn an_added_object_class_is_for_federates_to_register_and_to_update(rti: &Rti) {
    let added = "<objects><objectClass name='HLAobjectRoot'><objectClass name='HLAmanager'><objectClass name='HLAfederate'><objectClass name='Proxy'><attribute name='Load'/></objectClass></objectClass></objectClass></objectClass></objects>";
    let [mut a, mut w] = rti.federation().module(module("added.xml", added)).join(["a", "w"])?;
    let proxy = format!("{FEDERATE}.Proxy");
    a.publish(&proxy, ["HLAfederateName", "Load"])?;
    let object = a.register(&proxy)?;
    w.subscribe(FEDERATE, ["HLAfederateName"])?;
    w.hears([object_of(1), object_of(2), object].map(|it| discovery(it, FEDERATE)));
    let (class, attributes) = w.attributes(FEDERATE, ["HLAfederateName"])?;
    w.request_class_attribute_value_update(class, &attributes, "")?;
    assert_eq!(messages(&mut w), ["a", "w"].map(|it| named([("HLAfederateName", text(it))])));
    a.hears([Share { object, attributes }.to_provide("")]);
}
