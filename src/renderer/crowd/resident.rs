//! One rig of a crowd, on the GPU. See `shaders/include/library.glsl`.

use std::sync::Arc;

use super::MAX_LEVELS;
use super::arena::Arena;
use super::geometry::Batch;
use super::shared_poses::SharedPoses;
use crate::animation::Matrix3x4;
use crate::animation::palettes::rows_per_pose;
use crate::renderer::RenderError;
use crate::renderer::instance::hidden_rows;
use crate::renderer::materials::{GpuMaterial, Workshop};
use crate::renderer::sdl::Gpu;
use crate::renderer::shaders::shader_struct;
use crate::rig::{self, RigId};

shader_struct!(Rig {
    joints: u32,
    morphs: u32,
    rest_clip: u32,
    pose_rows: u32,
    first_level: u32,
    level_count: u32,
    separable_levels: u32,
    hidden_rows: u32,
    walk: u32,
    masks: u32,
    clips: u32,
    values: u32,
    inverse_binds: u32,
    baked: u32,
    reach: [f32; 5],
    level_errors: [f32; MAX_LEVELS],
});

const CLIP_WORDS: usize = 16;
/// Shared poses take at most this many rows for one rig: 16 MiB.
const MAX_SHARED_ROWS: usize = 1 << 20;

pub(super) struct Resident {
    pub id: RigId,
    pub rig: Arc<rig::Rig>,
    pub record: Rig,
    /// Each level's draws.
    pub levels: Vec<Vec<Batch>>,
    pub materials: Vec<GpuMaterial>,
}

impl Resident {
    pub fn install(
        gpu: &Gpu,
        (id, rig): (RigId, &Arc<rig::Rig>),
        workshop: &mut Workshop,
        [clips, poses]: [&mut Arena; 2],
    ) -> Result<Self, RenderError> {
        let commands = gpu.commands()?;
        let materials = workshop.materials(&commands, rig)?;
        let level_count = rig.drawn_levels();
        let mut levels = Vec::from_iter((0..level_count).map(|_| Vec::new()));
        for batch in rig.packed.batches() {
            levels[batch.level].push(Batch::upload(&commands, &batch)?);
        }

        // Each rig takes a third of what is left of three quarters, so own poses always have room.
        let allowance = (poses.max_rows * 3 / 4).saturating_sub(poses.rows_taken()) / 3;
        let shared = SharedPoses::bake(rig, allowance.min(MAX_SHARED_ROWS));
        let (words, mut record) = serialize(rig, &shared);
        let first_row = clips.store(&commands, &words)?;
        let baked =
            poses.store(&commands, &shared.rows).inspect_err(|_| clips.release(first_row))?;
        commands.submit().inspect_err(|_| {
            clips.release(first_row);
            poses.release(baked);
        })?;

        record.baked = baked as u32;
        record.level_count = level_count as u32;

        for offset in [&mut record.walk, &mut record.masks, &mut record.clips] {
            *offset += 4 * first_row as u32;
        }
        for offset in [&mut record.values, &mut record.inverse_binds] {
            *offset += first_row as u32;
        }
        Ok(Self { id, rig: rig.clone(), record, levels, materials })
    }

    pub fn release(self, [clips, poses]: [&mut Arena; 2]) {
        clips.release(self.record.walk as usize / 4);
        poses.release(self.record.baked as usize);
    }

    /// The coarsest level that strays by less than `max_error` pixels, as `classify.comp` picks it.
    pub fn level_for(&self, pixels_per_unit: f32, max_error: f32, hides_meshes: bool) -> usize {
        let Rig { level_count, separable_levels, level_errors, .. } = self.record;
        let usable = (1..level_count as usize)
            .filter(|level| !hides_meshes || separable_levels >> level & 1 == 1);
        usable.rev().find(|&level| level_errors[level] * pixels_per_unit < max_error).unwrap_or(0)
    }
}

/// All that posing needs, as words, with a record whose offsets count from the first of them.
fn serialize(rig: &rig::Rig, shared: &SharedPoses) -> (Vec<u32>, Rig) {
    let mut words = Words(Vec::new());
    let step = |step: &rig::skeleton::Step| {
        u32::from(step.joint) | u32::from(step.from) << 16 | u32::from(step.to) << 24
    };
    let walk = words.append(&Vec::from_iter(rig.walk.iter().map(step)));
    let masks = words
        .append(&Vec::from_iter(rig.masks().iter().flat_map(|mask| mask.weights.iter().copied())));
    let values = words.append(&rig.table.values);
    let inverse_binds = rig.joints().iter().map(|joint| Matrix3x4::from(joint.inverse_bind));
    let inverse_binds = words.append(&Vec::from_iter(inverse_binds));

    let mut records: Vec<[u32; CLIP_WORDS]> = Vec::new();
    for ((timeline, shared), bounds) in
        rig.table.timelines.iter().zip(&shared.clips).zip(&rig.bounds.clips)
    {
        let rows = [
            bounds.center().extend(shared.error).to_array().map(f32::to_bits),
            (bounds.size() / 2.0).extend(shared.poses_per_second).to_array().map(f32::to_bits),
            [
                shared.first_row as u32,
                shared.last as u32,
                words.append(&timeline.slots),
                timeline.stride,
            ],
            [
                words.append(&timeline.times),
                timeline.times.len() as u32,
                words.append(&timeline.shortcuts),
                timeline.shortcuts_per_second.to_bits(),
            ],
        ];
        records.push(bytemuck::cast(rows));
    }

    let separable =
        (1..).zip(&rig.levels).filter(|(_, level)| level.meshes.iter().all(|(id, _)| id.is_some()));
    let error = |level: usize| {
        level.checked_sub(1).and_then(|coarser| rig.levels.get(coarser)).map_or(0.0, |l| l.error)
    };
    let record = Rig {
        joints: rig.joints().len() as u32,
        morphs: rig.morphs().len() as u32,
        rest_clip: rig.table.rest().index() as u32,
        pose_rows: rows_per_pose(rig) as u32,
        separable_levels: separable.fold(1, |bits, (level, _)| bits | 1 << level),
        hidden_rows: hidden_rows(rig.meshes().len()) as u32,
        walk,
        masks,
        clips: words.append(&records),
        values: values / 4,
        inverse_binds: inverse_binds / 4,
        reach: rig.bounds.reach,
        level_errors: std::array::from_fn(error),
        ..Rig::default()
    };
    (words.0, record)
}

struct Words(Vec<u32>);

impl Words {
    /// Adds `data` at the start of a row, and returns its first word.
    fn append<T: bytemuck::Pod>(&mut self, data: &[T]) -> u32 {
        let start = self.0.len().next_multiple_of(4);
        self.0.resize(start, 0);
        self.0.extend_from_slice(bytemuck::cast_slice(data));
        start as u32
    }
}
