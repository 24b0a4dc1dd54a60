//! Reserving object names, and registering under them.

use futures_util::FutureExt;

use crate::{prelude::*, traffic::async_member};

fn reserved(name: &str) -> Callback {
    ObjectInstanceNameReservationSucceeded { name: name.into() }
}

fn taken(name: &str) -> Callback {
    ObjectInstanceNameReservationFailed { name: name.into() }
}

fn names<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(String::from).into()
}

fn register_as(federate: &mut Actor, name: &str) -> Result<ObjectInstanceHandle> {
    let (class, position) = federate.attributes(VEHICLE, ["Position"])?;
    federate.publish_object_class_attributes(class, position)?;
    federate.register_object_instance_with_name(class, name)
}

#[apply(scenario)]
fn a_name_is_held_by_one_federate_until_it_is_released(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.reserve_object_instance_name("Lark")?;
    a.reserve_object_instance_name("Lark")?;
    a.hears([reserved("Lark"), taken("Lark")]);
    b.reserve_object_instance_name("Lark")?;
    b.release_object_instance_name("Lark").fails_with(ObjectInstanceNameNotReserved);
    a.release_object_instance_name("Lark")?;
    b.reserve_object_instance_name("Lark")?;
    b.hears([taken("Lark"), reserved("Lark")]);
}

#[apply(scenario)]
fn empty_names_and_those_of_the_standard_are_illegal(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    a.reserve_object_instance_name("").fails_with(IllegalName);
    a.reserve_object_instance_name("HLAmine").fails_with(IllegalName);
    a.reserve_multiple_object_instance_names([""; 0]).fails_with(NameSetWasEmpty);
    a.reserve_multiple_object_instance_names(names(["Lark", "HLAmine"])).fails_with(IllegalName);
    a.reserve_object_instance_name("Lark")?;
    a.hears([reserved("Lark")]);
}

#[apply(scenario)]
fn several_names_are_reserved_one_by_one_and_released_together(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    b.reserve_object_instance_name("Swift")?;
    a.reserve_multiple_object_instance_names(names(["Lark", "Swift", "Wren"]))?;
    a.hears([
        MultipleObjectInstanceNameReservationSucceeded { names: names(["Lark", "Wren"]) },
        MultipleObjectInstanceNameReservationFailed { names: names(["Swift"]) },
    ]);
    a.release_multiple_object_instance_names(names(["Lark", "Swift"]))
        .fails_with(ObjectInstanceNameNotReserved);
    a.release_multiple_object_instance_names(names(["Lark", "Wren"]))?;
    a.reserve_multiple_object_instance_names(names(["Lark"]))?;
    a.hears([MultipleObjectInstanceNameReservationSucceeded { names: names(["Lark"]) }]);
}

#[apply(scenario)]
fn registering_a_name_takes_ones_own_reservation_which_outlasts_the_object(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    register_as(&mut a, "Lark").fails_with(ObjectInstanceNameNotReserved);
    a.reserve_object_instance_name("Lark")?;
    register_as(&mut b, "Lark").fails_with(ObjectInstanceNameNotReserved);
    let first = register_as(&mut a, "Lark")?;
    register_as(&mut a, "Lark").fails_with(ObjectInstanceNameInUse);
    a.delete(first)?;
    let second = register_as(&mut a, "Lark")?;
    assert_ne!(first, second);

    b.subscribe(VEHICLE, ["Position"])?;
    b.hears([
        like!(DiscoverObjectInstance { object, name, .. } if *object == second && name == "Lark"),
    ]);
    assert_eq!(b.get_object_instance_handle("Lark")?, second);
    assert_eq!(b.get_object_instance_name(second)?, "Lark");
}

#[test]
fn a_name_that_is_reserved_and_unused_is_registered_without_waiting_for_the_rti() {
    on_link(Link::TCP, |rti| {
        let mut b = rti.federation().member("b")?;
        let (class, position) = b.attributes(VEHICLE, ["Position"])?;
        b.subscribe(VEHICLE, ["Position"])?;
        block_on(async {
            let mut a = async_member(rti, "a").await?;
            a.publish_object_class_attributes(class, position).await?;
            a.reserve_multiple_object_instance_names(names(["Lark", "Wren"])).await?;
            a.flush().await?;
            let lark =
                a.register_object_instance_with_name(class, "Lark").now_or_never().unwrap()?;
            assert_eq!(a.get_object_instance_handle("Lark").await?, lark);

            a.release_object_instance_name("Wren").await?;
            // News of a reservation that has been used or released since must not count.
            a.pending_callbacks()?;
            let mut register = async |name| a.register_object_instance_with_name(class, name).await;
            register("Lark").await.fails_with(ObjectInstanceNameInUse);
            register("Wren").await.fails_with(ObjectInstanceNameNotReserved);
            b.hears([like!(DiscoverObjectInstance { name, .. } if name == "Lark")]);
            Ok(())
        })
    });
}

#[apply(scenario)]
fn a_live_object_keeps_its_name_from_being_reserved(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.reserve_object_instance_name("Lark")?;
    let lark = register_as(&mut a, "Lark")?;
    a.release_object_instance_name("Lark")?;
    b.reserve_object_instance_name("Lark")?;
    a.delete(lark)?;
    b.reserve_object_instance_name("Lark")?;
    b.hears([taken("Lark"), reserved("Lark")]);
}

#[apply(scenario)]
fn an_unnamed_object_gets_a_name_that_nobody_can_reserve(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    let name = a.get_object_instance_name(vehicle)?;
    assert_eq!(b.get_object_instance_handle(&name)?, vehicle);
    b.reserve_object_instance_name(name).fails_with(IllegalName);
}
