//! A character, as JSON.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3, Vec4};
use serde::{Deserialize, Deserializer, Serialize};

use super::appearance::AppearanceJson;
use super::lookup::Lookup;
use super::values::{Number, Reference, Scale, floats, list, numbers, optional_whole, whole};
use crate::animation::{
    CharacterState, Extras, Frame, JointChange, JointOverride, Layer, MAX_LAYERS,
};
use crate::replay::bytes::Parsed;
use crate::replay::declaration::{declared_id, declared_index};
use crate::replay::error::within;
use crate::rig::{ClipId, JointId, MaskId, MeshId, MorphId, Transform};

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a character, as an object")]
pub(super) struct CharacterJson {
    #[serde(deserialize_with = "whole")]
    pub id: u64,
    /// Absent for the first rig, and `null` for none.
    #[serde(default = "first_rig")]
    pub rig: Option<Reference>,
    position: [Number; 3],
    #[serde(skip_serializing)]
    yaw: Option<Number>,
    rotation: Option<[Number; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<Scale>,
    #[serde(default, deserialize_with = "tint", skip_serializing_if = "Option::is_none")]
    tint: Option<[Number; 4]>,
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "Option::is_none")]
    views: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    teleported: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    highlighted: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ghost: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    appearance: Option<AppearanceJson>,
    #[serde(default, deserialize_with = "list")]
    clips: Vec<LayerJson>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    morphs: Vec<MorphJson>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    overrides: Vec<OverrideJson>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    palette: Vec<[Number; 12]>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    hidden_meshes: Vec<Reference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_data: Option<[Number; 4]>,
}

fn first_rig() -> Option<Reference> {
    Some(Reference::Index(0))
}

