//! Runs the checker over a builder, and repairs what has one obvious repair.

use glam::{Quat, Vec4};

use super::builder::{Node, PendingMesh, RigBuilder};
use crate::rig::error::within;
use crate::rig::validate::{Counts, NEARLY_ONE, check_morph, check_texture_sizes, require};
use crate::rig::{Clip, Influences, JointId, Limits, Material, RigError, Texture, Warning};

pub(super) fn check_limits(builder: &RigBuilder) -> Result<Counts, RigError> {
    let counts = Counts::of(builder);
    let meshes = builder.meshes.iter().map(|pending| &pending.mesh);
    counts.check_limits(meshes, &builder.clips, &builder.options.limits).map(|()| counts)
}

pub(super) fn check_and_repair(builder: &mut RigBuilder) -> Result<(), RigError> {
    let (counts, limits) = (check_limits(builder)?, &builder.options.limits);
    let mut repairs = Repairs { counts, warnings: &mut builder.warnings };
    repairs.skeleton(&mut builder.nodes, limits)?;
    builder.meshes.iter_mut().try_for_each(|pending| repairs.mesh(pending))?;
    builder.clips.iter_mut().try_for_each(|clip| repairs.clip(clip, &builder.nodes))?;
    for mask in &builder.masks {
        let sound = mask
            .branches
            .iter()
            .all(|(joint, weight)| joint.index() < counts.joints && (0.0..=1.0).contains(weight));
        let place = format_args!("mask {:?}", mask.name);
        require(sound, place, "needs known joints and weights in 0..=1")?;
    }
    builder.morphs.iter().try_for_each(check_morph)?;
    check_textures(&builder.textures, limits)?;
    builder.materials.iter().try_for_each(|material| counts.check_material(material))?;

    builder.meshes.retain(|pending| !pending.mesh.indices.is_empty());
    let hint =
        if builder.clips.is_empty() { "" } else { "; a manifest can add its clips to a model" };
    let drawable = builder.meshes.iter().any(|pending| pending.level == 0);
    require(drawable, "", format_args!("there is no triangle to draw{hint}"))?;
    if builder.meshes.iter().any(|pending| pending.mesh.material.is_none()) {
        let plain =
            builder.add_material(Material { name: "default".into(), ..Material::default() });
        builder
            .meshes
            .iter_mut()
            .for_each(|pending| _ = pending.mesh.material.get_or_insert(plain));
    }
    Ok(())
}

impl Counts {
    pub(super) fn of(builder: &RigBuilder) -> Self {
        Self {
            joints: builder.nodes.len(),
            materials: builder.materials.len(),
            textures: builder.textures.len(),
            morphs: builder.morphs.len(),
            masks: builder.masks.len(),
        }
    }
}

/// Takes the depths of the nodes before this one, and returns its own.
pub(super) fn check_node(
    node: &Node,
    depths: &[usize],
    limits: &Limits,
) -> Result<usize, RigError> {
    let place = format_args!("joint {:?}", node.name);
    let ordered = node.parent.is_none_or(|parent| parent.index() < depths.len());
    require(ordered, place, "its parent must be added before it")?;
    let depth = node.parent.map_or(1, |parent| depths[parent.index()] + 1);
    within(place, "depth", depth, limits.depth)?;
    require(node.rest.is_finite(), place, "its transform is not finite")?;
    let finite = node.inverse_bind.is_none_or(|matrix| matrix.is_finite());
    require(finite, place, "its inverse bind matrix is not finite")?;
    Ok(depth)
}

fn check_textures(textures: &[Texture], limits: &Limits) -> Result<(), RigError> {
    check_texture_sizes(textures.iter().map(|texture| [texture.width, texture.height]), limits)?;
    let plain = textures.iter().enumerate().filter(|(_, texture)| !texture.is_compressed());
    for (index, Texture { width, height, pixels, .. }) in plain {
        let filled = !pixels.is_empty() && pixels.len() == *width as usize * *height as usize * 4;
        let cause = format_args!("{} bytes do not make {width}x{height} pixels", pixels.len());
        require(filled, format_args!("texture {index}"), cause)?;
    }
    Ok(())
}

struct Repairs<'a> {
    counts: Counts,
    warnings: &'a mut Vec<Warning>,
}

