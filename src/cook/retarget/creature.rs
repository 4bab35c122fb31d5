//! The facing and the size of two skeletons that only a hand-written map relates.

use glam::{Quat, Vec3};

use super::body::Body;
use super::math::{least, mean};

/// Turns the source by quarter turns to face as the target does, and sizes both by how high their
/// highest mapped joint stands.
pub(super) fn fit(source: &mut Body, target: &mut Body, pairs: &[[usize; 2]]) {
    let spread = |body: &Body, side: usize| {
        let points = pairs.iter().map(|pair| body.pose[pair[side]].position());
        let centre = mean(points.clone()).unwrap_or_default();
        Vec::from_iter(points.map(|point| point - centre))
    };
    let (theirs, own) = (spread(source, 0), spread(target, 1));
    let turns = [0.0, 90.0, 180.0, 270.0_f32].map(|yaw| Quat::from_rotation_y(yaw.to_radians()));
    let misfit =
        |&turn: &Quat| theirs.iter().zip(&own).map(|(a, &b)| a.distance(turn * b)).sum::<f32>();
    // Joints in a column show no facing, so another must fit clearly better.
    let turn = least(turns, misfit).filter(|turn| misfit(turn) < 0.9 * misfit(&Quat::IDENTITY));
    *source = Body::plain(source.skeleton, source.locals.clone(), turn.unwrap_or_default());

    let height = |body: &Body, side: usize| {
        let floor =
            body.skeleton.bones().map(|node| body.pose[node].position().y).fold(0.0, f32::min);
        pairs.iter().map(|pair| body.pose[pair[side]].position().y - floor).fold(0.0, f32::max)
    };
    let extent = |points: &[Vec3]| points.iter().map(|point| point.length()).sum::<f32>();
    let sizes = [[height(source, 0), height(target, 1)], [extent(&theirs), extent(&own)]];
    let usable = sizes.into_iter().find(|sizes| sizes.iter().all(|&size| size > 1e-4));
    [source.size, target.size] = usable.unwrap_or([1.0; 2]);
}
