//! Placing characters on the joints of others.

use glam::{Affine3A, Quat, Vec3A};

use super::blend::Trs;
use super::simd::{self, LANES};
use super::{CharacterState, Extras, Frame, Layer, socket};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::{JointId, Rig, Rigs, Transform};

/// Each costs some ten times what a state does.
const ATTACHMENTS_PER_TASK: usize = 512;

/// One character of a frame on a joint of another, for [`Frame::attach`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Attachment {
    /// The index of the character that follows.
    pub child: usize,
    /// The index of the one that it follows.
    pub parent: usize,
    /// A joint of the parent's rig.
    pub joint: JointId,
    /// From the child's model space to the joint's own.
    pub offset: Transform,
}

impl Attachment {
    /// With the child's origin and axes on the joint's.
    pub const fn new(child: usize, parent: usize, joint: JointId) -> Self {
        Self { child, parent, joint, offset: Transform::IDENTITY }
    }

    /// With another offset.
    #[must_use]
    pub const fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }
}

impl Frame {
    /// Gives each child the position, rotation and scale of its parent's [socket](Self::socket) times
    /// its offset. Call it once the frame has its layers and extras. A parent may be a child too, in
    /// any order, and a child is [teleported](CharacterState::with_teleported) with its parent.
    ///
    /// A child stays as it is if its parent or joint is missing or invalid, or if it is part of a
    /// cycle; its own children still follow it. Of two attachments of one child, the last counts. A
    /// character cannot be sheared, so one on a stretched joint gets the nearest that it can be.
    ///
    /// ```
    /// # use throng::{Attachment, CharacterState, Frame, Rig, Rigs};
    /// # let mut rigs = Rigs::new();
    /// # let rig = rigs.add(Rig::mannequin());
    /// let (mut frame, head) = (Frame::new(), rigs[rig].joint("head")?);
    /// let [porter, acrobat] = [1, 2].map(|id| frame.push(CharacterState::new(id, rig)));
    /// frame.attach(&rigs, &[Attachment::new(acrobat, porter, head)]);
    /// assert!(frame.characters()[acrobat].position().y > 1.5);
    /// # Ok::<(), throng::UnknownName>(())
    /// ```
    pub fn attach(&mut self, rigs: &Rigs, attachments: &[Attachment]) {
        if attachments.is_empty() {
            return;
        }
        let mut solver = std::mem::take(&mut self.attachments.solver);
        solver.solve(self, rigs, attachments);
        parallel::for_each_chunk(self.characters_mut(), STATES_PER_TASK, |first, states| {
            for (state, &link) in states.iter_mut().zip(&solver.link_of[first..]) {
                if let Some(&Link::Placed { world, teleported }) = solver.links.get(link as usize) {
                    (state.position, state.rotation) = (world.translation.into(), world.rotation);
                    state.scale = world.scale.into();
                    state.flags |= u8::from(teleported) * CharacterState::TELEPORTED;
                }
            }
        });
        self.attachments.solver = solver;
    }
}

/// Memory that a frame keeps from one attaching to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    solver: Solver,
    /// For `ecs::animate`: its attachments, and each entity's index in the frame by the entity's id.
    pub list: Vec<Attachment>,
    pub indices: Vec<u32>,
}

#[derive(Debug, Default)]
struct Solver {
    /// One for each attachment.
    links: Vec<Link>,
    /// For each character, its place in `links` or [`UNATTACHED`].
    link_of: Vec<u32>,
    /// The links of the chain being followed, from a child up, each with its place on its parent.
    chain: Vec<(usize, Trs)>,
}

const UNATTACHED: u32 = u32::MAX;

/// How far a child has got.
#[derive(Debug, Clone, Copy)]
enum Link {
    /// It stays as it is.
    Broken,
    /// Its place in the model space of its parent, who is attached too.
    Waiting(Trs),
    /// It is on the chain being followed, at this depth.
    Visiting(usize),
    Placed {
        world: Trs,
        teleported: bool,
    },
}

impl Solver {
    /// A joint's place in its own character does not depend on where that is. So all the posing is
    /// spread over threads at once, and only the products along chains are left to do in order.
    fn solve(&mut self, frame: &Frame, rigs: &Rigs, attachments: &[Attachment]) {
        self.link_of.clear();
        self.link_of.resize(frame.len(), UNATTACHED);
        for (link, each) in (0..).zip(attachments) {
            self.link_of.get_mut(each.child).into_iter().for_each(|place| *place = link);
        }
        self.links.resize(attachments.len(), Link::Broken);
        parallel::for_each_chunk(&mut self.links, ATTACHMENTS_PER_TASK, |first, links| {
            let attachments = &attachments[first..][..links.len()];
            links.fill(Link::Broken);
            place_on_parents(frame, rigs, attachments, |at, local| {
                let parent = attachments[at].parent;
                links[at] = match self.link_of[parent] {
                    UNATTACHED => Link::Broken.carry(&frame.characters()[parent], &local),
                    _ => Link::Waiting(local),
                };
            });
        });
        for link in 0..self.links.len() {
            if let Link::Waiting(_) = self.links[link] {
                self.follow_chain(frame, attachments, link);
            }
        }
    }

