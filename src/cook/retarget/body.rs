//! A skeleton with its own axes, rest pose, facing and units taken out.
//!
//! Each joint gets a *frame*: the body's axes (X to its left, Y up, Z ahead), as that joint would carry
//! them from a perfect T-pose with the palms down. Two bodies are in one pose when their frames agree.

use glam::{Quat, Vec3};

use super::math::{aim, angle, mean, roll, smoothstep, squared_up, swing, turn};
use super::reference::Reference;
use super::roles::{Humanoid, Role, Roles, SIDES};
use super::skeleton::{Placed, Skeleton};
use super::stance::Stance;
use crate::rig::Transform;

/// In radians. A limb that is bent less is straight, and one that is bent more shows its hinge.
const BENT: [f32; 2] = [0.17, 0.35];
/// In radians. No trunk leans further at ease.
const LEAN: f32 = 0.25;
/// In radians. A joint whose axes are this near to the body's was built along them.
const BUILT_ALONG: f32 = 0.5;
/// In radians. A head whose axes are further from its chest's was not built like it.
const MOST_NOD: f32 = 1.1;

pub(super) struct Body<'a> {
    pub skeleton: &'a Skeleton<'a>,
    /// The reference pose.
    pub locals: Vec<Transform>,
    pub pose: Vec<Placed>,
    /// From the body's space to model space.
    pub axes: Quat,
    pub origin: Vec3,
    /// What travel scales with: the length of a leg.
    pub size: f32,
    /// Each joint's frame, in its own space.
    pub frames: Vec<Quat>,
    /// For each joint, an axis of its frame and the two joints that it must point from and to.
    aims: Vec<Option<(Vec3, [usize; 2])>>,
    /// For each foot: from its ankle to the ground under its heel and its ball, in its frame.
    pub soles: [[Vec3; 2]; 2],
}

impl<'a> Body<'a> {
    /// Any skeleton. Its frames are the body's axes, in the reference pose.
    pub fn plain(skeleton: &'a Skeleton, locals: Vec<Transform>, axes: Quat) -> Self {
        let pose = skeleton.place(&locals);
        Self {
            frames: pose.iter().map(|placed| placed.rotation.inverse() * axes).collect(),
            aims: vec![None; pose.len()],
            soles: [[Vec3::ZERO; 2]; 2],
            origin: Vec3::ZERO,
            size: 1.0,
            skeleton,
            locals,
            pose,
            axes,
        }
    }

    pub fn humanoid(skeleton: &'a Skeleton, humanoid: &Humanoid, reference: Reference) -> Self {
        let Reference { locals, pose, flat, folded, is_midway, axes, origin } = reference;
        let roles = &humanoid.roles;
        let stance = Stance(roles, &pose);
        let (facing, size) = (stance.facing(), stance.leg_length());
        let mut body = Self { axes, origin, size, ..Self::plain(skeleton, locals, facing) };

        let lean = angle(facing * Vec3::Y, stance.trunk());
        let trunk = match lean > LEAN && !stance.is_neutral() {
            true => aim(facing, Vec3::Y, stance.trunk()),
            false => facing,
        };
        let [hips, chest] =
            [Role::UPPER_LEG, Role::UPPER_ARM].map(|role| aim(trunk, Vec3::X, stance.across(role)));
        let spine = body.spine(humanoid);
        for (step, &node) in spine.iter().enumerate() {
            body.set(node, hips.slerp(chest, step as f32 / (spine.len() - 1).max(1) as f32));
        }
        let [left, right] = roles.pair(Role::UPPER_LEG);
        body.aims[spine[0]] = Some((Vec3::X, [right, left]));
        if is_midway {
            body.head(roles, spine[spine.len() - 1], chest);
        }

        for side in SIDES {
            let role = |role: Role| roles[role.on(side)];
            role(Role::SHOULDER).inspect(|&shoulder| body.set(shoulder, chest));
            let outward = if side == 0 { Vec3::X } else { Vec3::NEG_X };
            let forearm = body.limb(Role::ARM.map(role), chest, [outward, Vec3::Z], folded[side]);
            body.hand(role(Role::HAND), &humanoid.fingers[side], forearm, outward);
            body.limb(Role::LEG.map(role), hips, [Vec3::NEG_Y, Vec3::NEG_Z], None);
            body.foot(humanoid, side, &flat[side]);
        }
        body
    }

    /// The hips, and the joints from there to the chest.
    pub fn spine(&self, Humanoid { roles, .. }: &Humanoid) -> Vec<usize> {
        let [first, last] = [roles[Role::SPINE], roles[Role::CHEST]];
        let mut spine = Vec::from_iter([roles.required(Role::HIPS)].into_iter().chain(first));
        let above = last.map(|last| self.skeleton.path(first.unwrap_or(last), last));
        spine.extend(above.into_iter().flatten().filter(|&node| Some(node) != first));
        spine
    }

    /// Motion capture twists a hand with one joint, and bends it with a second in the same place.
    pub fn wrist(&self, hand: usize, fingers: &[Vec<usize>; 5]) -> usize {
        let second = fingers[2].first().and_then(|&middle| self.skeleton.parent(middle));
        second.filter(|&second| self.at(second) == self.at(hand)).unwrap_or(hand)
    }

    /// A joint's frame in a pose, in the body's space.
    pub fn frame(&self, node: usize, pose: &[Placed]) -> Quat {
        let frame = pose[node].rotation * self.frames[node];
        // Helper joints and keys for translation can move the next joint off the bone.
        let aimed = self.aims[node].map(|(axis, [from, to])| {
            aim(frame, axis, pose[to].position() - pose[from].position())
        });
        self.axes.inverse() * aimed.unwrap_or(frame)
    }

