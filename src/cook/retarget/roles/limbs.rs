//! Finds arms and legs: by their names, or else by the skeleton's shape.

use glam::Vec3;

use super::super::math::{angle, least, nearest_axis};
use super::{Role, Roles, SIDES, Search};

/// Of one joint's children, only this many of the longest are tried as limbs.
const MOST_BRANCHES: usize = 12;
/// How long one of a pair of limbs is at least, as a share of the other.
const ALIKE: f32 = 0.8;
/// A second pair this near to the best one's length leaves the choice to the user.
const RIVAL: f32 = 0.85;

/// Two chains that start side by side and are about as long.
type Pair = [Vec<usize>; 2];

impl Search<'_> {
    /// The upper, lower and last joints of one limb, as far as they are named.
    pub fn named_limb(&self, [upper, lower, end]: [Role; 3], side: usize) -> [Option<usize>; 3] {
        let skeleton = self.skeleton;
        let upper_of = |node| self.named(upper, Some(side), skeleton.ancestors(node));
        let lowers = skeleton
            .bones()
            .filter(|&node| self.names[node].rank(lower).is_some() && upper_of(node).is_some());
        let lower =
            self.given(lower.on(side)).unwrap_or_else(|| self.named(lower, Some(side), lowers));
        let Some(lower) = lower else { return [None; 3] };

        // Where both a wrist and a hand are named, the limb ends at the first.
        let is_end = |&node: &usize| self.is_named(node, end, Some(side));
        let below = skeleton.bones().filter(|&node| node != lower && skeleton.holds(lower, node));
        let below = least(below.filter(is_end), |&node| -self.reach[node]);
        let apart = skeleton.bones().filter(|&node| skeleton.deforms[node]);
        let only_child = match skeleton.children[lower][..] {
            [only] => Some(only),
            _ => None,
        };
        let end = below.or_else(|| self.named(end, Some(side), apart)).or(only_child);
        [upper_of(lower), Some(lower), end]
    }

    /// The limbs that the shape shows, with `up` as the way that the character stands.
    pub fn shaped_limbs(&self, up: Vec3) -> Roles {
        let (mut roles, pairs) = (Roles::default(), self.pairs());
        let height = |node: usize| self.at[node].dot(up);
        let lowest = |chain: &[usize]| match *chain {
            // A shin whose foot hangs on the root goes on about as far as its thigh.
            [thigh, knee] => 2.0 * height(knee) - height(thigh),
            _ => chain.iter().map(|&node| height(node)).fold(f32::MAX, f32::min),
        };
        let drop = |chain: &Vec<usize>| height(chain[0]) - lowest(chain);
        let floor = pairs.iter().map(|pair| lowest(&pair[0])).fold(f32::MAX, f32::min);
        let standing = pairs.iter().filter(|pair| lowest(&pair[0]) - floor < 0.3 * drop(&pair[0]));
        let Some(pair) = clear_best(standing, |pair| drop(&pair[0]) + drop(&pair[1])) else {
            return roles;
        };
        let legs = [self.leg(&pair[0], &pair[1], up), self.leg(&pair[1], &pair[0], up)];
        let [Some(first), Some(second)] = legs else { return roles };

        // With nothing to show which way it faces, a character faces as glTF says.
        let across = nearest_axis(self.at[first[0]] - self.at[second[0]]);
        let ahead = across.cross(up) / drop(&pair[0]);
        let is_left = self.forwardness([first, second], ahead).unwrap_or(across.x) >= 0.0;
        let left = if is_left { across } else { -across };
        for (side, leg) in
            SIDES.into_iter().zip(if is_left { [first, second] } else { [second, first] })
        {
            Role::LEG.into_iter().zip(leg).for_each(|(role, n)| roles[role.on(side)] = Some(n));
        }

        let is_arms = |other: &&Pair| {
            other.iter().all(|chain| {
                let apart = |leg: &Vec<usize>| {
                    !self.skeleton.holds(leg[0], chain[0]) && !self.skeleton.holds(chain[0], leg[0])
                };
                height(chain[0]) > height(first[0]) + 0.2 * drop(&pair[0]) && pair.iter().all(apart)
            })
        };
        // Wings may be as long as arms, but have no fingers.
        let length = |pair: &Pair| {
            self.length(&pair[0]) * if self.wrist(&pair[0]).is_some() { 2.0 } else { 1.0 }
        };
        if let Some(pair) = clear_best(pairs.iter().filter(is_arms), length) {
            let outward =
                |chain: &[usize]| chain.iter().take(2).map(|&n| self.at[n].dot(left)).sum::<f32>();
            let swap = usize::from(outward(&pair[0]) < outward(&pair[1]));
            for side in SIDES {
                let arm = self.arm(&pair[side ^ swap]).into_iter().flatten();
                Role::ARM.into_iter().zip(arm).for_each(|(role, n)| roles[role.on(side)] = Some(n));
            }
        }
        roles
    }

    /// Above zero if the legs face `ahead`, which is divided by their height. Toes show that best, and
    /// then knees. A joint that only ends a foot comes last, since an IK control's may point back.
    fn forwardness(&self, legs: [[usize; 3]; 2], ahead: Vec3) -> Option<f32> {
        let (at, deforms) = (&self.at, &self.skeleton.deforms);
        let toes = legs.map(|[.., foot]| {
            at[self.chain(foot).into_iter().rfind(|&node| deforms[node]).unwrap_or(foot)] - at[foot]
        });
        let knees = legs.map(|[hip, knee, foot]| at[knee] - at[hip].midpoint(at[foot]));
        let ends = legs.map(|[.., foot]| self.tip(foot) - at[foot]);
        [(toes, 0.05), (knees, 0.1), (ends, 0.05)].into_iter().find_map(|([a, b], clear)| {
            Some((a + b).dot(ahead)).filter(|forward| forward.abs() > clear)
        })
    }

    fn pairs(&self) -> Vec<Pair> {
        let mut pairs = Vec::new();
        let searched = (0..self.skeleton.len()).filter(|&node| self.is_near_hips(node));
        for children in searched.map(|node| &self.skeleton.children[node]) {
            let is_limb = |&&node: &&usize| self.skeleton.deforms[node] && self.reach[node] > 0.0;
            let mut branches = Vec::from_iter(children.iter().filter(is_limb));
            branches.sort_by(|&&a, &&b| self.reach[b].total_cmp(&self.reach[a]));
            branches.truncate(MOST_BRANCHES);
            let mut chains = Vec::from_iter(branches.into_iter().map(|&top| self.chain(top)));
            while !chains.is_empty() {
                let chain = chains.remove(0);
                let unlike = |other: &usize| self.unlike(&chain, &chains[*other]);
                let twin =
                    least(0..chains.len(), unlike).filter(|other| unlike(other) < 1.0 - ALIKE);
                pairs.extend(twin.map(|other| [chain, chains.remove(other)]));
            }
        }
        pairs
    }

    /// How much two chains' bones differ, as a share of their length. A socket on one hand is
    /// not held against them.
    fn unlike(&self, a: &[usize], b: &[usize]) -> f32 {
        let shared = a.len().min(b.len());
        if a.len().max(b.len()) > shared + 2 {
            return f32::MAX;
        }
        let bones = a.windows(2).zip(b.windows(2));
        let apart: f32 = bones.map(|(a, b)| (self.length(a) - self.length(b)).abs()).sum();
        let stems = [a, b].map(|chain| self.bone(chain[0]));
        (apart + (stems[0] - stems[1]).abs()) / self.length(&a[..shared]).max(f32::MIN_POSITIVE)
    }

    fn leg(&self, chain: &[usize], other: &[usize], up: Vec3) -> Option<[usize; 3]> {
        // Motion capture starts both legs with a joint in the middle of the hips.
        let spread =
            |index: usize| Some(self.at[*chain.get(index)?].distance(self.at[*other.get(index)?]));
        let chain = &chain[usize::from(spread(0)? < 0.1 * self.length(&chain[..2]))..];
        let height = |node: usize| self.at[node].dot(up);
        let (top, floor) =
            (height(chain[0]), height(least(chain, |&&node| height(node)).copied()?));
        let is_ankle = |&index: &usize| {
            let share = (height(chain[index]) - floor) / (top - floor);
            let onward = chain.get(index + 1).map(|&next| self.at[next] - self.at[chain[index]]);
            share < 0.2 || share < 0.4 && onward.is_some_and(|bone| angle(bone, -up) > 0.5)
        };
        let ankle = (2..chain.len()).find(is_ankle);
        let knee = self
            .middle(&chain[..=ankle.unwrap_or(2).min(chain.len() - 1)])
            .or(chain.get(1).copied())?;

        // A knee that is not near halfway up is the ankle of a leg that has none.
        if !(0.25..0.8).contains(&((height(knee) - floor) / (top - floor))) && chain.len() > 2 {
            return None;
        }

        // A rig made for IK hangs each foot on the root, where the shin ends.
        let shin = self.at[chain[0]].distance(self.at[knee]);
        let end = ankle.map(|ankle| chain[ankle]);
        let wanted = end.map_or(self.at[knee] - up * shin, |end| self.at[end]);
        let apart = self.skeleton.bones().filter(|&node| {
            self.skeleton.vertices[node] > 0.0
                && !self.skeleton.holds(chain[0], node)
                && !self.skeleton.holds(node, chain[0])
                && self.at[node].distance(wanted) < shin * if end.is_some() { 0.05 } else { 0.6 }
        });
        let apart = least(apart, |&node| self.at[node].distance(wanted));
        Some([chain[0], knee, end.filter(|&end| self.skeleton.deforms[end]).or(apart).or(end)?])
    }

    fn arm(&self, chain: &[usize]) -> Option<[usize; 3]> {
        let is_marked = chain.len() > 3 && self.is_end(chain[chain.len() - 1]);
        let chain = &chain[..chain.len() - usize::from(is_marked)];
        // Without fingers to mark the wrist, the arm is the two longest bones in a row.
        let shorter = |&end: &usize| -self.bone(chain[end]).min(self.bone(chain[end - 1]));
        let wrist = self.wrist(chain).or_else(|| least(2..chain.len(), shorter))?;
        let has_clavicle = wrist > 2 && self.bone(chain[1]) < 0.45 * self.length(&chain[..=wrist]);
        let arm = &chain[usize::from(has_clavicle)..=wrist];
        Some([arm[0], self.middle(arm)?, chain[wrist]])
    }

    /// The position in `chain` of the joint that fingers spread from.
    fn wrist(&self, chain: &[usize]) -> Option<usize> {
        let is_hand = |&index: &usize| {
            let (node, arm) = (chain[index], self.length(&chain[..=index]));
            let fingers = self.skeleton.children[node].iter().filter(|&&c| self.reach[c] > 0.0);
            fingers.count() >= 2 && self.reach[node] < 0.7 * arm
        };
        (2..chain.len()).find(is_hand)
    }

    /// The joint nearest to halfway along a limb. The others in it are for twisting.
    fn middle(&self, limb: &[usize]) -> Option<usize> {
        let half = self.length(limb) / 2.0;
        least(1..limb.len() - 1, |&index| (self.length(&limb[..=index]) - half).abs())
            .map(|index| limb[index])
    }
}

/// The pair with the highest score, unless another comes close.
fn clear_best<'p>(
    pairs: impl Iterator<Item = &'p Pair>,
    score: impl Fn(&Pair) -> f32,
) -> Option<&'p Pair> {
    let mut ranked = Vec::from_iter(pairs.map(|pair| (score(pair), pair)));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let &(best, pair) = ranked.first()?;
    ranked.get(1).is_none_or(|&(second, _)| second < RIVAL * best).then_some(pair)
}
