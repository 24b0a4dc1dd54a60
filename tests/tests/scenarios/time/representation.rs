//! Integer and floating-point time, at their edges.

use super::*;

fn floating(rti: &Rti) -> Federation<'_> {
    talking(rti).time_type(TimeType::Float64)
}

#[apply(scenario)]
fn integer_time_is_exact_beyond_what_a_double_holds(rti: &Rti) {
    let odd = (1_i64 << 53) + 1;
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    for federate in [&sender, &receiver] {
        assert_eq!(federate.membership().unwrap().time_type, TimeType::Integer64);
    }
    sender.send_at(odd, "Ping")?;
    sender.time_advance_request(odd + 1)?;
    receiver.time_advance_request(odd - 1)?;
    receiver.hears([grant(odd - 1)]);
    receiver.time_advance_request(odd)?;
    receiver.hears([interaction("Ping").at(odd), grant(odd)]);
    assert!(matches!(receiver.query_logical_time()?, LogicalTime::Integer64(_)));
}

#[apply(scenario)]
fn floating_point_times_are_compared_without_tolerance(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(floating(rti), 0)?;
    sender.send_at(0.1 + 0.2, "Ping")?;
    sender.time_advance_request(1)?;
    receiver.time_advance_request(0.3)?;
    receiver.hears([grant(0.3)]);
    receiver.next_message_request(1)?;
    receiver.hears([interaction("Ping").at(0.1 + 0.2), grant(0.1 + 0.2)]);
}

#[apply(scenario)]
fn a_lookahead_too_small_to_add_still_moves_the_bound(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(floating(rti), 1)?;
    sender.time_advance_request_available(1e300)?;
    sender.send_at(1e300, "Ping").fails_with(InvalidLogicalTime);
    assert_eq!(receiver.query_galt()?, time(1e300_f64.next_up()));
    assert_eq!(receiver.advance_to(1e300, PATIENCE)?, 1e300);
}

#[apply(scenario)]
fn everybody_can_reach_the_final_time(rti: &Rti) {
    for (time_type, lookahead) in
        [TimeType::Integer64, TimeType::Float64].into_iter().flat_map(|it| [(it, 0), (it, 7)])
    {
        let federation = talking(rti).time_type(time_type).timed(lookahead);
        let [mut a, mut b] =
            federation.named(&format!("{time_type:?} {lookahead}")).join(["a", "b"])?;
        let last = time_type.final_time();
        a.send_at(last, "Ping")?;
        a.time_advance_request(last)?;
        b.next_message_request(last)?;
        a.hears([grant(last)]);
        b.hears([interaction("Ping").at(last), grant(last)]);
        a.send_at(last, "Ping").fails_with(InvalidLogicalTime);
    }
}

#[apply(scenario)]
fn what_is_not_a_time_is_refused(rti: &Rti) {
    let mut float = floating(rti).member("float")?;
    for bad in [f64::NAN, f64::INFINITY, -1.0] {
        float.time_advance_request(bad).fails_with(InvalidLogicalTime);
        float.send_at(bad, "Note").fails_with(InvalidLogicalTime);
        float.enable_time_regulation(bad).fails_with(InvalidLookahead);
    }
    float.time_advance_request(-0.0)?;
    float.hears([like!(TimeAdvanceGrant { time } if time.as_f64().to_bits() == 0)]);

    let mut integer = talking(rti).named("whole").member("integer")?;
    assert!(integer.time_advance_request(0.5).fails_with(InvalidLogicalTime).contains("whole"));
}
