//! Running totals, so that a file is refused before memory is spent on it.

use crate::rig::error::within;
use crate::rig::{Limits, RigError};

/// What is left of each limit that spans a whole file.
pub(super) struct Budget {
    pub vertices: Allowance,
    pub triangles: Allowance,
    pub morph_deltas: Allowance,
    pub keys: Allowance,
    pub texture_bytes: Allowance,
}

pub(super) struct Allowance {
    limit: &'static str,
    max: usize,
    spent: usize,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        let allow = |limit, max| Allowance { limit, max, spent: 0 };
        Self {
            vertices: allow("vertices", limits.vertices),
            triangles: allow("triangles", limits.triangles),
            morph_deltas: allow("morph_deltas", limits.morph_deltas),
            keys: allow("keys", limits.keys),
            texture_bytes: allow("texture_bytes", limits.texture_bytes),
        }
    }
}

impl Allowance {
    pub fn spend(&mut self, count: usize) -> Result<(), RigError> {
        self.spent = self.spent.saturating_add(count);
        within("", self.limit, self.spent, self.max)
    }
}
