//! Seeded random rigs, layers and extras, for property tests.

#![allow(dead_code, reason = "each test binary uses its own share")]

use fastrand::Rng;
use throng::glam::{Affine3A, Quat, Vec3, Vec4};
use throng::{
    Clip, ClipId, Extras, Influences, Interpolation, JointChange, JointId, JointOverride, Keys,
    Layer, MAX_LAYERS, MaskId, Mesh, MorphDelta, MorphId, MorphTarget, Rig, RigBuilder, Track,
    Transform,
};

/// How a skeleton branches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Any earlier joint may be the parent, and there may be several roots.
    Tree,
    /// Each joint hangs on the one before.
    Chain,
}

/// Skeletons from one joint to a thousand, on both sides of the sizes where code changes its ways.
pub const SKELETONS: [(usize, Shape); 10] = [
    (1, Shape::Tree),
    (2, Shape::Chain),
    (7, Shape::Tree),
    (8, Shape::Chain),
    (33, Shape::Tree),
    (65, Shape::Chain),
    (257, Shape::Tree),
    (300, Shape::Chain),
    (1000, Shape::Tree),
    (1000, Shape::Chain),
];

const MORPHS: usize = 5;

/// A number from `low` to `high`.
pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// A vector with each component within `reach` of zero.
pub fn vector(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| between(rng, -reach, reach)))
}

/// A turn of up to `angle` radians, as either of its two quaternions.
pub fn rotation(rng: &mut Rng, angle: f32) -> Quat {
    let turn =
        Quat::from_axis_angle(vector(rng, 1.0).normalize_or(Vec3::Y), between(rng, 0.0, angle));
    if rng.bool() { turn } else { -turn }
}

/// A rig a few metres across, without levels of detail. It has one mesh with a triangle for each
/// joint, five morphs, two masks, and five clips: step, linear, cubic, all three mixed, and one pose.
///
/// Rotations stay within about a radian of rest. Blends of nearly opposite ones have two answers, and
/// rounding would choose between them.
pub fn rig(rng: &mut Rng, joints: usize, shape: Shape) -> Rig {
    let depth = if shape == Shape::Chain { joints as f32 } else { (joints as f32).ln() + 1.0 };
    let (bone, stretch) = (1.0 / depth.sqrt(), 0.4 / depth);
    let mut builder = RigBuilder::new(format!("{shape:?} of {joints}"));
    builder.options_mut().levels_of_detail = false;

    let (mut rests, mut models) = (Vec::new(), Vec::<Affine3A>::new());
    for index in 0..joints {
        let parent = match shape {
            Shape::Chain => index.checked_sub(1),
            Shape::Tree => (index > 0 && rng.u8(..20) > 0).then(|| rng.usize(..index)),
        };
        let rest = Transform {
            translation: vector(rng, bone),
            rotation: rotation(rng, 3.0),
            scale: if rng.bool() { Vec3::ONE } else { 1.0 + vector(rng, stretch) },
        };
        builder.add_joint(format!("joint {index}"), parent.map(JointId::new), rest);
        models.push(parent.map_or(Affine3A::IDENTITY, |parent| models[parent]) * rest.to_affine());
        rests.push(rest);
    }
    for morph in 0..MORPHS {
        builder.add_morph(format!("morph {morph}"), rng.f32() / 2.0);
    }
    builder.add_mesh(mesh(rng, &models));
    for name in ["first", "second"] {
        let mut branch = |weight| (JointId::new(rng.usize(..joints)), weight);
        builder.add_mask(name, [branch(0.3), branch(0.0), branch(1.0)]);
    }

    let kinds = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];
    let clips = [
        ("step", &kinds[..1]),
        ("linear", &kinds[1..2]),
        ("cubic", &kinds[2..]),
        ("mixed", &kinds),
    ];
    for (name, kinds) in clips {
        let curves = Curves { kinds, beat: between(rng, 0.05, 0.3), beats: 8 };
        builder.add_clip(Clip::new(name, curves.tracks(rng, &rests, bone, stretch)));
    }
    let still = Curves { kinds: &kinds[..2], beat: 0.0, beats: 0 };
    builder.add_clip(Clip::new("pose", still.tracks(rng, &rests, bone, stretch)));
    builder.build().expect("a random rig is valid")
}

