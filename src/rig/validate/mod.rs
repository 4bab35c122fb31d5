//! The one checker, for a builder's parts and for a `.rig` file's. After it, every index is in range
//! and every number is finite.

pub(crate) mod customization;
mod derived;
pub(crate) mod magnitude;
mod packed;
mod sources;

use std::fmt::Display;

use glam::Vec4;

use super::error::within;
use super::ids::{MAX_IDS, MAX_MASKS};
use super::keys::Target;
use super::{AlphaMode, Clip, JointId, Limits, Material, Mesh, Morph, RigError, Track};

pub(super) use derived::check as derived;
pub(super) use sources::check as sources;

/// Sums and lengths this close to one differ from it by an exporter's rounding.
pub(crate) const NEARLY_ONE: f32 = 0.01;

pub(crate) fn require(
    holds: bool,
    place: impl Display,
    cause: impl Display,
) -> Result<(), RigError> {
    if holds { Ok(()) } else { Err(RigError::invalid(place, cause)) }
}

/// The lengths of the lists that a rig's ids index.
#[derive(Clone, Copy)]
pub(crate) struct Counts {
    pub joints: usize,
    pub materials: usize,
    pub textures: usize,
    pub morphs: usize,
    pub masks: usize,
}

impl Counts {
    pub fn check_limits<'a>(
        &self,
        meshes: impl Iterator<Item = &'a Mesh> + Clone,
        clips: &[Clip],
        limits: &Limits,
    ) -> Result<(), RigError> {
        let over_meshes = |count: fn(&Mesh) -> usize| meshes.clone().map(count).sum();
        within("meshes", "vertices", over_meshes(|mesh| mesh.positions.len()), limits.vertices)?;
        within("meshes", "triangles", over_meshes(Mesh::triangle_count), limits.triangles)?;
        let deltas = over_meshes(|mesh| mesh.morphs.iter().map(|target| target.deltas.len()).sum());
        within("meshes", "morph_deltas", deltas, limits.morph_deltas)?;
        let tracks = clips.iter().flat_map(|clip| &clip.tracks);
        within("clips", "keys", tracks.map(|track| track.keys.times.len()).sum(), limits.keys)?;
        within("rig", "masks", self.masks, MAX_MASKS)?;
        [
            ("nodes", self.joints),
            ("meshes", over_meshes(|_| 1)),
            ("materials", self.materials),
            ("textures", self.textures),
            ("morphs", self.morphs),
            ("clips", clips.len()),
        ]
        .into_iter()
        .try_for_each(|(what, count)| within("rig", what, count, MAX_IDS))
    }

    /// Leaves out what a builder can repair: weights, normals, texture coordinates and colours.
    pub fn check_mesh(&self, mesh: &Mesh) -> Result<(), RigError> {
        let place = format_args!("mesh {:?}", mesh.name);
        let vertices = mesh.positions.len();
        for (what, count) in [
            ("normals", mesh.normals.len()),
            ("texture coordinates", mesh.uvs.len()),
            ("second texture coordinates", mesh.second_uvs.len()),
            ("tangents", mesh.tangents.len()),
            ("colours", mesh.colors.len()),
            ("influences", mesh.influences.len()),
        ] {
            let cause = format_args!("it has {count} {what} for {vertices} vertices");
            require(count == 0 || count == vertices, place, cause)?;
        }
        let whole = mesh.indices.len().is_multiple_of(3);
        require(whole, place, "its indices do not make whole triangles")?;
        if let Some(index) = mesh.indices.iter().find(|&&index| index as usize >= vertices) {
            let cause = format_args!("a triangle uses vertex {index}, but there are {vertices}");
            return Err(RigError::invalid(place, cause));
        }
        if let Some(vertex) = mesh.positions.iter().position(|position| !position.is_finite()) {
            return Err(RigError::invalid(place, format_args!("vertex {vertex} is not finite")));
        }
        let known = mesh.material.is_none_or(|material| material.index() < self.materials);
        require(known, place, "its material does not exist")?;
        let sound = mesh.morphs.iter().all(|target| {
            let mut deltas = target.deltas.iter();
            target.morph.index() < self.morphs
                && deltas
                    .all(|d| (d.vertex as usize) < vertices && (d.position + d.normal).is_finite())
        });
        require(sound, place, "a morph target has an unknown weight or vertex, or is not finite")
    }

    pub fn check_material(&self, material: &Material) -> Result<(), RigError> {
        let place = format_args!("material {:?}", material.name);
        let known = material.textures().into_iter().flatten().all(|id| id.index() < self.textures);
        require(known, place, "names a texture that does not exist")?;
        let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
        let factors =
            Vec4::new(material.metallic, material.roughness, material.normal_scale, cutoff);
        let more = material.emissive.extend(material.occlusion_strength);
        let finite = [factors, material.base_color, more].into_iter().all(Vec4::is_finite);
        require(finite, place, "a factor is not finite")?;
        let finite = material.mappings().iter().all(|mapping| mapping.transform.is_finite());
        require(finite, place, "a texture's transform is not finite")
    }

    /// Leaves out the lengths of its rotations, which a builder can repair.
    pub fn check_clip<'a>(
        &self,
        clip: &Clip,
        name_of: impl Fn(JointId) -> &'a str,
    ) -> Result<(), RigError> {
        let place = format_args!("clip {:?}", clip.name);
        for track in clip.tracks.iter().chain(&clip.travel) {
            let known = match track.target {
                Target::Morph(morph) => morph.index() < self.morphs,
                target => target.joint().is_some_and(|joint| joint.index() < self.joints),
            };
            require(known, place, "a track drives a joint or morph that does not exist")?;
            check_keys(track).map_err(|cause| {
                let joint =
                    track.target.joint().map(|joint| format!(", joint {:?}", name_of(joint)));
                RigError::invalid(format_args!("{place}{}", joint.unwrap_or_default()), cause)
            })?;
        }
        let known = clip.root.is_none_or(|root| root.index() < self.joints);
        require(known, place, "its root motion joint does not exist")?;
        let sound = clip.duration.is_finite() && clip.duration >= 0.0;
        require(sound, place, "its duration is not finite, or is negative")?;
        clip.events.iter().try_for_each(|event| {
            let cause =
                format_args!("event {:?} is outside its {} seconds", event.name, clip.duration);
            require((0.0..=clip.duration).contains(&event.time), place, cause)
        })
    }
}

pub(crate) fn check_morph(morph: &Morph) -> Result<(), RigError> {
    require(
        morph.rest.is_finite(),
        format_args!("morph {:?}", morph.name),
        "its weight is not finite",
    )
}

/// Takes each texture's width and height.
pub(crate) fn check_texture_sizes(
    sizes: impl Iterator<Item = [u32; 2]>,
    limits: &Limits,
) -> Result<(), RigError> {
    let mut bytes = 0_usize;
    for (index, size) in sizes.enumerate() {
        let (place, [width, height]) = (format_args!("texture {index}"), size.map(|n| n as usize));
        within(place, "texture_size", width.max(height), limits.texture_size)?;
        bytes = bytes.saturating_add(width.saturating_mul(height).saturating_mul(4));
    }
    within("textures", "texture_bytes", bytes, limits.texture_bytes)
}

fn check_keys(Track { keys, .. }: &Track) -> Result<(), String> {
    if keys.times.is_empty() || keys.values.len() != keys.times.len() * keys.values_per_key() {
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

fn is_unit(rotation: Vec4) -> bool {
    (rotation.length() - 1.0).abs() <= NEARLY_ONE
}
