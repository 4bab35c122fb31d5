//! The crowd's rigs on the GPU, kept in step with the game's [`Rigs`].

use std::sync::Arc;

use super::MAX_RIGS;
use super::arena::Arena;
use super::resident::{Resident, Rig};
use crate::renderer::RenderError;
use crate::renderer::materials::Workshop;
use crate::renderer::memory::filled;
use crate::renderer::meter::span;
use crate::renderer::sdl::{Buffer, Gpu};
use crate::renderer::shaders::shader_struct;
use crate::rig::{RigId, Rigs};

shader_struct!(Batch {
    list: u32,
    level: u32,
    index_count: u32,
    copies: u32,
    opaque_triangles: u32
});

pub(super) struct Library {
    /// By slot in `Rigs`.
    slots: Vec<Option<Resident>>,
    pub workshop: Workshop,
    pub clips: Arena,
    /// Shared poses; above them, each frame's own.
    pub poses: Arena,
    /// `None` after the rigs change, until it is made again.
    directory: Option<Directory>,
}

/// How the compute passes find each rig and each draw.
pub(super) struct Directory {
    pub rigs: Buffer,
    pub batches: Buffer,
    pub level_count: usize,
    pub batch_count: usize,
    pub largest_pose: usize,
}

impl Library {
    pub fn new(gpu: &Gpu, pose_budget: usize) -> Result<Self, RenderError> {
        let commands = gpu.commands()?;
        let workshop = Workshop::new(&commands)?;
        commands.submit()?;
        let pose_usage = Buffer::COMPUTE_READS | Buffer::COMPUTE_WRITES | Buffer::DRAW_READS;
        Ok(Self {
            slots: Vec::new(),
            workshop,
            clips: Arena::new(
                gpu,
                c"throng clips",
                Buffer::COMPUTE_READS,
                ("bytes of all rigs' baked clips", Buffer::MAX_STORAGE),
            )?,
            poses: Arena::new(
                gpu,
                c"throng poses",
                pose_usage,
                ("bytes of poses (`pose_budget`)", pose_budget),
            )?,
            directory: None,
        })
    }

    /// Installs the rigs that are new and releases those that are gone.
    pub fn follow(&mut self, gpu: &Gpu, rigs: &Rigs) -> Result<(), RenderError> {
        for slot in &mut self.slots {
            let is_gone = |held: &mut Resident| {
                rigs.get(held.id).is_none_or(|rig| !Arc::ptr_eq(rig, &held.rig))
            };
            if let Some(gone) = slot.take_if(is_gone) {
                gone.release([&mut self.clips, &mut self.poses]);
                self.directory = None;
            }
        }
        for (id, rig) in rigs.iter() {
            let slot = id.slot as usize;
            RenderError::within("rigs in a crowd", slot + 1, MAX_RIGS)?;
            self.slots.resize_with(self.slots.len().max(slot + 1), || None);
            if self.slots[slot].is_none() {
                span!("install rig");
                self.directory = None;
                let arenas = [&mut self.clips, &mut self.poses];
                self.slots[slot] =
                    Some(Resident::install(gpu, (id, rig), &mut self.workshop, arenas)?);
            }
        }
        if self.directory.is_none() {
            self.directory = Some(self.make_directory(gpu)?);
        }
        Ok(())
    }

    fn make_directory(&mut self, gpu: &Gpu) -> Result<Directory, RenderError> {
        let (mut batches, mut level_count) = (Vec::new(), 0);
        for resident in self.slots.iter_mut().flatten() {
            resident.record.first_level = level_count as u32;
            for (level, own) in (0..).zip(&resident.levels) {
                batches.extend(own.iter().enumerate().map(|(rank, batch)| Batch {
                    list: level_count as u32,
                    level: if rank == 0 { level } else { u32::MAX },
                    index_count: batch.index_count,
                    copies: batch.copies,
                    opaque_triangles: match resident.materials[batch.mesh.material].is_blended() {
                        true => 0,
                        false => batch.index_count / 3,
                    },
                }));
                level_count += 1;
            }
        }
        let records: Vec<Rig> = self
            .slots
            .iter()
            .map(|slot| slot.as_ref().map_or_else(Rig::default, |r| r.record))
            .collect();
        let commands = gpu.commands()?;
        let directory = Directory {
            rigs: filled(&commands, c"throng rigs", Buffer::COMPUTE_READS, &records)?,
            batches: filled(&commands, c"throng batches", Buffer::COMPUTE_READS, &batches)?,
            level_count,
            batch_count: batches.len(),
            largest_pose: records.iter().map(|record| record.pose_rows as usize).max().unwrap_or(0),
        };
        commands.submit()?;
        Ok(directory)
    }

    /// # Panics
    /// Unless the last [`follow`](Self::follow) succeeded.
    pub fn directory(&self) -> &Directory {
        self.directory.as_ref().expect("made by `follow`")
    }

    pub fn get(&self, id: RigId) -> Option<&Resident> {
        self.slots.get(id.slot as usize)?.as_ref().filter(|resident| resident.id == id)
    }

    pub fn residents(&self) -> impl Iterator<Item = &Resident> {
        self.slots.iter().flatten()
    }
}
