//! Finds fingers and toes.

use super::super::math::least;
use super::{Role, Roles, Search};

/// The joints that bend a finger.
const PHALANGES: usize = 3;

impl Search<'_> {
    pub fn find_digits(&self, roles: &mut Roles, side: usize) {
        let skeleton = self.skeleton;
        let foot = roles.required(Role::FOOT.on(side));
        let below = |top| skeleton.bones().filter(move |&n| n != top && skeleton.holds(top, n));
        self.fill(roles, Role::TOES.on(side), || {
            let longest = || self.chain(foot).get(1).copied().filter(|&toe| !self.is_end(toe));
            self.named(Role::TOES, Some(side), below(foot)).or_else(longest)
        });

        let hand = roles[Role::HAND.on(side)].unwrap_or(roles.required(Role::LOWER_ARM.on(side)));
        let mut fingers = [None; 5];
        // Motion capture bends the wrist with a joint that is named as a finger.
        let is_finger = |&node: &usize| !self.is_end(node) && self.at[node] != self.at[hand];
        for node in below(hand).filter(is_finger) {
            if let Some(finger) = self.names[node].finger() {
                fingers[finger] = Some(fingers[finger].unwrap_or(node).min(node));
            }
        }
        if fingers == [None; 5] && roles[Role::HAND.on(side)].is_some() {
            fingers = self.shaped_fingers(hand);
        }
        for (role, finger) in Role::FINGERS.into_iter().zip(fingers) {
            self.fill(roles, role.on(side), || finger);
        }
    }

    /// A finger's joints, from its first.
    pub fn phalanges(&self, first: usize) -> Vec<usize> {
        let mut chain = self.chain(first);
        chain.retain(|&node| node == first || !self.is_end(node));
        chain.truncate(PHALANGES);
        chain
    }

    /// The thumb is short and starts near the wrist, and the others lie in a row from it.
    fn shaped_fingers(&self, hand: usize) -> [Option<usize>; 5] {
        let palm = self.chain(hand).into_iter().find(|&n| self.skeleton.children[n].len() > 1);
        let starts = palm.iter().flat_map(|&palm| &self.skeleton.children[palm]);
        let starts = starts.filter(|&&node| self.skeleton.deforms[node] && self.reach[node] > 0.0);
        let starts = starts.filter(|&&node| self.at[node] != self.at[hand]);
        let knuckle = |&start: &usize| match self.chain(start)[..] {
            [_, next, after, _, ..]
                if self.bone(next) > self.bone(start).max(1.7 * self.bone(after)) =>
            {
                next
            }
            _ => start,
        };
        let mut row = Vec::from_iter(starts.map(knuckle));
        let mut fingers = [None; 5];
        let length = |node: usize| self.at[node].distance(self.at[hand]) + self.reach[node] / 2.0;
        let thumb = least(0..row.len(), |&index| length(row[index]));
        let Some(thumb) = thumb.filter(|_| (2..=5).contains(&row.len())) else { return fingers };
        let thumb = row.swap_remove(thumb);
        let from_thumb = |node: usize| self.at[node].distance(self.tip(thumb));
        row.sort_by(|&a, &b| from_thumb(a).total_cmp(&from_thumb(b)));
        fingers.iter_mut().zip([thumb].into_iter().chain(row)).for_each(|(to, n)| *to = Some(n));
        fingers
    }
}
