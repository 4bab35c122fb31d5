//! The rigs and clips that a frame uses: how the compute passes find them, and what is drawn of them.
//! It is made again only when they change.

use std::ops::Range;
use std::rc::Rc;

use super::counter::{Cost, Legend};
use super::levels::Level;
use super::library::Library;
use super::resident::{Drawable, Resident, RigRecord};
use super::shared_poses::SharedPoses;
use super::usage::Usage;
use crate::renderer::RenderError;
use crate::renderer::heap::Page;
use crate::renderer::memory::Stream;
use crate::renderer::sdl::{Buffer, Gpu};
use crate::renderer::shaders::{constants, shader_struct};
use crate::rig::regions::Region;
use crate::rig::skeleton::Step;
use crate::rig::{Aabb, ClipId, RigId};

shader_struct!(BatchRecord {
    list: u32,
    first_index: u32,
    base_vertex: u32,
    index_count: u32,
    copies: u32
});

pub(super) struct Directory {
    /// In order of id.
    pub rigs: Vec<UsedRig>,
    /// For each of their clips and rest poses, whether it is in use.
    clips_in_use: Vec<bool>,
    /// Whether the frame has any, for which rigs need their modular chains.
    has_appearances: bool,
    /// The library's, when all this was made. `None` while it is not whole.
    revision: Option<u64>,

    /// The buffers that hold their baked clips.
    pub pages: Vec<Rc<Page>>,
    pub shared_poses: SharedPoses,
    /// In the order to draw them.
    pub opaque_draws: Vec<OpaqueDraw>,
    pub legend: Legend,
    /// The most lists that one level has after its first.
    pub most_part_lists: usize,
    /// Whether any level that is in use depends on them.
    pub uses_appearances: bool,
    /// In rows.
    pub largest_pose: usize,
    /// Whether any rig's walk is too deep for registers.
    pub any_deep: bool,

    /// By number. Those of rigs not in use are blank.
    rig_records: Vec<RigRecord>,
    batch_records: Vec<BatchRecord>,
    /// See `shaders/include/parts.glsl`.
    tables: Vec<[u32; 4]>,
    pub table_buffer: Stream,
    pub rig_buffer: Stream,
    pub clip_buffer: Stream,
    pub batch_buffer: Stream,
}

pub(super) struct UsedRig {
    id: RigId,
    number: u32,
    pub resident: Rc<Resident>,
    /// In `clips_in_use`, and among the clips' records.
    clips: Range<usize>,
}

/// One draw of one level of one rig.
#[derive(Clone, Copy)]
pub(super) struct OpaqueDraw {
    rig: usize,
    level: usize,
    draw: usize,
    /// Among those of one side of one view, as is its indirect command.
    pub list: u32,
    pub command: u32,
    /// Whether its material was made for the levels of detail.
    is_far: bool,
}

impl Directory {
    pub fn new() -> Self {
        Self {
            rigs: Vec::new(),
            clips_in_use: Vec::new(),
            revision: None,
            pages: Vec::new(),
            shared_poses: SharedPoses::default(),
            opaque_draws: Vec::new(),
            legend: Legend::default(),
            any_deep: false,
            most_part_lists: 0,
            uses_appearances: false,
            has_appearances: false,
            tables: Vec::new(),
            table_buffer: Stream::new(c"throng part tables", Buffer::COMPUTE_READS),
            largest_pose: 0,
            rig_records: Vec::new(),
            batch_records: Vec::new(),
            rig_buffer: Stream::new(c"throng rigs", Buffer::COMPUTE_READS),
            clip_buffer: Stream::new(c"throng clips in use", Buffer::COMPUTE_READS),
            batch_buffer: Stream::new(c"throng batches", Buffer::COMPUTE_READS),
        }
    }