fn mesh(rng: &mut Rng, models: &[Affine3A]) -> Mesh {
    let vertices = 3 * models.len();
    let mut mesh = Mesh::new("shards", Vec::new(), (0..vertices as u32).collect());
    for joint in (0..vertices).map(|vertex| vertex / 3) {
        mesh.positions.push(Vec3::from(models[joint].translation) + vector(rng, 0.2));
        mesh.normals.push(vector(rng, 1.0).normalize_or(Vec3::Y));
        let count = rng.usize(1..=8).min(joint + 1);
        let weights: Vec<f32> = (0..count).map(|_| between(rng, 0.1, 1.0)).collect();
        let total: f32 = weights.iter().sum();
        let joints = (0..count).map(|back| JointId::new(joint - back));
        mesh.influences
            .push(Influences::new(joints.zip(weights.iter().map(|weight| weight / total))));
    }
    for morph in 0..MORPHS {
        let moved = (morph % 3..vertices).step_by(morph + 1);
        let deltas =
            moved.map(|vertex| MorphDelta::new(vertex as u32, vector(rng, 0.2), vector(rng, 0.1)));
        mesh.morphs.push(MorphTarget::new(MorphId::new(morph), deltas.collect()));
    }
    mesh
}

/// What one clip's curves have in common. Each has keys on some of the beats.
struct Curves<'a> {
    kinds: &'a [Interpolation],
    beat: f32,
    beats: u8,
}

impl Curves<'_> {
    fn tracks(&self, rng: &mut Rng, rests: &[Transform], bone: f32, stretch: f32) -> Vec<Track> {
        let mut tracks = Vec::new();
        for (index, rest) in rests.iter().enumerate() {
            let joint = JointId::new(index);
            if index == 0 || rng.u8(..4) > 0 {
                let near_rest = |rng: &mut Rng| rest.rotation * rotation(rng, 1.0);
                let slope = |rng: &mut Rng| Quat::from_vec4(vector(rng, 0.3).extend(0.0));
                tracks.push(Track::rotation(joint, self.keys(rng, near_rest, slope)));
            }
            if rng.u8(..3) == 0 {
                let near_rest = |rng: &mut Rng| rest.translation + vector(rng, bone / 2.0);
                tracks.push(Track::translation(
                    joint,
                    self.keys(rng, near_rest, |rng| vector(rng, bone)),
                ));
            }
            if rng.u8(..4) == 0 {
                let near_one = |rng: &mut Rng| 1.0 + vector(rng, stretch);
                tracks.push(Track::scale(
                    joint,
                    self.keys(rng, near_one, |rng| vector(rng, stretch)),
                ));
            }
        }
        for morph in (0..MORPHS).map(MorphId::new) {
            if rng.bool() {
                let weight = |rng: &mut Rng| between(rng, -0.5, 1.0);
                tracks.push(Track::morph(morph, self.keys(rng, weight, weight)));
            }
        }
        tracks
    }

    fn keys<T: Steady>(
        &self,
        rng: &mut Rng,
        value: impl Fn(&mut Rng) -> T,
        slope: impl Fn(&mut Rng) -> T,
    ) -> Keys<T> {
        let kind = self.kinds[rng.usize(..self.kinds.len())];
        let certain = rng.u8(..=self.beats);
        let beats = (0..=self.beats).filter(|&beat| beat == certain || rng.bool());
        let times: Vec<f32> = beats.map(|beat| f32::from(beat) * self.beat).collect();
        let first = value(rng);
        let values = (times.iter())
            .flat_map(|_| match kind {
                Interpolation::Cubic => vec![slope(rng), value(rng).beside(first), slope(rng)],
                _ => vec![value(rng)],
            })
            .collect();
        Keys::new(kind, times, values)
    }
}

/// A spline through both quaternions of one turn would spin right round, which no exporter writes.
trait Steady: Copy {
    fn beside(self, _other: Self) -> Self {
        self
    }
}

