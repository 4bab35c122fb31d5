//! What was repaired or left out while loading.

use std::fmt;

/// Something wrong with a rig that had one obvious repair.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// A stable name for the kind of fault, such as `weights-not-normalised`. `docs/rigs.md` lists
    /// them all.
    pub code: &'static str,
    /// The mesh, joint, clip or material concerned.
    pub place: String,
    /// What was found, and what was done about it.
    pub message: String,
}

impl Warning {
    pub(crate) const COOKED_AGAIN: &str = "cooked-again";
    pub(crate) const OTHER_SKELETON: &str = "clip-for-other-skeleton";
    pub(crate) const CODES: &[&str] = &[
        "weights-not-normalised",
        "weights-all-zero",
        "weight-negative",
        "too-many-influences",
        "unused-joint-out-of-range",
        "skinning-not-linear",
        "skin-ignored",
        "rotation-not-normalised",
        "matrix-sheared",
        "attribute-not-finite",
        "not-triangles",
        "instances-ignored",
        "fbx-data-patched",
        "track-ignored",
        "clip-target-unmatched",
        Self::OTHER_SKELETON,
        "mesh-joint-unmatched",
        "texture-missing",
        "texture-forbidden",
        "texture-unreadable",
        "texture-mapping-differs",
        "feature-ignored",
        "materials-invisible",
        Self::COOKED_AGAIN,
    ];

    pub(crate) fn new(
        code: &'static str,
        place: impl fmt::Display,
        message: impl fmt::Display,
    ) -> Self {
        Self { code, place: place.to_string(), message: message.to_string() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} [{}]", self.place, self.message, self.code)
    }
}