    /// Climbs from a waiting link to one that is settled, and places all on the way back down.
    fn follow_chain(&mut self, frame: &Frame, attachments: &[Attachment], mut link: usize) {
        let above = |link: usize| self.link_of[attachments[link].parent] as usize;
        while let Link::Waiting(local) = self.links[link] {
            self.links[link] = Link::Visiting(self.chain.len());
            self.chain.push((link, local));
            link = above(link);
        }
        if let Link::Visiting(depth) = self.links[link] {
            self.chain.drain(depth..).for_each(|(in_cycle, _)| self.links[in_cycle] = Link::Broken);
        }
        while let Some((link, local)) = self.chain.pop() {
            let parent = &frame.characters()[attachments[link].parent];
            self.links[link] = self.links[above(link)].carry(parent, &local);
        }
    }
}

impl Link {
    /// Places a child on the character that has this link and `state`.
    #[inline]
    fn carry(&self, state: &CharacterState, local: &Trs) -> Self {
        let (parent, teleported) = match *self {
            Self::Placed { world, teleported } => (world, teleported),
            _ => (state.transform().into(), false),
        };
        let (world, teleported) = (compose(&parent, local), teleported || state.is_teleported());
        if Transform::from(world).is_finite() {
            Self::Placed { world, teleported }
        } else {
            Self::Broken
        }
    }
}

/// Calls `posed` with the index of each of a task's `attachments` that has a valid parent and joint,
/// and its child's place in the parent's model space.
fn place_on_parents(
    frame: &Frame,
    rigs: &Rigs,
    attachments: &[Attachment],
    mut posed: impl FnMut(usize, Trs),
) {
    let offset =
        |each: &Attachment| Transform { rotation: each.offset.rotation.normalize(), ..each.offset };
    let alone = |rig, each: &Attachment| {
        let (state, extras) = (&frame.characters()[each.parent], frame.extras(each.parent));
        let joint = socket::model_matrix(rig, state, extras, each.joint)?;
        Some(decompose(&(joint * offset(each).to_affine())))
    };
    // Those that plain clips alone decide, by rig and joint, so that they can share SIMD lanes.
    let (mut keys, mut count) = ([(0, JointId(0), 0_u16); ATTACHMENTS_PER_TASK], 0);
    for (at, each) in attachments.iter().enumerate() {
        let Some(state) = frame.characters().get(each.parent) else { continue };
        match frame
            .valid_rig(each.parent, rigs)
            .filter(|rig| each.joint.index() < rig.joints().len())
        {
            Some(rig) if is_plain(rig, state, frame.extras(each.parent), each.joint) => {
                keys[count] = (state.rig.slot, each.joint, at as u16);
                count += 1;
            }
            Some(rig) => alone(rig, each).into_iter().for_each(|local| posed(at, local)),
            None => {}
        }
    }
    keys[..count].sort_unstable();
    for group in
        keys[..count].chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).flat_map(|run| run.chunks(LANES))
    {
        let indices = group.iter().map(|&(.., at)| usize::from(at));
        let parent = |at: usize| &frame.characters()[attachments[at].parent];
        let (rig, joint) = (&rigs[parent(group[0].2.into()).rig], group[0].1);
        let joints = simd::pose_joint(rig, joint, indices.clone().map(|at| parent(at).layers()));
        for (at, joint) in indices.zip(joints) {
            let each = &attachments[at];
            let local = joint.map(|joint| compose(&joint, &offset(each).into()));
            local.or_else(|| alone(rig, each)).into_iter().for_each(|local| posed(at, local));
        }
    }
}

/// Whether plain layers alone decide where a joint is.
#[inline]
fn is_plain(rig: &Rig, state: &CharacterState, extras: Option<&Extras>, joint: JointId) -> bool {
    let spares_it = |extras: &Extras| {
        let is_overridden = |joint| extras.overrides.iter().any(|each| each.joint == joint);
        extras.palette.is_empty() && !rig.ancestry(joint).any(is_overridden)
    };
    !state.layers().iter().any(Layer::is_overlay) && extras.is_none_or(spares_it)
}

/// `child`, then `parent`. The translation is exact, and so is the rest unless that would be a shear.
#[inline(always)]
fn compose(parent: &Trs, child: &Trs) -> Trs {
    let size = parent.scale.x;
    if (parent.scale - size).abs().cmple(Vec3A::splat(Trs::EVEN * size.abs())).all() {
        let translation = parent.translation + parent.rotation * (parent.scale * child.translation);
        let rotation = parent.rotation * child.rotation;
        return Trs { translation, rotation, scale: child.scale * size };
    }
    compose_stretched(*parent, *child)
}

#[cold]
fn compose_stretched(parent: Trs, child: Trs) -> Trs {
    decompose(&(Transform::from(parent).to_affine() * Transform::from(child).to_affine()))
}

fn decompose(matrix: &Affine3A) -> Trs {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    // What is flattened has no axes to tell its rotation by.
    let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
    Transform { translation, rotation, scale }.into()
}
