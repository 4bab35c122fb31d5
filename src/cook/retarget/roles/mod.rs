//! Which joint is which: from what the user or the file says, the usual names, and the shape.

mod digits;
mod limbs;
mod names;
mod trunk;

use glam::Vec3;

use self::names::Name;
use super::math::{angle, least};
use super::skeleton::{Placed, Skeleton};
pub(super) use crate::cook::role::{Given, Role, Roles, SIDES};

/// A trunk that leans further than this many radians from its legs is a quadruped's.
const UPRIGHT: f32 = 1.0;

/// The joints of a skeleton that has every required role.
pub(super) struct Humanoid {
    pub roles: Roles,
    /// For each side and finger, its joints.
    pub fingers: [[Vec<usize>; 5]; 2],
}

/// The roles that keep a skeleton from being a humanoid.
pub(super) struct Missing(pub Vec<Role>);

/// One skeleton in one pose.
pub(super) struct Search<'a> {
    skeleton: &'a Skeleton<'a>,
    given: &'a [Given],
    names: Vec<Name>,
    at: Vec<Vec3>,
    /// The length of the longest chain below each node.
    reach: Vec<f32>,
}

impl<'a> Search<'a> {
    pub fn new(skeleton: &'a Skeleton, given: &'a [Given], pose: &[Placed]) -> Self {
        let mut search = Self {
            skeleton,
            given,
            names: skeleton.nodes.iter().map(|node| Name::new(&node.name)).collect(),
            at: pose.iter().map(Placed::position).collect(),
            reach: vec![0.0; skeleton.len()],
        };
        for node in (0..skeleton.len()).rev() {
            let next = search.next(node);
            search.reach[node] = next.map_or(0.0, |next| search.bone(next) + search.reach[next]);
        }
        search
    }

    /// In a pose that `is_standing`, arms that stand on the ground are a quadruped's legs.
    pub fn humanoid(&self, is_standing: bool) -> Result<Humanoid, Missing> {
        let mut roles = self.limbs();
        let arms = Role::ARM.into_iter().flat_map(|role| SIDES.map(|side| role.on(side)));
        if is_standing && self.given(Role::UPPER_ARM).is_none() && self.is_on_all_fours(&roles) {
            arms.for_each(|role| roles[role] = self.given(role).flatten());
        }
        if Role::required().all(|role| role == Role::HIPS || roles[role].is_some()) {
            self.find_trunk(&mut roles);
            SIDES.into_iter().for_each(|side| self.find_digits(&mut roles, side));
        } else {
            let thighs = SIDES.map(|side| roles[Role::UPPER_LEG.on(side)]);
            self.fill(&mut roles, Role::HIPS, || self.skeleton.fork(&[thighs[0]?, thighs[1]?]));
        }

        // A joint plays one role. What was given comes first, then what is required.
        let mut is_taken = vec![false; self.skeleton.len()];
        let mut order = Vec::from_iter(Role::all());
        order
            .sort_by_key(|&role| (self.given(role).is_none(), Role::required().all(|r| r != role)));
        for role in order {
            roles[role] = roles[role].filter(|&node| !std::mem::replace(&mut is_taken[node], true));
        }
        let missing = Vec::from_iter(Role::required().filter(|&role| roles[role].is_none()));
        if !missing.is_empty() {
            return Err(Missing(missing));
        }
        let finger = |role: Role| roles[role].map_or(Vec::new(), |first| self.phalanges(first));
        let fingers = SIDES.map(|side| Role::FINGERS.map(|role| finger(role.on(side))));
        Ok(Humanoid { roles, fingers })
    }

    fn limbs(&self) -> Roles {
        let mut roles = Roles::default();
        let mut shaped = None;
        for (limb, needed) in [(Role::ARM, 2), (Role::LEG, 3)] {
            for side in SIDES {
                let mut found = self.named_limb(limb, side);
                if found[..needed].contains(&None) {
                    let shaped = shaped.get_or_insert_with(|| self.shaped_any_way_up());
                    let by_shape = limb.map(|role| shaped[role.on(side)]);
                    found = if by_shape[0].is_some() { by_shape } else { found };
                }
                for (role, node) in limb.into_iter().zip(found) {
                    self.fill(&mut roles, role.on(side), || node);
                }
            }
        }
        roles
    }

