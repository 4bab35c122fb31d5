//! Copies a rig to the GPU through one staging buffer. Each of SDL's transfer buffers is an allocation of
//! the driver's, and many drivers allow only 4,096.

use std::borrow::Cow;
use std::rc::Rc;

use bytemuck::Pod;

use super::RenderError;
use super::heap::{Block, Page};
use super::sdl::{Gpu, Texture, Transfer};

/// A larger rig goes in several parts.
const MAX_STAGING_BYTES: usize = 256 << 20;
/// Direct3D 12 wants a texture's pixels to start at a multiple of this.
const ALIGNMENT: usize = 512;

/// Copies that happen together, on a command buffer of their own, when it is submitted.
pub(super) struct Upload<'a> {
    pub gpu: &'a Gpu,
    transfers: Vec<(Cow<'a, [u8]>, Destination)>,
}

enum Destination {
    Page(Rc<Page>, usize),
    /// One level of it.
    Texture(Rc<Texture>, u32),
}

impl<'a> Upload<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, transfers: Vec::new() }
    }

    /// `offset` is in bytes, from the start of the block.
    pub fn write(&mut self, block: &Block, offset: usize, bytes: Cow<'a, [u8]>) {
        self.transfers
            .push((bytes, Destination::Page(block.page.clone(), block.offset() + offset)));
    }

    pub fn write_texture(&mut self, texture: &Rc<Texture>, level: u32, bytes: Cow<'a, [u8]>) {
        self.transfers.push((bytes, Destination::Texture(texture.clone(), level)));
    }

    pub fn submit(self) -> Result<(), RenderError> {
        let (mut starts, mut end) = (Vec::new(), 0);
        let mut rest = &self.transfers[..];
        while let Some((bytes, _)) = rest.get(starts.len()) {
            starts.push(end);
            end += bytes.len().next_multiple_of(ALIGNMENT);
            if end >= MAX_STAGING_BYTES || starts.len() == rest.len() {
                let (part, later) = rest.split_at(starts.len());
                self.submit_part(part, &starts, end)?;
                (rest, end) = (later, 0);
                starts.clear();
            }
        }
        Ok(())
    }

    /// `starts` has each transfer's place in a staging buffer of `total` bytes.
    fn submit_part(
        &self,
        transfers: &[(Cow<[u8]>, Destination)],
        starts: &[usize],
        total: usize,
    ) -> Result<(), RenderError> {
        let each = || starts.iter().copied().zip(transfers);
        let mut staging = Transfer::for_upload(self.gpu, total)?;
        staging.write(total, |mapped: &mut [u8]| {
            for (start, (bytes, _)) in each() {
                mapped[start..start + bytes.len()].copy_from_slice(bytes);
            }
        })?;
        for (_, destination) in transfers {
            if let Destination::Page(page, _) = destination {
                page.commit(self.gpu)?;
            }
        }
        let commands = self.gpu.commands()?;
        commands.copy(|pass| {
            for (start, (bytes, destination)) in each() {
                match destination {
                    Destination::Page(page, offset) => {
                        pass.upload(
                            &staging,
                            start..start + bytes.len(),
                            &page.buffer(),
                            *offset,
                            false,
                        );
                    }
                    Destination::Texture(texture, level) => {
                        pass.upload_texture(&staging, start, texture, *level)
                    }
                }
            }
        })?;
        commands.submit()
    }
}

pub(super) fn borrowed<T: Pod>(items: &[T]) -> Cow<'_, [u8]> {
    Cow::Borrowed(bytemuck::cast_slice(items))
}

pub(super) fn owned<T: Pod>(items: &[T]) -> Cow<'static, [u8]> {
    Cow::Owned(bytemuck::cast_slice(items).to_vec())
}
