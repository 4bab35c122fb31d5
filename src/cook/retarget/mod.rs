//! Retargeting: clips made for one skeleton, rewritten for another.
//!
//! `roles` finds which joint is which, `reference` a pose to compare the two in, and `body` what a
//! joint's rotation means. `links` pairs the joints, and `solve` writes the keys, with `feet` kept on
//! the ground. Skeletons that `twin` finds to be the same skip all that.

mod bind;
mod body;
mod creature;
mod feet;
mod links;
mod math;
mod reference;
mod roles;
mod skeleton;
mod solve;
mod stance;
mod subject;
mod twin;

use glam::Quat;

use self::body::Body;
use self::links::Links;
use self::roles::{Humanoid, Role, SIDES, Search};
use self::skeleton::Skeleton;
use self::solve::Solver;
use self::subject::{MODEL, SOURCE, Subject};
use super::builder::Node;
use super::transfer::clips::{Link, Taken, Transfer};
use super::{ClipReport, RigBuilder};
use crate::rig::error::find;
use crate::rig::validate::require;
use crate::rig::{Clip, JointId, Rig, RigError, UnknownName};

/// Choices for [`RigBuilder::retarget_clips_from`]. Two humanoids need none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Retarget {
    /// A joint of the source, and the joint of this rig that turns as it does. Pairs add to the roles
    /// of two humanoids, for a tail or a jaw. For other creatures they are the whole map.
    pub joint_map: Vec<(JointId, JointId)>,
    /// This rig's hips or a joint above them. It gets all of each clip's travel, whichever joint has
    /// that in the source, for [`Clip::extract_root_motion`], which is called with it.
    pub root_motion: Option<JointId>,
}

impl RigBuilder {
    /// Adds the clips of a file made for another skeleton, rewritten for this one. Its rest and bind
    /// poses stay as they are. `rename` gives each clip's new name, or `None` to leave it out.
    ///
    /// Fails, adding nothing, unless both are humanoids or `options` has a map. The report's
    /// `unmatched` has only morphs, since joints without a role are left out on purpose.
    ///
    /// ```
    /// # use throng::{Retarget, RigBuilder};
    /// let (mut hero, library) = (RigBuilder::pedestrian(), RigBuilder::mannequin());
    /// let stroll = |name: &str| (name == "walk").then(|| "stroll".into());
    /// hero.retarget_clips_from(&library, &Retarget::default(), stroll)?;
    /// # Ok::<(), throng::RigError>(())
    /// ```
    pub fn retarget_clips_from(
        &mut self,
        source: &RigBuilder,
        options: &Retarget,
        rename: impl FnMut(&str) -> Option<String>,
    ) -> Result<ClipReport, RigError> {
        let (from, to) = (Subject::of(source)?, Subject::of(self)?);
        let pairs = Vec::from_iter(options.joint_map.iter().map(|(a, b)| [a.index(), b.index()]));
        let root_motion = options.root_motion.map(JointId::index);
        let known = pairs.iter().all(|&[a, b]| a < source.nodes.len() && b < self.nodes.len())
            && root_motion.is_none_or(|joint| joint < self.nodes.len());
        require(known, "retargeting", "a joint that was named does not exist")?;

        let mut taken = retarget(&from, &to, &pairs, root_motion, rename)?;
        for clip in &mut taken.clips {
            clip.root = options.root_motion.or(clip.root);
        }
        let choices = pairs.iter().flatten().chain(&root_motion).map(|&joint| joint as u32);
        self.origin.note(&[b"retarget", bytemuck::cast_slice(&Vec::from_iter(choices))]);
        Ok(self.accept_clips(source, taken))
    }

    /// Each role that retargeting finds in this skeleton, such as `left_hand`, and the name of its
    /// joint. Fails if it is not a humanoid.
    pub fn roles(&self) -> Result<Vec<(&'static str, &str)>, RigError> {
        let subject = Subject::of(self)?;
        let Humanoid { roles, .. } =
            subject.humanoid().map_err(|own| subject.refusal(&own, MODEL))?;
        let named = |role: Role| Some((role.name(), &*self.nodes[roles[role]?].name));
        Ok(Role::all().filter_map(named).collect())
    }

    /// Corrects one of its [`roles`](Self::roles); `None` says that no joint plays it.
    pub fn set_role(&mut self, role: &str, joint: Option<JointId>) -> Result<(), UnknownName> {
        self.hints.roles.push((Role::named(role)?, joint.map(JointId::index)));
        self.hints.is_corrected = true;
        let joint = joint.map(|joint| joint.0.to_le_bytes());
        self.origin.note(&[b"role", role.as_bytes(), joint.as_slice().as_flattened()]);
        Ok(())
    }

    /// Names a time in one of its clips at which it stands straight, as in a T- or an A-pose.
    /// Retargeting then compares the two skeletons in that pose, instead of choosing one.
    pub fn set_reference_pose(&mut self, clip: &str, time: f32) -> Result<(), UnknownName> {
        let index = find("clip", clip, self.clips.iter().map(Clip::name))?;
        self.hints.reference = Some((self.clips[index].clone(), time));
        self.origin.note(&[b"reference pose", clip.as_bytes(), &time.to_le_bytes()]);
        Ok(())
    }
}