impl Steady for f32 {}

impl Steady for Vec3 {}

impl Steady for Quat {
    fn beside(self, other: Self) -> Self {
        if self.dot(other) < 0.0 { -self } else { self }
    }
}

/// One of the rig's clips, now and then before its start or past its end.
pub fn layer(rng: &mut Rng, rig: &Rig) -> Layer {
    let clip = rng.usize(..rig.clips().len());
    Layer::new(ClipId::new(clip), between(rng, -0.1, 1.1) * rig.clips()[clip].duration())
}

/// Up to four layers of any kind and weight.
pub fn layers(rng: &mut Rng, rig: &Rig) -> Vec<Layer> {
    let count = rng.usize(..=MAX_LAYERS);
    let any_layer = |_| {
        let weight = between(rng, -0.1, 1.2);
        let layer = layer(rng, rig).with_weight(weight).with_additive(rng.u8(..4) == 0);
        let is_masked = !rig.masks().is_empty() && rng.u8(..4) == 0;
        if is_masked { layer.with_mask(MaskId::new(rng.usize(..rig.masks().len()))) } else { layer }
    };
    (0..count).map(any_layer).collect()
}

/// Two-bone IK or an aim, over a chain that ends at `end`.
fn chain_above(rng: &mut Rng, rig: &Rig, end: JointId) -> JointOverride {
    let up = std::iter::successors(Some(end), |joint| rig.joints()[joint.index()].parent);
    let chain: Vec<JointId> = up.take(rng.usize(1..=8)).collect();
    let far = |rng: &mut Rng| vector(rng, 1.0).normalize_or(Vec3::X) * 50.0;
    let change = if chain.len() > 2 && rng.bool() {
        let target = if rng.bool() { far(rng) } else { vector(rng, 1.0) };
        JointChange::TwoBoneIk {
            middle: chain[rng.usize(1..chain.len() - 1)],
            end,
            target,
            pole: far(rng),
        }
    } else {
        let [max_yaw, max_pitch] = [(); 2].map(|()| between(rng, -0.1, 3.5));
        JointChange::AimChain { end, axis: vector(rng, 1.0), target: far(rng), max_yaw, max_pitch }
    };
    JointOverride::new(chain[chain.len() - 1], change)
}

/// Morph weights, joint overrides and user data, and now and then a whole palette.
pub fn extras(rng: &mut Rng, rig: &Rig) -> Extras {
    let mut extras = Extras::default();
    for morph in (0..rig.morphs().len()).map(MorphId::new) {
        if rng.u8(..3) == 0 {
            extras.morph_weights.push((morph, between(rng, -1.0, 2.0)));
        }
    }
    for _ in 0..rng.usize(..4) {
        let joint = rng.usize(..rig.joints().len());
        let turned = rig.joints()[joint].rest.rotation * rotation(rng, 0.5);
        let change = match rng.u8(..6) {
            0 => JointChange::Transform(Transform {
                rotation: turned,
                ..Transform::from_translation(vector(rng, 0.5))
            }),
            1 => JointChange::Rotation(turned),
            2 => JointChange::Turn(rotation(rng, 2.0)),
            3 | 4 => {
                let chain = chain_above(rng, rig, JointId::new(joint));
                extras.overrides.push(chain.with_weight(between(rng, 0.0, 1.2)));
                continue;
            }
            _ => JointChange::Aim {
                axis: Vec3::Z,
                target: vector(rng, 1.0).normalize_or(Vec3::X) * 50.0,
            },
        };
        let weight = between(rng, 0.0, 1.2);
        extras.overrides.push(JointOverride::new(JointId::new(joint), change).with_weight(weight));
    }
    if rng.u8(..5) == 0 {
        let matrix = |_| Affine3A::from_rotation_translation(rotation(rng, 3.0), vector(rng, 2.0));
        extras.palette = rig.joints().iter().map(matrix).collect();
    }
    extras.user_data = Vec4::from_array(std::array::from_fn(|_| rng.f32()));
    extras
}
