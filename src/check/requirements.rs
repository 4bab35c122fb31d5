//! What the game asks of a rig: names that it looks up, and budgets.

use std::collections::BTreeSet;

use super::codes::{self, Code};
use super::{Check, Findings};
use crate::rig::{Rig, UnknownName};

/// The most that a rig may cost, at full detail. By default there is no budget.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budgets {
    /// Triangles over all meshes.
    pub triangles: Option<usize>,
    /// Joints, counted as [`Rig::joints`] does.
    pub joints: Option<usize>,
    /// Joints that move one vertex.
    pub influences: Option<usize>,
    /// Pixels along a texture's longer side.
    pub texture_size: Option<usize>,
    /// Materials that some mesh uses.
    pub materials: Option<usize>,
}

pub(super) fn check(rig: &Rig, check: &Check, findings: &mut Findings) {
    let clips = check.required_clips.iter().filter_map(|name| rig.clip(name).err());
    clips.for_each(|unknown| missing(codes::CLIP_MISSING, &unknown, findings));
    let joints = check.required_joints.iter().filter_map(|name| rig.joint(name).err());
    joints.for_each(|unknown| missing(codes::JOINT_MISSING, &unknown, findings));
    budgets(rig, &check.budgets, findings);
}

fn missing(code: Code, UnknownName { kind, name, known }: &UnknownName, findings: &mut Findings) {
    // Exporters change case and add prefixes, as in `Armature|Walk`.
    let wanted = name.to_lowercase();
    let similar = known.iter().filter(|known| known.to_lowercase().contains(&wanted));
    let hint = match similar.min_by_key(|known| known.len()) {
        Some(similar) => format!("; the nearest name is {similar:?}"),
        None => String::new(),
    };
    let message = format_args!("it is required, and the rig has no such {kind}{hint}");
    findings.add(code, format_args!("{kind} {name:?}"), message);
}

fn budgets(rig: &Rig, budgets: &Budgets, findings: &mut Findings) {
    let mut hold = |code, budget: Option<usize>, place: &str, count: usize, what: &str| {
        if let Some(most) = budget.filter(|&most| count > most) {
            findings.add(code, place, format_args!("{count} {what}; the budget is {most}"));
        }
    };
    let largest = rig.meshes().iter().max_by_key(|mesh| mesh.triangle_count());
    let what = format!("triangles, most of all in mesh {:?}", largest.map_or("", |m| &m.name));
    hold(codes::BUDGET_TRIANGLES, budgets.triangles, "", rig.triangle_count(), &what);
    hold(codes::BUDGET_JOINTS, budgets.joints, "", rig.joints().len(), "joints");

    for mesh in rig.meshes() {
        let most = mesh.influences.iter().map(|each| each.iter().count()).max().unwrap_or(0);
        let place = format!("mesh {:?}", mesh.name);
        hold(codes::BUDGET_INFLUENCES, budgets.influences, &place, most, "joints move one vertex");
    }

    let used = BTreeSet::from_iter(rig.meshes().iter().map(|mesh| mesh.material_index()));
    hold(codes::BUDGET_MATERIALS, budgets.materials, "", used.len(), "materials");
    for material in used.into_iter().map(|index| &rig.materials()[index]) {
        let textures = material.textures().into_iter().flatten();
        let textures = textures.map(|texture| &rig.textures()[texture.index()]);
        let side = textures.map(|texture| texture.width.max(texture.height)).max().unwrap_or(0);
        let (place, what) = (format!("material {:?}", material.name), "pixels along a texture");
        hold(codes::BUDGET_TEXTURE_SIZE, budgets.texture_size, &place, side as usize, what);
    }
}
