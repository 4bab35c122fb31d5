//! Animation curves as a file gives them, and their plain evaluation.

use glam::{Quat, Vec3, Vec4};

use super::{JointId, MorphId, Transform};

/// How a curve gets from one key to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It holds, then jumps.
    Step,
    /// In a straight line; for rotations, along the shorter arc.
    Linear,
    /// Along a Hermite spline. Each key has three values: in-tangent, value, out-tangent.
    Cubic,
}

/// A curve. Before its first key and after its last it holds still; two keys at one time are a jump.
#[derive(Debug, Clone, PartialEq)]
pub struct Keys<T> {
    pub(crate) interpolation: Interpolation,
    pub(crate) times: Vec<f32>,
    pub(crate) values: Vec<T>,
}

impl<T> Keys<T> {
    /// A curve through `values` at `times`, which are seconds and never decrease.
    pub fn new(interpolation: Interpolation, times: Vec<f32>, values: Vec<T>) -> Self {
        Self { interpolation, times, values }
    }

    /// A linear curve through pairs of time and value.
    pub fn linear(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        let (times, values) = keys.into_iter().unzip();
        Self::new(Interpolation::Linear, times, values)
    }

    /// The values that the curve passes through, without a spline's tangents.
    pub(crate) fn points(&self) -> impl Iterator<Item = &T> {
        let per_key = self.values_per_key();
        self.values.iter().skip(per_key / 2).step_by(per_key)
    }

    pub(crate) fn points_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let per_key = self.values_per_key();
        self.values.iter_mut().skip(per_key / 2).step_by(per_key)
    }

    pub(crate) fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    fn map<U>(self, convert: impl Fn(T) -> U) -> Keys<U> {
        Keys::new(self.interpolation, self.times, self.values.into_iter().map(convert).collect())
    }
}

/// What a track drives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Rotation(JointId),
    Translation(JointId),
    Scale(JointId),
    Morph(MorphId),
}

impl Target {
    pub fn joint_mut(&mut self) -> Option<&mut JointId> {
        match self {
            Self::Rotation(joint) | Self::Translation(joint) | Self::Scale(joint) => Some(joint),
            Self::Morph(_) => None,
        }
    }

    pub fn joint(mut self) -> Option<JointId> {
        self.joint_mut().copied()
    }

    /// Gives a value to the joint's transform among `locals`. A rotation is made unit.
    pub fn set(self, locals: &mut [Transform], value: Vec4) {
        match self {
            Self::Rotation(joint) => {
                locals[joint.index()].rotation = Quat::from_vec4(value.normalize_or(Vec4::W));
            }
            Self::Translation(joint) => locals[joint.index()].translation = value.truncate(),
            Self::Scale(joint) => locals[joint.index()].scale = value.truncate(),
            Self::Morph(_) => {}
        }
    }
}

/// A curve, and the property that it drives.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    pub(crate) target: Target,
    /// Every kind of value is held as four floats, padded with zeros.
    pub(crate) keys: Keys<Vec4>,
}

impl Track {
    /// Moves a joint, relative to its parent.
    pub fn translation(joint: JointId, keys: Keys<Vec3>) -> Self {
        Self { target: Target::Translation(joint), keys: keys.map(|v| v.extend(0.0)) }
    }

    /// Turns a joint, relative to its parent.
    pub fn rotation(joint: JointId, keys: Keys<Quat>) -> Self {
        Self { target: Target::Rotation(joint), keys: keys.map(Vec4::from) }
    }

    /// Scales a joint.
    pub fn scale(joint: JointId, keys: Keys<Vec3>) -> Self {
        Self { target: Target::Scale(joint), keys: keys.map(|v| v.extend(0.0)) }
    }

    /// Drives a morph weight.
    pub fn morph(morph: MorphId, keys: Keys<f32>) -> Self {
        Self { target: Target::Morph(morph), keys: keys.map(|weight| Vec4::X * weight) }
    }

    pub(crate) fn is_rotation(&self) -> bool {
        matches!(self.target, Target::Rotation(_))
    }

    /// Whether its value changes by more than an exporter's rounding.
    pub(crate) fn varies(&self) -> bool {
        let mut points = self.keys.points();
        let Some(&first) = points.next() else { return false };
        points.any(|point| point.distance(first) > 1e-4 * first.length() + 1e-5)
    }

    /// The value at `time`; at a jump, the one after it.
    pub(crate) fn at(&self, time: f32) -> Vec4 {
        self.between(self.keys.times.partition_point(|&key| key <= time), time)
    }

    /// The value as `time` is approached; at a jump, the one before it.
    pub(crate) fn just_before(&self, time: f32) -> Vec4 {
        self.between(self.keys.times.partition_point(|&key| key < time), time)
    }

    /// The value at a `time` that lies between key `next` and the one before.
    fn between(&self, next: usize, time: f32) -> Vec4 {
        let Keys { interpolation, times, values } = &self.keys;
        let cubic = *interpolation == Interpolation::Cubic;
        let value = |key: usize| values[if cubic { 3 * key + 1 } else { key }];
        if next == 0 || next == times.len() || *interpolation == Interpolation::Step {
            return value(next.saturating_sub(1));
        }
        let (from, to, span) = (value(next - 1), value(next), times[next] - times[next - 1]);
        let t = (time - times[next - 1]) / span;
        if t == 0.0 || t == 1.0 {
            return if t == 0.0 { from } else { to };
        }
        match (cubic, self.is_rotation()) {
            (false, false) => from.lerp(to, t),
            (false, true) => slerp(from, to, t),
            (true, rotation) => {
                let (leave, arrive) = (values[3 * next - 1] * span, values[3 * next] * span);
                let curve = from.lerp(to, t * t * (3.0 - 2.0 * t))
                    + (leave * (1.0 - t) - arrive * t) * (t * (1.0 - t));
                if rotation { curve.normalize_or(from) } else { curve }
            }
        }
    }
}

/// `rotation` or its negation, whichever is nearer to `reference`. Both mean the same turn.
#[inline]
pub(crate) fn aligned(rotation: Vec4, reference: Vec4) -> Vec4 {
    if rotation.dot(reference) < 0.0 { -rotation } else { rotation }
}

/// The angle between two unit vectors, exact for small ones too, where `acos` is not.
pub(crate) fn arc(from: Vec4, to: Vec4) -> f32 {
    2.0 * (to - from).length().atan2((to + from).length())
}

fn slerp(from: Vec4, to: Vec4, t: f32) -> Vec4 {
    let to = aligned(to, from);
    let angle = arc(from, to);
    (from * (angle * (1.0 - t)).sin() + to * (angle * t).sin()).normalize_or(from)
}
