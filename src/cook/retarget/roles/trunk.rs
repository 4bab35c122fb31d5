//! Finds the hips, spine, neck, head and clavicles, once the limbs are known.

use glam::Vec3;

use super::super::math::least;
use super::{Role, Roles, SIDES, Search};

impl Search<'_> {
    pub fn find_trunk(&self, roles: &mut Roles) {
        let skeleton = self.skeleton;
        let (thighs, arms) = (roles.pair(Role::UPPER_LEG), roles.pair(Role::UPPER_ARM));
        let [waist, shoulders, knees] = [thighs, arms, roles.pair(Role::LOWER_LEG)]
            .map(|[left, right]| self.at[left].midpoint(self.at[right]));
        let up = (shoulders - waist).normalize_or(Vec3::Y);
        let is_above = |node: usize, level: Vec3| (self.at[node] - level).dot(up) > 0.0;
        let fork = skeleton.fork(&arms);

        self.fill(roles, Role::HEAD, || {
            self.named(Role::HEAD, None, skeleton.bones().filter(|&n| skeleton.deforms[n]))
                .or_else(|| self.shaped_head(fork?, [thighs, arms].as_flattened(), shoulders, up))
        });
        let head = roles[Role::HEAD];
        let Some(top) = head.or(fork) else { return };
        self.fill(roles, Role::HIPS, || self.hips(thighs, top, waist, |n| is_above(n, knees)));
        let Some(hips) = roles[Role::HIPS] else { return };

        let mut trunk = skeleton.path(hips, top);
        trunk.retain(|&node| node != hips && Some(node) != head);
        self.fill(roles, Role::NECK, || {
            // Biped hangs the clavicles on the neck.
            let level = shoulders + (shoulders - waist) * 0.03;
            let is_past_fork = |node| fork.is_some_and(|f| trunk.contains(&f) && f < node);
            let mut shaped = trunk.iter().copied().skip(1);
            (self.named(Role::NECK, None, trunk.iter().copied()))
                .or_else(|| shaped.find(|&node| is_above(node, level) || is_past_fork(node)))
                .filter(|_| head.is_some())
        });
        let neck = roles[Role::NECK];
        trunk.retain(|&node| neck.is_none_or(|neck| !skeleton.holds(neck, node)));
        self.fill(roles, Role::CHEST, || {
            fork.filter(|f| trunk.contains(f)).or(trunk.last().copied())
        });
        let chest = roles[Role::CHEST];
        self.fill(roles, Role::SPINE, || {
            trunk.first().copied().filter(|&first| Some(first) != chest)
        });
        self.fill(roles, Role::ROOT, || {
            // An FBX file's scene is a node without a name.
            let mut named =
                skeleton.ancestors(hips).filter(|&n| !skeleton.nodes[n].name.is_empty());
            named.find(|&node| !is_above(node, knees))
        });

        for side in SIDES {
            let (arm, other) = (arms[side], arms[1 - side]);
            let own = || skeleton.ancestors(arm).take_while(|&node| !skeleton.holds(node, other));
            // Rigify's deforming joints hang side by side.
            let beside = skeleton
                .bones()
                .filter(|&node| skeleton.is_weighted[node] && !skeleton.holds(arm, node));
            self.fill(roles, Role::SHOULDER.on(side), || {
                (self.named(Role::SHOULDER, Some(side), own()))
                    .or_else(|| self.named(Role::SHOULDER, Some(side), beside))
                    .or_else(|| own().last())
            });
        }
    }

    /// Where the legs and the trunk part.
    fn hips(
        &self,
        thighs: [usize; 2],
        top: usize,
        waist: Vec3,
        is_above_knees: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let is_named = |node| self.is_named(node, Role::HIPS, None);
        let fork = self.skeleton.fork(&[thighs[0], thighs[1], top]);
        if fork.is_some_and(is_named) {
            return fork;
        }
        let Some(fork) = fork.filter(|&fork| is_above_knees(fork)) else {
            // The legs hang on the root, beside the trunk.
            let trunk = self.skeleton.ancestors(top).take_while(|&node| Some(node) != fork);
            return trunk.filter(|&node| is_above_knees(node)).last();
        };
        // Biped hangs the thighs on the spine.
        let is_nearer =
            |node: usize| self.at[node].distance(waist) < 0.5 * self.at[fork].distance(waist);
        self.skeleton
            .parent(fork)
            .filter(|&above| is_named(above) || is_nearer(above))
            .or(Some(fork))
    }

    /// A joint of the chain that reaches highest from where the arms part.
    fn shaped_head(
        &self,
        fork: usize,
        limbs: &[usize],
        shoulders: Vec3,
        up: Vec3,
    ) -> Option<usize> {
        let skeleton = self.skeleton;
        let height = |node: usize| (self.at[node] - shoulders).dot(up);
        let next = |&node: &usize| {
            let children = skeleton.children[node].iter().copied();
            let free = children.filter(|&child| {
                skeleton.deforms[child] && !limbs.iter().any(|&limb| skeleton.holds(child, limb))
            });
            let off_centre = |child: usize| (self.at[child] - shoulders).reject_from(up).length();
            least(free, |&child| {
                off_centre(child) - height(child).max((self.tip(child) - shoulders).dot(up))
            })
        };
        let chain = std::iter::successors(next(&fork), next).filter(|&node| height(node) > 0.0);
        let mut chain = Vec::from_iter(chain);
        // The top of a head may have a joint too, which shares its vertices.
        let most = chain.iter().map(|&node| skeleton.vertices[node]).fold(0.0, f32::max);
        let is_full = |&&node: &&usize| skeleton.vertices[node] >= 0.1 * most;
        let fullest = chain.iter().position(|&node| most > 0.0 && skeleton.vertices[node] == most);
        if let Some(index) = fullest {
            let below = chain[..index].last().filter(is_full).filter(|_| index > 1);
            return Some(*below.unwrap_or(&chain[index]));
        }
        // A skull is longer than a neck, so a last bone that is the longest only marks its top.
        if let [.., before, last] = chain[..]
            && (self.is_end(last) || chain.len() > 2 && self.bone(last) > 1.3 * self.bone(before))
        {
            chain.pop();
        }
        let has_face = |&&node: &&usize| skeleton.children[node].len() > 1;
        chain.iter().find(has_face).or(chain.last()).copied()
    }
}
