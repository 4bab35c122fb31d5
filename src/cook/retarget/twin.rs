//! Tells when two skeletons are one, so that keys can be copied whole: curves, translations, scales,
//! and the joints that have no role.

use glam::{Affine3A, Vec3};

use super::body::Body;
use super::skeleton::Skeleton;
use crate::cook::RigBuilder;
use crate::cook::transfer::clips::{Conversion, Link, Transfer};
use crate::cook::transfer::fit::Bone;
use crate::rig::geometry::invert;
use crate::rig::keys::Target;
use crate::rig::{Aabb, JointId};

/// As a share of the skeleton's size: how far apart one joint may be in two files.
const SAME_PLACE: f32 = 1e-3;
/// Of the children of one joint, only this many are compared with each other.
const MOST_SIBLINGS: usize = 256;

/// Pairs joints that are in the same places in both reference poses, whatever their names and axes.
pub(super) fn by_place(source: &Body, target: &Body) -> Vec<Link> {
    let space = |body: &Body| {
        Affine3A::from_scale_rotation_translation(Vec3::splat(body.size), body.axes, body.origin)
    };
    let (from, to) = (source.skeleton, target.skeleton);
    let mut links = vec![Link::Skipped; from.len()];
    let Some(change) = invert(&space(source)).map(|inverse| space(target) * inverse) else {
        return links;
    };
    let body = to.bones().filter(|&node| to.deforms[node]).map(|n| target.pose[n].position());
    let tolerance = SAME_PLACE * Aabb::around(body).size().length();
    let is_together = |theirs: usize, own: usize| {
        let theirs = change.transform_point3(source.pose[theirs].position());
        theirs.distance(target.pose[own].position()) <= tolerance
    };

    let mut pending = Vec::from_iter(trunks(from, to, is_together));
    while let Some((theirs, own)) = pending.pop() {
        let above = invert(&to.above(own, &target.pose).matrix);
        let between = above.map(|above| above * change * from.above(theirs, &source.pose).matrix);
        let locals = (&source.locals[theirs], &target.locals[own]);
        let Some(conversion) = between.and_then(|b| Conversion::onto(b, locals.0, locals.1)) else {
            continue;
        };
        links[theirs] = Link::To(JointId::new(own), conversion);
        let mut free = from.children[theirs].clone();
        free.truncate(MOST_SIBLINGS);
        for &child in to.children[own].iter().take(MOST_SIBLINGS) {
            // Of joints in one place, names tell which is which, or else their children, or their order.
            let unlike = |&index: &usize| {
                let theirs = free[index];
                let leads = |&next: &usize| {
                    from.children[theirs].iter().take(MOST_SIBLINGS).any(|&n| is_together(n, next))
                };
                (
                    from.nodes[theirs].name != to.nodes[child].name,
                    !to.children[child].first().is_none_or(leads),
                )
            };
            let found = (0..free.len()).filter(|&i| is_together(free[i], child)).min_by_key(unlike);
            pending.extend(found.map(|index| (free.remove(index), child)));
        }
    }
    links
}

/// The highest pair of nodes from which both skeletons run together down to their centres. What is
/// above a skeleton differs from file to file.
fn trunks(
    from: &Skeleton,
    to: &Skeleton,
    is_together: impl Fn(usize, usize) -> bool,
) -> Option<(usize, usize)> {
    let centre = to.centre()?;
    let runs = (0..from.len()).filter(|&theirs| is_together(theirs, centre)).map(|theirs| {
        let above = from.ancestors(theirs).zip(to.ancestors(centre));
        let above = above.take_while(|&(theirs, own)| is_together(theirs, own));
        Vec::from_iter([(theirs, centre)].into_iter().chain(above))
    });
    runs.take(MOST_SIBLINGS).max_by_key(Vec::len)?.pop()
}

/// Whether joints of one name sit alike on their parents. That holds in any pose, so it serves for a
/// file that has no skin to show its bind pose.
pub(super) fn has_same_bones(transfer: &Transfer, to: &Skeleton) -> bool {
    let Some(centre) = to.centre() else { return false };
    let bones = Vec::from_iter(transfer.bones().filter(|bone| !to.holds(bone.joint, centre)));
    let is_same = |bone: &Bone| {
        let error = bone.theirs.distance(bone.own) / bone.own.length();
        // Biped shifts its thighs and clavicles a little from one pose to the next.
        let siblings = to.parent(bone.joint).into_iter().flat_map(|parent| &to.children[parent]);
        let branches = siblings.filter(|&&sibling| !to.children[sibling].is_empty());
        let is_branch = branches.take(2).count() == 2;
        error < if is_branch { 0.1 } else { 0.005 }
    };
    bones.len() > 2 && bones.iter().all(is_same)
}

/// Whether links reach all that deforms the target, and leave out no motion on the way there.
pub(super) fn covers(links: &[Link], source: &RigBuilder, from: &Skeleton, to: &Skeleton) -> bool {
    let mut is_driven = vec![false; to.len()];
    links.iter().filter_map(Link::joint).for_each(|joint| is_driven[joint] = true);
    let linked = (0..from.len()).filter(|&node| links[node].joint().is_some());
    let needed = from.with_ancestors(linked);
    let is_lost = |joint: JointId| {
        links.get(joint.index()).is_some_and(|link| link.joint().is_none())
            && needed.binary_search(&joint.index()).is_ok()
    };
    let mut tracks = source.clips.iter().flat_map(|clip| &clip.tracks);
    let loses_motion = tracks.any(|track| {
        let Some(joint) = track.target.joint().filter(|&joint| is_lost(joint)) else {
            return false;
        };
        let rest = from.nodes[joint.index()].rest;
        let rest = match track.target {
            Target::Rotation(_) => rest.rotation.into(),
            Target::Translation(_) => rest.translation.extend(0.0),
            _ => rest.scale.extend(0.0),
        };
        track.keys.points().any(|value| !value.abs_diff_eq(rest, 1e-4 * rest.length() + 1e-6))
    });
    let reaches_all = to.bones().all(|node| is_driven[node] || to.vertices[node] == 0.0);
    !needed.is_empty() && reaches_all && !loses_motion
}
