//! Milliseconds against characters, on logarithmic axes, as SVG.

use super::tables::milliseconds;
use crate::output::grouped;
use crate::profile::strategy::Strategy;

const SIZE: [f64; 2] = [480.0, 300.0];
const LEFT_TO_RIGHT: [f64; 2] = [52.0, 450.0];
const BOTTOM_TO_TOP: [f64; 2] = [258.0, 20.0];

pub struct Line {
    pub strategy: Strategy,
    pub dashed: bool,
    /// Characters and milliseconds.
    pub points: Vec<(usize, f64)>,
}

/// Spans whole powers of ten.
struct Axis {
    powers: [i32; 2],
    ends: [f64; 2],
}

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone, ends: [f64; 2]) -> Self {
        let powers = values.map(power);
        let low = powers.clone().reduce(f64::min).unwrap_or(0.0).floor() as i32;
        let high = powers.reduce(f64::max).unwrap_or(0.0).ceil() as i32;
        Self { powers: [low, high.max(low + 1)], ends }
    }

    fn place(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.powers.map(f64::from), self.ends);
        start + (end - start) * (power(value) - low) / (high - low)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, f64)> {
        let values = (self.powers[0]..=self.powers[1]).map(|power| 10_f64.powi(power));
        values.map(|value| (value, self.place(value)))
    }
}

fn power(value: f64) -> f64 {
    value.clamp(1e-4, 1e9).log10()
}

pub fn svg(name: &'static str, lines: &[Line], budget_ms: Option<f64>) -> String {
    let points = lines.iter().flat_map(|line| &line.points);
    let across = Axis::around(points.clone().map(|&(count, _)| count as f64), LEFT_TO_RIGHT);
    let up = Axis::around(points.map(|&(_, ms)| ms).chain(budget_ms), BOTTOM_TO_TOP);
    let ([width, height], [left, right], [bottom, top]) = (SIZE, LEFT_TO_RIGHT, BOTTOM_TO_TOP);

    let mut svg = format!(r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="{name}">"#);
    let label = |x: f64, y: f64, anchor: &str, text: &str| {
        format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
    };
    for (count, x) in across.ticks() {
        svg += &format!(r#"<path class="grid" d="M{x:.1} {top}V{bottom}"/>"#);
        svg += &label(x, bottom + 16.0, "middle", &grouped(count as u64));
    }
    for (ms, y) in up.ticks() {
        svg += &format!(r#"<path class="grid" d="M{left} {y:.1}H{right}"/>"#);
        svg += &label(left - 6.0, y + 4.0, "end", &(ms as f32).to_string());
    }
    svg += &label(left.midpoint(right), height - 6.0, "middle", "characters");
    svg += &label(left - 6.0, top - 11.0, "end", "ms");
    if let Some(y) = budget_ms.map(|ms| up.place(ms)) {
        svg += &format!(r#"<path class="budget" d="M{left} {y:.1}H{right}"/>"#);
        svg += &label(right - 4.0, y - 5.0, "end", "budget");
    }
    for Line { strategy, dashed, points } in lines {
        let (name, style) = (strategy.name(), if *dashed { "dashed" } else { "solid" });
        let (mut path, mut dots) = (String::new(), String::new());
        for &(count, ms) in points {
            let (x, y) = (across.place(count as f64), up.place(ms));
            let tip = format!("{name}, {}: {} ms", grouped(count as u64), milliseconds(ms));
            path += &format!("{x:.1},{y:.1} ");
            dots +=
                &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3"><title>{tip}</title></circle>"#);
        }
        svg += &format!(r#"<g class="by-{name} {style}"><polyline points="{path}"/>{dots}</g>"#);
    }
    svg + "</svg>"
}
