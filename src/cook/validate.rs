//! The one checker: after it, every index is in range and every number is finite.

use glam::{Quat, Vec4};

use super::builder::{Node, PendingMesh, RigBuilder};
use crate::rig::error::within;
use crate::rig::ids::{MAX_IDS, MAX_MASKS};
use crate::rig::keys::Target;
use crate::rig::{
    AlphaMode, Clip, Influences, Interpolation, JointId, Limits, Material, Mesh, RigError, Track,
    Warning,
};

/// Sums and lengths this close to one are an exporter's rounding: mended without a warning.
const NEARLY_ONE: f32 = 0.01;

pub(super) fn check_and_repair(builder: &mut RigBuilder) -> Result<(), RigError> {
    check_counts(builder)?;
    let mut checker = Checker {
        joints: builder.nodes.len(),
        morphs: builder.morphs.len(),
        materials: builder.materials.len(),
        warnings: &mut builder.warnings,
    };
    checker.skeleton(&mut builder.nodes, &builder.options.limits)?;
    builder.meshes.iter_mut().try_for_each(|pending| checker.mesh(pending))?;
    for clip in &mut builder.clips {
        checker.clip(clip, &builder.nodes)?;
    }
    for mask in &builder.masks {
        let sound = |&(joint, weight): &(JointId, f32)| {
            joint.index() < checker.joints && (0.0..=1.0).contains(&weight)
        };
        let place = format!("mask {:?}", mask.name);
        require(
            mask.branches.iter().all(sound),
            &place,
            "needs known joints and weights in 0..=1",
        )?;
    }
    for morph in &builder.morphs {
        let place = format!("morph {:?}", morph.name);
        require(morph.rest.is_finite(), &place, "its weight is not finite")?;
    }
    check_materials(builder)?;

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

fn require(holds: bool, place: &str, cause: impl std::fmt::Display) -> Result<(), RigError> {
    if holds { Ok(()) } else { Err(RigError::invalid(place, cause)) }
}

fn check_counts(builder: &RigBuilder) -> Result<(), RigError> {
    let limits = &builder.options.limits;
    let over_meshes =
        |count: fn(&Mesh) -> usize| builder.meshes.iter().map(|m| count(&m.mesh)).sum();
    within("meshes", "vertices", over_meshes(|mesh| mesh.positions.len()), limits.vertices)?;
    within("meshes", "triangles", over_meshes(Mesh::triangle_count), limits.triangles)?;
    let deltas = over_meshes(|mesh| mesh.morphs.iter().map(|target| target.deltas.len()).sum());
    within("meshes", "morph_deltas", deltas, limits.morph_deltas)?;
    let texture_bytes = builder.textures.iter().map(|texture| texture.pixels.len()).sum();
    within("textures", "texture_bytes", texture_bytes, limits.texture_bytes)?;
    let tracks = builder.clips.iter().flat_map(|clip| &clip.tracks);
    within("clips", "keys", tracks.map(|track| track.keys.times.len()).sum(), limits.keys)?;
    within("rig", "masks", builder.masks.len(), MAX_MASKS)?;
    [
        ("nodes", builder.nodes.len()),
        ("meshes", builder.meshes.len()),
        ("materials", builder.materials.len()),
        ("textures", builder.textures.len()),
        ("morphs", builder.morphs.len()),
        ("clips", builder.clips.len()),
    ]
    .into_iter()
    .try_for_each(|(what, count)| within("rig", what, count, MAX_IDS))
}

fn check_materials(builder: &RigBuilder) -> Result<(), RigError> {
    for (index, texture) in builder.textures.iter().enumerate() {
        let place = format!("texture {index}");
        let (width, height) = (texture.width as usize, texture.height as usize);
        within(&place, "texture_size", width.max(height), builder.options.limits.texture_size)?;
        let filled = width * height > 0 && texture.pixels.len() == width * height * 4;
        let cause =
            format_args!("{} bytes do not make {width}x{height} pixels", texture.pixels.len());
        require(filled, &place, cause)?;
    }
    for material in &builder.materials {
        let place = format!("material {:?}", material.name);
        let mut textures = material.textures().into_iter().flatten();
        let known = textures.all(|texture| texture.index() < builder.textures.len());
        require(known, &place, "names a texture that does not exist")?;
        let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
        let factors =
            Vec4::new(material.metallic, material.roughness, material.normal_scale, cutoff);
        let finite =
            [factors, material.base_color, material.emissive.extend(0.0)].map(Vec4::is_finite);
        require(finite == [true; 3], &place, "a factor is not finite")?;
    }
    Ok(())
}

struct Checker<'a> {
    joints: usize,
    morphs: usize,
    materials: usize,
    warnings: &'a mut Vec<Warning>,
}

