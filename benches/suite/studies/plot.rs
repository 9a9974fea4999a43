//! Queries against states: one column for each experiment, MQs above and EQs below.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use super::thesis::{Cost, Experiment};

pub fn draw(file: &Path, experiments: &[Experiment]) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(file, (1080, 620)).into_drawing_area();
    page.fill(&WHITE)?;
    for (index, panel) in page.split_evenly((2, experiments.len())).iter().enumerate() {
        let (experiment, is_top) =
            (&experiments[index % experiments.len()], index < experiments.len());
        let count = |cost: &Cost| if is_top { cost.queries } else { cost.verdicts };
        let highest = experiment.costs.iter().flatten().map(count).fold(0.0, f64::max);
        let mut chart = ChartBuilder::on(panel)
            .caption(experiment.title, ("sans-serif", 18))
            .margin(14)
            .x_label_area_size(36)
            .y_label_area_size(60)
            .build_cartesian_2d(1..experiment.costs.len(), 0.0..1.05 * highest)?;
        let queries = if is_top { "membership queries" } else { "equivalence queries" };
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT)
            .x_desc("states")
            .y_desc(queries)
            .y_label_formatter(&|y| format!("{y:.0}"))
            .draw()?;
        for (algorithm, (name, colour)) in
            [("thesis", RGBColor(213, 94, 0)), ("default", RGBColor(0, 114, 178))]
                .into_iter()
                .enumerate()
        {
            let points = (1..).zip(experiment.costs.iter().map(|costs| count(&costs[algorithm])));
            let line = chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
            line.label(name).legend(move |(x, y)| {
                PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2))
            });
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .background_style(WHITE)
            .draw()?;
    }
    Ok(page.present()?)
}
