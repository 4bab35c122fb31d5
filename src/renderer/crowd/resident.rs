//! One rig of a crowd, on the GPU. See `shaders/include/records.glsl`.

use std::sync::Arc;

use glam::{Mat3A, Vec3};

use super::MAX_LEVELS;
use super::levels::{Level, LevelDraw, Levels};
use crate::animation::Matrix3x4;
use crate::animation::palettes::{Row, rows_per_pose};
use crate::animation::parts::PartLookup;
use crate::renderer::RenderError;
use crate::renderer::appearance;
use crate::renderer::heap::{Block, Heap};
use crate::renderer::materials::{GpuMaterial, SamplerCache};
use crate::renderer::mesh::{GpuMesh, MeshHeaps};
use crate::renderer::sdl::{Buffer, Gpu};
use crate::renderer::shaders::{constants, shader_struct};
use crate::renderer::upload::{Upload, borrowed, owned};
use crate::rig::Rig;
use crate::rig::draws::Condition;
use crate::rig::skeleton::{Step, WALK_SLOTS};
use crate::rig::table::{Slot, Table, Timeline};

shader_struct!(RigRecord {
    joints: u32,
    morphs: u32,
    rest_clip: u32,
    pose_rows: u32,
    whole_levels: u32,
    modular_levels: [u32; 2],
    separable_levels: u32,
    aggregate_levels: u32,
    levels_with_parts: u32,
    uses_appearance: u32,
    appearance: [u32; 5],
    first_region: u32,
    regions_per_set: u32,
    texture_sets: u32,
    largest_scale: f32,
    first_clip: u32,
    is_conformal: u32,
    page: u32,
    walk: u32,
    parents: u32,
    masks: u32,
    timelines: u32,
    values: u32,
    inverse_binds: u32,
    reach: [f32; 5],
    level_errors: [f32; 2 * MAX_LEVELS],
    level_lists: [u32; 2 * MAX_LEVELS],
});

const _: () = {
    assert!(MAX_LEVELS == constants::MAX_LEVELS as usize);
    assert!(WALK_SLOTS == constants::WALK_SLOTS as usize);
    assert!(Slot::MOVES == constants::SLOT_MOVES);
};

/// What all of a crowd's rigs are stored in.
pub(super) struct Storage {
    pub samplers: SamplerCache,
    meshes: MeshHeaps,
    clips: Heap,
}

impl Storage {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let mut upload = Upload::new(gpu);
        let samplers = SamplerCache::new(&mut upload)?;
        upload.submit()?;
        let clips = Heap::new(c"throng clips", Buffer::COMPUTE_READS);
        Ok(Self { samplers, meshes: MeshHeaps::new(), clips })
    }
}

/// Dropping it gives its memory back.
pub(super) struct Resident {
    pub rig: Arc<Rig>,
    /// What states call it, for as long as it is installed.
    pub number: u32,
    /// But for the fields that depend on which other rigs are in use.
    pub record: RigRecord,
    /// All that posing reads.
    pub clips: Block,
    pub levels: Levels,
    pub parts: Arc<PartLookup>,
    pub materials: Vec<GpuMaterial>,
}

/// All that one draw call needs of a rig.
pub(super) struct Drawable<'a> {
    pub resident: &'a Resident,
    pub level: &'a Level,
    pub draw: &'a LevelDraw,
    pub mesh: &'a GpuMesh,
    pub material: &'a GpuMaterial,
}

impl Drawable<'_> {
    pub fn condition(&self) -> Condition {
        self.level.conditions[self.draw.list]
    }
}

impl Resident {
    /// A bit for each part that has a blended draw; or `None`, if one is drawn whatever is shown. The
    /// whole chain is only for characters with every part, so the other one says it all.
    pub fn blended_parts(&self) -> Option<u64> {
        let [_, chain] = self.levels.chains(true);
        let draws = chain.flat_map(|level| {
            (0..self.levels.all[level].draws.len()).map(move |draw| self.drawable(level, draw))
        });
        let mut blended = draws.filter(|draw| draw.material.is_blended());
        blended.try_fold(0, |parts, draw| Some(parts | draw.condition().part?.bit()))
    }

    pub fn drawable(&self, level: usize, draw: usize) -> Drawable<'_> {
        let level = &self.levels.all[level];
        let draw = &level.draws[draw];
        let (mesh, material) = (&self.levels.meshes[draw.mesh], &self.materials[draw.material]);
        Drawable { resident: self, level, draw, mesh, material }
    }

    pub fn install(
        gpu: &Gpu,
        rig: &Arc<Rig>,
        number: u32,
        storage: &mut Storage,
    ) -> Result<Self, RenderError> {
        let mut upload = Upload::new(gpu);
        let (clips, record) = add_clips(&mut upload, rig, &mut storage.clips)?;
        let levels = Levels::install(&mut upload, rig, &mut storage.meshes)?;
        let materials = storage.samplers.materials(&mut upload, rig)?;
        upload.submit()?;
        let (record, parts) = (with_levels(record, rig, &levels), PartLookup::of(rig).into());
        Ok(Self { rig: rig.clone(), number, record, clips, levels, parts, materials })
    }
}