impl Checker<'_> {
    /// Warns if any of `count` things needed a repair.
    fn repaired(&mut self, count: usize, code: &'static str, place: &str, message: &str) {
        if count > 0 {
            self.warnings.push(Warning::new(code, place, format_args!("{count} {message}")));
        }
    }

    fn skeleton(&mut self, nodes: &mut [Node], limits: &Limits) -> Result<(), RigError> {
        let mut depths = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter_mut().enumerate() {
            let place = format!("joint {:?}", node.name);
            let ordered = node.parent.is_none_or(|parent| parent.index() < index);
            require(ordered, &place, "its parent must be added before it")?;
            depths.push(node.parent.map_or(1, |parent| depths[parent.index()] + 1));
            within(&place, "depth", depths[index], limits.depth)?;
            require(node.rest.is_finite(), &place, "its transform is not finite")?;
            let finite = node.inverse_bind.is_none_or(|matrix| matrix.is_finite());
            require(finite, &place, "its inverse bind matrix is not finite")?;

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
        let vertices = mesh.positions.len();
        for (what, count) in [
            ("normals", mesh.normals.len()),
            ("texture coordinates", mesh.uvs.len()),
            ("colours", mesh.colors.len()),
            ("influences", mesh.influences.len()),
        ] {
            let cause = format_args!("it has {count} {what} for {vertices} vertices");
            require(count == 0 || count == vertices, place, cause)?;
        }
        require(mesh.indices.len() % 3 == 0, place, "its indices do not make whole triangles")?;
        if let Some(index) = mesh.indices.iter().find(|&&index| index as usize >= vertices) {
            let cause = format_args!("a triangle uses vertex {index}, but there are {vertices}");
            return Err(RigError::invalid(place, cause));
        }
        if let Some(vertex) = mesh.positions.iter().position(|position| !position.is_finite()) {
            return Err(RigError::invalid(place, format_args!("vertex {vertex} is not finite")));
        }
        let known = mesh.material.is_none_or(|material| material.index() < self.materials);
        require(known, place, "its material does not exist")?;
        let known = attached_to.is_none_or(|joint| joint.index() < self.joints);
        require(known, place, "the joint it hangs on does not exist")?;
        for target in &mesh.morphs {
            let mut deltas = target.deltas.iter();
            let sound = target.morph.index() < self.morphs
                && deltas
                    .all(|d| (d.vertex as usize) < vertices && (d.position + d.normal).is_finite());
            require(
                sound,
                place,
                "a morph target has an unknown weight or vertex, or is not finite",
            )?;
        }

        let spoiled = reset(&mut mesh.normals, |n| n.is_finite(), glam::Vec3::ZERO)
            + reset(&mut mesh.uvs, |uv| uv.is_finite(), glam::Vec2::ZERO)
            + reset(&mut mesh.colors, |color| color.is_finite(), Vec4::ONE);
        let message = "normals, texture coordinates or colours were not finite, and were reset";
        self.repaired(spoiled, "attribute-not-finite", place, message);
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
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
            let is_known = |joint: &JointId| joint.index() < self.joints;
            if let Some(bad) =
                (0..Influences::MAX).find(|&i| weights[i] > 0.0 && !is_known(&joints[i]))
            {
                let (joint, count) = (joints[bad].index(), self.joints);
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
        let place = &format!("clip {:?}", clip.name);
        let mut unnormalised = 0;
        for track in &mut clip.tracks {
            let known = match track.target {
                Target::Morph(morph) => morph.index() < self.morphs,
                target => target.joint().is_some_and(|joint| joint.index() < self.joints),
            };
            require(known, place, "a track drives a joint or morph that does not exist")?;
            if let Err(cause) = check_keys(track) {
                let joint =
                    track.target.joint().map(|j| format!(", joint {:?}", nodes[j.index()].name));
                return Err(RigError::invalid(
                    format!("{place}{}", joint.unwrap_or_default()),
                    cause,
                ));
            }
            if track.is_rotation() {
                let (skip, step) =
                    if track.keys.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
                let keys = track.keys.values.iter_mut().skip(skip).step_by(step);
                unnormalised += keys.map(normalize_rotation).filter(|&far_off| far_off).count();
            }
        }
        let message = "rotations were not of unit length";
        self.repaired(unnormalised, "rotation-not-normalised", place, message);
        let known = clip.root.is_none_or(|root| root.index() < self.joints);
        require(known, place, "its root motion joint does not exist")?;
        require(clip.duration.is_finite(), place, "its duration is not finite")?;
        match clip.events.iter().find(|event| !(0.0..=clip.duration).contains(&event.time)) {
            Some(event) => Err(RigError::invalid(
                place,
                format_args!("event {:?} is outside its {} seconds", event.name, clip.duration),
            )),
            None => Ok(()),
        }
    }
}

fn check_keys(Track { keys, .. }: &Track) -> Result<(), String> {
    let per_key = if keys.interpolation == Interpolation::Cubic { 3 } else { 1 };
    if keys.times.is_empty() || keys.values.len() != keys.times.len() * per_key {
        return Err(format!("{} values do not fit {} keys", keys.values.len(), keys.times.len()));
    }
    // So that the time between any two keys is finite too.
    if !keys.times.iter().all(|t| (t * 2.0).is_finite())
        || !keys.values.iter().all(|v| v.is_finite())
    {
        return Err("a key is not finite".into());
    }
    match keys.times.windows(2).position(|pair| pair[1] < pair[0]) {
        Some(key) => Err(format!("key {} is earlier than the one before", key + 1)),
        None => Ok(()),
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
