//! The mipmaps in the file: a chain for each of the rig's image keys, in their order.

use super::picture::Picture;
use super::wire::{Fault, Input, Wire, record};
use crate::rig::mipmaps::{ImageKey, Mipmaps, halved};
use crate::rig::texture::is_whole_blocks;

pub(super) struct Chain {
    first: Option<Picture>,
    smaller: Vec<Picture>,
}

record!(Chain { first, smaller });

impl Chain {
    pub fn encode(Mipmaps { first, smaller }: &Mipmaps) -> Self {
        Self {
            first: first.as_ref().map(Picture::encode),
            smaller: smaller.iter().map(Picture::encode).collect(),
        }
    }

    /// Whether its levels are whole, and are ones that a GPU's texture for `key` can have.
    pub fn fits(&self, key: ImageKey, sources: &[Picture]) -> bool {
        let first = self.first.as_ref().unwrap_or(&sources[key.texture.index()]);
        let mut pairs = std::iter::once(first).chain(&self.smaller).zip(&self.smaller);
        let follows = |(above, own): (&Picture, &Picture)| {
            above.size != [1, 1]
                && own.size == halved(above.size)
                && own.is_compressed == above.is_compressed
        };
        first.size == key.size(|id| sources[id.index()].size)
            && (!first.is_compressed || is_whole_blocks(first.size))
            && pairs.all(follows)
            && self.first.iter().chain(&self.smaller).all(Picture::is_whole)
    }

    /// It must fit.
    pub fn decode(self) -> Result<Mipmaps, qoi::Error> {
        Ok(Mipmaps {
            first: self.first.map(Picture::decode).transpose()?,
            smaller: self.smaller.into_iter().map(Picture::decode).collect::<Result<_, _>>()?,
        })
    }
}
