//! A character's floats as a flat list, and each as a whole number of steps.
//!
//! Compact values lie on fixed grids. So they never drift, keep their order (a clip's time cannot
//! step back), and lose nothing more when a recording is cut or converted again.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{Affine3A, DQuat, Quat};

use crate::animation::{CharacterState, Extras, JointChange};

/// What a number means, which decides its column and its precision.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Ground,
    Height,
    Twist,
    Swing,
    Scale,
    Tint,
    Time,
    Weight,
    /// Rotations, directions, scales and matrices among the extras.
    Fine,
    /// Lengths among the extras, whose unit may be anything, and the game's own numbers.
    Exact,
}

pub(super) const FIELDS: usize = Field::Exact as usize + 1;

/// Places in the list.
pub(super) const ROTATION: Range<usize> = 3..7;
pub(super) const FIRST_LAYER: usize = 14;

pub(super) const STEPS_PER_TURN: i64 = 4096;

enum Grid {
    /// This many steps to the unit.
    Even(f32),
    /// The float itself, less this many low bits.
    Float(u32),
}

impl Field {
    #[inline]
    fn grid(self, lossless: bool) -> Grid {
        match self {
            _ if lossless => Grid::Float(0),
            Self::Ground | Self::Height | Self::Swing => Grid::Even(1024.0),
            Self::Twist => Grid::Even(STEPS_PER_TURN as f32),
            Self::Time => Grid::Even(512.0),
            Self::Scale => Grid::Float(13),
            Self::Tint => Grid::Float(16),
            Self::Weight => Grid::Float(17),
            Self::Fine => Grid::Float(8),
            Self::Exact => Grid::Float(0),
        }
    }

    /// Motion changes gradually; the rest starts and stops at once.
    #[inline]
    pub fn largest_smooth_miss(self) -> u64 {
        match self {
            Self::Ground | Self::Height | Self::Swing => 8,
            Self::Twist | Self::Time => 3,
            _ => 1,
        }
    }

    /// The step nearest to `number`.
    #[inline]
    pub fn quantise(self, number: f32, lossless: bool) -> i64 {
        match self.grid(lossless) {
            Grid::Even(steps) => {
                (f64::from(number * steps) + 0.5_f64.copysign(number.into())) as i64
            }
            Grid::Float(dropped) => {
                let size = (i64::from(number.abs().to_bits()) + (1 << dropped >> 1)) >> dropped;
                if number.is_sign_negative() { !size } else { size }
            }
        }
    }

    #[inline]
    pub fn restore(self, sample: i64, lossless: bool) -> f32 {
        match self.grid(lossless) {
            Grid::Even(steps) => sample as f32 / steps,
            Grid::Float(dropped) if sample < 0 => -f32::from_bits((!sample as u32) << dropped),
            Grid::Float(dropped) => f32::from_bits((sample as u32) << dropped),
        }
    }
}

/// Whether the compact grids hold these numbers within their stated error.
#[inline]
pub(super) fn fit_grids(numbers: &[f32]) -> bool {
    let fits = |number: f32| (number.abs() < 1e15) & !number.is_subnormal();
    numbers.iter().fold(true, |all, &number| all & fits(number))
        && Quat::from_slice(&numbers[ROTATION]).length_squared().is_normal()
}

/// Rewrites a quaternion as turns about Y, the axis-angle X and Z of the tilt that follows, and a
/// zero. Only the first changes for a character that stays upright.
#[inline]
pub(super) fn to_twist_and_swing(rotation: &mut [f32]) {
    let q = Quat::from_slice(rotation).as_dquat();
    let (upright, tilted) = ((q.y * q.y + q.w * q.w).sqrt(), (q.x * q.x + q.z * q.z).sqrt());
    let half_twist = q.y.atan2(q.w);
    let mut swing = [0.0; 2];
    if tilted > 0.0 {
        let (sin, cos) = half_twist.sin_cos();
        let scale = 2.0 * tilted.atan2(upright) / tilted;
        swing = [(q.x * cos + q.z * sin) * scale, (q.z * cos - q.x * sin) * scale];
    }
    let turns = 2.0 * half_twist / TAU;
    rotation.copy_from_slice(&[turns as f32, swing[0] as f32, swing[1] as f32, 0.0]);
}

