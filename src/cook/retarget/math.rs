//! Directions and turns.

use glam::{Mat3, Quat, Vec3};

/// The shortest turn from one direction to another; none if either has no length.
pub(super) fn swing(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    let axis = from.cross(to).normalize_or(from.any_orthonormal_vector());
    Quat::from_axis_angle(axis, angle(from, to))
}

/// In radians. Exact for small angles, and zero if either has no length.
pub(super) fn angle(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b) + 0.0)
}

/// Turns `frame` as little as will bring its `axis` onto `direction`.
pub(super) fn aim(frame: Quat, axis: Vec3, direction: Vec3) -> Quat {
    swing(frame * axis, direction) * frame
}

/// Turns `frame` about its `axis`, until its `hand` is as near to `direction` as it can be.
pub(super) fn roll(frame: Quat, axis: Vec3, hand: Vec3, direction: Vec3) -> Quat {
    let direction = frame.inverse() * direction;
    let turn = axis.cross(hand).dot(direction).atan2(hand.dot(direction) + 0.0);
    frame * Quat::from_axis_angle(axis, turn)
}

/// The nearest of the six directions along the axes.
pub(super) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The nearest of the 24 rotations that turn axes into axes, by its Y first.
pub(super) fn squared_up(rotation: Quat) -> Quat {
    let y = nearest_axis(rotation * Vec3::Y);
    let x = nearest_axis(aim(rotation, Vec3::Y, y) * Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
}

/// Zero up to `low`, one from `high`, and smooth between.
pub(super) fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub(super) fn mean(points: impl IntoIterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = points.into_iter().fold((Vec3::ZERO, 0), |(sum, n), p| (sum + p, n + 1));
    (count > 0).then(|| sum / count as f32)
}

/// The first of the items that cost least.
pub(super) fn least<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    let costed = items.into_iter().map(|item| (cost(&item), item));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// The angle between two rotations.
pub(super) fn turn(a: Quat, b: Quat) -> f32 {
    let between = a.inverse() * b;
    2.0 * between.xyz().length().atan2(between.w.abs())
}
