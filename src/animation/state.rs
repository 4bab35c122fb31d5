//! What one character is doing at one instant.

use glam::{Quat, Vec3, Vec4};

use super::{Layer, MAX_LAYERS};
use crate::rig::{Rig, RigId, Transform};

/// One character in a [`Frame`](crate::Frame). Its pose is a pure function of this, its
/// [`Extras`](crate::Extras) if any, and its rig.
///
/// ```
/// # use throng::{CharacterState, Layer, Rig, Rigs, glam::Vec3};
/// # let mut rigs = Rigs::new();
/// # let rig = rigs.add(Rig::mannequin());
/// let walk = rigs[rig].clip("walk")?;
/// let state = CharacterState::new(7, rig)
///     .with_position(Vec3::new(2.0, 0.0, -1.0))
///     .with_layers([Layer::new(walk, 0.25)]);
/// # Ok::<(), throng::UnknownName>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C, align(64))]
pub struct CharacterState {
    pub(crate) rotation: Quat,
    pub(crate) tint: Vec4,
    pub(crate) position: Vec3,
    pub(crate) views: u16,
    pub(crate) flags: u8,
    pub(crate) layer_count: u8,
    pub(crate) id: u64,
    pub(crate) rig: RigId,
    pub(crate) scale: Vec3,
    /// Those past `layer_count` are [`Layer::UNUSED`].
    pub(crate) layers: [Layer; MAX_LAYERS],
}

const _: () = assert!(size_of::<CharacterState>() == 128, "two cache lines");

impl CharacterState {
    pub(crate) const TELEPORTED: u8 = 1;
    pub(crate) const HIGHLIGHTED: u8 = 2;
    pub(crate) const GHOST: u8 = 4;

    /// A character at rest at the origin, seen by every view. `id` is the game's to choose, and
    /// tells the character apart from frame to frame.
    #[inline]
    pub const fn new(id: u64, rig: RigId) -> Self {
        Self {
            rotation: Quat::IDENTITY,
            tint: Vec4::ONE,
            position: Vec3::ZERO,
            views: u16::MAX,
            flags: 0,
            layer_count: 0,
            id,
            rig,
            scale: Vec3::ONE,
            layers: [Layer::UNUSED; MAX_LAYERS],
        }
    }

    /// With another id.
    #[inline]
    #[must_use]
    pub const fn with_id(self, id: u64) -> Self {
        Self { id, ..self }
    }

    /// With another rig.
    #[inline]
    #[must_use]
    pub const fn with_rig(self, rig: RigId) -> Self {
        Self { rig, ..self }
    }

    /// Standing at `position`.
    #[inline]
    #[must_use]
    pub const fn with_position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Turned by `rotation`, which is normalised where it is used.
    #[inline]
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Scaled along its own axes. A negative scale mirrors it.
    #[inline]
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// With a linear colour that multiplies its materials where they take a tint. Alpha multiplies
    /// the opacity of blended materials and of ghosts.
    #[inline]
    #[must_use]
    pub const fn with_tint(self, tint: Vec4) -> Self {
        Self { tint, ..self }
    }

    /// Seen only by views whose mask shares a bit with `views`. Zero hides it.
    #[inline]
    #[must_use]
    pub const fn with_views(self, views: u16) -> Self {
        Self { views, ..self }
    }

    /// Playing the first [`MAX_LAYERS`] of `layers`.
    #[inline]
    #[must_use]
    pub fn with_layers(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        (self.layers, self.layer_count) = ([Layer::UNUSED; MAX_LAYERS], 0);
        for (place, layer) in self.layers.iter_mut().zip(layers) {
            *place = layer;
            self.layer_count += 1;
        }
        self
    }

    /// Says that it jumped here, so nothing interpolates from the frame before.
    #[inline]
    #[must_use]
    pub const fn with_teleported(self, teleported: bool) -> Self {
        self.with_flag(Self::TELEPORTED, teleported)
    }

    /// Drawn with a glowing rim, as for a selection.
    #[inline]
    #[must_use]
    pub const fn with_highlighted(self, highlighted: bool) -> Self {
        self.with_flag(Self::HIGHLIGHTED, highlighted)
    }

    /// Drawn translucent, in the blended phase only.
    #[inline]
    #[must_use]
    pub const fn with_ghost(self, ghost: bool) -> Self {
        self.with_flag(Self::GHOST, ghost)
    }

    #[inline]
    const fn with_flag(self, flag: u8, on: bool) -> Self {
        Self { flags: if on { self.flags | flag } else { self.flags & !flag }, ..self }
    }

    /// The id that the game gave it.
    #[inline]
    pub const fn id(&self) -> u64 {
        self.id
    }

    /// Its rig.
    #[inline]
    pub const fn rig(&self) -> RigId {
        self.rig
    }

    /// Where it stands.
    #[inline]
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// How it is turned, as given.
    #[inline]
    pub const fn rotation(&self) -> Quat {
        self.rotation
    }

    /// Its scale.
    #[inline]
    pub const fn scale(&self) -> Vec3 {
        self.scale
    }

    /// From its model space to the world.
    #[inline]
    pub fn transform(&self) -> Transform {
        Transform {
            translation: self.position,
            rotation: self.rotation.normalize(),
            scale: self.scale,
        }
    }

    /// Its tint.
    #[inline]
    pub const fn tint(&self) -> Vec4 {
        self.tint
    }

    /// The mask of the views that see it.
    #[inline]
    pub const fn views(&self) -> u16 {
        self.views
    }

    /// Its clip layers.
    #[inline]
    pub fn layers(&self) -> &[Layer] {
        &self.layers[..usize::from(self.layer_count).min(MAX_LAYERS)]
    }

    /// See [`with_teleported`](Self::with_teleported).
    #[inline]
    pub const fn is_teleported(&self) -> bool {
        self.flags & Self::TELEPORTED != 0
    }

    /// See [`with_highlighted`](Self::with_highlighted).
    #[inline]
    pub const fn is_highlighted(&self) -> bool {
        self.flags & Self::HIGHLIGHTED != 0
    }

    /// See [`with_ghost`](Self::with_ghost).
    #[inline]
    pub const fn is_ghost(&self) -> bool {
        self.flags & Self::GHOST != 0
    }

    /// Whether its scale turns it inside out.
    #[inline]
    pub(crate) fn is_mirrored(&self) -> bool {
        self.scale.cmplt(Vec3::ZERO).bitmask().count_ones() % 2 == 1
    }

    /// Whether every number is finite and `rig` has all that it names.
    #[inline]
    pub(crate) fn fits(&self, rig: &Rig) -> bool {
        // Zero times anything finite is zero; times anything else, NaN.
        let poison =
            (self.position.extend(0.0) * 0.0) + (self.scale.extend(0.0) * 0.0) + self.tint * 0.0;
        poison == Vec4::ZERO
            && self.rotation.length_squared().is_normal()
            && self.layers().iter().all(|layer| layer.fits(rig))
    }
}