impl Repairs<'_> {
    /// Warns if any of `count` things needed a repair.
    fn repaired(&mut self, count: usize, code: &'static str, place: &str, message: &str) {
        if count > 0 {
            self.warnings.push(Warning::new(code, place, format_args!("{count} {message}")));
        }
    }

    fn skeleton(&mut self, nodes: &mut [Node], limits: &Limits) -> Result<(), RigError> {
        let mut depths = Vec::with_capacity(nodes.len());
        for node in nodes {
            depths.push(check_node(node, &depths, limits)?);
            let place = format!("joint {:?}", node.name);
            let mut rotation = node.rest.rotation.into();
            let count = usize::from(normalize_rotation(&mut rotation));
            self.repaired(
                count,
                "rotation-not-normalised",
                &place,
                "rotation was not of unit length",
            );
            node.rest.rotation = Quat::from_vec4(rotation);
        }
        Ok(())
    }

    fn mesh(
        &mut self,
        PendingMesh { mesh, attached_to, .. }: &mut PendingMesh,
    ) -> Result<(), RigError> {
        let place = &format!("mesh {:?}", mesh.name);
        self.counts.check_mesh(mesh)?;
        let known = attached_to.is_none_or(|joint| joint.index() < self.counts.joints);
        require(known, place, "the joint it hangs on does not exist")?;

        let spoiled = reset(&mut mesh.normals, |n| n.is_finite(), glam::Vec3::ZERO)
            + reset(&mut mesh.uvs, |uv| uv.is_finite(), glam::Vec2::ZERO)
            + reset(&mut mesh.second_uvs, |uv| uv.is_finite(), glam::Vec2::ZERO)
            + reset(&mut mesh.tangents, |tangent| tangent.is_finite(), Vec4::ZERO)
            + reset(&mut mesh.colors, |color| color.is_finite(), Vec4::ONE);
        let message =
            "normals, tangents, texture coordinates or colours were not finite, and were reset";
        self.repaired(spoiled, "attribute-not-finite", place, message);
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        for tangent in &mut mesh.tangents {
            *tangent = tangent.truncate().normalize_or_zero().extend(tangent.w.signum());
        }
        mesh.colors.iter_mut().for_each(|color| *color = color.clamp(Vec4::ZERO, Vec4::ONE));
        if attached_to.is_some() {
            mesh.influences.clear();
        }
        self.influences(&mut mesh.influences, place)
    }

    fn influences(&mut self, all: &mut [Influences], place: &str) -> Result<(), RigError> {
        let (mut negative, mut weightless, mut unnormalised, mut stray) = (0, 0, 0, 0);
        for (vertex, Influences { joints, weights }) in all.iter_mut().enumerate() {
            let finite = weights.iter().sum::<f32>().is_finite();
            require(
                finite,
                place,
                format_args!("vertex {vertex} has a weight that is not finite"),
            )?;
            negative += usize::from(reset(weights, |&weight| weight >= 0.0, 0.0) > 0);
            let sum: f32 = weights.iter().sum();
            if sum > 0.0 {
                unnormalised += usize::from((sum - 1.0).abs() > NEARLY_ONE);
                weights.iter_mut().for_each(|weight| *weight /= sum);
            } else {
                weightless += 1;
                weights[0] = 1.0;
            }
            let is_known = |joint: &JointId| joint.index() < self.counts.joints;
            if let Some(bad) =
                (0..Influences::MAX).find(|&i| weights[i] > 0.0 && !is_known(&joints[i]))
            {
                let (joint, count) = (joints[bad].index(), self.counts.joints);
                let cause =
                    format_args!("vertex {vertex} follows joint {joint}, but there are {count}");
                return Err(RigError::invalid(place, cause));
            }
            let first = joints[0];
            stray += usize::from(reset(joints, is_known, first) > 0);
        }
        for (count, code, message) in [
            (negative, "weight-negative", "vertices had a negative weight, now zero"),
            (
                weightless,
                "weights-all-zero",
                "vertices had no weight, and follow their first joint",
            ),
            (
                unnormalised,
                "weights-not-normalised",
                "vertices had weights that did not sum to one",
            ),
            (stray, "unused-joint-out-of-range", "vertices named a missing joint, with no weight"),
        ] {
            self.repaired(count, code, place, message);
        }
        Ok(())
    }

    fn clip(&mut self, clip: &mut Clip, nodes: &[Node]) -> Result<(), RigError> {
        self.counts.check_clip(clip, |joint| &nodes[joint.index()].name)?;
        let rotations = clip.tracks.iter_mut().filter(|track| track.is_rotation());
        let keys = rotations.flat_map(|track| track.keys.points_mut());
        let count = keys.map(normalize_rotation).filter(|&far_off| far_off).count();
        let place = &format!("clip {:?}", clip.name);
        self.repaired(count, "rotation-not-normalised", place, "rotations were not of unit length");
        Ok(())
    }
}

/// Makes a quaternion unit, and says whether it was far from that.
fn normalize_rotation(rotation: &mut Vec4) -> bool {
    let far_off = (rotation.length() - 1.0).abs() > NEARLY_ONE;
    *rotation = rotation.normalize_or(Vec4::W);
    far_off
}

/// Replaces the values that are not `sound`, and counts them.
fn reset<T: Copy>(values: &mut [T], sound: impl Fn(&T) -> bool, with: T) -> usize {
    values.iter_mut().filter(|value| !sound(value)).map(|value| *value = with).count()
}
