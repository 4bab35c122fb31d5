//! A character's shape: all of its state that is not a float. It seldom changes.

use glam::{Affine3A, Quat, Vec3};

use super::numbers::{self, FIRST_LAYER};
use super::track::Track;
use crate::animation::{CharacterState, Extras, JointChange, JointOverride, Layer, MAX_LAYERS};
use crate::replay::bytes::{Cursor, Parsed, Put};
use crate::replay::declaration::{declared_id, declared_index};
use crate::replay::error::within;
use crate::replay::{ReplayFault, limits};
use crate::rig::{Appearance, ClipId, JointId, MeshId, MorphId, Transform};

const LOSSLESS: u8 = 0x40;
const HAS_EXTRAS: u8 = 0x80;
const STATE_FLAGS: u8 =
    CharacterState::TELEPORTED | CharacterState::HIGHLIGHTED | CharacterState::GHOST;
const LAYER_FLAGS: u8 = Layer::MASKED | Layer::ADDITIVE | Layer::LOOPING | Layer::BACKWARDS;

/// What encoder and decoder both remember of a character.
#[derive(Debug, Clone)]
pub(super) struct Character {
    /// As [`put`] wrote it; empty for a newcomer.
    pub shape: Vec<u8>,
    pub lossless: bool,
    /// The shape again. Their floats mean nothing.
    pub state: CharacterState,
    pub extras: Option<Box<Extras>>,
    /// It outlasts a change of shape.
    pub appearance: Option<Appearance>,
    /// One for each of its numbers.
    pub tracks: Vec<Track>,
}

impl Character {
    pub fn new(id: u64) -> Self {
        let state = CharacterState::new(id, declared_id(None));
        Self {
            shape: Vec::new(),
            lossless: false,
            state,
            extras: None,
            appearance: None,
            tracks: Vec::new(),
        }
    }

    /// Takes another shape, of at most `max_numbers`. What both shapes have keeps its tracks.
    pub fn reshape(&mut self, shape: &[u8], max_numbers: usize) -> Parsed<()> {
        let old = std::mem::replace(self, Self::parse(self.state.id, shape, max_numbers)?);
        self.appearance = old.appearance;
        if old.tracks.is_empty() || old.lossless != self.lossless {
            return Ok(());
        }
        let (body, rest) = self.tracks.split_at_mut(FIRST_LAYER);
        let (layers, extras) = rest.split_at_mut(2 * self.state.layers().len());
        let (old_body, rest) = old.tracks.split_at(FIRST_LAYER);
        let (old_layers, old_extras) = rest.split_at(2 * old.state.layers().len());

        body.copy_from_slice(old_body);
        for (layer, tracks) in self.state.layers().iter().zip(layers.chunks_mut(2)) {
            if let Some(at) = old.state.layers().iter().position(|old| old.clip == layer.clip) {
                tracks.copy_from_slice(&old_layers[2 * at..][..2]);
            }
        }
        if extras.iter().map(|track| track.field).eq(old_extras.iter().map(|track| track.field)) {
            extras.copy_from_slice(old_extras);
        }
        Ok(())
    }

    fn parse(id: u64, shape: &[u8], max_numbers: usize) -> Parsed<Self> {
        let mut bytes = Cursor::new(shape);
        let flags = bytes.flags(STATE_FLAGS | LOSSLESS | HAS_EXTRAS)?;
        let rig = declared_id(bytes.count("rigs", limits::RIGS)?.checked_sub(1));
        let mut state = CharacterState::new(id, rig).with_views(!bytes.narrow::<u16>()?);
        state.flags = flags & STATE_FLAGS;
        state.layer_count = bytes.count("layers", MAX_LAYERS)? as u8;
        for layer in &mut state.layers[..usize::from(state.layer_count)] {
            (layer.clip, layer.flags) = (ClipId(bytes.narrow()?), bytes.flags(LAYER_FLAGS)?);
            layer.mask = if layer.flags & Layer::MASKED == 0 { 0 } else { bytes.byte()? };
        }
        let mut extras = match flags & HAS_EXTRAS {
            0 => None,
            _ => Some(Box::new(parse_extras(&mut bytes, max_numbers)?)),
        };

        let mut count = 0;
        numbers::for_each(&mut state, extras.as_deref_mut(), |_, _| count += 1);
        let mut tracks = Vec::with_capacity(within("numbers", count, max_numbers)?);
        numbers::for_each(&mut state, extras.as_deref_mut(), |f, _| tracks.push(Track::new(f)));
        let lossless = flags & LOSSLESS != 0;
        Ok(Self { shape: shape.to_vec(), lossless, state, extras, appearance: None, tracks })
    }
}