fn tint<'de, D: Deserializer<'de>>(from: D) -> Result<Option<[Number; 4]>, D::Error> {
    match Option::<Vec<Number>>::deserialize(from)?.as_deref() {
        None => Ok(None),
        Some(&[r, g, b]) => Ok(Some([r, g, b, Number(1.0)])),
        Some(&[r, g, b, a]) => Ok(Some([r, g, b, a])),
        Some(_) => Err(serde::de::Error::custom("a tint is three numbers or four")),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a clip, as an object")]
struct LayerJson {
    clip: Reference,
    time: Option<Number>,
    weight: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mask: Option<Reference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additive: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    looping: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    backwards: Option<bool>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a morph weight, as an object")]
struct MorphJson {
    morph: Reference,
    weight: Number,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an override, as an object")]
struct OverrideJson {
    joint: Reference,
    weight: Option<Number>,
    #[serde(flatten)]
    change: ChangeJson,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "override", rename_all = "snake_case")]
enum ChangeJson {
    Transform {
        translation: [Number; 3],
        rotation: [Number; 4],
        scale: [Number; 3],
    },
    Rotation([Number; 4]),
    Turn([Number; 4]),
    Aim {
        axis: [Number; 3],
        target: [Number; 3],
    },
    AimChain {
        end: Reference,
        axis: [Number; 3],
        target: [Number; 3],
        max_yaw: Option<Number>,
        max_pitch: Option<Number>,
    },
    TwoBoneIk {
        middle: Reference,
        end: Reference,
        target: [Number; 3],
        pole: [Number; 3],
    },
}

/// `value`, unless it is `default` bit for bit.
fn unless<const N: usize>(value: [f32; N], default: [f32; N]) -> Option<[Number; N]> {
    (value.map(f32::to_bits) != default.map(f32::to_bits)).then(|| numbers(value))
}

fn quat(parts: [Number; 4]) -> Quat {
    Quat::from_array(floats(parts))
}

impl Lookup<'_> {
    fn layer(&self, json: &LayerJson) -> Parsed<Layer> {
        let clip = self.find("clip", &json.clip, &self.names.clips, u16::MAX.into())?;
        let layer = Layer::new(ClipId::new(clip), json.time.unwrap_or_default().0)
            .with_weight(json.weight.map_or(1.0, |weight| weight.0))
            .with_additive(json.additive == Some(true))
            .with_looping(json.looping != Some(false))
            .with_backwards(json.backwards == Some(true));
        let Some(mask) = &json.mask else { return Ok(layer) };
        let mask = self.find("mask", mask, &self.names.masks, u8::MAX.into())?;
        Ok(layer.with_mask(MaskId::new(mask)))
    }

    fn joint(&self, joint: &Reference) -> Parsed<JointId> {
        self.find("joint", joint, &self.names.joints, u16::MAX.into()).map(JointId::new)
    }

    fn extras(&self, json: &CharacterJson) -> Parsed<Extras> {
        let find = |kind, part, names| self.find(kind, part, names, u16::MAX.into());
        let mut extras = Extras::default();
        for MorphJson { morph, weight } in &json.morphs {
            let morph = MorphId::new(find("morph", morph, &self.names.morphs)?);
            extras.morph_weights.push((morph, weight.0));
        }
        for OverrideJson { joint, weight, change } in &json.overrides {
            let (joint, change) = (self.joint(joint)?, change.to_change(self)?);
            let weight = weight.map_or(1.0, |weight| weight.0);
            extras.overrides.push(JointOverride { joint, change, weight });
        }
        for mesh in &json.hidden_meshes {
            extras.hidden_meshes.push(MeshId::new(find("mesh", mesh, &self.names.meshes)?));
        }
        extras.palette.extend(json.palette.iter().map(|&m| Affine3A::from_cols_array(&floats(m))));
        extras.user_data = json.user_data.map_or(Vec4::ZERO, |data| floats(data).into());
        Ok(extras)
    }
}

impl ChangeJson {
    fn new(change: JointChange) -> Self {
        match change {
            JointChange::Transform(to) => Self::Transform {
                translation: numbers(to.translation),
                rotation: numbers(to.rotation),
                scale: numbers(to.scale),
            },
            JointChange::Rotation(rotation) => Self::Rotation(numbers(rotation)),
            JointChange::Turn(turn) => Self::Turn(numbers(turn)),
            JointChange::Aim { axis, target } => {
                Self::Aim { axis: numbers(axis), target: numbers(target) }
            }
            JointChange::AimChain { end, axis, target, max_yaw, max_pitch } => Self::AimChain {
                end: Reference::Index(end.index()),
                axis: numbers(axis),
                target: numbers(target),
                max_yaw: Some(Number(max_yaw)),
                max_pitch: Some(Number(max_pitch)),
            },
            JointChange::TwoBoneIk { middle, end, target, pole } => Self::TwoBoneIk {
                middle: Reference::Index(middle.index()),
                end: Reference::Index(end.index()),
                target: numbers(target),
                pole: numbers(pole),
            },
        }
    }

    fn to_change(&self, lookup: &Lookup<'_>) -> Parsed<JointChange> {
        Ok(match *self {
            Self::Transform { translation, rotation, scale } => JointChange::Transform(Transform {
                translation: floats(translation).into(),
                rotation: quat(rotation),
                scale: floats(scale).into(),
            }),
            Self::Rotation(rotation) => JointChange::Rotation(quat(rotation)),
            Self::Turn(turn) => JointChange::Turn(quat(turn)),
            Self::Aim { axis, target } => {
                JointChange::Aim { axis: floats(axis).into(), target: floats(target).into() }
            }
            Self::AimChain { ref end, axis, target, max_yaw, max_pitch } => JointChange::AimChain {
                end: lookup.joint(end)?,
                axis: floats(axis).into(),
                target: floats(target).into(),
                max_yaw: max_yaw.map_or(PI, |limit| limit.0),
                max_pitch: max_pitch.map_or(PI, |limit| limit.0),
            },
            Self::TwoBoneIk { ref middle, ref end, target, pole } => JointChange::TwoBoneIk {
                middle: lookup.joint(middle)?,
                end: lookup.joint(end)?,
                target: floats(target).into(),
                pole: floats(pole).into(),
            },
        })
    }
}

impl CharacterJson {
    pub fn new(frame: &Frame, index: usize) -> Self {
        let (state, extras) =
            (&frame.characters()[index], frame.extras(index).unwrap_or(Extras::NONE));
        let scale = unless(state.scale.into(), [1.0; 3]).map(|[x, y, z]| {
            let is_uniform = x == y && y == z && x.0.is_normal();
            if is_uniform { Scale::Uniform(x) } else { Scale::Axes([x, y, z]) }
        });
        let layer = |layer: &Layer| LayerJson {
            clip: Reference::Index(layer.clip.index()),
            time: Some(Number(layer.time)),
            weight: Some(Number(layer.weight)),
            mask: layer.mask().map(|mask| Reference::Index(mask.index())),
            additive: layer.is_additive().then_some(true),
            looping: (!layer.is_looping()).then_some(false),
            backwards: layer.is_backwards().then_some(true),
        };
        let morph = |&(morph, weight): &(MorphId, f32)| MorphJson {
            morph: Reference::Index(morph.index()),
            weight: Number(weight),
        };
        let joint_override = |each: &JointOverride| OverrideJson {
            joint: Reference::Index(each.joint.index()),
            weight: Some(Number(each.weight)),
            change: ChangeJson::new(each.change),
        };
        let mesh = |mesh: &MeshId| Reference::Index(mesh.index());
        Self {
            id: state.id,
            rig: declared_index(state.rig).map(Reference::Index),
            position: numbers(state.position),
            yaw: None,
            rotation: Some(numbers(state.rotation)),
            scale,
            tint: unless(state.tint.into(), [1.0; 4]),
            views: (state.views != u16::MAX).then_some(state.views),
            teleported: state.is_teleported().then_some(true),
            highlighted: state.is_highlighted().then_some(true),
            ghost: state.is_ghost().then_some(true),
            appearance: frame.appearance(index).map(AppearanceJson::new),
            clips: state.layers().iter().map(layer).collect(),
            morphs: extras.morph_weights.iter().map(morph).collect(),
            overrides: extras.overrides.iter().map(joint_override).collect(),
            palette: extras.palette.iter().map(|matrix| numbers(matrix.to_cols_array())).collect(),
            hidden_meshes: extras.hidden_meshes.iter().map(mesh).collect(),
            user_data: unless(extras.user_data.into(), [0.0; 4]),
        }
    }

    /// Adds it to `frame`, with the declared rig number `rig`.
    pub fn push_to(
        &self,
        frame: &mut Frame,
        rig: Option<usize>,
        lookup: &Lookup<'_>,
    ) -> Parsed<()> {
        let from_yaw = || self.yaw.map_or(Quat::IDENTITY, |yaw| Quat::from_rotation_y(yaw.0));
        let mut state = CharacterState::new(self.id, declared_id(rig))
            .with_position(floats(self.position).into())
            .with_rotation(self.rotation.map_or_else(from_yaw, quat))
            .with_scale(match self.scale {
                None => Vec3::ONE,
                Some(Scale::Uniform(size)) => Vec3::splat(size.0),
                Some(Scale::Axes(axes)) => floats(axes).into(),
            })
            .with_tint(self.tint.map_or(Vec4::ONE, |tint| floats(tint).into()))
            .with_views(self.views.unwrap_or(u16::MAX))
            .with_teleported(self.teleported == Some(true))
            .with_highlighted(self.highlighted == Some(true))
            .with_ghost(self.ghost == Some(true));
        state.layer_count = within("clips", self.clips.len() as u64, MAX_LAYERS)? as u8;
        for (place, json) in state.layers.iter_mut().zip(&self.clips) {
            *place = lookup.layer(json)?;
        }
        let (index, extras) = (frame.push(state), lookup.extras(self)?);
        if let Some(appearance) = &self.appearance {
            frame.set_appearance(index, appearance.to_appearance(lookup)?);
        }
        if !extras.is_empty() || self.user_data.is_some() {
            *frame.extras_mut(index) = extras;
        }
        Ok(())
    }
}
