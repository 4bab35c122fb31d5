//! `throng check`

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use throng::Headless;
use throng::check::{Check, Report, Severity};

use crate::Outcome;
use crate::args::{Global, Poses};
use crate::output::{json_text, print_lines};
use crate::sheet::Sheet;

/// Loads rigs, draws every clip without a window, and reports what is wrong with them.
///
/// Exits with 1 if any rig fails, and with 2 if this machine cannot run the check.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng check art/*.glb --require-clip walk --max-triangles 8000 --deny warnings"
)]
pub struct Args {
    /// .glb, .gltf, .fbx or .rig files, or rig manifests.
    #[arg(required = true, value_name = "RIG")]
    rigs: Vec<PathBuf>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
    /// Draw a contact sheet of the clips into this PNG file.
    #[arg(long, value_name = "F.png", value_parser = png_path, conflicts_with = "no_gpu")]
    sheet: Option<PathBuf>,
    /// Check only what needs no GPU.
    #[arg(long)]
    no_gpu: bool,

    /// Fail on findings with this code; `warnings` stands for all of those.
    #[arg(long, value_name = "CODE", value_delimiter = ',', help_heading = "Severities")]
    deny: Vec<String>,
    /// Report findings with this code, but pass.
    #[arg(long, value_name = "CODE", value_delimiter = ',', help_heading = "Severities")]
    warn: Vec<String>,
    /// Leave out findings with this code.
    #[arg(long, value_name = "CODE", value_delimiter = ',', help_heading = "Severities")]
    allow: Vec<String>,

    /// A clip that every rig must have.
    #[arg(long, value_name = "NAME", help_heading = "Requirements")]
    require_clip: Vec<String>,
    /// A joint that every rig must have.
    #[arg(long, value_name = "NAME", help_heading = "Requirements")]
    require_joint: Vec<String>,
    /// The most triangles in a rig.
    #[arg(long, value_name = "N", help_heading = "Requirements")]
    max_triangles: Option<usize>,
    /// The most joints in a rig.
    #[arg(long, value_name = "N", help_heading = "Requirements")]
    max_joints: Option<usize>,
    /// The most joints that move one vertex.
    #[arg(long, value_name = "N", help_heading = "Requirements")]
    max_influences: Option<usize>,
    /// The most pixels along a texture's longer side.
    #[arg(long, value_name = "N", help_heading = "Requirements")]
    max_texture_size: Option<usize>,
    /// The most materials in a rig.
    #[arg(long, value_name = "N", help_heading = "Requirements")]
    max_materials: Option<usize>,
}

/// Insisting on the extension keeps `--sheet *.glb` from overwriting a rig.
fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_png = Path::new(text).extension().is_some_and(|end| end.eq_ignore_ascii_case("png"));
    is_png.then(|| text.into()).ok_or("expected a name that ends in .png")
}

impl Args {
    fn to_check(&self) -> Result<Check> {
        let mut check = Check::default();
        check.required_clips.clone_from(&self.require_clip);
        check.required_joints.clone_from(&self.require_joint);
        check.budgets.triangles = self.max_triangles;
        check.budgets.joints = self.max_joints;
        check.budgets.influences = self.max_influences;
        check.budgets.texture_size = self.max_texture_size;
        check.budgets.materials = self.max_materials;

        let mut chosen = HashMap::new();
        for (codes, severity) in [
            (&self.deny, Severity::Error),
            (&self.warn, Severity::Warning),
            (&self.allow, Severity::Allowed),
        ] {
            for code in codes {
                check.set_severity(code, severity)?;
                let first = *chosen.entry(code).or_insert(severity);
                ensure!(first == severity, "{code:?} is given two severities");
            }
        }
        Ok(check)
    }
}

pub fn run(args: &Args, global: Global) -> Result<Outcome> {
    let mut check = args.to_check()?;
    let poses = global.poses;
    check.load = global.load_options(poses == Poses::Gpu && !args.no_gpu);
    let gpu = (!args.no_gpu).then(Headless::new).transpose();
    let mut gpu = gpu.context("cannot run the check, except with `--no-gpu`")?;
    let mut sheet = args.sheet.as_ref().map(|path| Sheet::new(path, poses)).transpose()?;
    let renderer = match poses {
        Poses::Cpu => throng::Poses::Cpu,
        Poses::Gpu => throng::Poses::Gpu,
    };

    let (mut files, mut failed) = (Vec::new(), 0);
    for path in &args.rigs {
        let report = match &mut gpu {
            Some(gpu) => (check.run_on(gpu, renderer, path))
                .with_context(|| format!("cannot check {}", path.display()))?,
            None => check.run_without_gpu(path),
        };
        failed += usize::from(!report.passed());
        if args.json {
            files.push(describe(path, &report));
        } else {
            say(&report)?;
        }
        if let Some(sheet) = &mut sheet {
            sheet.add(path, &report)?;
        }
    }

    if args.json {
        let adapter = gpu.as_ref().map(Headless::adapter);
        let all =
            json!({"passed": failed == 0, "adapter": adapter, "poses": poses, "files": files});
        say(json_text(&all)?)?;
    } else if args.rigs.len() > 1 {
        say(format_args!("{} passed, {failed} failed", args.rigs.len() - failed))?;
    }
    sheet.map(Sheet::write).transpose()?;
    Ok(if failed == 0 { Outcome::Fine } else { Outcome::Failed })
}

fn describe(path: &Path, report: &Report) -> Value {
    let findings = report.findings().iter().map(|finding| {
        json!({
            "code": finding.code,
            "severity": finding.severity.to_string(),
            "place": finding.place,
            "message": finding.message,
        })
    });
    json!({
        "file": path.to_string_lossy(),
        "passed": report.passed(),
        "clips": report.rig().map(|rig| rig.clips().len()),
        "joints": report.rig().map(|rig| rig.joints().len()),
        "triangles": report.rig().map(|rig| rig.triangle_count()),
        "findings": Vec::from_iter(findings),
    })
}

/// The exit status still counts when nobody reads on, as after `| head`.
fn say(text: impl std::fmt::Display) -> Result<()> {
    match print_lines(text) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