fn with_levels(record: RigRecord, rig: &Rig, levels: &Levels) -> RigRecord {
    let sets = rig.customization.texture_sets.len().max(1);
    RigRecord {
        separable_levels: levels.bits(|level| level.header.is_separable != 0),
        aggregate_levels: levels.bits(|level| level.header.is_aggregate != 0),
        levels_with_parts: levels.bits(|level| level.conditions.len() > 1),
        appearance: appearance::words(&rig.appearance()),
        regions_per_set: (rig.packed.regions.len() / sets) as u32,
        texture_sets: sets as u32,
        largest_scale: rig.largest_correction(),
        level_errors: std::array::from_fn(|at| levels.all.get(at).map_or(0.0, |l| l.header.error)),
        ..record
    }
}

/// Stores the skeleton and the timelines, and after them the clips' values.
fn add_clips<'a>(
    upload: &mut Upload<'a>,
    rig: &'a Rig,
    heap: &mut Heap,
) -> Result<(Block, RigRecord), RenderError> {
    let mut words = Words(Vec::new());
    let step =
        |step: &Step| u32::from(step.joint) | u32::from(step.from) << 16 | u32::from(step.to) << 24;
    let walk = words.append(&Vec::from_iter(rig.walk.iter().map(step)));
    let parents = rig.joints().iter().map(|joint| joint.parent.map_or(0, |id| u32::from(id.0)));
    let parents = words.append(&Vec::from_iter(parents));
    let masks = rig.masks().iter().flat_map(|mask| mask.weights.iter().copied());
    let masks = words.append(&Vec::from_iter(masks));
    let inverse_binds = rig.joints().iter().map(|joint| Matrix3x4::from(joint.inverse_bind));
    let inverse_binds = words.append(&Vec::from_iter(inverse_binds));
    let timelines = Vec::from_iter(rig.table.timelines.iter().map(|timeline| {
        let mut record = [0; constants::TIMELINE_WORDS as usize];
        for (field, value) in [
            (constants::TIMELINE_SLOTS, words.append(&timeline.slots)),
            (constants::TIMELINE_STRIDE, timeline.stride),
            (constants::TIMELINE_TIMES, words.append(&timeline.times)),
            (constants::TIMELINE_ROWS, timeline.times.len() as u32),
            (constants::TIMELINE_SHORTCUTS, words.append(&timeline.shortcuts)),
            (constants::TIMELINE_SHORTCUT_RATE, timeline.shortcuts_per_second.to_bits()),
        ] {
            record[field as usize] = value;
        }
        record
    }));
    let timelines = words.append(&timelines);
    let values = words.append::<Row>(&[]);

    let head_bytes = size_of_val(&words.0[..]);
    let bytes = head_bytes + size_of_val(&rig.table.values[..]);
    RenderError::within("bytes of one rig's baked clips", bytes, Buffer::MAX_STORAGE)?;
    let block = heap.allocate(bytes);
    upload.write(&block, 0, owned(&words.0));
    upload.write(&block, head_bytes, borrowed(&rig.table.values));

    let base = (block.offset() / size_of::<u32>()) as u32;
    let record = RigRecord {
        joints: rig.joints().len() as u32,
        morphs: rig.morphs().len() as u32,
        rest_clip: rig.table.rest().index() as u32,
        pose_rows: rows_per_pose(rig) as u32,
        walk: base + walk,
        parents: base + parents,
        masks: base + masks,
        timelines: base + timelines,
        values: (base + values) / 4,
        inverse_binds: (base + inverse_binds) / 4,
        reach: rig.bounds.reach,
        is_conformal: is_conformal(rig).into(),
        ..RigRecord::default()
    };
    Ok((block, record))
}

/// Whether each joint only ever moves, turns, and grows alike in all directions. A normal can then go
/// through its matrix as it is.
fn is_conformal(rig: &Rig) -> bool {
    let is_even = |scale: Vec3| scale.min_element() > 0.9999 * scale.max_element().abs();
    let is_bound_evenly = |matrix: Mat3A| {
        let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).length());
        is_even(Vec3::new(x, y, z)) && matrix.determinant() > 0.999_999 * x * y * z
    };
    let scales_evenly = |timeline: &Timeline| {
        let joints = timeline.slots.chunks(Table::CHANNELS_PER_JOINT).take(rig.joints().len());
        joints.map(|slots| slots[Table::SCALE]).all(|slot| {
            let rows = if slot.moves() { timeline.times.len() as u32 } else { 1 };
            (0..rows)
                .all(|row| is_even(rig.table.values[slot.index(row * timeline.stride)].truncate()))
        })
    };
    rig.joints().iter().all(|joint| is_bound_evenly(joint.inverse_bind.matrix3))
        && rig.table.timelines.iter().all(scales_evenly)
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
