//! Normals for morph targets that bring none.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Quat, Vec3};

use super::budget::Allowance;
use crate::rig::{Mesh, MorphDelta, MorphTarget, RigError};

/// About half a degree, which is all that a packed normal shows.
const LEAST_TURN: f32 = 0.01;

/// Turns each of the artist's normals as far as a target turns the faces that it is smoothed over.
pub(super) fn add_missing(mesh: &mut Mesh, deltas: &mut Allowance) -> Result<(), RigError> {
    let lacks = |target: &MorphTarget| target.deltas.iter().all(|d| d.normal == Vec3::ZERO);
    let count = mesh.positions.len();
    // The checker will name what is wrong with any other.
    let is_sound =
        mesh.normals.len() == count && mesh.indices.iter().all(|&i| (i as usize) < count);
    if !is_sound || !mesh.morphs.iter().any(lacks) {
        return Ok(());
    }
    let mut targets = std::mem::take(&mut mesh.morphs);
    let groups = Groups::of(mesh);
    for target in targets.iter_mut().filter(|target| lacks(target)) {
        groups.turn(target, deltas)?;
    }
    mesh.morphs = targets;
    Ok(())
}

/// Vertices that share a place and a normal, which a seam in the texture may have split.
struct Groups<'a> {
    mesh: &'a Mesh,
    group_of: Vec<usize>,
    groups: Vec<Group>,
}

#[derive(Default)]
struct Group {
    vertices: Vec<u32>,
    faces: Vec<[u32; 3]>,
    /// The sum of its faces' normals, by area.
    facing: Vec3,
}

impl<'a> Groups<'a> {
    fn of(mesh: &'a Mesh) -> Self {
        let (mut known, mut groups, mut group_of) = (HashMap::new(), Vec::new(), Vec::new());
        for (vertex, normal) in (0..).zip(&mesh.normals) {
            let key = (mesh.place(vertex), (*normal * 1024.0).round().as_ivec3());
            let group = *known.entry(key).or_insert(groups.len());
            groups.resize_with(known.len(), Group::default);
            groups[group].vertices.push(vertex);
            group_of.push(group);
        }
        for &face in mesh.indices.as_chunks::<3>().0 {
            let facing = facing(face.map(|vertex| mesh.positions[vertex as usize]));
            for vertex in face {
                let group = &mut groups[group_of[vertex as usize]];
                group.faces.push(face);
                group.facing += facing;
            }
        }
        Self { mesh, group_of, groups }
    }

    fn turn(&self, target: &mut MorphTarget, allowance: &mut Allowance) -> Result<(), RigError> {
        let mut deltas = BTreeMap::<u32, MorphDelta>::new();
        let still = |vertex| MorphDelta::new(vertex, Vec3::ZERO, Vec3::ZERO);
        for delta in &target.deltas {
            deltas.entry(delta.vertex).or_insert(still(delta.vertex)).position += delta.position;
        }
        let moved = BTreeSet::from_iter(deltas.keys().map(|&at| self.group_of[at as usize]));
        let mut faces = Vec::from_iter(moved.iter().flat_map(|&group| &self.groups[group].faces));
        faces.sort_unstable();
        faces.dedup();

        let mut changes = BTreeMap::<usize, Vec3>::new();
        for face in &faces {
            let before = face.map(|vertex| self.mesh.positions[vertex as usize]);
            let offsets = face.map(|vertex| deltas.get(&vertex).map_or(Vec3::ZERO, |d| d.position));
            let change = facing(std::array::from_fn(|i| before[i] + offsets[i])) - facing(before);
            for &vertex in *face {
                *changes.entry(self.group_of[vertex as usize]).or_default() += change;
            }
        }
        let (known, mut visited) = (deltas.len(), faces.len());
        for (group, change) in changes {
            let Group { vertices, facing, .. } = &self.groups[group];
            let Some((from, to)) = facing.try_normalize().zip((facing + change).try_normalize())
            else {
                continue;
            };
            if from.distance(to) >= LEAST_TURN {
                let turn = Quat::from_rotation_arc(from, to);
                visited += vertices.len();
                for &vertex in vertices {
                    let normal = self.mesh.normals[vertex as usize].normalize_or_zero();
                    deltas.entry(vertex).or_insert(still(vertex)).normal = turn * normal - normal;
                }
            }
        }
        // One vertex can have any number of faces, which take time even if none turns.
        allowance.spend((deltas.len() - known).max(visited.saturating_sub(8 * known)))?;
        target.deltas = deltas.into_values().collect();
        Ok(())
    }
}

fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
