//! Which of the source's frames each joint of the target takes.

use glam::Vec3;

use super::body::Body;
use super::math::smoothstep;
use super::roles::{Humanoid, Role, SIDES};

/// One joint of the target.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub joint: usize,
    /// Its frame is `blend` of the way between those of two joints of the source. Without any it
    /// does not turn.
    pub from: Option<[usize; 2]>,
    pub blend: f32,
    /// The earlier link that carries it, whatever its parent is. Without one, it moves as its
    /// source does.
    pub anchor: Option<usize>,
}

#[derive(Default)]
pub(super) struct Links {
    pub all: Vec<Link>,
    pub legs: Option<Legs>,
    /// The link above the hips that must hold a clip's travel.
    pub carrier: Option<usize>,
}

/// What it takes to keep a humanoid on the ground.
pub(super) struct Legs {
    pub hips: usize,
    /// For each side: the links of the thigh, the shin and the foot.
    pub links: [[usize; 3]; 2],
    /// And those joints in the source.
    pub sources: [[usize; 3]; 2],
}

/// A body and its roles.
pub(super) type Mapped<'a> = (&'a Body<'a>, &'a Humanoid);

impl Links {
    /// `root_motion` is the joint of the target whose travel will be taken out.
    pub fn between(source: Mapped, target: Mapped, root_motion: Option<usize>) -> Self {
        let (from, to) = (&source.1.roles, &target.1.roles);
        let skeleton = target.0.skeleton;
        let mut links = Self::default();
        let hips = to.required(Role::HIPS);
        let carrier = root_motion.filter(|&joint| joint != hips && skeleton.holds(joint, hips));
        let own_root = to[Role::ROOT].filter(|&root| skeleton.nodes[root].is_joint);
        let root = carrier.or(own_root.filter(|_| root_motion != Some(hips)));
        if let Some(joint) = root.filter(|_| carrier.is_some() || from[Role::ROOT].is_some()) {
            let from = from[Role::ROOT].map(|root| [root; 2]);
            links.all.push(Link { joint, from, blend: 0.0, anchor: None });
            links.carrier = carrier.map(|_| 0);
        }

        let hips = links.add(hips, from.required(Role::HIPS), None);
        let spines = [source, target].map(|(body, humanoid)| body.spine(humanoid));
        let stops = [spine_stops(source, &spines[0]), spine_stops(target, &spines[1])];
        let chest = links.spread(&spines, &stops, hips);
        let source_chest = spines[0][spines[0].len() - 1];
        if from[Role::HEAD].is_some() {
            let necks = [neck(source, &spines[0]), neck(target, &spines[1])];
            let even = |neck: &Vec<usize>| {
                Vec::from_iter((0..neck.len()).map(|i| i as f32 / (neck.len() - 1).max(1) as f32))
            };
            links.spread(&necks, &[even(&necks[0]), even(&necks[1])], chest);
        }

        let mut legs = Legs { hips, links: [[0; 3]; 2], sources: [[0; 3]; 2] };
        for side in SIDES {
            let shoulder = Role::SHOULDER.on(side);
            let shoulder = to[shoulder].map_or(chest, |joint| {
                let ends = [source_chest, from[shoulder].unwrap_or(source_chest)];
                let blend = clavicle_share(source, side);
                links.push(Link { joint, from: Some(ends), blend, anchor: Some(chest) })
            });
            let [_, forearm] = links.limb(source, target, Role::ARM.map(|r| r.on(side)), shoulder);
            links.hand(source, target, side, forearm);

            let leg = Role::LEG.map(|role| role.on(side));
            let [thigh, shin] = links.limb(source, target, leg, hips);
            let foot = links.add(to.required(leg[2]), from.required(leg[2]), Some(shin));
            if let Some((own, theirs)) = to[Role::TOES.on(side)].zip(from[Role::TOES.on(side)]) {
                links.add(own, theirs, Some(foot));
            }
            legs.links[side] = [thigh, shin, foot];
            legs.sources[side] = leg.map(|role| from.required(role));
        }
        Self { legs: Some(legs), ..links }
    }

    /// Adds hand-written pairs of a source's and a target's joint, which replace any other link.
    pub fn add_pairs(&mut self, target: &Body, pairs: &[[usize; 2]]) {
        let mut pairs = pairs.to_vec();
        pairs.sort_by_key(|&[_, joint]| joint);
        for [from, joint] in pairs {
            match self.find(joint) {
                Some(link) => (self.all[link].from, self.all[link].blend) = (Some([from; 2]), 0.0),
                None => {
                    let anchor = target.skeleton.ancestors(joint).find_map(|up| self.find(up));
                    // A creature's hips and IK feet move freely over a root on the floor.
                    let carries = |&anchor: &usize| {
                        let Link { joint, anchor: above, .. } = self.all[anchor];
                        let height = target.pose[joint].position().y.abs() / target.size;
                        self.legs.is_some() || above.is_some() || height > 0.1
                    };
                    self.add(joint, from, anchor.filter(carries));
                }
            }
        }
    }

