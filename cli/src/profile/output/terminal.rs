//! A report as plain text.

use super::tables::{self, Table};
use super::{why, words};
use crate::output::printable;
use crate::profile::report::Report;

const COLUMNS: usize = 100;

pub fn text(report: &Report) -> String {
    let mut opening = vec![words::title(report)];
    opening.extend(words::conditions(report));
    let legend = report.strategies.iter().map(|series| series.name);
    opening.extend(legend.map(|name| format!("{}: {}.", name.name(), name.description())));

    let mut verdict = vec![format!("{}:", words::budget(report))];
    verdict.extend(report.strategies.iter().map(|series| {
        let (name, largest) = (series.name.name(), words::largest_crowd(series));
        format!("{name}: {largest}. {}", words::bottleneck(series))
    }));

    let mut sections = vec![paragraphs(&opening)];
    sections.extend([tables::frames, tables::uploads, tables::stages].map(|of| table(&of(report))));
    sections.extend([paragraphs(&words::skipped(report)), paragraphs(&verdict)]);
    if let Some(explanation) = &report.explanation {
        let frame = &explanation.breakdown;
        let mut lines = vec![format!("{}:", why::title(frame))];
        lines.extend(why::causes(report, explanation));
        lines.extend(
            why::advice(explanation).iter().map(|[flags, text]| format!("Try {flags}: {text}")),
        );
        sections.push(paragraphs(&lines));
        sections.extend(why::tables(frame).iter().map(table));
    }
    sections.extend(report.comparison.iter().map(|found| paragraphs(&words::comparison(found))));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn table(Table { title, note, lines }: &Table) -> String {
    let lines = Vec::from_iter(
        lines.iter().map(|line| Vec::from_iter(line.iter().map(|cell| printable(cell)))),
    );
    // A rig's name can be of any length, and `format!` panics at a width past 65,535.
    let width = |column: usize| {
        lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).min(COLUMNS)
    };
    let mut text = format!("{title}\n");
    for line in &lines {
        text += &format!("{:<1$}", line[0], width(0));
        for (column, cell) in line.iter().enumerate().skip(1) {
            text += &format!("  {cell:>0$}", width(column));
        }
        text.push('\n');
    }
    text + &paragraphs(std::slice::from_ref(note))
}

/// Each starts a line, and wraps between words.
fn paragraphs(all: &[String]) -> String {
    let mut text = String::new();
    for paragraph in all {
        let mut column = 0;
        for word in printable(paragraph).split(' ') {
            if column > 0 {
                let wraps = column + 1 + word.len() > COLUMNS;
                text.push(if wraps { '\n' } else { ' ' });
                column = if wraps { 0 } else { column + 1 };
            }
            text += word;
            column += word.len();
        }
        text.push('\n');
    }
    text
}
