//! A report as one page that loads nothing and runs nothing.

use super::chart::{self, Line};
use super::tables::{self, Table, milliseconds};
use super::{why, words};
use crate::output::{grouped, printable};
use crate::profile::report::{Explanation, Report};
use crate::profile::row::{Row, Step};
use crate::profile::strategy::Strategy;

pub fn page(report: &Report) -> String {
    let title = escaped(&words::title(report));
    let compared = report.comparison.as_ref().map(words::comparison).unwrap_or_default();
    let body = [
        element("h1", &title),
        paragraphs(&words::conditions(report)),
        paragraphs(&compared),
        element("h2", &words::budget(report)),
        verdicts(report),
        paragraphs(&words::skipped(report)),
        report.explanation.iter().map(|it| explanation(report, it)).collect(),
        charts(report),
        element("h2", "Where a waiting frame goes"),
        shares(report),
        [tables::frames, tables::uploads, tables::stages].map(|of| table(&of(report))).concat(),
    ];
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>throng profile: {title}</title>
<style>
{}</style>
{}
</html>
"#,
        include_str!("page.css"),
        body.join("\n")
    )
}

fn verdicts(report: &Report) -> String {
    let cards = report.strategies.iter().map(|series| {
        format!(
            r#"<div class="card by-{0}"><h3>{0}</h3><strong>{1}</strong>{2}</div>"#,
            series.name.name(),
            words::largest_crowd(series),
            paragraphs(&[
                format!("From {}.", series.name.description()),
                words::bottleneck(series)
            ]),
        )
    });
    format!(r#"<div class="row">{}</div>"#, String::from_iter(cards))
}

fn explanation(report: &Report, explanation: &Explanation) -> String {
    let frame = &explanation.breakdown;
    let advice = why::advice(explanation).into_iter().map(|[flags, text]| {
        element("li", &format!("Try {}: {}", element("code", &escaped(&flags)), escaped(&text)))
    });
    let parts = [
        element("h2", &why::title(frame)),
        paragraphs(&why::causes(report, explanation)),
        element("ul", &String::from_iter(advice)),
        why::tables(frame).iter().map(table).collect(),
    ];
    element("section", &parts.concat())
}

fn charts(report: &Report) -> String {
    // Each row gives a point on a solid line and one on a dashed line, or neither.
    let lines = |times: fn(&Row) -> Option<[f64; 2]>| {
        let each = report.strategies.iter().flat_map(|series| [(series, false), (series, true)]);
        Vec::from_iter(each.map(|(series, dashed)| {
            let point =
                |row: &Row| Some((row.figures.characters, times(row)?[usize::from(dashed)]));
            let points = series.rows.iter().filter_map(point).collect();
            Line { strategy: series.name, dashed, points }
        }))
    };
    let figure = |name, lines: Vec<Line>, budget_ms, styles: &str| {
        let keys = Strategy::ALL.map(|strategy| key("by-", strategy.name())).concat();
        let svg = chart::svg(name, &lines, budget_ms);
        format!("<figure><h2>{name}</h2>{svg}<figcaption>{keys}{styles}</figcaption></figure>")
    };
    let frames = lines(|row| {
        row.figures.with_draws.then_some([row.figures.cycled_ms.median, row.waiting_ms.median])
    });
    let uploads = lines(|row| Some([row.figures.upload_ms.median, row.bare_copy_ms.median]));
    format!(
        r#"<div class="row">{}{}</div>"#,
        figure(
            "The median frame",
            frames,
            Some(report.budget_ms),
            "Solid: cycled. Dashed: waiting."
        ),
        figure("The median upload", uploads, None, "Solid: throng. Dashed: bare copy."),
    )
}

/// A bar for each row, divided among its stages.
fn shares(report: &Report) -> String {
    let bars = report.rows().map(|(strategy, row)| {
        let sum: f64 = row.stages_ms.values().sum();
        let parts = row.stages_ms.iter().map(|(step, &ms)| {
            let (name, percent, ms) = (step.name(), 100.0 * ms / sum, milliseconds(ms));
            format!(r#"<i class="{name}" style="width:{percent:.2}%" title="{name}: {ms} ms"></i>"#)
        });
        format!(
            r#"<span>{}</span><span>{}</span><div class="bar">{}</div><span>{} ms{}</span>"#,
            strategy.name(),
            grouped(row.figures.characters as u64),
            String::from_iter(parts),
            milliseconds(row.waiting_ms.median),
            if row.figures.with_draws { "" } else { ", not drawn" },
        )
    });
    let keys = Step::NAMES.map(|name| key("", name)).concat();
    format!(r#"<p>{keys}</p><div class="shares">{}</div>"#, String::from_iter(bars))
}

fn key(class_prefix: &str, name: &str) -> String {
    format!(r#"<span class="key {class_prefix}{name}">{name}</span> "#)
}

fn table(Table { title, note, lines }: &Table) -> String {
    let rows = lines.iter().enumerate().map(|(number, line)| {
        let tag = if number == 0 { "th" } else { "td" };
        element("tr", &String::from_iter(line.iter().map(|cell| element(tag, &escaped(cell)))))
    });
    let (note, rows) = (escaped(note), String::from_iter(rows));
    format!(r#"<h2>{title}</h2><p>{note}</p><div class="wide"><table>{rows}</table></div>"#)
}

fn paragraphs(all: &[String]) -> String {
    all.iter().map(|text| element("p", &escaped(text))).collect()
}

fn element(tag: &str, markup: &str) -> String {
    format!("<{tag}>{markup}</{tag}>")
}

/// For the content of an element. Nothing from a user's file goes in an attribute.
fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