/// The same twist, within half a turn of zero.
#[inline]
pub(super) fn wrap_twist(steps: i64) -> i64 {
    steps.wrapping_add(STEPS_PER_TURN / 2).rem_euclid(STEPS_PER_TURN) - STEPS_PER_TURN / 2
}

/// Undoes [`to_twist_and_swing`].
#[inline]
pub(super) fn from_twist_and_swing(parts: Quat) -> Quat {
    let [turns, x, z, _] = parts.to_array().map(f64::from);
    let twist = DQuat::from_rotation_y(turns * TAU);
    if x == 0.0 && z == 0.0 {
        return twist.as_quat();
    }
    (DQuat::from_scaled_axis([x, 0.0, z].into()) * twist).as_quat()
}

/// Shows every float of a character to `visit`, always in the same order.
#[inline]
pub(super) fn for_each(
    state: &mut CharacterState,
    extras: Option<&mut Extras>,
    mut visit: impl FnMut(Field, &mut f32),
) {
    use Field::*;
    let mut rotation = state.rotation.to_array();
    // Written out, so that each field is a constant where `visit` is inlined.
    visit(Ground, &mut state.position.x);
    visit(Height, &mut state.position.y);
    visit(Ground, &mut state.position.z);
    visit(Twist, &mut rotation[0]);
    rotation[1..].iter_mut().for_each(|number| visit(Swing, number));
    state.rotation = Quat::from_array(rotation);
    state.scale.as_mut().iter_mut().for_each(|number| visit(Scale, number));
    state.tint.as_mut().iter_mut().for_each(|number| visit(Tint, number));
    for layer in &mut state.layers[..usize::from(state.layer_count)] {
        visit(Time, &mut layer.time);
        visit(Weight, &mut layer.weight);
    }
    if let Some(extras) = extras {
        for_each_extra(extras, &mut |field, run| run.iter_mut().for_each(|n| visit(field, n)));
    }
}

/// How many floats [`for_each`] finds in these.
pub(super) fn count_extra(extras: &Extras) -> usize {
    let overrides = extras.overrides.iter().map(|each| match each.change {
        JointChange::Transform(_) => 11,
        JointChange::Rotation(_) | JointChange::Turn(_) => 5,
        JointChange::Aim { .. } | JointChange::TwoBoneIk { .. } => 7,
        JointChange::AimChain { .. } => 9,
    });
    4 + extras.morph_weights.len() + overrides.sum::<usize>() + 12 * extras.palette.len()
}

fn for_each_extra(extras: &mut Extras, visit: &mut dyn FnMut(Field, &mut [f32])) {
    use Field::*;
    use std::slice::from_mut;
    fn visit_quat(quat: &mut Quat, visit: &mut dyn FnMut(Field, &mut [f32])) {
        let mut parts = quat.to_array();
        visit(Fine, &mut parts);
        *quat = Quat::from_array(parts);
    }

    visit(Exact, extras.user_data.as_mut());
    extras.morph_weights.iter_mut().for_each(|(_, weight)| visit(Weight, from_mut(weight)));
    for each in &mut extras.overrides {
        visit(Weight, from_mut(&mut each.weight));
        match &mut each.change {
            JointChange::Transform(to) => {
                visit(Exact, to.translation.as_mut());
                visit_quat(&mut to.rotation, visit);
                visit(Fine, to.scale.as_mut());
            }
            JointChange::Rotation(quat) | JointChange::Turn(quat) => visit_quat(quat, visit),
            JointChange::Aim { axis, target } => {
                visit(Fine, axis.as_mut());
                visit(Exact, target.as_mut());
            }
            JointChange::AimChain { axis, target, max_yaw, max_pitch, .. } => {
                visit(Fine, axis.as_mut());
                visit(Exact, target.as_mut());
                [max_yaw, max_pitch].into_iter().for_each(|limit| visit(Fine, from_mut(limit)));
            }
            JointChange::TwoBoneIk { target, pole, .. } => {
                visit(Exact, target.as_mut());
                visit(Exact, pole.as_mut());
            }
        }
    }
    for matrix in &mut extras.palette {
        let mut columns = matrix.to_cols_array();
        visit(Fine, &mut columns[..9]);
        visit(Exact, &mut columns[9..]);
        *matrix = Affine3A::from_cols_array(&columns);
    }
}
