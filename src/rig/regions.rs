//! A rig's area and mean colour as a function of its appearance. A level that has one shape for every
//! choice of parts is scaled and shaded by it. `shaders/include/appearance.glsl` does the same.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::{Appearance, ColorId, PartId};

/// Some of a rig's surface that is seen, or not, as one: while its own part is shown and none of the
/// parts in front of it is. All of its quantities are sums over its area.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Region {
    /// A bit for each part in front of it, low word first.
    pub occluders: [u32; 2],
    /// Or [`Self::BODY`].
    pub part: u32,
    pub area: f32,
    /// The linear base colour, and in `w` how much tint it takes.
    pub albedo: Vec4,
    /// How much of `albedo` each named colour multiplies; see [`apply_colors`].
    pub color_weights: Vec4,
}

/// What makes a shape that was fitted to a rig's mean appearance read as one character's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Correction {
    pub scale: f32,
    /// Multiplies the colour, and in `w` the share that takes the tint.
    pub gain: Vec4,
}

impl Region {
    pub const BODY: u32 = u32::MAX;
    /// The most for one part, or the body.
    pub const MAX_PER_PART: usize = 16;
    /// The most for one texture set, the mean included.
    pub const MAX: usize = 1 + (1 + Appearance::MAX_PARTS) * Self::MAX_PER_PART;

    pub fn new(part: Option<PartId>, occluders: u64) -> Self {
        Self {
            occluders: [occluders as u32, (occluders >> 32) as u32],
            part: part.map_or(Self::BODY, |part| part.0.into()),
            ..Self::default()
        }
    }

    /// Seen when this one is, but of no area.
    pub fn emptied(&self) -> Self {
        Self { occluders: self.occluders, part: self.part, ..Self::default() }
    }

    pub fn is_sound(&self) -> bool {
        let sums = [Vec4::splat(self.area), self.albedo, self.color_weights];
        sums.iter().all(|sum| sum.is_finite())
            && self.area >= 0.0
            && (self.part == Self::BODY || (self.part as usize) < Appearance::MAX_PARTS)
    }

    pub fn is_seen(&self, appearance: &Appearance) -> bool {
        let occluders = u64::from(self.occluders[1]) << 32 | u64::from(self.occluders[0]);
        appearance.parts() & occluders == 0
            && (self.part == Self::BODY || appearance.shows(PartId::new(self.part as usize)))
    }

    pub fn add(&mut self, other: &Self, weight: f32) {
        self.area += other.area * weight;
        self.albedo += other.albedo * weight;
        self.color_weights += other.color_weights * weight;
    }

    /// The sum of those that are seen.
    pub fn total(regions: &[Self], appearance: &Appearance) -> Self {
        let mut total = Self::new(None, 0);
        regions.iter().filter(|region| region.is_seen(appearance)).for_each(|r| total.add(r, 1.0));
        total
    }

    fn mean_color(&self, appearance: &Appearance) -> Vec4 {
        let sum = apply_colors(self.albedo.truncate(), self.color_weights, appearance);
        sum.extend(self.albedo.w) / self.area.max(f32::MIN_POSITIVE)
    }
}

impl Correction {
    pub const NONE: Self = Self { scale: 1.0, gain: Vec4::ONE };
    /// Keeps the gain in bounds for a colour that the mean all but lacks.
    const DARKEST: f32 = 1.0 / 256.0;

    /// `regions` starts with the total for the mean appearance.
    pub fn of(regions: &[Region], appearance: &Appearance) -> Self {
        let Some((mean, regions)) = regions.split_first() else { return Self::NONE };
        let own = Region::total(regions, appearance);
        let [own_color, mean_color] =
            [&own, mean].map(|total| total.mean_color(appearance) + Self::DARKEST);
        Self { scale: (own.area / mean.area).sqrt(), gain: own_color / mean_color }
    }
}

/// Applies the named colours to a mix of surfaces. A weight is the grey level that its colour's surfaces
/// add to `albedo`. That is exact where they are grey, and where one of them is all there is.
pub(crate) fn apply_colors(albedo: Vec3, weights: Vec4, appearance: &Appearance) -> Vec3 {
    let change = |color: usize| {
        albedo.min(Vec3::splat(weights[color])) * (appearance.color(ColorId::new(color)) - 1.0)
    };
    (albedo + (0..Appearance::MAX_COLORS).map(change).sum::<Vec3>()).max(Vec3::ZERO)
}
