//! Cooking: from a [`RigBuilder`] to a checked, baked [`Rig`] with levels of detail.

mod bake;
mod blending;
mod bounds;
pub(crate) mod builder;
mod customization;
mod far_bounds;
pub(crate) mod hash;
mod level;
mod lod;
pub(crate) mod origin;
mod pack;
mod pool;
mod pose_error;
mod prune;
mod repair;
mod retarget;
pub(crate) mod role;
mod root_motion;
pub(crate) mod skin;
mod tangents;
mod texture;
pub(crate) mod transfer;

use std::sync::Arc;

pub use builder::RigBuilder;
pub use retarget::Retarget;
pub(crate) use texture::srgb;
pub use transfer::ClipReport;

use crate::rig::bounds::Bounds;
use crate::rig::file::Stored;
use crate::rig::validate::{magnitude, require};
use crate::rig::{
    Clip, Joint, JointId, Limits, LoadOptions, Mask, Rig, RigError, Warning, skeleton,
};
use builder::PendingMask;

/// Renumbers `kept` from the builder's joints to the rig's.
fn cook(mut builder: RigBuilder, kept: &mut [JointId]) -> Result<Rig, RigError> {
    let known = kept.iter().all(|joint| joint.index() < builder.nodes.len());
    require(known, "", "a joint to keep does not exist")?;
    let hash = hash::of(&builder);
    if let Some(cooked) = builder.cooked.take().filter(|_| builder.origin.is_as_loaded(hash)) {
        let mut rig = Arc::unwrap_or_clone(cooked);
        if rig.packed.levels_skipped != skips_levels(&rig, &builder.options) {
            derive(&mut rig, &builder.options)?;
        }
        return Ok(rig);
    }

    repair::check_and_repair(&mut builder)?;
    tangents::generate_all(&mut builder)?;
    let hash = hash::keeping(hash, &prune::unneeded(&builder, kept));
    let joints = prune::settle_skeleton(&mut builder, kept)?;
    for clip in &mut builder.clips {
        clip.split_off_travel(&joints);
        clip.imported = false;
    }
    let (full, supplied): (Vec<_>, _) = builder.meshes.into_iter().partition(|m| m.level == 0);
    let mut rig = Rig {
        path: builder.path,
        is_as_loaded: builder.origin.is_as_loaded(hash),
        files: builder.origin.sources,
        masks: builder.masks.into_iter().map(|mask| spread(mask, &joints)).collect(),
        joints,
        meshes: full.into_iter().map(|pending| pending.mesh).collect(),
        supplied_levels: supplied.into_iter().map(|each| (each.level, each.mesh)).collect(),
        source_materials: builder.materials.len(),
        materials: builder.materials,
        textures: builder.textures,
        morphs: builder.morphs,
        clips: builder.clips,
        warnings: builder.warnings,
        ..Rig::empty(builder.name, hash)
    };
    builder.customization.apply(&mut rig)?;
    magnitude::check(&rig)?;
    blending::make_solid_ones_opaque(&mut rig, &builder.origin.materials);
    blending::order_pieces(&mut rig);
    derive(&mut rig, &builder.options)?;
    Ok(rig)
}

/// The rig of a `.rig` file, cooked again if the file's derived sections are another release's, or
/// lack the levels of detail that are asked for.
pub(crate) fn complete(stored: Stored, options: &LoadOptions) -> Result<Rig, RigError> {
    let mut rig = match stored {
        Stored::Whole(mut rig) => {
            if rig.packed.levels_skipped && options.levels_of_detail {
                derive(&mut rig, options)?;
            }
            return Ok(rig);
        }
        Stored::Outdated(rig) => rig,
    };
    derive(&mut rig, options)?;
    let message = "another release of throng cooked it, so it is cooked again at every load; \
        `throng cook` writes a new file from it";
    rig.warnings.push(Warning::new(Warning::COOKED_AGAIN, "derived sections", message));
    Ok(rig)
}

/// A smaller copy in which the clips that are not `kept` hold the rest pose. Its ids, names, hash
/// and levels of detail stay, so it draws what the rig does for all frames that play only those.
pub(crate) fn without_clips(rig: &Rig, kept: impl Fn(usize) -> bool) -> Result<Rig, RigError> {
    let mut rig = rig.clone();
    let rest = rig.clips.len();
    for index in (0..rest).filter(|&index| !kept(index)) {
        let clip = &mut rig.clips[index];
        *clip = Clip::new(std::mem::take(&mut clip.name), []);
        rig.bounds.clips[index] = rig.bounds.clips[rest];
        rig.packed.sharing[index] = rig.packed.sharing[rest];
        rig.packed.far_bounds[index] = rig.packed.far_bounds[rest];
    }
    let limits = Limits { baked_bytes: usize::MAX, ..Limits::default() };
    rig.table = bake::bake(&rig.joints, &rig.morphs, &rig.clips, &limits)?;
    Ok(rig)
}

/// Makes all that follows from a rig's sources, in place of what it had.
fn derive(rig: &mut Rig, options: &LoadOptions) -> Result<(), RigError> {
    rig.table = bake::bake(&rig.joints, &rig.morphs, &rig.clips, &options.limits)?;
    rig.walk = skeleton::plan_walk(&rig.joints);
    rig.materials.truncate(rig.source_materials);
    texture::check_limits(rig, &options.limits)?;
    pool::install(|| {
        let lods = lod::generate(rig, options);
        rig.bounds = Bounds::of(rig, &lods);
        rig.packed = pack::pack(rig, &lods);
        rig.packed.levels_skipped = skips_levels(rig, options);
        texture::cook(rig);
    });
    Ok(())
}

/// The artist's own levels are used in any case.
fn skips_levels(rig: &Rig, options: &LoadOptions) -> bool {
    !options.levels_of_detail && rig.supplied_levels.is_empty()
}

/// Gives each joint the weight of the nearest branch at or above it.
fn spread(mask: PendingMask, joints: &[Joint]) -> Mask {
    let mut own = vec![None; joints.len()];
    mask.branches.iter().for_each(|&(joint, weight)| own[joint.index()] = Some(weight));
    let mut weights: Vec<f32> = Vec::with_capacity(joints.len());
    for (joint, own) in joints.iter().zip(own) {
        let inherited = joint.parent.map_or(0.0, |parent| weights[parent.index()]);
        weights.push(own.unwrap_or(inherited));
    }
    Mask { name: mask.name, weights }
}