    /// A joint's place in a pose, in the body's space.
    pub fn place(&self, node: usize, pose: &[Placed]) -> Vec3 {
        self.axes.inverse() * (pose[node].position() - self.origin)
    }

    fn at(&self, node: usize) -> Vec3 {
        self.pose[node].position()
    }

    /// Gives a joint the frame that is `frame` in model space, in the reference pose.
    fn set(&mut self, node: usize, frame: Quat) {
        self.frames[node] = self.pose[node].rotation.inverse() * frame;
    }

    /// In a frame of a clip the head may look anywhere. Most rigs give it the axes of the `chest`,
    /// along the spine, and then those show where. `frame` is the chest's.
    fn head(&mut self, roles: &Roles, chest: usize, frame: Quat) {
        let Some(head) = roles[Role::HEAD] else { return };
        let built = squared_up(self.frames[chest]);
        let looks = self.pose[head].rotation * built;
        if angle(self.locals[head].translation, built * Vec3::Y) < BUILT_ALONG
            && turn(built, self.frames[chest]) < BUILT_ALONG
            && turn(looks, frame) < MOST_NOD
        {
            let neck = self.skeleton.path(roles[Role::NECK].unwrap_or(head), head);
            for (step, &node) in neck.iter().enumerate() {
                self.set(node, frame.slerp(looks, (step + 1) as f32 / neck.len() as f32));
            }
        }
    }

    /// In a T-pose the limb lies `along` an axis, and `folds` towards another. Returns the lower
    /// bone's frame.
    fn limb(
        &mut self,
        joints: [Option<usize>; 3],
        above: Quat,
        [along, folds]: [Vec3; 2],
        folded: Option<Vec3>,
    ) -> Quat {
        let [Some(upper), Some(lower), end] = joints else { return above };
        let children = self.skeleton.children[lower].iter().map(|&child| self.at(child));
        let tip = end.map(|end| self.at(end)).or_else(|| mean(children));
        let first = self.at(lower) - self.at(upper);
        let second = tip.map_or(first, |tip| tip - self.at(lower));

        let straight = aim(above, along, first);
        let folded = folded.unwrap_or(second);
        let hinged = roll(straight, along, folds, folded);
        // A bird's leg bends the other way, and must not be turned round for it.
        let is_usual =
            (hinged * folds).dot(straight * folds) > if along.y < 0.0 { 0.0 } else { -0.7 };
        let trust = if is_usual { smoothstep(BENT[0], BENT[1], angle(first, folded)) } else { 0.0 };
        let upper_frame = straight.slerp(hinged, trust);
        let lower_frame = aim(upper_frame, along, second);

        for (top, next, frame) in [(upper, Some(lower), upper_frame), (lower, end, lower_frame)] {
            let last = next.and_then(|next| self.skeleton.parent(next));
            let last = last.filter(|&last| self.skeleton.holds(top, last)).unwrap_or(top);
            for node in self.skeleton.path(top, last) {
                self.set(node, frame);
                self.aims[node] = next.map(|next| (along, [top, next]));
            }
        }
        lower_frame
    }

    /// Knuckles show how a hand lies. Without them, it is taken to be in line with the forearm.
    fn hand(&mut self, hand: Option<usize>, fingers: &[Vec<usize>; 5], forearm: Quat, along: Vec3) {
        let knuckles =
            Vec::from_iter(fingers[1..].iter().flat_map(|f| f.first()).map(|&n| self.at(n)));
        let mut palm = forearm;
        if let (Some(hand), [first, .., last]) = (hand, &knuckles[..]) {
            let outward = mean(knuckles.iter().copied()).unwrap_or(*first) - self.at(hand);
            palm = roll(aim(forearm, along, outward), along, Vec3::Z, first - last);
        }
        if let Some(hand) = hand {
            self.set(hand, palm);
            self.set(self.wrist(hand, fingers), palm);
        }

        for (number, finger) in fingers.iter().enumerate() {
            // A thumb of one joint has no direction to show, so it is given the usual one.
            let thumb = swing(along, along + Vec3::new(0.0, -0.4, 0.8));
            let mut frame = if number == 0 { palm * thumb } else { palm };
            for (index, &node) in finger.iter().enumerate() {
                if let Some(&next) = finger.get(index + 1) {
                    frame = aim(frame, along, self.at(next) - self.at(node));
                }
                self.set(node, frame);
            }
        }
    }

    /// A foot's slope is its own affair, so its frame is level in a pose where it is `flat`.
    fn foot(&mut self, Humanoid { roles, .. }: &Humanoid, side: usize, flat: &[Placed]) {
        let (foot, toes) = (roles.required(Role::FOOT.on(side)), roles[Role::TOES.on(side)]);
        let facing = Stance(roles, flat).facing();
        let ball = toes.map(|toes| flat[toes].position() - flat[foot].position());
        let turned = ball.map(|ball| roll(facing, Vec3::Y, Vec3::Z, ball));
        let frame = turned.filter(|&t| (t * Vec3::Z).dot(facing * Vec3::Z) > 0.5).unwrap_or(facing);
        for node in [foot].into_iter().chain(toes) {
            self.frames[node] = flat[node].rotation.inverse() * frame;
        }

        // The floor is at zero, unless the model stands somewhere else.
        let height = Some(self.origin.dot(self.axes * Vec3::Y) / self.size);
        let height = height.filter(|height| (0.0..0.5).contains(height)).unwrap_or(0.1);
        let ahead = ball.map_or(0.17 * self.size, |ball| ball.dot(frame * Vec3::Z));
        self.soles[side] = [0.0, ahead].map(|z| Vec3::new(0.0, -height * self.size, z));
    }
}
