//! Paints a laid-out graph as SVG. The layout library's own writer lets edges strike through
//! their labels, which hides a minus sign.

use std::fmt::Write;

use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;

/// The cell of one character of the label font.
const CHARACTER: (f64, f64) = (8.4, 17.0);
const MARGIN: f64 = 12.0;

/// The layout library takes a character for a square of this size, so each line is given to it twice.
pub const CELL: usize = 9;

pub fn spaced(label: &str) -> String {
    Vec::from_iter(label.lines().flat_map(|line| [line; 2])).join("\n")
}

const STYLE: &str = "<style>text{font:14px monospace;text-anchor:middle;white-space:pre}\
    rect{fill:#fff}.s{fill:none;stroke:#333;stroke-width:1.5}</style>\n\
    <marker id=\"head\" markerWidth=\"8\" markerHeight=\"6\" refX=\"8\" refY=\"3\" \
    orient=\"auto-start-reverse\"><path d=\"M0 0L8 3L0 6z\" fill=\"#333\"/></marker>";

#[derive(Default)]
pub struct Canvas {
    shapes: String,
    /// Painted last, each on a blank background.
    labels: String,
    corners: Vec<Point>,
}

impl Canvas {
    pub fn finish(self) -> String {
        let extent = |coordinate: fn(&Point) -> f64| {
            let values = self.corners.iter().map(coordinate);
            let low = values.clone().reduce(f64::min).unwrap_or(0.0) - MARGIN;
            (low, values.reduce(f64::max).unwrap_or(0.0) + MARGIN - low)
        };
        let ((x, width), (y, height)) = (extent(|point| point.x), extent(|point| point.y));
        let size = format!("width=\"{width:.0}\" height=\"{height:.0}\"");
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"{x:.0} {y:.0} {width:.0} {height:.0}\">\n\
            {STYLE}\n<rect x=\"{x:.0}\" y=\"{y:.0}\" {size}/>\n{}{}</svg>\n",
            self.shapes, self.labels
        )
    }

    fn cover(&mut self, centre: Point, size: Point) {
        self.corners.extend([centre.sub(size.scale(0.5)), centre.add(size.scale(0.5))]);
    }
}

impl RenderBackend for Canvas {
    fn draw_circle(&mut self, centre: Point, size: Point, _: &StyleAttr, _: Option<String>) {
        self.cover(centre, size);
        let (Point { x, y }, radius) = (centre, size.scale(0.5));
        let _ = writeln!(
            self.shapes,
            "<ellipse class=\"s\" cx=\"{x:.1}\" cy=\"{y:.1}\" rx=\"{:.1}\" ry=\"{:.1}\"/>",
            radius.x, radius.y
        );
    }

    fn draw_text(&mut self, centre: Point, text: &str, _: &StyleAttr) {
        let top = centre.y - CHARACTER.1 * text.lines().step_by(2).count() as f64 / 2.0;
        for (line, row) in text.lines().step_by(2).zip(0..) {
            let (width, y) = (
                CHARACTER.0 * line.chars().count() as f64 + 4.0,
                top + CHARACTER.1 * f64::from(row),
            );
            self.cover(Point::new(centre.x, y + CHARACTER.1 / 2.0), Point::new(width, CHARACTER.1));
            let escaped = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            let _ = writeln!(
                self.labels,
                "<rect x=\"{:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{}\"/><text x=\"{:.1}\" y=\"{:.1}\">{escaped}</text>",
                centre.x - width / 2.0,
                CHARACTER.1,
                centre.x,
                y + 13.0
            );
        }
    }

    /// The first pair is a point and its control point. In each later one the control comes first.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        (has_tail, has_head): (bool, bool),
        look: &StyleAttr,
        _: Option<String>,
        text: &str,
    ) {
        self.corners.extend(path.iter().flat_map(|&(a, b)| [a, b]));
        let pair = |(index, (a, b)): (usize, &(Point, Point))| match index {
            0 => format!("M{:.1} {:.1}C{:.1} {:.1}", a.x, a.y, b.x, b.y),
            _ => format!(
                "{}{:.1} {:.1} {:.1} {:.1}",
                if index == 1 { " " } else { "S" },
                a.x,
                a.y,
                b.x,
                b.y
            ),
        };
        let curve: String = path.iter().enumerate().map(pair).collect();
        let ends =
            [(has_tail, " marker-start=\"url(#head)\""), (has_head, " marker-end=\"url(#head)\"")];
        let markers: String = ends
            .into_iter()
            .filter_map(|(is_wanted, marker)| is_wanted.then_some(marker))
            .collect();
        let _ = writeln!(self.shapes, "<path class=\"s\" d=\"{curve}\"{markers}/>");
        self.draw_text(path[path.len() / 2].1, text, look);
    }

    // The rest is for boxes and records, and states are circles.

    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
