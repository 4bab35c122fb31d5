//! One rig of a crowd, on the GPU. See `shaders/include/library.glsl`.

use std::sync::Arc;

use super::MAX_LEVELS;
use crate::animation::Matrix3x4;
use crate::animation::palettes::{Row, rows_per_pose};
use crate::renderer::RenderError;
use crate::renderer::heap::{Block, Heap};
use crate::renderer::materials::{GpuMaterial, SamplerCache};
use crate::renderer::mesh::{GpuMesh, MeshData, MeshHeaps};
use crate::renderer::sdl::{Buffer, Gpu};
use crate::renderer::shaders::{constants, shader_struct};
use crate::renderer::upload::{Upload, borrowed, owned};
use crate::renderer::vertices::VertexKind;
use crate::rig::Rig;
use crate::rig::packed::PackedBatch;
use crate::rig::skeleton::{Step, WALK_SLOTS};
use crate::rig::table::Slot;

shader_struct!(RigRecord {
    joints: u32,
    morphs: u32,
    rest_clip: u32,
    pose_rows: u32,
    first_level: u32,
    level_count: u32,
    separable_levels: u32,
    first_clip: u32,
    page: u32,
    walk: u32,
    parents: u32,
    masks: u32,
    timelines: u32,
    values: u32,
    inverse_binds: u32,
    reach: [f32; 5],
    level_errors: [f32; MAX_LEVELS],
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
    /// But for the fields that depend on which other rigs are in use.
    pub record: RigRecord,
    /// All that posing reads.
    pub clips: Block,
    /// Each level's draws.
    pub levels: Vec<Vec<GpuMesh>>,
    pub materials: Vec<GpuMaterial>,
}

impl Resident {
    pub fn install(gpu: &Gpu, rig: &Arc<Rig>, storage: &mut Storage) -> Result<Self, RenderError> {
        let mut upload = Upload::new(gpu);
        let (clips, record) = add_clips(&mut upload, rig, &mut storage.clips)?;
        let mut levels = Vec::from_iter((0..rig.drawn_levels()).map(|_| Vec::new()));
        for batch in rig.packed.batches() {
            levels[batch.level].push(storage.meshes.add(&mut upload, mesh_data(batch))?);
        }
        let materials = storage.samplers.materials(&mut upload, rig)?;
        upload.submit()?;
        Ok(Self { rig: rig.clone(), record, clips, levels, materials })
    }

    /// The coarsest level that strays by less than `max_error` pixels, as `classify.comp` picks it.
    pub fn level_for(&self, pixels_per_unit: f32, max_error: f32, hides_meshes: bool) -> usize {
        let RigRecord { level_count, separable_levels, level_errors, .. } = self.record;
        let usable = (1..level_count as usize)
            .filter(|level| !hides_meshes || separable_levels >> level & 1 == 1);
        usable.rev().find(|&level| level_errors[level] * pixels_per_unit < max_error).unwrap_or(0)
    }
}

fn mesh_data(batch: PackedBatch<'_>) -> MeshData<'_> {
    MeshData {
        kind: VertexKind::Crowd,
        material: batch.material,
        copies: batch.copies,
        streams: vec![borrowed(batch.vertices)],
        wide_vertices: borrowed(batch.wide_vertices),
        morph_deltas: borrowed(batch.morph_deltas),
        indices: batch.indices,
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
    let coarser = (1..rig.drawn_levels()).zip(&rig.levels);
    let separable = coarser.clone().filter(|(_, l)| l.meshes.iter().all(|(id, _)| id.is_some()));
    let mut level_errors = [0.0; MAX_LEVELS];
    coarser.for_each(|(number, level)| level_errors[number] = level.error);
    let record = RigRecord {
        joints: rig.joints().len() as u32,
        morphs: rig.morphs().len() as u32,
        rest_clip: rig.table.rest().index() as u32,
        pose_rows: rows_per_pose(rig) as u32,
        level_count: rig.drawn_levels() as u32,
        separable_levels: separable.fold(1, |bits, (level, _)| bits | 1 << level),
        walk: base + walk,
        parents: base + parents,
        masks: base + masks,
        timelines: base + timelines,
        values: (base + values) / 4,
        inverse_binds: (base + inverse_binds) / 4,
        reach: rig.bounds.reach,
        level_errors,
        ..RigRecord::default()
    };
    Ok((block, record))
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
