//! A rig's hash covers what it was made from, never what was computed from that.

use super::builder::PendingMesh;
use super::origin::{Digest, Origin};
use crate::cook::RigBuilder;
use crate::rig::keys::Target;
use crate::rig::source::{Kept, SourceFile};
use crate::rig::{AlphaMode, Clip, JointId, Material, Rig, RigHash, TextureId, Tinting};

impl Origin {
    /// Records that all the builder now holds came from `sources`.
    pub fn seal(builder: &mut RigBuilder, sources: Vec<SourceFile>) {
        builder.origin.sources = sources;
        Self::fold(builder, &[]);
        builder.origin.loaded = Some(of(builder));
    }

    /// Lets `summary` stand for all that the builder now holds.
    pub fn fold(builder: &mut RigBuilder, summary: &[&[u8]]) {
        builder.clips.iter_mut().for_each(|clip| clip.imported = true);
        builder.origin = Self {
            nodes: builder.nodes.iter().map(|node| node.inverse_bind.is_some()).collect(),
            materials: builder.materials.clone(),
            meshes: builder.meshes.len(),
            textures: builder.textures.len(),
            morphs: builder.morphs.len(),
            notes: Digest::default(),
            ..std::mem::take(&mut builder.origin)
        };
        builder.origin.note(summary);
    }

    /// As [`seal`](Self::seal), for the parts of a cooked rig. Its hash stands for them, since the
    /// file's derived sections may differ between machines.
    pub fn seal_cooked(builder: &mut RigBuilder, rig: &Rig) {
        let kept = rig.files.first().map_or(Kept::Nowhere, |file| file.kept.clone());
        Self::seal(builder, vec![SourceFile { name: String::new(), digest: rig.hash.0, kept }]);
    }

    pub fn note(&mut self, parts: &[&[u8]]) {
        parts.iter().for_each(|part| _ = self.notes.bytes(part));
    }

    pub fn keep_meshes(&mut self, kept: &[bool]) {
        self.meshes = kept[..self.meshes].iter().filter(|&&kept| kept).count();
    }

    /// Whether the files alone make the rig with this hash.
    pub fn is_as_loaded(&self, hash: RigHash) -> bool {
        self.loaded == Some(hash)
    }
}

/// The hash of a rig that was made to keep `nodes` as joints.
pub(super) fn keeping(hash: RigHash, nodes: &[JointId]) -> RigHash {
    if nodes.is_empty() {
        return hash;
    }
    let mut digest = Digest::default();
    digest.bytes(&hash.0).each(nodes, |digest, _, &node| digest.joint(Some(node)));
    RigHash(digest.0.finalize().into())
}

pub(crate) fn of(builder: &RigBuilder) -> RigHash {
    let origin = &builder.origin;
    let mut digest = origin.notes.clone();
    digest.each(&origin.sources, |digest, _, source| digest.bytes(&source.digest));
    digest.each(&builder.nodes, |digest, index, node| {
        let was_bound = origin.nodes.get(index);
        if was_bound.is_none() {
            digest.joint(node.parent).floats(&node.rest.translation.to_array());
            digest.floats(&node.rest.rotation.to_array()).floats(&node.rest.scale.to_array());
        }
        if let Some(inverse_bind) = node.inverse_bind.filter(|_| was_bound != Some(&true)) {
            digest.floats(&inverse_bind.to_cols_array());
        }
        digest.bytes(node.name.as_bytes())
    });
    digest.each(&builder.meshes, |digest, index, pending| {
        digest.bytes(pending.mesh.name.as_bytes());
        if index < origin.meshes { digest } else { digest.mesh(pending) }
    });
    digest.each(&builder.materials, |digest, index, material| {
        let loaded = origin.materials.get(index).map(material_words);
        for (field, word) in material_words(material).into_iter().enumerate() {
            if loaded.as_ref().is_none_or(|loaded| loaded[field] != word) {
                digest.words(&[field as u32, word]);
            }
        }
        // Only where they say something, so that rigs from before these fields keep their hashes.
        let plain = Material::default();
        let later = later_material_words(material);
        if later != later_material_words(origin.materials.get(index).unwrap_or(&plain)) {
            digest.words(&later);
        }
        digest.bytes(material.name.as_bytes())
    });
    digest.each(&builder.textures[origin.textures..], |digest, _, texture| {
        let [u, v] = texture.wrap.map(|wrap| wrap as u32);
        digest.words(&[texture.width, u, v, texture.nearest.into()]).bytes(&texture.pixels)
    });
    digest.each(&builder.morphs[origin.morphs..], |digest, _, morph| {
        digest.bytes(morph.name.as_bytes()).floats(&[morph.rest])
    });
    digest.each(&builder.clips, |digest, _, clip| digest.clip(clip));
    digest.each(&builder.masks, |digest, _, mask| {
        digest
            .each(&mask.branches, |d, _, &(joint, weight)| d.joint(Some(joint)).floats(&[weight]));
        digest.bytes(mask.name.as_bytes())
    });
    RigHash(digest.0.finalize().into())
}

