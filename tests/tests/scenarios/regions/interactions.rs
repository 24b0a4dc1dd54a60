//! Which regions overlap, shown with interactions.

use super::*;

/// `a` publishes `class`, and `b` has declared nothing.
fn pair(federation: Federation<'_>, class: &str) -> Result<[Actor; 2]> {
    let [mut a, b] = federation.join(["a", "b"])?;
    a.publish_interaction(class).map(|()| [a, b])
}

/// Whether `receiver` gets an interaction that is sent with a region of these ranges.
fn reaches<const N: usize>(
    [sender, receiver]: &mut [Actor; 2],
    class: &str,
    ranges: [(&str, Range<u32>); N],
) -> Result<bool> {
    let region = sender.region(ranges)?;
    send_within(sender, class, [region])?;
    let count = receiver.heard().len();
    assert!(count <= 1, "it arrived {count} times");
    Ok(count == 1)
}

#[apply(scenario)]
fn regions_must_share_a_dimension_and_overlap_in_all_that_they_share(rti: &Rti) {
    // Matching is exact even where the FOM would allow more.
    let mut both = pair(with_extras(rti).switch(Switch::AllowRelaxedDdm, true), "Blast")?;
    let square = listen(&mut both[1], "Blast", [("X", 5..10), ("Y", 5..10)])?;
    for (x, y, overlaps) in
        [(0..5, 5..10, false), (0..6, 9..20, true), (10..11, 5..10, false), (5..10, 0..5, false)]
    {
        assert_eq!(reaches(&mut both, "Blast", [("X", x), ("Y", y)])?, overlaps);
    }
    assert!(reaches(&mut both, "Blast", [("Y", 9..10)])?);

    both[1].move_region(square, [("Y", 50..60)])?;
    listen(&mut both[1], "Blast", [("X", 0..100)])?;
    assert!(!reaches(&mut both, "Blast", [("Y", 9..10)])?);
}

#[apply(scenario)]
fn an_omitted_dimension_takes_its_default_range(rti: &Rti) {
    let mut both = pair(with_extras(rti), "Alarm")?;
    listen(&mut both[1], "Alarm", [("X", 0..10)])?;
    assert!(reaches(&mut both, "Alarm", [("Floor", 1..2)])?);
    assert!(!reaches(&mut both, "Alarm", [("X", 0..10), ("Floor", 2..3)])?);
    assert!(reaches(&mut both, "Alarm", [])?);
}

#[apply(scenario)]
fn the_default_region_meets_every_region_that_has_a_dimension(rti: &Rti) {
    let mut both = pair(with_extras(rti), "Blast")?;
    listen(&mut both[1], "Blast", [])?;
    both[0].send("Blast")?;
    both[1].hears_nothing();
    listen(&mut both[1], "Blast", [("X", 0..1)])?;
    both[0].send("Blast")?;
    both[1].hears([interaction("Blast")]);

    both[1].subscribe_interaction("Blast")?;
    assert!(reaches(&mut both, "Blast", [("Y", 99..100)])?);
    assert!(!reaches(&mut both, "Blast", [])?);
}

#[apply(scenario)]
fn a_set_of_regions_overlaps_if_any_does_and_an_empty_one_never(rti: &Rti) {
    let [mut a, mut b] = pair(rti.federation(), "Note")?;
    let note = b.get_interaction_class_handle("Note")?;
    b.subscribe_interaction_class_with_regions(note, [], true)?;
    a.send("Note")?;
    for channel in [3..4, 3..5] {
        listen(&mut b, "Note", [("Channel", channel)])?;
    }
    let [far, near] = [a.region([("Channel", 0..1)])?, a.region([("Channel", 3..4)])?];
    b.unsubscribe_interaction_class_with_regions(note, [])?;
    send_within(&mut a, "Note", [far, near])?;
    b.hears([interaction("Note")]);
    b.subscribe_interaction("Note")?;
    send_within(&mut a, "Note", [])?;
    b.hears_nothing();
}

