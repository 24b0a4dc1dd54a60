//! Figures that can be worked out by hand, and the series for which formulas break down.

use super::*;

#[test]
fn a_small_case_has_the_textbooks_figures() {
    let x = x(&table("0,1 1,2 2,3"), &table("0,2 1,4 2,6"), "");
    assert_near(&x["theil"], 1.0 / 3.0);
    assert_near(&x["grey"], (1.0 + 2.5 / 3.5 + 2.5 / 4.5) / 3.0);
    assert_near(&x["rms_error"], f64::sqrt(14.0 / 3.0));
    assert_near(&x["mean_difference"]["mean"], 2.0);
    // Student's quantile has a closed form for two degrees of freedom.
    let t = 0.95 * f64::sqrt(2.0 / (1.0 - 0.95 * 0.95));
    assert_near(&x["mean_difference"]["interval"][1], 2.0 + t / f64::sqrt(3.0));
    // Of the 20 orders of six values, 12 have a gap of two.
    assert_near(&x["ks"]["statistic"], 2.0 / 3.0);
    assert_near(&x["ks"]["p"], 0.6);
    assert_eq!(x["spectrum"], json!(null));
}

#[test]
fn constants_have_every_figure() {
    for (reference, candidate, theil) in [(0.0, 0.0, 0.0), (0.1, 0.1, 0.0), (0.0, 0.1, 1.0)] {
        let x = x(&sampled(100, |_| reference), &sampled(100, |_| candidate), "");
        assert!(!x.to_string().contains("null"), "{x:#}");
        assert_near(&x["theil"], theil);
        assert_near(&x["grey"], 1.0);
        assert_near(&x["spectrum"]["within"], 1.0);
        assert_near(&x["mean_difference"]["interval"][0], candidate - reference);
        assert_eq!(x["warnings"], json!([]));
    }
}

#[test]
fn the_size_of_the_values_does_not_matter() {
    for unit in [1e-300, 1.0, 1e300] {
        let x = x(&sampled(64, |t| unit * t.sin()), &sampled(64, |t| 3.0 * unit * t.sin()), "");
        assert_near(&x["theil"], 0.5);
        assert!(!x.to_string().contains("null"), "{x:#}");
    }
}

#[test]
fn spectra_agree_despite_a_delay_but_not_at_another_pitch() {
    let tone = |pitch: f64, delay: f64| sampled(1024, move |t| (pitch * (t - delay)).sin());
    let within = |candidate| x(&tone(0.5, 0.0), candidate, "")["spectrum"]["within"].as_f64();
    let [delayed, higher] = [tone(0.5, 3.0), tone(2.0, 0.0)];
    assert_eq!(within(&delayed), Some(1.0));
    assert!(within(&higher).is_some_and(|it| it < 0.2));
}

fn noise(t: f64) -> f64 {
    ((t + 1.0).sin() * 43758.5453).rem_euclid(1.0)
}

#[test]
fn the_spectra_of_independent_runs_agree_as_often_as_the_confidence_says() {
    let [one, other] = [0.0, 1e5].map(|start| sampled(32_768, |t| noise(start + t)));
    let within = x(&one, &other, "--confidence 0.8")["spectrum"]["within"].as_f64().unwrap();
    assert!((0.77..0.83).contains(&within), "{within}");
}

#[test]
fn autocorrelation_is_warned_of_for_the_test_that_it_undermines() {
    let warnings = |reference: &dyn Fn(f64) -> f64, error: &dyn Fn(f64) -> f64| {
        let x = x(&sampled(500, reference), &sampled(500, |t| reference(t) + error(t)), "");
        ["the mean's interval", "the KS test"].map(|it| x["warnings"].to_string().contains(it))
    };
    assert_eq!(warnings(&noise, &noise), [false, false]);
    assert_eq!(warnings(&|t| t, &noise), [false, true]);
    assert_eq!(warnings(&noise, &|t| t * 1e-6), [true, false]);
}
