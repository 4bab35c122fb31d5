//! The closed-form solvers behind [`JointChange`](super::JointChange). All is in model space.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

/// The shortest turn between two directions of any length; none if either is zero.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    let ends = from.try_normalize().zip(to.try_normalize());
    ends.map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

/// A `share` of the yaw about Y and of the pitch that take `from` to `to`, each within its `limit`.
pub(super) fn yaw_and_pitch(from: Vec3, to: Vec3, share: f32, limit: Vec2) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    // What points straight up or down has no heading, and takes the other's.
    let [start, end] = [from, to].map(|direction| direction.zx());
    let [start_heading, end_heading] =
        [start, end].map(|level| (level.length_squared() > 1e-8).then(|| level.normalize()));
    let heading = start_heading.or(end_heading).unwrap_or(Vec2::X);
    let end_heading = end_heading.unwrap_or(heading);

    let yaw = heading.perp_dot(end_heading).atan2(heading.dot(end_heading));
    let pitch = to.y.atan2(end.length()) - from.y.atan2(start.length());
    let angles = (Vec2::new(yaw, pitch) * share).clamp(-limit, limit);
    let sideways = vec3(-heading.x, 0.0, heading.y);
    Quat::from_rotation_y(angles.x) * Quat::from_axis_angle(sideways, angles.y)
}

/// The turns of a limb's top joint and then of its middle one that bring its end a `weight` of the
/// way to `target`, or as near as it reaches. `joints` are where the three are now.
pub(super) fn two_bone(joints: [Vec3; 3], target: Vec3, pole: Vec3, weight: f32) -> [Quat; 2] {
    let [top, middle, end] = joints;
    let (upper, lower) = (middle - top, end - middle);
    let (a, b) = (upper.length(), lower.length());
    let reach = end.lerp(target, weight) - top;
    let Some(along) = reach.try_normalize().filter(|_| (a * b).is_normal()) else {
        return [Quat::IDENTITY; 2];
    };

    // The middle joint leaves the line from top to end on the pole's side.
    let across = |direction: Vec3| {
        let across = direction.reject_from_normalized(along);
        (across.length_squared() > 1e-8).then(|| across.normalize())
    };
    let towards_pole = across((pole - top).normalize_or_zero()).unwrap_or(Vec3::ZERO);
    let side = across((upper / a).lerp(towards_pole, weight)).or_else(|| across(upper / a));
    let side = side.unwrap_or_else(|| along.any_orthonormal_vector());

    // The triangle of a, b and c has its apex at (x, y). Heron's form is exact for a straight limb.
    let (sum, difference) = (a + b, (a - b).abs());
    let c = reach.length().clamp(difference, sum);
    let x = (c + (a - b) * sum / c) / 2.0;
    let y =
        ((sum + c) * (sum - c)).sqrt() * ((c + difference) * (c - difference)).sqrt() / (2.0 * c);
    let (new_upper, new_lower) = (along * x + side * y, along * (c - x) - side * y);

    // The upper bone also rolls, so that the middle joint still bends about its hinge. A limb that is
    // nearly straight does not show where that is.
    let (swing, bone) = (arc(upper, new_upper), new_upper.normalize_or(along));
    let (hinge, new_hinge) = (swing * (upper / a).cross(lower / b), side.cross(along));
    let trust = ((hinge.length() - 0.1) / 0.2).clamp(0.0, 1.0);
    let roll = hinge.cross(new_hinge).dot(bone).atan2(hinge.dot(new_hinge)) * trust;
    let upper_turn = Quat::from_axis_angle(bone, roll) * swing;
    let turns = [upper_turn, arc(upper_turn * lower, new_lower)];
    if turns.iter().all(|turn| turn.is_finite()) { turns } else { [Quat::IDENTITY; 2] }
}
