//! Clips and meshes from another file, whose joints and morphs are matched to this rig's by name.

pub(super) mod clips;
pub(super) mod fit;
mod meshes;
pub(crate) mod prefix;

use std::collections::HashMap;

pub use clips::ClipReport;

use super::RigBuilder;
use super::builder::Node;
use crate::rig::{JointId, Morph};

pub(crate) const ADVICE: &str =
    "if it was made for another skeleton, add `retarget = true` to its `[[clips]]` entry";

/// For each node of `from`, its match in `to`.
fn match_nodes(from: &RigBuilder, to: &RigBuilder) -> Vec<Option<usize>> {
    match_names(&node_names(&from.nodes), &node_names(&to.nodes))
}

/// For each morph of `from`, its match in `to`.
fn match_morphs(from: &RigBuilder, to: &RigBuilder) -> Vec<Option<usize>> {
    match_names(&morph_names(&from.morphs), &morph_names(&to.morphs))
}

/// Nearest first. Neither builder has been checked yet, so a parent out of order ends the chain.
fn ancestors(nodes: &[Node], node: usize) -> impl Iterator<Item = usize> {
    let parent = |&node: &usize| nodes[node].parent.map(JointId::index).filter(|&p| p < node);
    std::iter::successors(Some(node), parent).skip(1)
}

struct Name<'a> {
    own: &'a str,
    parent: &'a str,
    /// A mesh's node often has the same name as a joint, which then comes first.
    preferred: bool,
    /// Its words without the usual prefixes, and without those that its skeleton shares too.
    stems: [Vec<String>; 2],
}

fn morph_names(morphs: &[Morph]) -> Vec<Name<'_>> {
    let names = morphs.iter().map(|morph| &*morph.name);
    names.map(|own| Name { own, parent: "", preferred: true, stems: Default::default() }).collect()
}

fn node_names(nodes: &[Node]) -> Vec<Name<'_>> {
    let name = |index: usize| Name {
        own: &nodes[index].name,
        parent: ancestors(nodes, index).next().map_or("", |parent| &nodes[parent].name),
        preferred: nodes[index].is_joint,
        stems: std::array::from_fn(|_| prefix::words(&nodes[index].name)),
    };
    let mut names = Vec::from_iter((0..nodes.len()).map(name));
    // A file of clips may have no skin to say which nodes are joints.
    let has_skin = nodes.iter().any(|node| node.is_joint);
    let joints = names.iter_mut().zip(nodes);
    let joints = joints.filter(|(_, node)| if has_skin { node.is_joint } else { !node.has_mesh });
    prefix::strip_shared(&mut Vec::from_iter(joints.map(|(name, _)| &mut name.stems[1])));
    names
}

/// For each of `from`, its match in `to`. The stricter rules go first, and nothing matches twice.
fn match_names(from: &[Name], to: &[Name]) -> Vec<Option<usize>> {
    fn bare(name: &str) -> String {
        name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase()
    }
    let rules: [fn(&Name) -> String; 7] = [
        |name| format!("{}\0{}", name.parent, name.own),
        |name| format!("{}\0{}", bare(name.parent), bare(name.own)),
        |name| name.own.to_owned(),
        |name| bare(name.own),
        // Some tools strip or replace punctuation: `rig:Hips` becomes `rig_Hips`.
        |name| name.own.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect(),
        |name| name.stems[0].concat(),
        |name| name.stems[1].concat(),
    ];
    let (mut matches, mut is_taken) = (vec![None; from.len()], vec![false; to.len()]);
    let by_preference = |names: &[Name]| {
        let mut order: Vec<usize> =
            (0..names.len()).filter(|&i| !names[i].own.is_empty()).collect();
        order.sort_by_key(|&index| !names[index].preferred);
        order
    };
    let (sources, targets) = (by_preference(from), by_preference(to));
    for rule in rules {
        let mut free = HashMap::<String, Vec<usize>>::new();
        for &target in targets.iter().rev().filter(|&&target| !is_taken[target]) {
            free.entry(rule(&to[target])).or_default().push(target);
        }
        free.remove("");
        for &source in &sources {
            if matches[source].is_none() {
                matches[source] = free.get_mut(&rule(&from[source])).and_then(Vec::pop);
                matches[source].inspect(|&target| is_taken[target] = true);
            }
        }
    }
    matches
}