impl Rig {
    /// The joints at both ends of each bone of its arms and legs, and its hips, if it is a humanoid.
    pub(crate) fn limbs(&self) -> Option<(Vec<[usize; 2]>, usize)> {
        let nodes = Vec::from_iter(self.joints.iter().map(Node::of));
        let skeleton = Skeleton::new(&nodes, self.meshes.iter().map(|mesh| (mesh, None)));
        let pose = skeleton.place(&skeleton.bind_pose().unwrap_or_else(|| skeleton.rest()));
        let Humanoid { roles, .. } = Search::new(&skeleton, &[], &pose).humanoid(true).ok()?;
        let bones = [Role::ARM, Role::LEG].into_iter().flat_map(|[a, b, c]| [[a, b], [b, c]]);
        let bones = bones.flat_map(|bone| SIDES.map(|side| bone.map(|role| roles[role.on(side)])));
        Some((bones.filter_map(|[a, b]| Some([a?, b?])).collect(), roles.required(Role::HIPS)))
    }
}

/// Copies keys between twins, and solves for them between any other two.
fn retarget(
    from: &Subject,
    to: &Subject,
    pairs: &[[usize; 2]],
    root_motion: Option<usize>,
    rename: impl FnMut(&str) -> Option<String>,
) -> Result<Taken, RigError> {
    let humanoids = (from.humanoid(), to.humanoid());
    let (mut source, mut target) = match &humanoids {
        (Ok(theirs), Ok(own)) => (from.body(theirs, true), to.body(own, false)),
        _ => [from, to].map(|own| Body::plain(&own.skeleton, own.pose(), Quat::IDENTITY)).into(),
    };
    // Copied keys leave the travel where the source has it, which may not be the joint asked for.
    let holds_travel = |transfer: &Transfer| {
        let moves = |joint| from.clips().any(|clip| transfer.moves(clip, joint));
        let has_all = |joint| moves(joint) && !to.skeleton.ancestors(joint).any(moves);
        humanoids.0.is_err() || humanoids.1.is_err() || root_motion.is_none_or(has_all)
    };
    let is_as_found = |own: &Subject| own.named.is_none() && !own.builder.hints.is_corrected;
    if pairs.is_empty()
        && is_as_found(from)
        && is_as_found(to)
        && let Some(transfer) = as_twins(from, &source, to, &target).filter(holds_travel)
    {
        return Taken::new(from.builder, rename, transfer.undriven(), |clip, lacking| {
            let mut own = transfer.convert(clip, lacking)?;
            transfer.add_rest_keys(&mut own, true);
            Ok(own)
        });
    }

    let (mut links, landmarks) = match &humanoids {
        (Ok(theirs), Ok(own)) => {
            for (subject, body) in [(from, &source), (to, &target)] {
                if !body.size.is_normal() {
                    return Err(subject.error("its legs have no length"));
                }
            }
            let links = Links::between((&source, theirs), (&target, own), root_motion);
            (links, theirs.roles.nodes().collect())
        }
        (_, Err(missing)) if pairs.is_empty() => return Err(to.refusal(missing, MODEL)),
        (Err(missing), _) if pairs.is_empty() => return Err(from.refusal(missing, SOURCE)),
        _ => {
            creature::fit(&mut source, &mut target, pairs);
            (Links::default(), Vec::new())
        }
    };
    links.add_pairs(&target, pairs);
    let solver = Solver::new(&source, &target, links, landmarks.into_iter());

    let morphs =
        Transfer::with_links(from.builder, to.builder, vec![Link::Skipped; from.skeleton.len()]);
    let undriven = to.builder.joints_but(solver.driven());
    let mut spent = 0;
    Taken::new(from.builder, rename, undriven, |clip, lacking| {
        from.check(clip)?;
        let tracks = solver.tracks(clip, &mut spent, &to.builder.options.limits);
        let mut own = morphs.convert(clip, lacking)?;
        own.tracks.extend(tracks.map_err(|e| e.inside(format_args!("clip {:?}", clip.name)))?);
        // The source's root motion stays root motion, on the highest joint that moves.
        let moving =
            own.tracks.iter().filter(|track| track.keys.times.len() > 1 && !track.is_rotation());
        own.root = clip.root.and(moving.filter_map(|track| track.target.joint()).min());
        Ok(own)
    })
}

/// The way to copy keys whole, if both skeletons are the same.
fn as_twins<'a>(
    from: &Subject<'a>,
    source: &Body,
    to: &Subject<'a>,
    target: &Body,
) -> Option<Transfer<'a>> {
    let covers = |t: &Transfer| twin::covers(&t.links, from.builder, &from.skeleton, &to.skeleton);
    let by_name = from.bind.is_none().then(|| Transfer::new(from.builder, to.builder).quiet());
    let by_name = by_name.filter(|t| twin::has_same_bones(t, &to.skeleton)).filter(covers);
    let by_place =
        || Transfer::with_links(from.builder, to.builder, twin::by_place(source, target));
    by_name.or_else(|| Some(by_place()).filter(covers))
}
