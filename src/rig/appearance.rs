//! How one character differs from the others of its rig.

use glam::Vec3;

use super::{ColorId, PartId, TextureSetId};

/// Which of its rig's parts a character shows, its named colours, and its set of textures.
///
/// Start from [`Rig::appearance`](crate::Rig::appearance) or
/// [`Rig::random_appearance`](crate::Rig::random_appearance). What the rig lacks is ignored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Appearance {
    /// A bit for each part that is shown, low word first. The top byte is the texture set.
    pub(crate) choices: [u32; 2],
    /// The square roots of linear colours, which spends the bits where the eye wants them.
    pub(crate) colors: [[u8; 3]; Self::MAX_COLORS],
}

impl Appearance {
    /// The most parts in a rig.
    pub const MAX_PARTS: usize = 56;
    /// The most named colours in a rig.
    pub const MAX_COLORS: usize = 4;
    /// The most texture sets in a rig, its materials' own included.
    pub const MAX_TEXTURE_SETS: usize = 32;

    pub(crate) const PART_BITS: u64 = (1 << Self::MAX_PARTS) - 1;
    /// No part, white, and the materials' own textures.
    pub(crate) const BARE: Self = Self { choices: [0; 2], colors: [[255; 3]; Self::MAX_COLORS] };
    /// Stands for "none" in a list of them. No other has this texture set.
    pub(crate) const UNSET: Self = Self { choices: [0, 0xff00_0000], ..Self::BARE };

    /// `None` for [`UNSET`](Self::UNSET).
    #[inline]
    pub(crate) fn if_set(self) -> Option<Self> {
        (self.texture_set() != Self::UNSET.texture_set()).then_some(self)
    }

    /// Whether it shows a part.
    #[inline]
    pub fn shows(&self, part: PartId) -> bool {
        self.parts() & part.bit() != 0
    }

    /// Shows or hides one part, whatever else is shown. To swap a slot's part for another, use
    /// [`Rig::equip`](crate::Rig::equip).
    #[inline]
    #[must_use]
    pub fn with_part(self, part: PartId, shown: bool) -> Self {
        self.with_parts(if shown { self.parts() | part.bit() } else { self.parts() & !part.bit() })
    }

    /// A named colour, in linear light.
    pub fn color(&self, color: ColorId) -> Vec3 {
        let roots = self.colors.get(color.index()).unwrap_or(&[255; 3]);
        Vec3::from(roots.map(|root| (f32::from(root) / 255.0).powi(2)))
    }

    /// Sets a named colour, which multiplies the base colour wherever the rig applies it. It is linear,
    /// from 0 to 1, and kept to eight bits a channel.
    #[must_use]
    pub fn with_color(mut self, color: ColorId, linear: Vec3) -> Self {
        if let Some(roots) = self.colors.get_mut(color.index()) {
            *roots = linear.to_array().map(|channel| (channel.sqrt() * 255.0).round() as u8);
        }
        self
    }

    /// Its textures. Set 0 is the materials' own.
    #[inline]
    pub fn texture_set(&self) -> TextureSetId {
        TextureSetId((self.choices[1] >> 24) as u8)
    }

    /// Chooses its textures.
    #[must_use]
    pub fn with_texture_set(mut self, set: TextureSetId) -> Self {
        let set = if set.index() < Self::MAX_TEXTURE_SETS { set.0 } else { 0 };
        self.choices[1] = self.choices[1] & 0x00ff_ffff | u32::from(set) << 24;
        self
    }

    /// For a saved game or a network: seven bytes with a bit for each part, lowest first; the texture
    /// set; and each colour's red, green and blue, as 255 times the square root of the linear value.
    #[inline]
    pub fn to_bytes(self) -> [u8; 20] {
        let mut bytes = [0; 20];
        bytes[..8].copy_from_slice(self.choices.map(u32::to_le_bytes).as_flattened());
        bytes[8..].copy_from_slice(self.colors.as_flattened());
        bytes
    }

    /// Undoes [`to_bytes`](Self::to_bytes). Any bytes give an appearance.
    #[inline]
    pub fn from_bytes(bytes: [u8; 20]) -> Self {
        let [low, high, colors @ ..]: [[u8; 4]; 5] = bytemuck::cast(bytes);
        Self { choices: [low, high].map(u32::from_le_bytes), colors: bytemuck::cast(colors) }
            .with_texture_set(TextureSetId(bytes[7]))
    }

    /// A bit for each part that is shown.
    #[inline]
    pub(crate) fn parts(&self) -> u64 {
        (u64::from(self.choices[1]) << 32 | u64::from(self.choices[0])) & Self::PART_BITS
    }

    /// The parts that are shown, in order.
    pub(crate) fn shown(&self) -> impl Iterator<Item = PartId> + use<> {
        let rest =
            std::iter::successors(Some(self.parts()), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| PartId(bits.trailing_zeros() as u8))
    }

    #[inline]
    pub(crate) fn with_parts(mut self, parts: u64) -> Self {
        let high = ((parts & Self::PART_BITS) >> 32) as u32;
        self.choices = [parts as u32, self.choices[1] & 0xff00_0000 | high];
        self
    }
}

impl PartId {
    /// Its bit in [`Appearance::parts`]; none, for an id that no rig has.
    #[inline]
    pub(crate) fn bit(self) -> u64 {
        1_u64.checked_shl(self.0.into()).unwrap_or(0) & Appearance::PART_BITS
    }
}