/// The number of a shape's rig, if it has one.
pub(super) fn rig(shape: &[u8]) -> Option<usize> {
    Cursor::new(shape.get(1..)?).count("rigs", limits::RIGS).ok()?.checked_sub(1)
}

/// Whether format version 1 has no way to say the shape of a character with these.
pub(super) fn needs_version_2(extras: Option<&Extras>) -> bool {
    extras.unwrap_or(Extras::NONE).overrides.iter().any(|each| {
        matches!(each.change, JointChange::AimChain { .. } | JointChange::TwoBoneIk { .. })
    })
}

/// Writes the shape of a character, whose rig must be a [`declared_id`].
#[inline]
pub(super) fn put(
    state: &CharacterState,
    extras: Option<&Extras>,
    lossless: bool,
    out: &mut Vec<u8>,
) {
    let lossless = if lossless { LOSSLESS } else { 0 };
    out.push(state.flags | lossless | extras.map_or(0, |_| HAS_EXTRAS));
    out.put_len(declared_index(state.rig).map_or(0, |index| index + 1));
    out.put_uint((!state.views).into());
    out.push(state.layer_count);
    for layer in state.layers() {
        out.put_len(layer.clip.index());
        out.push(layer.flags);
        out.extend(layer.mask().map(|mask| mask.0));
    }
    if let Some(extras) = extras {
        put_extras(extras, out);
    }
}

fn put_extras(extras: &Extras, out: &mut Vec<u8>) {
    out.put_len(extras.morph_weights.len());
    extras.morph_weights.iter().for_each(|(morph, _)| out.put_len(morph.index()));
    out.put_len(extras.overrides.len());
    for mut each in extras.overrides.iter().copied() {
        out.put_len(each.joint.index());
        out.push(match each.change {
            JointChange::Transform(_) => 0,
            JointChange::Rotation(_) => 1,
            JointChange::Turn(_) => 2,
            JointChange::Aim { .. } => 3,
            JointChange::AimChain { .. } => 4,
            JointChange::TwoBoneIk { .. } => 5,
        });
        each.joints_mut().skip(1).for_each(|joint| out.put_len(joint.index()));
    }
    out.put_len(extras.palette.len());
    out.put_len(extras.hidden_meshes.len());
    extras.hidden_meshes.iter().for_each(|mesh| out.put_len(mesh.index()));
}

fn parse_extras(bytes: &mut Cursor<&[u8]>, max_numbers: usize) -> Parsed<Extras> {
    let max = limits::LIST;
    Ok(Extras {
        morph_weights: bytes.list("morph weights", max, |b| Ok((MorphId(b.narrow()?), 0.0)))?,
        overrides: bytes.list("overrides", max, |bytes| {
            let joint = JointId(bytes.narrow()?);
            let change = match bytes.byte()? {
                0 => JointChange::Transform(Transform::IDENTITY),
                1 => JointChange::Rotation(Quat::IDENTITY),
                2 => JointChange::Turn(Quat::IDENTITY),
                3 => JointChange::Aim { axis: Vec3::ZERO, target: Vec3::ZERO },
                4 => JointChange::AimChain {
                    end: JointId(bytes.narrow()?),
                    axis: Vec3::ZERO,
                    target: Vec3::ZERO,
                    max_yaw: 0.0,
                    max_pitch: 0.0,
                },
                5 => JointChange::TwoBoneIk {
                    middle: JointId(bytes.narrow()?),
                    end: JointId(bytes.narrow()?),
                    target: Vec3::ZERO,
                    pole: Vec3::ZERO,
                },
                kind => {
                    return Err(ReplayFault::invalid(format_args!(
                        "no override is of kind {kind}"
                    )));
                }
            };
            Ok(JointOverride::new(joint, change))
        })?,
        palette: vec![Affine3A::IDENTITY; bytes.count("matrices", max.min(max_numbers / 12))?],
        hidden_meshes: bytes.list("hidden meshes", max, |b| b.narrow().map(MeshId))?,
        ..Extras::default()
    })
}
