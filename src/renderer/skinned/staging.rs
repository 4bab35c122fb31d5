//! A frame on its way from the CPU to the GPU.

use foldhash::fast::RandomState;
use glam::{Mat4, Vec4};

use super::SkinnedInstance;
use super::given::Converter;
use super::installed::Installed;
use crate::animation::Frame;
use crate::animation::instance::{Instance, hidden_rows, push_extras};
use crate::animation::palettes::{Row, pose_into};
use crate::parallel::{self, STATES_PER_TASK};
use crate::renderer::appearance::{InUse, ShownAppearance};
use crate::renderer::memory::Stream;
use crate::renderer::meter::Work;
use crate::renderer::sdl::{Buffer, CopyPass, Gpu, RenderPass};
use crate::renderer::{RenderError, Uploads};
use crate::rig::{Appearance, Rig, RigId};

/// As many characters as fit in one storage buffer. Few frames need a second.
pub(super) struct Page {
    pub poses: Stream,
    pub instances: Stream,
    appearances: Stream,
}

impl Page {
    pub fn last_row(&self) -> u32 {
        (self.poses.buffer().bytes() / size_of::<Row>() - 1) as u32
    }
}

#[derive(Default)]
pub(super) struct Staging {
    pub pages: Vec<Page>,
    pub per_page: usize,
    /// Their rows count from the start of their page.
    pub instances: Vec<Instance>,
    /// With motion vectors, each instance a frame ago.
    pub previous: Vec<Instance>,
    /// For each instance. Empty if all show the whole rig as it is.
    appearances: Vec<ShownAppearance>,
    /// `None` while those are empty.
    pub in_use: Option<InUse>,
    /// For each instance, the views that see it. Empty if all do.
    pub views: Vec<u16>,
    pub invalid: usize,
    /// Characters that no view sees, which have no instance.
    pub hidden: usize,
    pub any_mirrored: bool,
    pub uploaded: bool,
    /// Of the staged frame, if it is from `set_frame`.
    digest: Option<u64>,
    seed: RandomState,
    /// The frame's characters that are drawn.
    selected: Vec<u32>,
    extras: Vec<Row>,
}

impl Staging {
    /// Takes a frame that [`given::check`](super::given::check) has passed.
    pub fn set(
        &mut self,
        gpu: &Gpu,
        rig: &Installed,
        palette: &[Mat4],
        instances: &[SkinnedInstance],
    ) -> Result<(), RenderError> {
        let (stride, digest_before) = (rig.pose_rows(), self.digest.take());
        self.per_page = characters_per_page(stride, 1);
        self.instances.resize(instances.len(), Instance::default());
        self.previous.clear();
        self.views.clear();
        (self.invalid, self.hidden) = (0, 0);
        self.add_pages();
        self.stage_appearances(
            rig.declares_appearance.then(|| instances.iter().map(|_| rig.parts.default)),
        );

        let converter = Converter::new(rig, &self.seed);
        converter.instances(instances, self.per_page, &mut self.instances);
        let firsts = (0..instances.len()).step_by(self.per_page);
        for (page, first) in self.pages.iter_mut().zip(firsts) {
            let rows = (instances.len() - first).min(self.per_page) * stride;
            page.poses.outbox.write(gpu, rows, |out| converter.palettes(palette, first, out))?;
        }
        self.any_mirrored = converter.any_mirrored.into_inner();
        self.digest = Some(converter.digest.into_inner());
        self.uploaded &= self.digest == digest_before;
        Ok(())
    }

    /// Poses the characters of `frames[0]` that use `rig`. A second frame holds the same characters, in
    /// the same order, a frame ago.
    pub fn pose(
        &mut self,
        gpu: &Gpu,
        id: RigId,
        rig: &Rig,
        installed: &Installed,
        frames: &[&Frame],
    ) -> Result<(), RenderError> {
        let stride = installed.pose_rows();
        self.select(id, rig, frames[0]);
        let selected = std::mem::take(&mut self.selected);
        let appearance =
            |&index: &u32| frames[0].appearance(index as usize).unwrap_or(installed.parts.default);
        let any_differ = installed.declares_appearance || !frames[0].appearances().is_empty();
        self.stage_appearances(any_differ.then(|| selected.iter().map(appearance)));
        self.selected = selected;
        self.per_page = characters_per_page(
            frames.len() * stride + 1 + hidden_rows(rig.meshes().len()),
            frames.len(),
        );
        (self.digest, self.uploaded) = (None, false);
        self.instances.resize(self.selected.len(), Instance::default());
        self.previous.resize(self.selected.len() * (frames.len() - 1), Instance::default());
        self.add_pages();

        for (number, (page, selected)) in
            self.pages.iter_mut().zip(self.selected.chunks(self.per_page)).enumerate()
        {
            let (range, pose_rows) = (
                number * self.per_page..number * self.per_page + selected.len(),
                selected.len() * stride,
            );
            for (age, (frame, instances)) in
                frames.iter().zip([&mut self.instances, &mut self.previous]).enumerate()
            {
                place(frame, selected, &mut instances[range.clone()], age * pose_rows, stride);
            }
            self.extras.clear();
            for (instance, &index) in self.instances[range].iter_mut().zip(selected) {
                if let Some(extras) = frames[0].extras(index as usize) {
                    instance.details[3] |= push_extras(
                        extras,
                        (!extras.hidden_meshes.is_empty()).then_some(rig.meshes().len()),
                        frames.len() * pose_rows,
                        &mut self.extras,
                    );
                }
            }
            page.poses.outbox.write(
                gpu,
                frames.len() * pose_rows + self.extras.len(),
                |rows: &mut [Row]| {
                    let _timer = gpu.meter().time(Work::Pose);
                    let (poses, extras) = rows.split_at_mut(frames.len() * pose_rows);
                    frames
                        .iter()
                        .zip(poses.chunks_mut(pose_rows))
                        .for_each(|(frame, out)| pose_into(rig, frame, selected, out));
                    extras.copy_from_slice(&self.extras);
                },
            )?;
        }
        Ok(())
    }

