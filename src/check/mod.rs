//! Checks a rig before it reaches the game, as `throng check` does.
//!
//! ```
//! use throng::check::{Check, Severity};
//!
//! let mut check = Check::default();
//! check.required_clips.push("walk".into());
//! check.budgets.triangles = Some(20_000);
//! check.set_severity("texture-missing", Severity::Error)?;
//!
//! let report = check.run_without_gpu(throng::Rig::mannequin()); // or a path
//! assert!(report.passed(), "{report}");
//! # Ok::<(), throng::check::UnknownCode>(())
//! ```
//!
//! `docs/check.md` lists the codes.

mod codes;
mod fit;
#[cfg(feature = "renderer")]
mod gpu;
mod poses;
mod report;
mod requirements;
mod structure;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use codes::{Severity, UnknownCode};
pub use report::{Finding, Report};
pub use requirements::Budgets;

use crate::cook::RigBuilder;
#[cfg(feature = "renderer")]
use crate::renderer::{Headless, Poses, RenderError};
use crate::rig::{LoadOptions, Rig};
use codes::Code;
use report::Findings;

/// What a team asks of its rigs. By default, only that they load and draw as their files say.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Check {
    /// Clips that a rig must have, by exact name.
    pub required_clips: Vec<String>,
    /// Joints that a rig must have, by exact name.
    pub required_joints: Vec<String>,
    /// The most that a rig may cost.
    pub budgets: Budgets,
    /// How files are loaded.
    pub load: LoadOptions,
    severities: BTreeMap<&'static str, Severity>,
}

impl Check {
    /// Changes how much the findings with this code matter. The code `warnings` stands for all that
    /// are warnings by default and have no severity set for themselves.
    pub fn set_severity(&mut self, code: &str, severity: Severity) -> Result<(), UnknownCode> {
        self.severities.insert(codes::find(code)?, severity);
        Ok(())
    }

    /// Loads a rig, draws every clip with [`Crowd`](crate::Crowd) on a headless device of its own, and
    /// compares the GPU's vertices with the file's curves.
    ///
    /// A bad rig, or a missing file, is a report that has not passed. An error means that this machine
    /// could not run the check.
    #[cfg(feature = "renderer")]
    pub fn run(&self, subject: impl Into<Subject>) -> Result<Report, RenderError> {
        self.run_on(&mut Headless::new()?, Poses::Gpu, subject)
    }

    /// [`run`](Self::run), with either renderer, on a device that many checks can share.
    #[cfg(feature = "renderer")]
    pub fn run_on(
        &self,
        gpu: &mut Headless,
        poses: Poses,
        subject: impl Into<Subject>,
    ) -> Result<Report, RenderError> {
        self.examine(subject.into(), |rig, findings| gpu::check(gpu, poses, rig, findings))
    }

    /// All of the check that needs no device. The baked clips, posed on the CPU, stand in for the GPU.
    pub fn run_without_gpu(&self, subject: impl Into<Subject>) -> Report {
        let Ok(report) = self.examine(subject.into(), |rig, findings| {
            poses::check(rig, &mut poses::Baked(rig), findings)
        });
        report
    }

    fn examine<E>(
        &self,
        subject: Subject,
        check_poses: impl FnOnce(&Arc<Rig>, &mut Findings) -> Result<(), E>,
    ) -> Result<Report, E> {
        let mut findings = Findings::new(&self.severities);
        let (name, rig) = match subject {
            Subject::Rig(rig) => (rig.name().to_owned(), Some(rig)),
            Subject::File(path) => {
                let loaded = RigBuilder::load(&path, &self.load).and_then(RigBuilder::build);
                let rig = loaded.inspect_err(|error| findings.add_refusal(error, &path)).ok();
                (path.display().to_string(), rig.map(Arc::new))
            }
        };
        if let Some(rig) = &rig {
            for repair in rig.warnings() {
                findings.add(Code::of_loader(repair.code), &repair.place, &repair.message);
            }
            requirements::check(rig, self, &mut findings);
            structure::check(rig, &mut findings);
            fit::check(rig, &mut findings);
            check_poses(rig, &mut findings)?;
        }
        Ok(findings.into_report(name, rig))
    }
}

/// What to check. Paths and rigs convert into it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Subject {
    /// A glTF file, an FBX file, a rig manifest or a cooked rig.
    File(PathBuf),
    /// A rig that is loaded already, or was made in code.
    Rig(Arc<Rig>),
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Subject {
    fn from(path: &P) -> Self {
        Self::File(path.as_ref().to_owned())
    }
}

impl From<PathBuf> for Subject {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl From<Rig> for Subject {
    fn from(rig: Rig) -> Self {
        Self::Rig(rig.into())
    }
}

impl From<Arc<Rig>> for Subject {
    fn from(rig: Arc<Rig>) -> Self {
        Self::Rig(rig)
    }
}
