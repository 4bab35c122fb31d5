//! `throng diff`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use throng::replay::{self, Diff, Precision, Tolerance};

use crate::args::{Global, RigFolders};
use crate::output::{is_closed_pipe, print, print_json};
use crate::{Outcome, recordings};

/// Finds the first frame, character and field in which two recordings differ.
///
/// Characters match by id. If neither recording was ever compact, they must be exactly the same;
/// otherwise within 1 mm, 0.1°, 1 ms and 1%. The exit status is 1 if they differ.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng diff before.throng after.throng --position 0.05")]
pub struct Args {
    /// A recording in either form.
    a: PathBuf,
    /// Another.
    b: PathBuf,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
    /// Allow no difference but what the flags below allow, even in compact recordings.
    #[arg(long)]
    exact: bool,
    /// How far apart positions may be.
    #[arg(long, value_name = "METRES", value_parser = amount)]
    position: Option<f64>,
    /// How far apart rotations may be.
    #[arg(long, value_name = "DEGREES", value_parser = amount)]
    rotation: Option<f64>,
    /// How far apart the times of clips and frames may be.
    #[arg(long, value_name = "SECONDS", value_parser = amount)]
    time: Option<f64>,
    /// How far apart weights may be, as a share of the larger.
    #[arg(long, value_name = "SHARE", value_parser = amount)]
    weight: Option<f64>,
    /// How far apart tints may be, as a share of the larger.
    #[arg(long, value_name = "SHARE", value_parser = amount)]
    tint: Option<f64>,
    /// How far apart scales may be, as a share of the larger.
    #[arg(long, value_name = "SHARE", value_parser = amount)]
    scale: Option<f64>,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&amount| amount >= 0.0).ok_or("expected a number, zero or more")
}

pub fn run(args: &Args, global: Global) -> Result<Outcome> {
    let open =
        |path| recordings::open(path, RigFolders::default().search(global.load_options(false)));
    let (mut a, mut b) = (open(&args.a)?, open(&args.b)?);
    let is_exact = args.exact || [a.precision(), b.precision()] == [Precision::Lossless; 2];
    let mut tolerance = if is_exact { Tolerance::EXACT } else { Tolerance::COMPACT };
    tolerance.position = args.position.unwrap_or(tolerance.position);
    tolerance.rotation = args.rotation.map_or(tolerance.rotation, f64::to_radians);
    tolerance.time = args.time.unwrap_or(tolerance.time);
    tolerance.weight = args.weight.unwrap_or(tolerance.weight);
    tolerance.tint = args.tint.unwrap_or(tolerance.tint);
    tolerance.scale = args.scale.unwrap_or(tolerance.scale);

    let mut diff = replay::diff(&mut a, &mut b, tolerance)?;
    // In the unit of the flag.
    for summary in &mut diff.fields {
        if summary.field.ends_with("rotation") || summary.field.ends_with("turn") {
            summary.largest = summary.largest.to_degrees();
        }
    }
    let printed =
        if args.json { print_json(&describe(&diff)) } else { print_text(&diff, tolerance) };
    match printed {
        // The status must hold even if nobody reads the rest.
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ => Ok(if diff.first.is_some() { Outcome::Failed } else { Outcome::Fine }),
    }
}

fn describe(diff: &Diff) -> serde_json::Value {
    let first = diff.first.as_ref().map(|first| {
        let (frame, character, field) = (first.frame, first.character, first.field);
        json!({"frame": frame, "character": character, "field": field, "values": first.values})
    });
    let fields = (diff.fields.iter())
        .map(|each| json!({"field": each.field, "count": each.count, "largest": each.largest}));
    json!({
        "same": first.is_none(),
        "first": first,
        "frames": diff.frame_counts,
        "frames_differing": diff.frames_differing,
        "characters_differing": diff.characters_differing,
        "fields": Vec::from_iter(fields),
    })
}

fn print_text(diff: &Diff, tolerance: Tolerance) -> Result<()> {
    let [a, b] = diff.frame_counts;
    let Some(first) = &diff.first else {
        let how = if tolerance == Tolerance::EXACT { "exactly" } else { "within the tolerance" };
        return Ok(print(format_args!("the same in all {a} frames, {how}"))?);
    };
    print(format_args!("first difference: {first}"))?;
    print(format_args!("frames that differ: {} of {}", diff.frames_differing, a.min(b)))?;
    print(format_args!("characters that differ: {}", diff.characters_differing))?;
    print(format_args!("{:<22}{:>10}{:>14}", "field", "count", "largest"))?;
    for each in &diff.fields {
        let largest = each.largest.is_finite().then(|| format!("{:.3e}", each.largest));
        print(format_args!(
            "{:<22}{:>10}{:>14}",
            each.field,
            each.count,
            largest.as_deref().unwrap_or("-")
        ))?;
    }
    Ok(())
}
