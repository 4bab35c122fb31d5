//! The rigs and clips that a frame uses: how the compute passes find them, and what is drawn of them.
//! It is made again only when they change.

use std::ops::Range;
use std::rc::Rc;

use super::library::Library;
use super::resident::{Resident, RigRecord};
use super::shared_poses::SharedPoses;
use super::usage::Usage;
use crate::renderer::RenderError;
use crate::renderer::heap::Page;
use crate::renderer::materials::GpuMaterial;
use crate::renderer::memory::Stream;
use crate::renderer::mesh::GpuMesh;
use crate::renderer::sdl::{Buffer, Gpu};
use crate::renderer::shaders::{constants, shader_struct};
use crate::rig::{Aabb, ClipId, RigId};

shader_struct!(BatchRecord {
    list: u32,
    level: u32,
    first_index: u32,
    index_count: u32,
    copies: u32,
    opaque_triangles: u32
});

pub(super) struct Directory {
    /// In order of id.
    pub rigs: Vec<UsedRig>,
    /// For each of their clips and rest poses, whether it is in use.
    clips_in_use: Vec<bool>,
    /// The library's, when all this was made. `None` while it is not whole.
    revision: Option<u64>,

    /// The buffers that hold their baked clips.
    pub pages: Vec<Rc<Page>>,
    pub shared_poses: SharedPoses,
    /// In the order to draw them.
    pub opaque_draws: Vec<OpaqueDraw>,
    pub level_count: usize,
    /// In rows.
    pub largest_pose: usize,

    /// By number. Those of rigs not in use are blank.
    rig_records: Vec<RigRecord>,
    batch_records: Vec<BatchRecord>,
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

/// One batch of one level of one rig.
#[derive(Clone, Copy)]
pub(super) struct OpaqueDraw {
    rig: usize,
    pub level: usize,
    batch: usize,
    /// Among those of one side of one view, as is its indirect command.
    pub list: u32,
    pub command: u32,
    /// Whether its material is one that the full rig does not use.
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
            level_count: 0,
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
        (self.level_count, self.largest_pose) = (0, 0);
    }

    pub fn update(
        &mut self,
        gpu: &Gpu,
        library: &Library,
        usage: &Usage,
        max_shared_rows: usize,
    ) -> Result<(), RenderError> {
        let is_current = self.revision == Some(library.revision)
            && usage.used().map(|(id, _)| id).eq(self.rigs.iter().map(|rig| rig.id))
            && usage.used().flat_map(|(_, rig)| rig.clips()).eq(self.clips_in_use.iter().copied());
        if is_current {
            return Ok(());
        }
        self.clear();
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
        self.sort_draws();
        self.upload(gpu)?;
        self.revision = Some(library.revision);
        Ok(())
    }

    fn add(&mut self, used: UsedRig) {
        let Resident { record, clips, levels, materials, .. } = &*used.resident;
        let page = self.pages.iter().position(|page| Rc::ptr_eq(page, &clips.page));
        let page = page.unwrap_or_else(|| {
            self.pages.push(clips.page.clone());
            self.pages.len() - 1
        });
        self.rig_records.resize(used.number as usize, RigRecord::default());
        self.rig_records.push(RigRecord {
            first_level: self.level_count as u32,
            first_clip: used.clips.start as u32,
            page: page as u32,
            ..*record
        });
        for (level, meshes) in levels.iter().enumerate() {
            let list = (self.level_count + level) as u32;
            for (batch, mesh) in meshes.iter().enumerate() {
                let is_opaque = !materials[mesh.material].is_blended();
                if is_opaque {
                    let full = levels[0].binary_search_by_key(&mesh.material, |full| full.material);
                    let (rig, command) = (self.rigs.len(), self.batch_records.len() as u32);
                    let is_far = full.is_err();
                    self.opaque_draws.push(OpaqueDraw { rig, level, batch, list, command, is_far });
                }
                self.batch_records.push(BatchRecord {
                    list,
                    level: if batch == 0 { level as u32 } else { constants::NONE },
                    first_index: mesh.first_index(),
                    index_count: mesh.index_count,
                    copies: mesh.copies,
                    opaque_triangles: if is_opaque { mesh.index_count / 3 } else { 0 },
                });
            }
        }
        self.level_count += levels.len();
        self.largest_pose = self.largest_pose.max(record.pose_rows as usize);
        self.rigs.push(used);
    }

    /// By pipeline, then by material. Fine levels are near, so going first they hide the most.
    fn sort_draws(&mut self) {
        let mut draws = std::mem::take(&mut self.opaque_draws);
        draws.sort_unstable_by_key(|draw| {
            let (_, mesh, material) = self.parts_of(draw);
            let pipeline = (material.surface, mesh.is_wide(), material.double_sided);
            (draw.is_far, pipeline, draw.rig, mesh.material, draw.level)
        });
        self.opaque_draws = draws;
    }

    /// On a command buffer of its own, since the host may cancel the frame's.
    fn upload(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        self.rig_buffer.outbox.copy_from(gpu, &self.rig_records)?;
        self.clip_buffer.outbox.copy_from(gpu, &self.shared_poses.clips)?;
        self.batch_buffer.outbox.copy_from(gpu, &self.batch_records)?;
        let commands = gpu.commands()?;
        let mut streams = [&mut self.rig_buffer, &mut self.clip_buffer, &mut self.batch_buffer];
        commands.copy(|pass| {
            streams.iter_mut().try_for_each(|stream| stream.upload(gpu, pass, true).map(drop))
        })??;
        commands.submit()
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
        &self.rigs[self.rigs.binary_search_by_key(&id, |rig| rig.id).expect("the rig is in use")]
    }

    pub fn parts_of(&self, draw: &OpaqueDraw) -> (&Resident, &GpuMesh, &GpuMaterial) {
        let resident = &*self.rigs[draw.rig].resident;
        let mesh = &resident.levels[draw.level][draw.batch];
        (resident, mesh, &resident.materials[mesh.material])
    }
}
