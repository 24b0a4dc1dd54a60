//! Which samples are compared with which.

use super::*;

/// That `samples` pairs are compared and are all equal, and that the warnings have `warning`.
#[track_caller]
fn agree(reference: &str, candidate: &str, options: &str, samples: u32, warning: &str) {
    let x = x(&table(reference), &table(candidate), options);
    assert_eq!([&x["samples"], &x["max_error"]], [&json!(samples), &json!(0.0)], "{x:#}");
    assert!(x["warnings"].to_string().contains(warning), "{x:#}");
}

#[test]
fn the_candidate_is_interpolated_held_or_taken_as_it_is() {
    let candidate = "0,0 4,8 8,0";
    agree("0,0 1,2 2,4 3,6 4,8 6,4", candidate, "", 6, "the candidate is coarser");
    agree("0,0 1,0 4,8 7,8", candidate, "--align hold", 4, "");
    agree("0,0 1,9 4,8 7,9", candidate, "--align exact", 2, "2 of 4 samples, where the candidate");
}

#[test]
fn nothing_is_extrapolated() {
    let (reference, candidate) = ("0,9 1,1 2,2 3,9", "1,1 2,2");
    for options in ["", "--align hold"] {
        agree(
            reference,
            candidate,
            options,
            2,
            "2 of 4 samples, where the candidate has not begun",
        );
    }
    assert_near(&x(&table(reference), &table(candidate), "")["coverage"], 0.5);
}

#[test]
fn times_that_differ_by_rounding_are_the_same() {
    agree("0.1,1 0.2,5 0.30000000000000004,2", "0.1000000001,1 0.2,5 0.3,2", "", 3, "");
}

#[test]
fn an_empty_cell_is_bridged_only_by_holding() {
    agree("0,1 1, 2,3", "0,1 1,7 2,3", "", 2, "1 of 3 samples, where the reference is empty");
    agree(
        "0,1 1,7 1.5,7 2,3",
        "0,1 1,n/a 2,3",
        "",
        2,
        "2 of 4 samples, where the candidate has no",
    );
    agree("0,1 1,1 1.5,1 2,3", "0,1 1, 2,3", "--align hold", 4, "");
}

#[test]
fn what_interpolating_costs_is_told_of() {
    agree("0,0 34,34 66,66", "0,0 1,1 2,2 66,66", "", 3, "1 of 3 values are interpolated where");
    agree("1,1 3,3", "0,0 2,2 4,4", "", 2, "2 of 2 values are interpolated, which smooths");
}

#[test]
fn rows_are_sorted() {
    agree("2,4 0,0 1,2", "2,4 0,0", "", 3, "the reference's times are out of order");
}

#[test]
fn values_of_one_time_pair_off_in_order_or_else_the_last_counts() {
    let jump = "0,0 2,2 2,8 4,10";
    agree(jump, jump, "", 4, "several values for one time");
    agree("1,1 2,8 3,9", jump, "", 3, "the candidate has several values");
    agree(jump, "0,0 2,8 4,10", "", 3, "1 of 4 samples, where a later value");
    assert_near(&x(&table(jump), &table("0,0 2,3 2,8 4,10"), "")["max_error"], 1.0);
    agree("0,1 1,2", "0,1 0, 1, 1,2", "", 2, "");
}

#[test]
fn runs_that_began_at_other_times_are_compared_from_their_starts() {
    let (reference, candidate) = ("0,1 1,2", "2026-01-31T12:00:00Z,1 2026-01-31T12:00:01Z,2");
    compare(table(reference), table(candidate), "")
        .ends(1, "the reference has 0 to 1, and the candidate 2026-01-31T12:00:00Z to");
    agree(reference, candidate, "--from-start", 2, "");

    let rows = |row: fn(u32) -> String| Vec::from_iter((0..100).map(row)).join(" ");
    let plain = rows(|ms| format!("0.{ms:03},{ms}"));
    let dated = rows(|ms| format!("2026-01-31T12:00:00.{}Z,{ms}", 123 + ms));
    agree(&plain, &dated, "--from-start --align exact", 100, "");
}

#[test]
fn an_instant_may_be_spelled_in_many_ways() {
    let reference = "2026-01-31T12:00:00Z,1 2026-01-31T12:00:00.5Z,2";
    for (first, second) in [
        ("2026-01-31T17:30:00+05:30", "2026-01-31 07:00:00.500-0500"),
        ("2026-01-31 12:00:00", "2026-01-31T12:00:00.5"),
        ("31.01.2026 12:00", "31.01.2026 12:00:00.5"),
        ("31.01.2026 12:00:00", "\"31.01.2026 12:00:00,5\""),
        ("2026/01/31 12:00:00", "2026/01/31 12:00:00.5"),
        ("1769860800", "1769860800.5"),
    ] {
        let x = x(&table(reference), &format!("t,x\n{first},1\n{second},2"), "--align exact");
        assert_eq!([&x["samples"], &x["max_error"]], [&json!(2), &json!(0.0)], "{first}");
    }
    agree(reference, "2026-01-31T12:00,1", "", 1, "taken to be in UTC");
    agree("32400,1 36000.5,2", "9:00:00,1 10:00:00.5,2", "", 2, "");
}

#[test]
fn a_time_of_day_goes_with_its_date_and_on_past_midnight() {
    let reference = table("2026-01-31T23:59:58,1 2026-01-31T23:59:59,2 2026-02-01T00:00:01,3");
    for (candidate, options) in [
        ("Date,Time,x\n2026-01-31,23:59:58,1\n2026-01-31,23:59:59,2\n2026-02-01,0:00:01,3", ""),
        ("Fecha;Hora;x\n31.01.2026;23:59:58;1\n31.01.2026;23:59:59;2\n01.02.2026;00:00:01;3", ""),
        ("t,x\n23:59:58,1\n23:59:59,2\n00:00:01,3", "--from-start"),
    ] {
        let x = x(&reference, candidate, &format!("--align exact {options}"));
        assert_eq!([&x["samples"], &x["max_error"]], [&json!(3), &json!(0.0)], "{candidate}");
    }
    let daily = "date,sunrise,x\n2026-01-31,8:01,1\n2026-02-01,7:59,2";
    assert_eq!(x(&table("2026-01-31,1 2026-02-01,2"), daily, "--align exact")["samples"], 2);
}