    pub fn find(&self, joint: usize) -> Option<usize> {
        self.all.iter().position(|link| link.joint == joint)
    }

    fn add(&mut self, joint: usize, from: usize, anchor: Option<usize>) -> usize {
        self.push(Link { joint, from: Some([from; 2]), blend: 0.0, anchor })
    }

    fn push(&mut self, link: Link) -> usize {
        self.all.push(link);
        self.all.len() - 1
    }

    /// Spreads the source's chain over the target's, by where each joint `stops` along it. Both start
    /// with the joint that `anchor` links already. Returns the last link.
    fn spread(&mut self, chains: &[Vec<usize>; 2], stops: &[Vec<f32>; 2], anchor: usize) -> usize {
        let ([from, to], [known, wanted]) = (chains, stops);
        (1..to.len()).fold(anchor, |anchor, index| {
            let last = from.len() - 1;
            let (from, blend) = if from.len() == to.len() {
                ([from[index]; 2], 0.0)
            } else if index == to.len() - 1 || last == 0 || wanted[index] >= known[last] {
                ([from[last]; 2], 0.0)
            } else {
                let next = known.partition_point(|&stop| stop <= wanted[index]).clamp(1, last);
                let blend = (wanted[index] - known[next - 1]) / (known[next] - known[next - 1]);
                ([from[next - 1], from[next]], blend.clamp(0.0, 1.0))
            };
            self.push(Link { joint: to[index], from: Some(from), blend, anchor: Some(anchor) })
        })
    }

    /// Links a limb's two bones.
    fn limb(
        &mut self,
        source: Mapped,
        target: Mapped,
        roles: [Role; 3],
        anchor: usize,
    ) -> [usize; 2] {
        let (from, to) = (&source.1.roles, &target.1.roles);
        // Where a bone has segments for twisting, the last is the one that the hinge turns with.
        let (top, lower) = (from.required(roles[0]), from.required(roles[1]));
        let skeleton = source.0.skeleton;
        let last = skeleton.parent(lower).filter(|&last| skeleton.holds(top, last)).unwrap_or(top);
        let upper = self.add(to.required(roles[0]), last, Some(anchor));
        [upper, self.add(to.required(roles[1]), lower, Some(upper))]
    }

    fn hand(&mut self, (body, from): Mapped, (_, to): Mapped, side: usize, forearm: usize) {
        let role = Role::HAND.on(side);
        let fingers = &from.fingers[side];
        let hand = from.roles[role].map(|hand| body.wrist(hand, fingers));
        let hand = to.roles[role]
            .zip(hand)
            .map_or(forearm, |(own, theirs)| self.add(own, theirs, Some(forearm)));
        for (number, own) in to.fingers[side].iter().enumerate() {
            // A finger that the source lacks moves with its neighbour. A thumb has none.
            let choices = if number == 0 { 0..1 } else { 1..5 };
            let choices = choices.filter(|&other| !fingers[other].is_empty());
            let Some(theirs) = choices.min_by_key(|other| other.abs_diff(number)) else { continue };
            let theirs = &fingers[theirs];
            own.iter().enumerate().fold(hand, |anchor, (index, &joint)| {
                self.add(joint, theirs[index.min(theirs.len() - 1)], Some(anchor))
            });
        }
    }
}

/// How much of a clavicle's turn counts. A stub of one can turn a long way, and move its arm little.
fn clavicle_share((body, Humanoid { roles, .. }): Mapped, side: usize) -> f32 {
    let at = |node: usize| body.pose[node].position();
    let arms = roles.pair(Role::UPPER_ARM).map(at);
    let length = roles[Role::SHOULDER.on(side)].map_or(0.0, |own| at(own).distance(arms[side]));
    smoothstep(0.05, 0.2, length / arms[0].distance(arms[1]).max(f32::MIN_POSITIVE))
}

/// How far up the trunk the middle of each bone is, from 0 at the hips.
fn spine_stops((body, humanoid): Mapped, spine: &[usize]) -> Vec<f32> {
    let at = |node: usize| body.pose[node].position();
    let [left, right] = humanoid.roles.pair(Role::UPPER_ARM).map(at);
    let points: Vec<Vec3> = spine.iter().map(|&n| at(n)).chain([left.midpoint(right)]).collect();
    let lengths = Vec::from_iter(points.windows(2).map(|bone| bone[0].distance(bone[1])));
    let total = lengths.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let mut below = 0.0;
    let mut stops = Vec::from_iter(lengths.iter().map(|length| {
        below += length;
        (below - length / 2.0) / total
    }));
    stops[0] = 0.0;
    stops
}

/// The chest, the neck's joints and the head. Only the chest, without a head.
fn neck((body, Humanoid { roles, .. }): Mapped, spine: &[usize]) -> Vec<usize> {
    let above =
        roles[Role::HEAD].map(|head| body.skeleton.path(roles[Role::NECK].unwrap_or(head), head));
    spine.last().copied().into_iter().chain(above.into_iter().flatten()).collect()
}