    /// Files are meant to have Y up, but some have Z.
    fn shaped_any_way_up(&self) -> Roles {
        let tries = [Vec3::Y, Vec3::Z, Vec3::NEG_Z].map(|up| self.shaped_limbs(up));
        let is_whole = |roles: &&Roles| roles[Role::HAND].is_some() && !self.is_on_all_fours(roles);
        tries.iter().find(is_whole).unwrap_or(&tries[0]).clone()
    }

    fn is_on_all_fours(&self, roles: &Roles) -> bool {
        let middle = |role: Role| Some(self.at[roles[role]?].midpoint(self.at[roles[role.on(1)]?]));
        match [Role::FOOT, Role::UPPER_LEG, Role::UPPER_ARM].map(middle) {
            [Some(feet), Some(waist), Some(shoulders)] => {
                angle(waist - feet, shoulders - waist) > UPRIGHT
            }
            _ => false,
        }
    }

    /// What was given for a role, if anything was.
    fn given(&self, role: Role) -> Option<Option<usize>> {
        self.given.iter().rfind(|(own, _)| *own == role).map(|&(_, node)| node)
    }

    fn fill(&self, roles: &mut Roles, role: Role, find: impl FnOnce() -> Option<usize>) {
        roles[role] = self.given(role).unwrap_or_else(find);
    }

    /// Naming the hips picks one of several skeletons in a file.
    fn is_near_hips(&self, node: usize) -> bool {
        self.given(Role::HIPS).flatten().is_none_or(|hips| self.skeleton.holds(hips, node))
    }

    fn is_named(&self, node: usize, role: Role, side: Option<usize>) -> bool {
        self.names[node].side == side && self.names[node].rank(role).is_some()
    }

    /// The one of `nodes` that is named for a role, unless two have the same claim.
    fn named(
        &self,
        role: Role,
        side: Option<usize>,
        nodes: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let claim = |node: usize| {
            (!self.is_near_hips(node), !self.skeleton.deforms[node], self.names[node].rank(role))
        };
        let named = Vec::from_iter(nodes.filter(|&node| self.is_named(node, role, side)));
        let best = named.iter().copied().min_by_key(|&node| (claim(node), node))?;
        // Of a limb's segments the first counts, and a helper beside it is short.
        let rivals = named.iter().copied().filter(|&node| claim(node) == claim(best));
        let best = least(rivals.clone(), |&node| -self.reach[node])?;
        let mut rivals = rivals.filter(|&node| !self.skeleton.holds(best, node));
        rivals.all(|node| self.reach[node] < 0.5 * self.reach[best]).then_some(best)
    }

    /// Whether a node only marks where its parent ends.
    fn is_end(&self, node: usize) -> bool {
        self.skeleton.children[node].is_empty() && self.names[node].is_end()
    }

    /// The distance from a node's parent.
    fn bone(&self, node: usize) -> f32 {
        self.skeleton.parent(node).map_or(0.0, |parent| self.at[parent].distance(self.at[node]))
    }

    /// The child that leads furthest, among those that deform if any does.
    fn next(&self, node: usize) -> Option<usize> {
        let children = self.skeleton.children[node].iter().copied();
        let length = |&child: &usize| -self.bone(child) - self.reach[child];
        least(children.clone().filter(|&child| self.skeleton.deforms[child]), length)
            .or_else(|| least(children, length))
    }

    /// `top`, and the longest chain below it.
    fn chain(&self, top: usize) -> Vec<usize> {
        std::iter::successors(Some(top), |&node| self.next(node)).collect()
    }

    fn tip(&self, top: usize) -> Vec3 {
        self.at[self.chain(top).pop().unwrap_or(top)]
    }

    fn length(&self, chain: &[usize]) -> f32 {
        chain.iter().skip(1).map(|&node| self.bone(node)).sum()
    }
}