    /// Lets go of its rigs if any has left the library, so that their memory can be used again.
    pub fn clear_if_stale(&mut self, library: &Library) {
        if self.revision != Some(library.revision) {
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.revision = None;
        self.rigs.clear();
        self.clips_in_use.clear();
        self.pages.clear();
        self.opaque_draws.clear();
        self.rig_records.clear();
        self.batch_records.clear();
        self.tables.clear();
        self.legend.rigs.clear();
        self.legend.lists.clear();
        (self.most_part_lists, self.largest_pose) = (0, 0);
        (self.uses_appearances, self.any_deep) = (false, false);
    }

    pub fn update(
        &mut self,
        gpu: &Gpu,
        library: &Library,
        usage: &Usage,
        has_appearances: bool,
        max_shared_rows: usize,
    ) -> Result<(), RenderError> {
        let is_current = self.revision == Some(library.revision)
            && self.has_appearances == has_appearances
            && usage.used().map(|(id, _)| id).eq(self.rigs.iter().map(|rig| rig.id))
            && usage.used().flat_map(|(_, rig)| rig.clips()).eq(self.clips_in_use.iter().copied());
        if is_current {
            return Ok(());
        }
        self.clear();
        self.has_appearances = has_appearances;
        let mut residents = library.residents();
        for (id, used) in usage.used() {
            let (_, resident) = residents.find(|&(held, _)| held == id).expect("it is installed");
            let first = self.clips_in_use.len();
            self.clips_in_use.extend(used.clips());
            let clips = first..self.clips_in_use.len();
            self.add(UsedRig { id, number: used.number, resident: resident.clone(), clips });
        }
        let in_use = self.rigs.iter().map(|UsedRig { number, resident, clips, .. }| {
            (*number, &*resident.rig, &self.clips_in_use[clips.clone()])
        });
        self.shared_poses.lay_out(in_use, max_shared_rows);
        self.add_regions();
        self.sort_draws();
        if !self.rigs.is_empty() {
            self.upload(gpu)?;
        }
        self.revision = Some(library.revision);
        Ok(())
    }

    fn add(&mut self, used: UsedRig) {
        let Resident { record, clips, levels, .. } = &*used.resident;
        let page = self.pages.iter().position(|page| Rc::ptr_eq(page, &clips.page));
        let page = page.unwrap_or_else(|| {
            self.pages.push(clips.page.clone());
            self.pages.len() - 1
        });
        let [whole, modular] = levels.chains(self.has_appearances);
        let uses_appearance =
            whole != modular || levels.all[whole.clone()].iter().any(Level::uses_appearance);
        let mut record = RigRecord {
            whole_levels: whole.end as u32,
            modular_levels: [modular.start as u32, modular.end as u32],
            uses_appearance: uses_appearance.into(),
            first_clip: used.clips.start as u32,
            page: page as u32,
            ..*record
        };
        for level in 0..modular.end {
            record.level_lists[level] = self.list_count() as u32;
            self.add_level(&used.resident, level);
        }
        let number = used.number as usize;
        self.rig_records.resize(self.rig_records.len().max(number + 1), RigRecord::default());
        self.rig_records[number] = record;
        self.legend.rigs.push((used.id, used.number));
        let is_deep = |step: &Step| u32::from(step.to) >= constants::SHALLOW_WALK_SLOTS;
        self.any_deep |= used.resident.rig.walk.iter().any(is_deep);
        self.uses_appearances |= uses_appearance;
        self.largest_pose = self.largest_pose.max(record.pose_rows as usize);
        self.rigs.push(used);
    }

    fn add_level(&mut self, resident: &Resident, level: usize) {
        let Level { header, draws, conditions } = &resident.levels.all[level];
        let first_list = self.list_count() as u32;
        let lists = &mut self.legend.lists;
        let nothing =
            Cost { rig: self.rigs.len(), level: header.number.into(), characters: 0, triangles: 0 };
        lists.push(Cost { characters: 1, ..nothing });
        lists.resize(first_list as usize + conditions.len(), nothing);
        for (draw, own) in draws.iter().enumerate() {
            if resident.materials[own.material].solid_part().is_none() {
                continue;
            }
            let (mesh, list) = (&resident.levels.meshes[own.mesh], first_list + own.list as u32);
            let (rig, command) = (self.rigs.len(), self.batch_records.len() as u32);
            let is_far = mesh.material >= resident.rig.source_materials;
            self.opaque_draws.push(OpaqueDraw { rig, level, draw, list, command, is_far });
            self.batch_records.push(BatchRecord {
                list,
                first_index: mesh.first_index(),
                base_vertex: mesh.base_vertex,
                index_count: mesh.index_count,
                copies: mesh.copies,
            });
            lists[list as usize].triangles += u64::from(mesh.index_count / 3);
        }
        self.tables.extend(
            conditions.iter().map(|each| bytemuck::cast::<_, [u32; 4]>([each.words(), [0; 2]])),
        );
        self.most_part_lists = self.most_part_lists.max(conditions.len() - 1);
    }

    fn add_regions(&mut self) {
        for UsedRig { number, resident, .. } in &self.rigs {
            let record = &mut self.rig_records[*number as usize];
            record.first_region = self.tables.len() as u32;
            if record.uses_appearance != 0 {
                self.tables.extend_from_slice(bytemuck::cast_slice(&resident.rig.packed.regions));
            }
        }
    }

    /// By pipeline, then by material. Fine levels are near, so going first they hide the most.
    fn sort_draws(&mut self) {
        let mut draws = std::mem::take(&mut self.opaque_draws);
        draws.sort_unstable_by_key(|draw| {
            let Drawable { mesh, material, draw: own, level, .. } = self.drawable(draw);
            let surface = material.solid_part().map(|solid| solid.surface);
            let pipeline = (surface, mesh.is_wide(), mesh.has_tangents, material.double_sided);
            (draw.is_far, pipeline, draw.rig, own.material, level.header.number, draw.command)
        });
        self.opaque_draws = draws;
    }

    /// On a command buffer of its own, since the host may cancel the frame's.
    fn upload(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        self.rig_buffer.outbox.copy_from(gpu, &self.rig_records)?;
        self.clip_buffer.outbox.copy_from(gpu, &self.shared_poses.clips)?;
        self.batch_buffer.outbox.copy_from(gpu, &self.batch_records)?;
        self.table_buffer.outbox.copy_from(gpu, &self.tables)?;
        let commands = gpu.commands()?;
        let mut streams = [
            &mut self.table_buffer,
            &mut self.rig_buffer,
            &mut self.clip_buffer,
            &mut self.batch_buffer,
        ];
        commands.copy(|pass| {
            streams.iter_mut().try_for_each(|stream| stream.upload(gpu, pass, true).map(drop))
        })??;
        commands.submit()
    }

    /// In one side of one view.
    pub fn list_count(&self) -> usize {
        self.legend.lists.len()
    }

    /// One more than the highest number in use.
    pub fn rig_numbers(&self) -> usize {
        self.rig_records.len()
    }

    pub fn batch_count(&self) -> usize {
        self.batch_records.len()
    }

    pub fn resident(&self, id: RigId) -> &Resident {
        &self.used(id).resident
    }

    /// The box that the GPU has for a clip.
    pub fn clip_bounds(&self, id: RigId, clip: ClipId) -> Aabb {
        self.shared_poses.clips[self.used(id).clips.start + clip.index()].bounds()
    }

    fn used(&self, id: RigId) -> &UsedRig {
        &self.rigs[self.place_of(id)]
    }

    /// In `rigs`.
    pub fn place_of(&self, id: RigId) -> usize {
        self.rigs.binary_search_by_key(&id, |rig| rig.id).expect("the rig is in use")
    }

    pub fn drawable(&self, draw: &OpaqueDraw) -> Drawable<'_> {
        self.rigs[draw.rig].resident.drawable(draw.level, draw.draw)
    }
}

const _: () = assert!(size_of::<Region>() == 16 * constants::REGION_VECTORS as usize);
