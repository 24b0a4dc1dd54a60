//! The ratios and their goals as an SVG bar chart, on a logarithmic axis.

use super::{
    row::{Goal, Outcome},
    table,
};

const WIDTH: f64 = 900.0;
/// Where the axis begins and ends.
const LEFT: f64 = 200.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 80.0;
const PITCH: f64 = 24.0;

pub fn svg(outcomes: &[Outcome]) -> String {
    let mark = |outcome: &Outcome| match outcome.goal? {
        Goal::Times(times) | Goal::TimesOrCeiling(times) => Some(times),
        _ => None,
    };
    let ratio = |outcome: &Outcome| outcome.ratio.filter(|ratio| ratio.is_normal());
    let powers = outcomes.iter().flat_map(|it| [ratio(it), mark(it)]).flatten().map(f64::log10);
    let least = powers.clone().fold(0.0, f64::min).floor();
    let most = powers.fold(1.0, f64::max).ceil();
    let x = |ratio: f64| (LEFT + (RIGHT - LEFT) * (ratio.log10() - least) / (most - least)).round();
    let bottom = TOP + PITCH * outcomes.len() as f64;
    let height = bottom + 32.0;
    let text = |x: f64, y: f64, anchor: &str, text: &str| {
        format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>"#)
    };
    let bar = |x: f64, y: f64, width: f64, height: f64, fill: &str| {
        format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#)
    };

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" font-family="sans-serif" font-size="13">"#
        ),
        bar(0.0, 0.0, WIDTH, height, "white"),
        text(
            12.0,
            24.0,
            "start",
            "How many times better Partita is than OpenRTI (from regions on: than another run of its own)",
        ),
        text(
            12.0,
            44.0,
            "start",
            "Blue meets its goal and orange does not. The black mark is the goal.",
        ),
        text(RIGHT + 60.0, TOP - 8.0, "end", "Ratio"),
        text(RIGHT + 80.0, TOP - 8.0, "start", "Goal"),
    ];
    for ratio in (least as i32..=most as i32).map(|power| 10_f64.powi(power)) {
        parts.push(bar(x(ratio), TOP, 1.0, bottom - TOP, "#ccc"));
        parts.push(text(x(ratio), bottom + 18.0, "middle", &table::times(ratio)));
    }
    for (place, outcome) in outcomes.iter().enumerate() {
        let y = TOP + PITCH * place as f64;
        let colour = if outcome.met == Some(true) { "#3b7dd8" } else { "#e8883a" };
        parts.push(text(LEFT - 10.0, y + 16.0, "end", &outcome.row));
        parts.extend(ratio(outcome).map(|ratio| {
            bar(x(ratio).min(x(1.0)), y + 5.0, (x(ratio) - x(1.0)).abs().max(2.0), 14.0, colour)
        }));
        parts.extend(mark(outcome).map(|goal| bar(x(goal) - 1.0, y + 2.0, 2.0, 20.0, "black")));
        let reached = ratio(outcome).map_or("failed".into(), table::times);
        parts.push(text(RIGHT + 60.0, y + 16.0, "end", &reached));
        parts.extend(table::goal(outcome).map(|goal| text(RIGHT + 80.0, y + 16.0, "start", &goal)));
    }
    parts.join("\n") + "\n</svg>\n"
}