    fn stage_appearances(&mut self, each: Option<impl Iterator<Item = Appearance>>) {
        self.appearances.clear();
        self.in_use = each.map(|each| {
            each.fold(InUse::default(), |in_use, appearance| {
                self.appearances.push(ShownAppearance::new(&appearance));
                in_use.with(&appearance)
            })
        });
    }

    fn select(&mut self, id: RigId, rig: &Rig, frame: &Frame) {
        self.selected.clear();
        self.views.clear();
        (self.invalid, self.hidden, self.any_mirrored) = (0, 0, false);
        for (index, state) in frame.characters().iter().enumerate() {
            if state.rig != id {
                continue;
            }
            if state.views == 0 {
                self.hidden += 1;
            } else if frame.fits(index, rig) {
                self.selected.push(index as u32);
                self.views.push(state.views);
                self.any_mirrored |= state.is_mirrored();
            } else {
                self.invalid += 1;
            }
        }
        if self.views.iter().all(|&views| views == u16::MAX) {
            self.views.clear();
        }
    }

    fn add_pages(&mut self) {
        let needed = self.instances.len().div_ceil(self.per_page.max(1));
        self.pages.resize_with(needed.max(self.pages.len()), || Page {
            poses: Stream::new(c"throng palettes", Buffer::DRAW_READS),
            instances: Stream::new(c"throng instances", Buffer::DRAW_READS),
            appearances: Stream::new(c"throng appearances", Buffer::DRAW_READS),
        });
    }

    pub fn bind(&self, page: &Page, pass: RenderPass) {
        // Without any, no draw reads them, and another buffer will do.
        let appearances =
            if self.appearances.is_empty() { &page.instances } else { &page.appearances };
        pass.storage(0, [&page.poses, &page.instances, appearances].map(Stream::buffer));
    }

    /// Each page in use, with the index of its first instance and how many it has.
    pub fn spans(&self) -> impl Iterator<Item = (&Page, usize, usize)> {
        let chunks = self.instances.chunks(self.per_page.max(1));
        (0..)
            .zip(self.pages.iter().zip(chunks))
            .map(|(n, (page, own))| (page, n * self.per_page, own.len()))
    }

    pub fn upload(&mut self, gpu: &Gpu, pass: CopyPass) -> Result<Uploads, RenderError> {
        let mut uploads = Uploads::default();
        if self.uploaded {
            return Ok(uploads);
        }
        let per_page = self.per_page.max(1);
        let mut previous = self.previous.chunks(per_page);
        let mut appearances = self.appearances.chunks(per_page);
        for (page, now) in self.pages.iter_mut().zip(self.instances.chunks(per_page)) {
            let before = previous.next().unwrap_or_default();
            page.instances.outbox.write(gpu, now.len() + before.len(), |mapped| {
                mapped[..now.len()].copy_from_slice(now);
                mapped[now.len()..].copy_from_slice(before);
            })?;
            if let Some(own) = appearances.next() {
                page.appearances.outbox.copy_from(gpu, own)?;
                uploads.instances += page.appearances.upload(gpu, pass, true)?;
            }
            uploads.palettes += page.poses.upload(gpu, pass, true)?;
            uploads.instances += page.instances.upload(gpu, pass, true)?;
        }
        self.uploaded = true;
        Ok(uploads)
    }
}

fn place(
    frame: &Frame,
    selected: &[u32],
    instances: &mut [Instance],
    first_row: usize,
    stride: usize,
) {
    parallel::for_each_chunk(instances, STATES_PER_TASK, |first, instances| {
        for (rank, instance) in (first..).zip(instances) {
            let state = &frame.characters()[selected[rank] as usize];
            let world = state.transform().to_affine().into();
            *instance = Instance::new(
                world,
                state.tint,
                first_row + rank * stride,
                Instance::flags_of(state),
            );
        }
    });
}

fn characters_per_page(rows: usize, instances: usize) -> usize {
    Buffer::MAX_STORAGE / (rows * size_of::<Vec4>()).max(instances * size_of::<Instance>())
}
