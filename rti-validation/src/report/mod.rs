//! The comparison as one HTML page, with no script and nothing to fetch.

mod axis;
mod plot;

use anyhow::Result;
use maud::{DOCTYPE, Html, html};
use plot::{BOUND, CANDIDATE, Line, REFERENCE, RESIDUAL, plot};
use rayon::prelude::*;

use crate::{
    Alignment, Comparison, Outcome,
    alignment::Pairs,
    statistics::{Spectrum, Statistics},
    summary::{HEADINGS, figure},
};

/// A recording can have thousands of series.
const MOST_PLOTTED: usize = 40;

/// The page.
pub fn report(comparison: &Comparison) -> Result<String> {
    let mut series = Vec::from_iter(&comparison.series);
    series.sort_by_key(|(_, outcome)| outcome.failures.is_empty());
    let sections = (series.par_iter().enumerate())
        .map(|(place, (name, outcome))| section(name, outcome, place < MOST_PLOTTED))
        .collect::<Result<Vec<_>>>()?;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Validation of " (comparison.candidate) }
                style { (Html::from_already_escaped_const(include_str!("style.css"))) }
            }
            body {
                (overview(comparison))
                @if series.len() > MOST_PLOTTED {
                    p { "The first " (MOST_PLOTTED) " series have plots; --series chooses others." }
                }
                @for section in sections { (section) }
            }
        }
    };
    Ok(page.into_string())
}

fn overview(comparison: &Comparison) -> Html {
    let Comparison { passed, criteria, .. } = comparison;
    html! {
        h1 { "Validation report" }
        p.verdict.passed[*passed == Some(true)].failed[*passed == Some(false)] {
            (comparison.verdict())
        }
        dl {
            dt { "Reference" } dd { (comparison.reference) }
            dt { "Candidate" } dd { (comparison.candidate) }
            dt { "Alignment" }
            dd {
                @match comparison.align {
                    Alignment::Linear => "the candidate is interpolated to the reference's times",
                    Alignment::Hold => "the candidate's last value at each of the reference's times",
                    Alignment::Exact => "only times that both have",
                }
            }
            dt { "Confidence" } dd { (figure(100.0 * comparison.confidence)) "%" }
            @if !criteria.is_empty() { dt { "Thresholds" } dd { (criteria.join("; ")) } }
        }
        table {
            tr { @for heading in HEADINGS { th { (heading) } } }
            @for (row, outcome) in comparison.rows().zip(comparison.series.values()) {
                tr.failed[!outcome.failures.is_empty()] { @for cell in row { td { (cell) } } }
            }
        }
        ul {
            @for (name, cause) in &comparison.not_compared {
                li.failed { bdi { (name) } " is not compared: " (cause) }
            }
            @for warning in &comparison.warnings { li.warning { (warning) } }
        }
    }
}

fn section(name: &str, outcome: &Outcome, has_plots: bool) -> Result<Html> {
    let Statistics { ks, rms_error, spectrum, .. } = &outcome.statistics;
    Ok(html! {
        h2 { (name) }
        p {
            (outcome.samples) " samples, which cover " (figure(100.0 * outcome.coverage))
            "% of the reference. The RMS error is " (figure(*rms_error))
            ", and the KS statistic " (figure(ks.statistic)) "."
        }
        ul {
            @for failure in &outcome.failures { li.failed { (failure) } }
            @for warning in &outcome.warnings { li.warning { (warning) } }
        }
        @if has_plots {
            (over_time(&outcome.pairs)?)
            @if let Some(spectrum) = spectrum { (over_frequency(spectrum)?) }
        }
    })
}

fn over_time(Pairs { times, reference, candidate }: &Pairs) -> Result<Html> {
    let residuals = Vec::from_iter(candidate.iter().zip(reference).map(|(c, r)| c - r));
    let both = [Line(REFERENCE, reference), Line(CANDIDATE, candidate)];
    Ok(html! {
        (plot("Overlay", ["time", "value"], times, &both)?)
        (plot("Residual", ["time", "difference"], times, &[Line(RESIDUAL, &residuals)])?)
    })
}

fn over_frequency(spectrum: &Spectrum) -> Result<Html> {
    if spectrum.frequencies == 0 {
        return Ok(html! { p { "Neither series varies, so there is no spectrum to plot." } });
    }
    let [reference, candidate] = &spectrum.levels;
    let frequencies = (1..=reference.len()).map(|at| (at as f64 * spectrum.resolution).log10());
    let [lower, upper] = (spectrum.bounds)
        .map(|ratio| Vec::from_iter(reference.iter().map(|level| level + 10.0 * ratio.log10())));
    let lines = [
        Line(BOUND, &lower),
        Line(BOUND, &upper),
        Line(REFERENCE, reference),
        Line(CANDIDATE, candidate),
    ];
    let caption = format!(
        "Power spectrum, within the bounds at {}% of {} frequencies",
        figure(100.0 * spectrum.within),
        spectrum.frequencies
    );
    let titles = ["log₁₀ of cycles per unit of time", "density, dB"];
    plot(&caption, titles, &Vec::from_iter(frequencies), &lines)
}
