//! Lines as an SVG figure, whose size does not grow with their length.

use anyhow::Result;
use maud::{Html, html};
use plotters::prelude::*;

use super::axis::Axis;

const SIZE: (u32, u32) = (960, 270);

/// Up to this many samples, each has a dot.
const FEW: usize = 60;

/// What a line stands for, and how it is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pen {
    label: &'static str,
    colour: RGBColor,
    width: u32,
}

/// Wide, so that it shows beside a candidate that covers it.
pub(super) const REFERENCE: Pen =
    Pen { label: "reference", colour: RGBColor(0, 114, 178), width: 3 };
pub(super) const CANDIDATE: Pen =
    Pen { label: "candidate", colour: RGBColor(230, 130, 0), width: 1 };
pub(super) const RESIDUAL: Pen =
    Pen { label: "candidate less reference", colour: RGBColor(0, 130, 95), width: 1 };
pub(super) const BOUND: Pen =
    Pen { label: "F bounds around the reference", colour: RGBColor(165, 172, 182), width: 1 };

pub(super) struct Line<'a>(pub Pen, pub &'a [f64]);

/// `xs` rise, and each line has a value for each.
pub(super) fn plot(
    caption: &str,
    titles: [&str; 2],
    xs: &[f64],
    lines: &[Line<'_>],
) -> Result<Html> {
    let x = Axis::over([xs[0], xs[xs.len() - 1]].into_iter(), 0.01);
    let outlines = Vec::from_iter(lines.iter().map(|Line(pen, ys)| (*pen, outline(&x, xs, ys))));
    let y = Axis::over(outlines.iter().flat_map(|it| &it.1).map(|point| point.1), 0.05);
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = (ChartBuilder::on(&area).margin(8).margin_right(28))
            .x_label_area_size(42)
            .y_label_area_size(76)
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        (chart.configure_mesh().max_light_lines(0).y_labels(7))
            .bold_line_style(BLACK.mix(0.08))
            .label_style(("sans-serif", 15))
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .x_desc(x.title(titles[0]))
            .y_desc(y.title(titles[1]))
            .draw()?;
        for (pen, points) in &outlines {
            let points = points.iter().map(|&(at, value)| (at, y.place(value)));
            let line = LineSeries::new(points, pen.colour.filled().stroke_width(pen.width));
            chart.draw_series(line.point_size(if xs.len() <= FEW { pen.width + 1 } else { 0 }))?;
        }
        area.present()?;
    }
    let mut pens = Vec::from_iter(lines.iter().map(|line| line.0));
    pens.dedup();
    Ok(html! {
        figure {
            figcaption {
                b { (caption) }
                @for Pen { label, colour: RGBColor(red, green, blue), .. } in pens {
                    span { span style=(format!("color: rgb({red}, {green}, {blue})")) { "━ " } (label) }
                }
            }
            // It holds only our own words and numbers.
            (Html::from_already_escaped(svg))
        }
    })
}

/// The lowest and the highest point in each column of pixels, so that no spike is lost.
fn outline(x: &Axis, xs: &[f64], ys: &[f64]) -> Vec<(f64, f64)> {
    let pixel = (x.range.end - x.range.start) / f64::from(SIZE.0);
    let (mut points, mut start) = (Vec::new(), 0);
    while let Some(&first) = xs.get(start) {
        let edge = x.place(first) + pixel;
        let column = start..start + xs[start..].partition_point(|&it| x.place(it) <= edge);
        let by_value = |&a: &usize, &b: &usize| ys[a].total_cmp(&ys[b]);
        let ends = [column.clone().min_by(by_value), column.clone().max_by(by_value)];
        let mut ends = Vec::from_iter(ends.into_iter().flatten());
        ends.sort_unstable();
        ends.dedup();
        points.extend(ends.into_iter().map(|at| (x.place(xs[at]), ys[at])));
        start = column.end;
    }
    points
}

/// Ticks are sums, so zero can come out as -1e-17.
fn label(tick: &f64) -> String {
    ((tick * 1e9).round() / 1e9 + 0.0).to_string()
}
