//! Charts, as SVG, of what was measured against what a model gives.

use std::ops::Range;

use plotters::prelude::*;

use super::{Invalid, excerpt, rounded};
use crate::automata::Interval;

const SIZE: (u32, u32) = (960, 420);
const MEASURED: RGBColor = RGBColor(0, 114, 178);
const MODELLED: RGBColor = RGBColor(213, 94, 0);

/// A longer series is drawn by the extremes of this many stretches, and a cloud is thinned.
const MOST_STRETCHES: usize = 1000;
const MOST_POINTS: usize = 3000;

type Drawn = Result<(), Box<dyn std::error::Error>>;

/// Both series against the step. `quantity` labels the vertical axis.
pub fn over_time(quantity: &str, measured: &[f64], simulated: &[f64]) -> Result<String, Invalid> {
    let steps = 1.0..simulated.len().max(2) as f64;
    chart(["step", quantity], [steps, range(measured.iter().chain(simulated))?], |chart| {
        for (name, colour, values) in
            [("measured", MEASURED, measured), ("simulated", MODELLED, simulated)]
        {
            if !values.is_empty() {
                let line =
                    chart.draw_series(LineSeries::new(outline(values), colour.stroke_width(1)))?;
                line.label(name).legend(move |(x, y)| {
                    PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2))
                });
            }
        }
        Ok(chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .background_style(WHITE.mix(0.8))
            .draw()?)
    })
}

/// One dot for each word. A perfect model puts them all on the diagonal.
pub fn against_each_other(
    quantity: &str,
    measured: &[f64],
    modelled: &[f64],
) -> Result<String, Invalid> {
    let range = range(measured.iter().chain(modelled))?;
    chart(
        [&format!("measured {quantity}"), &format!("modelled {quantity}")],
        [range.clone(), range.clone()],
        |chart| {
            chart.draw_series(LineSeries::new(
                [(range.start, range.start), (range.end, range.end)],
                MODELLED,
            ))?;
            let points =
                measured.iter().zip(modelled).step_by(measured.len().div_ceil(MOST_POINTS).max(1));
            chart.draw_series(
                points.map(|(&x, &y)| Circle::new((x, y), 2, MEASURED.mix(0.5).filled())),
            )?;
            Ok(())
        },
    )
}

type Axis = plotters::coord::types::RangedCoordf64;

fn chart(
    titles: [&str; 2],
    [across, up]: [Range<f64>; 2],
    draw: impl for<'a> FnOnce(&mut ChartContext<'a, SVGBackend<'a>, Cartesian2d<Axis, Axis>>) -> Drawn,
) -> Result<String, Invalid> {
    // The backend escapes markup, but XML has no place for these at all.
    let is_allowed =
        |character: &char| !character.is_control() && !matches!(character, '\u{FFFE}' | '\u{FFFF}');
    let [below, beside] =
        titles.map(|title| String::from_iter(excerpt(title).chars().filter(is_allowed)));
    let mut svg = String::new();
    let paint = |svg: &mut String| -> Drawn {
        let page = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(70)
            .build_cartesian_2d(across, up)?;
        let label = |value: &f64| rounded(*value);
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 15))
            .x_desc(below)
            .y_desc(beside);
        mesh.x_label_formatter(&label).y_label_formatter(&label).draw()?;
        draw(&mut chart)?;
        Ok(page.present()?)
    };
    paint(&mut svg).map_err(Invalid::new)?;
    Ok(svg)
}

fn range<'a>(values: impl Iterator<Item = &'a f64>) -> Result<Range<f64>, Invalid> {
    let seen = Interval::around(values.copied())
        .ok_or_else(|| Invalid::new("there is nothing to draw"))?
        .widened();
    let margin = if seen.radius() > 1e-9 * seen.centre().abs() {
        0.0
    } else {
        seen.centre().abs().max(1.0) / 10.0
    };
    let range = seen.min - margin..seen.max + margin;
    (range.end - range.start)
        .is_finite()
        .then_some(range)
        .ok_or_else(|| Invalid::new("the values are too large to draw"))
}

fn outline(values: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    let length = values.len().div_ceil(MOST_STRETCHES);
    values.chunks(length).enumerate().flat_map(move |(index, stretch)| {
        let Interval { min, max } =
            Interval::around(stretch.iter().copied()).expect("a chunk is not empty");
        [min, max].into_iter().take(length).map(move |value| ((index * length + 1) as f64, value))
    })
}
