//! A report's findings as sentences.

use crate::output::grouped;
use crate::profile::report::{Comparison, Regression, Report, Series};
use crate::profile::row::Step;
use crate::profile::strategy::Strategy;
use crate::timing::rounded;

pub fn title(report: &Report) -> String {
    format!("{} on {}", report.setup.subject, report.setup.adapter)
}

/// How it was measured, and what to beware of.
pub fn conditions(report: &Report) -> Vec<String> {
    let settings = report.setup.settings.iter().map(|(key, value)| format!("{key} {value}"));
    let software = "This is a software adapter: the CPU does the GPU's work, so these times say \
                    little about a graphics card.";
    let mut lines = vec![format!("Settings: {}.", Vec::from_iter(settings).join(", "))];
    lines.push(format!(
        "The retained strategy sets {}% of its members in each frame.",
        rounded(100.0 * report.changing)
    ));
    lines.extend(report.software_adapter.then(|| software.to_owned()));
    lines
}

pub fn budget(report: &Report) -> String {
    format!("The largest crowd that fits {} ms", report.budget_ms)
}

pub fn largest_crowd(series: &Series) -> String {
    match (grouped(series.largest_crowd as u64), series.limit_found) {
        (count, true) => count,
        _ if series.rows.is_empty() => "unknown".to_owned(),
        (count, false) => format!("{count} or more"),
    }
}

pub fn bottleneck(series: &Series) -> String {
    let Some(step) = series.bottleneck else { return "Nothing was drawn.".to_owned() };
    // A `Crowd`'s causes take a breakdown to tell apart.
    let way_out = match (series.name, step) {
        (Strategy::States | Strategy::Retained, _) | (_, Step::Record) => "",
        (_, Step::Update) => " (the game's own share, before throng is called)",
        (_, Step::Draw) => " (Crowd culls and has levels of detail)",
        (_, Step::Pose | Step::Compute) => " (Crowd poses on the GPU)",
        (_, Step::Pack | Step::Map | Step::Transfer) => " (Crowd uploads 60 bytes a character)",
    };
    format!("Bottleneck: {}{way_out}.", step.name())
}

pub fn skipped(report: &Report) -> Vec<String> {
    let all = report.strategies.iter().flat_map(|series| {
        series.skipped.iter().map(|skipped| {
            let count = grouped(skipped.characters as u64);
            format!("{} at {count} characters: {}.", series.name.name(), skipped.reason)
        })
    });
    all.collect()
}

pub fn comparison(Comparison { compared, regressions }: &Comparison) -> Vec<String> {
    let line = |Regression { strategy, characters, figure, old, new, limit }: &Regression| {
        let (name, count) = (strategy.name(), grouped(*characters as u64));
        format!(
            "Regression: {name} at {count} characters has {figure} {new}; it had {old}, and {limit} would pass."
        )
    };
    match regressions.len() {
        0 => vec![format!("No regression beyond the noise in the {compared} rows of both runs.")],
        _ => regressions.iter().map(line).collect(),
    }
}