impl Digest {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    fn words(&mut self, words: &[u32]) -> &mut Self {
        self.bytes(bytemuck::cast_slice(words))
    }

    fn floats(&mut self, floats: &[impl bytemuck::Pod]) -> &mut Self {
        self.bytes(bytemuck::cast_slice(floats))
    }

    fn joint(&mut self, joint: Option<JointId>) -> &mut Self {
        self.words(joint.map(|joint| joint.0.into()).as_slice())
    }

    fn each<T>(
        &mut self,
        items: &[T],
        add: impl for<'d> Fn(&'d mut Self, usize, &T) -> &'d mut Self,
    ) -> &mut Self {
        self.words(&[items.len() as u32]);
        items.iter().enumerate().fold(self, |digest, (index, item)| add(digest, index, item))
    }

    fn mesh(&mut self, PendingMesh { mesh, attached_to, level }: &PendingMesh) -> &mut Self {
        let material = mesh.material.map_or(u32::MAX, |material| material.0.into());
        self.joint(*attached_to).words(&[(*level).into(), material]).words(&mesh.indices);
        self.floats(&mesh.positions).floats(&mesh.normals).floats(&mesh.uvs).floats(&mesh.colors);
        if !mesh.second_uvs.is_empty() || !mesh.tangents.is_empty() {
            self.floats(&mesh.second_uvs).floats(&mesh.tangents);
        }
        self.each(&mesh.influences, |digest, _, influences| {
            digest.words(&influences.joints.map(|joint| joint.0.into())).floats(&influences.weights)
        });
        self.each(&mesh.morphs, |digest, _, target| {
            digest.words(&[target.morph.0.into()]).each(&target.deltas, |digest, _, delta| {
                digest.words(&[delta.vertex]).floats(&[delta.position, delta.normal])
            })
        })
    }

    fn clip(&mut self, clip: &Clip) -> &mut Self {
        self.bytes(clip.name.as_bytes()).joint(clip.root);
        self.each(&clip.events, |d, _, event| d.bytes(event.name.as_bytes()).floats(&[event.time]));
        self.each(if clip.imported { &[] } else { &clip.tracks }, |digest, _, track| {
            let (kind, index) = match track.target {
                Target::Rotation(joint) => (0, joint.0),
                Target::Translation(joint) => (1, joint.0),
                Target::Scale(joint) => (2, joint.0),
                Target::Morph(morph) => (3, morph.0),
            };
            digest.words(&[kind, index.into(), track.keys.interpolation as u32]);
            digest.floats(&track.keys.times).floats(&track.keys.values)
        })
    }
}

fn material_words(material: &Material) -> Vec<u32> {
    let (alpha, cutoff) = match material.alpha {
        AlphaMode::Opaque => (0, 0.0),
        AlphaMode::Mask(cutoff) => (1, cutoff),
        AlphaMode::Blend => (2, 0.0),
    };
    let tinting = match material.tinting {
        Tinting::All => 0,
        Tinting::None => 1,
        Tinting::Mask(_) => 2,
        Tinting::VertexAlpha => 3,
    };
    let factors = [cutoff, material.metallic, material.roughness, material.normal_scale];
    let floats = [factors, material.base_color.into(), material.emissive.extend(0.0).into()];
    let [textures @ .., _] = material.textures().map(texture_word);
    let flags = [alpha, tinting, material.double_sided.into()];
    floats.as_flattened().iter().map(|float| float.to_bits()).chain(textures).chain(flags).collect()
}

fn later_material_words(material: &Material) -> Vec<u32> {
    let occlusion = texture_word(material.occlusion_texture);
    let mut words = vec![occlusion, material.occlusion_strength.to_bits(), material.unlit.into()];
    for mapping in material.mappings() {
        words.push(mapping.second_uvs.into());
        words.extend(mapping.transform.to_cols_array().map(f32::to_bits));
    }
    words
}

fn texture_word(id: Option<TextureId>) -> u32 {
    id.map_or(u32::MAX, |id| id.0.into())
}
