//! Placing characters on the joints of others.

use glam::{Affine3A, Quat, Vec3A};

use super::blend::{Blender, Source, Trs};
use super::{CharacterState, Frame, socket};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::{JointId, Rigs, Transform};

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
            for (link, each) in links.iter_mut().zip(&attachments[first..]) {
                *link = match on_parent(frame, rigs, each) {
                    None => Link::Broken,
                    Some(local) if self.link_of[each.parent] != UNATTACHED => Link::Waiting(local),
                    Some(local) => Link::Broken.carry(&frame.characters()[each.parent], &local),
                };
            }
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

/// From a child's model space to its parent's.
#[inline]
fn on_parent(frame: &Frame, rigs: &Rigs, attachment: &Attachment) -> Option<Trs> {
    let &Attachment { parent, joint, offset, .. } = attachment;
    let (state, extras) = (frame.characters().get(parent)?, frame.extras(parent));
    let rig = frame.valid_rig(parent, rigs).filter(|rig| joint.index() < rig.joints().len())?;
    let offset = Transform { rotation: offset.rotation.normalize(), ..offset };
    let chain = std::iter::successors(Some(joint), |at| rig.joints()[at.index()].parent);

    let is_changed = extras.is_some_and(|extras| {
        let is_overridden = |joint| extras.overrides.iter().any(|each| each.joint == joint);
        !extras.palette.is_empty() || chain.clone().any(is_overridden)
    });
    if is_changed {
        let model = socket::model_matrix(rig, state, extras, joint)? * offset.to_affine();
        return Some(decompose(&model));
    }
    // Going up needs no list of the chain, and quaternions no matrix to take apart afterwards.
    let blender = Blender::new(rig, state.layers(), None, Source::Baked);
    Some(chain.fold(offset.into(), |below, joint| compose(&blender.blended(joint), &below)))
}

/// `child`, then `parent`. The translation is exact, and so is the rest unless that would be a shear.
#[inline(always)]
fn compose(parent: &Trs, child: &Trs) -> Trs {
    // Exporters leave noise in scales that are meant to be even.
    let size = parent.scale.x;
    if (parent.scale - size).abs().cmple(Vec3A::splat(1e-4 * size.abs())).all() {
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
