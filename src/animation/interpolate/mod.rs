//! The instant between two frames.

mod extras;
mod layers;

use glam::{Quat, Vec3};

use super::matcher::Matcher;
use super::{CharacterState, Frame};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::{Rig, Rigs};

impl Frame {
    /// Becomes the instant a fraction `t` of the way from one frame to the next: `from` itself at 0
    /// or below, and `to` at 1 or above.
    ///
    /// In between, it has the characters of `to`, in that order, each matched with `from` by id. One
    /// that is new, [teleported](CharacterState::with_teleported) or of another rig is as in `to`, and
    /// so is all that has no in-between: flags, views, appearance, hidden meshes, user data and
    /// mirroring. A [looping](crate::Layer::with_looping) layer is taken to have gone less than once around.
    ///
    /// A frame from before a rig was [replaced](Rigs::replace) is read by names.
    pub fn interpolate(&mut self, rigs: &Rigs, from: &Frame, to: &Frame, t: f32) {
        let (from, to) = (&*from.followed(rigs), &*to.followed(rigs));
        if !(t > 0.0 && t < 1.0) {
            return self.clone_from(if t <= 0.0 { from } else { to });
        }
        let mut matcher = std::mem::take(&mut self.matcher);
        matcher.prepare(from, to);
        let pairs = Pairs { rigs, from, to, matcher: &matcher };

        parallel::for_each_chunk(self.reset_to(to.len()), STATES_PER_TASK, |first, states| {
            for ((index, state), end) in (first..).zip(states).zip(&to.characters()[first..]) {
                *state = *end;
                if let Some((rig, earlier)) = pairs.earlier(index) {
                    move_back(state, rig, &from.characters()[earlier], end, t);
                }
            }
        });

        self.set_appearances(0, to.appearances());

        if !(from.extras.is_empty() && to.extras.is_empty()) {
            self.extras.fill(to.len(), |index, slot| {
                let earlier = matcher.find(from, index, to.characters()[index].id);
                if to.extras(index).or_else(|| from.extras(earlier?)).is_none() {
                    return;
                }
                if let Some((rig, earlier)) = pairs.earlier(index) {
                    let ends = [extras::End::of(from, earlier), extras::End::of(to, index)];
                    extras::interpolate(slot.empty(), rig, ends, t);
                } else if let Some(extras) = to.extras(index) {
                    slot.set(extras);
                }
            });
        }
        self.matcher = matcher;
    }
}

struct Pairs<'a> {
    rigs: &'a Rigs,
    from: &'a Frame,
    to: &'a Frame,
    matcher: &'a Matcher,
}

impl Pairs<'_> {
    /// The rig of the character at `index` in `to`, and its index in `from`, if it is valid in both
    /// and has moved smoothly between them.
    #[inline(always)]
    fn earlier(&self, index: usize) -> Option<(&Rig, usize)> {
        let state = &self.to.characters()[index];
        let earlier = self.matcher.find(self.from, index, state.id)?;
        let rig = self.to.valid_rig(index, self.rigs)?;
        let same_rig = self.from.characters()[earlier].rig == state.rig;
        (same_rig && !state.is_teleported() && self.from.fits(earlier, rig))
            .then_some((rig, earlier))
    }
}

/// Takes `state`, a copy of `to`, back to `t` of the way there from `from`.
#[inline(always)]
fn move_back(
    state: &mut CharacterState,
    rig: &Rig,
    from: &CharacterState,
    to: &CharacterState,
    t: f32,
) {
    // These forms leave what has not changed exactly as it was.
    state.position = from.position + (to.position - from.position) * t;
    state.tint = from.tint + (to.tint - from.tint) * t;
    if from.rotation != to.rotation {
        state.rotation = turn_between(from.rotation, to.rotation, t);
    }
    if from.scale != to.scale {
        let flips = (from.scale * to.scale).cmplt(Vec3::ZERO);
        let start = Vec3::select(flips, -from.scale, from.scale);
        state.scale = start + (to.scale - start) * t;
    }
    if layers::play_on(rig, from.layers(), to.layers(), t, &mut state.layers).is_none() {
        layers::mix(rig, from.layers(), to.layers(), t).write_to(state);
    }
}

/// Along the shorter arc, at an even rate.
#[inline]
fn turn_between(from: Quat, to: Quat, t: f32) -> Quat {
    from.normalize().slerp(to.normalize(), t)
}
