//! Thresholds, the choice of series, and the exit status.

use super::*;

#[test]
fn each_threshold_passes_and_fails() {
    let folder = files(sampled(64, f64::sin), sampled(48, |t| 9.0 * t.sin()));
    for (option, loose, tight, failure) in [
        ("max-theil", 0.81, 0.79, "x: Theil's coefficient is 0.8, and must be at most 0.79"),
        ("min-grey", 0.4, 0.6, "x: the grey grade is"),
        ("min-spectrum", 0.0, 0.1, "x: the spectra's agreement is 0,"),
        ("max-mean-difference", 2.0, 1.0, "x: the mean difference's reach is"),
        ("min-ks-p", 1e-9, 0.05, "x: the KS test's p-value is"),
        ("max-error", 8.0, 7.9, "x: the largest error is 8,"),
        ("min-coverage", 0.75, 0.76, "x: the coverage is 0.75,"),
    ] {
        let part = if option == "min-coverage" { "" } else { "--min-coverage 0" };
        let with =
            |limit| rtictl(&folder, &format!("compare a.csv b.csv {part} --{option} {limit}"));
        with(loose).ends(0, "passed: 1 of 1");
        with(tight).ends(1, failure);
    }
    rtictl(&folder, "compare a.csv b.csv").ends(0, "with no thresholds");
    rtictl(&folder, "compare a.csv b.csv --json --max-theil 0").ends(1, r#""passed": false"#);
}

#[test]
fn a_figure_that_cannot_be_had_meets_no_threshold() {
    let one = table("0,1");
    compare(&one, &one, "--max-theil 0").ends(0, "too few times");
    for option in ["--min-spectrum 0", "--max-mean-difference 9"] {
        compare(&one, &one, option).ends(1, "too few samples to tell");
    }
}

#[test]
fn a_candidate_that_blows_up_fails() {
    for bad in ["NaN", "-inf", "1e999"] {
        let blown = table(&format!("0,1 1,1 2,{bad}"));
        for reference in ["0,1 1,1 2,1", "0,1 1.5,1"] {
            compare(table(reference), &blown, "--max-theil 1").ends(1, "x: the candidate is NaN");
        }
        compare(&blown, &blown, "--max-theil 0").ends(0, "the reference is empty, NaN or infinite");
    }
}

#[test]
fn a_candidate_that_ends_early_or_begins_late_fails_unless_a_part_will_do() {
    let reference = sampled(7, |_| 1.0);
    for (candidate, span) in [
        ("0,1 2,1 4,1", "0 to 4"),
        ("2,1 4,1 6,1", "2 to 6"),
        ("0,1 2,1 4, 6,", "0 to 2"),
        ("3,1", "3 to 3"),
    ] {
        let with = |options| compare(&reference, table(candidate), options);
        let failure = format!("x: the candidate has only {span} of the reference's 0 to 6");
        with("--max-theil 0").ends(1, &failure);
        with("--max-theil 0 --min-coverage 0.1").ends(0, "passed");
        with("").ends(0, "with no thresholds");
    }
    compare(&reference, table("0.5,1 3,1 5.5,1"), "--max-theil 0").ends(0, "passed");
    compare(table("0,1 1,1 2, 3,"), table("0,1 1,1"), "--max-theil 0").ends(0, "passed");
}

#[test]
fn a_series_that_the_candidate_lacks_fails_and_one_that_it_adds_does_not() {
    let (two, one) = ("t,x,y\n0,1,2", "t,x\n0,1");
    compare(two, one, "").ends(0, "y is not compared: the candidate has no series");
    compare(two, one, "--max-theil 1").ends(1, "FAILED: 1 of 2");
    compare(two, "t,x,y\n0,1,", "--max-theil 1").ends(1, "the candidate has no numbers");
    compare(two, one, "--max-theil 1 --series x").ends(0, "passed: 1 of 1");
    compare(one, two, "--max-theil 1").ends(0, r#"only the candidate has "y""#);
}

#[test]
fn comparing_nothing_fails() {
    let reference = table("0,1 1,2");
    for (candidate, options, cause) in [
        ("t,y\n0,1", "", r#"only the candidate has "y""#),
        ("t,x\n5,1\n6,2", "", "the times do not overlap"),
        ("t,x\n0,NaN\n1,NaN", "", "no time has a value in both"),
        ("t,x\n0,1", "--series z", r#""a.csv" has no series "z""#),
        ("t,x\n", "", "no row has a time and then a number"),
        ("", "", "no row has a time and then a number"),
    ] {
        compare(&reference, candidate, options).ends(1, cause);
    }
    rtictl(files("", ""), "compare c.csv b.csv").ends(1, r#"cannot read "c.csv""#);
}

#[test]
fn series_are_chosen_and_matched_by_name() {
    let errors = |options: &str| {
        let reference = "t,air_speed,v,V,y\n0,1,2,3,4";
        let candidate = "t,V,v,z,Air Speed\n0,13,22,34,41";
        let series = compare(reference, candidate, &format!("--json {options}")).series();
        let series = series.as_object().unwrap().iter();
        Value::from_iter(series.map(|(name, it)| (name, it["max_error"].clone())))
    };
    assert_eq!(errors(""), json!({"air_speed": 40.0, "v": 20.0, "V": 10.0}));
    assert_eq!(errors("--series air_speed"), json!({"air_speed": 40.0}));
    assert_eq!(errors("--series v* --pair y z"), json!({"v": 20.0, "y": 30.0}));
}

#[test]
fn wrong_usage_has_status_2() {
    for options in [
        "--max-theil NaN",
        "--max-theil 5",
        "--max-error inf",
        "--confidence 95",
        "--decimal dot",
        "--encoding klingon",
        "--header-line 0",
        "--pair x",
    ] {
        compare("t,x\n0,1", "t,x\n0,1", options).ends(2, "error:");
    }
}
