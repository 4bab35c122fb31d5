//! The kinds of finding, and how much each matters by default.

use std::fmt;

use crate::rig::Warning;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// It is left out of the report.
    Allowed,
    /// It is reported, and the rig passes.
    Warning,
    /// The rig fails.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Allowed => "allowed",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A code that no finding has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("no finding has the code {code:?}; there are {}", Vec::from_iter(names()).join(", "))]
#[non_exhaustive]
pub struct UnknownCode {
    /// The code asked for.
    pub code: String,
}

#[derive(Clone, Copy)]
pub(super) struct Code {
    pub name: &'static str,
    pub severity: Severity,
}

impl Code {
    const fn error(name: &'static str) -> Self {
        Self { name, severity: Severity::Error }
    }

    const fn warning(name: &'static str) -> Self {
        Self { name, severity: Severity::Warning }
    }

    /// The loader goes on with a clip that does not fit, but nobody would ship one.
    pub fn of_loader(name: &'static str) -> Self {
        if name == Warning::OTHER_SKELETON { Self::error(name) } else { Self::warning(name) }
    }
}

macro_rules! codes {
    ($($constant:ident = $severity:ident($name:literal);)*) => {
        $(pub(super) const $constant: Code = Code::$severity($name);)*
        const OWN: &[Code] = &[$($constant),*];
    };
}

codes! {
    FILE_UNREADABLE = error("file-unreadable");
    FILE_INVALID = error("file-invalid");
    FILE_FORBIDDEN = error("file-forbidden");
    NOT_A_RIG = error("not-a-rig");
    UNSUPPORTED = error("unsupported");
    OVER_LIMIT = error("over-limit");
    POSE_NOT_FINITE = error("pose-not-finite");
    POSE_MISMATCH = error("pose-mismatch");
    DRAWS_NOTHING = error("draws-nothing");
    CLIP_MOVES_LITTLE = error("clip-moves-little");
    LIMBS_DISTORTED = error("limbs-distorted");
    CLIP_MISSING = error("clip-missing");
    JOINT_MISSING = error("joint-missing");
    BUDGET_TRIANGLES = error("budget-triangles");
    BUDGET_JOINTS = error("budget-joints");
    BUDGET_INFLUENCES = error("budget-influences");
    BUDGET_TEXTURE_SIZE = error("budget-texture-size");
    BUDGET_MATERIALS = error("budget-materials");
    SIZE_SUSPECT = warning("size-suspect");
    FAR_FROM_ORIGIN = warning("far-from-origin");
    NO_CLIPS = warning("no-clips");
    DUPLICATE_CLIP_NAME = warning("duplicate-clip-name");
    DUPLICATE_JOINT_NAME = warning("duplicate-joint-name");
    CLIP_MOVES_NOTHING = warning("clip-moves-nothing");
    CLIP_DRAWS_NOTHING = warning("clip-draws-nothing");
    CLIP_SIZE_SUSPECT = warning("clip-size-suspect");
    MESH_LEFT_BEHIND = warning("mesh-left-behind");
    NORMALS_INVERTED = warning("normals-inverted");
    UVS_MISSING = warning("uvs-missing");
}

/// Stands for every code that is a warning by default.
pub(super) const WARNINGS: &str = "warnings";

fn names() -> impl Iterator<Item = &'static str> {
    OWN.iter().map(|code| code.name).chain(Warning::CODES.iter().copied()).chain([WARNINGS])
}

pub(super) fn find(code: &str) -> Result<&'static str, UnknownCode> {
    names().find(|&name| name == code).ok_or_else(|| UnknownCode { code: code.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first column of the table under a heading.
    fn listed<'a>(page: &'a str, heading: &str) -> Vec<&'a str> {
        let section = page.split_once(heading).unwrap().1.split("\n#").next().unwrap();
        section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect()
    }

    #[test]
    fn the_manual_lists_exactly_these_codes() {
        assert_eq!(listed(include_str!("../../docs/rigs.md"), "## Warnings"), Warning::CODES);
        for (heading, severity) in
            [("### Errors", Severity::Error), ("### Warnings", Severity::Warning)]
        {
            let own = OWN.iter().filter(|code| code.severity == severity).map(|code| code.name);
            assert_eq!(listed(include_str!("../../docs/check.md"), heading), Vec::from_iter(own));
        }
    }
}