#[apply(scenario)]
fn subscriptions_with_and_without_regions_add_up_and_end_separately(rti: &Rti) {
    let mut both = pair(rti.federation(), "Note")?;
    let note = both[1].get_interaction_class_handle("Note")?;
    let region = listen(&mut both[1], "Note", [("Channel", 0..5)])?;
    let hears =
        |both: &mut _| [0..1, 7..8].map(|it| reaches(both, "Note", [("Channel", it)]).unwrap());
    both[1].subscribe_interaction("Note")?;
    assert_eq!(hears(&mut both), [true, true]);
    both[1].unsubscribe_interaction("Note")?;
    assert_eq!(hears(&mut both), [true, false]);
    both[1].subscribe_interaction("Note")?;
    both[1].unsubscribe_interaction_class_with_regions(note, [region])?;
    assert_eq!(hears(&mut both), [true, true]);
}

#[apply(scenario)]
fn an_interaction_is_promoted_to_the_nearest_class_whose_region_overlaps(rti: &Rti) {
    let [mut a, mut b] = pair(rti.federation(), "Note.Memo")?;
    listen(&mut b, "Note.Memo", [("Channel", 0..2)])?;
    listen(&mut b, "Note", [("Channel", 0..5)])?;
    for channel in [1..2, 4..5, 5..6] {
        let region = a.region([("Channel", channel)])?;
        send_within(&mut a, "Note.Memo", [region])?;
    }
    b.hears([interaction("Note.Memo"), interaction("Note")]);
}

#[apply(scenario)]
fn a_subscriber_with_many_regions_is_matched_exactly_as_they_move(rti: &Rti) {
    let mut both = pair(with_extras(rti), "Blast")?;
    let cell = |x: u32, y: u32| [("X", x..x + 1), ("Y", y..y + 1)];
    for n in 0..20 {
        let region = listen(&mut both[1], "Blast", cell(n, n))?;
        if n % 2 == 1 {
            both[1].move_region(region, cell(n, 50))?;
        }
    }
    for n in 0..20 {
        assert_eq!(reaches(&mut both, "Blast", cell(n, n))?, n % 2 == 0);
        assert_eq!(reaches(&mut both, "Blast", cell(n, 50))?, n % 2 == 1);
    }
}

#[apply(scenario)]
fn a_queued_interaction_keeps_the_regions_that_it_was_sent_with(rti: &Rti) {
    let federation = with_extras(rti).timed(1).switch(Switch::ConveyRegionDesignatorSets, true);
    let [mut a, mut b] = pair(federation, "Blast")?;
    listen(&mut b, "Blast", [("X", 0..5)])?;
    let (blast, region) = (a.get_interaction_class_handle("Blast")?, a.region([("X", 4..6)])?);
    a.send_interaction_with_regions_and_time(blast, ParameterValues::default(), [region], "", 5)?;
    a.move_region(region, [("X", 50..60)])?;
    a.delete_region(region)?;
    a.time_advance_request(5)?;
    b.time_advance_request(5)?;
    let sent = extent(&mut b, [("X", 4..6)])?;
    b.hears([interaction("Blast").at(5).conveying(Some(&[sent])), grant(5)]);
}

#[apply(scenario)]
fn regions_are_conveyed_completed_and_only_to_those_who_ask(rti: &Rti) {
    let [mut a, mut b, mut c] =
        with_extras(rti).exchanging(["Alarm", "Ping"]).join(["a", "b", "c"])?;
    b.set_convey_region_designator_sets_switch(true)?;
    let region = a.region([("X", 4..6)])?;
    send_within(&mut a, "Alarm", [region])?;
    a.send("Alarm")?;
    a.send("Ping")?;
    let sent = extent(&mut b, [("X", 4..6), ("Floor", 0..2)])?;
    b.hears([
        interaction("Alarm").conveying(Some(&[sent])),
        interaction("Alarm").conveying(Some(&[])),
        interaction("Ping").conveying(None),
    ]);
    c.hears(["Alarm", "Alarm", "Ping"].map(|class| interaction(class).conveying(None)));
}
