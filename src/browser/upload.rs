//! A rig's buffers, materials and textures, for the page to upload. See `web/page/gpu-rig.js`.

use bytemuck::NoUninit;
use serde_json::{Value, json};

use crate::rig::mipmaps::Role;
use crate::rig::shading::{Surface, solid_core, surface, uniform};
use crate::rig::{Rig, Wrap};

/// Bytes that go with some JSON, which refers to them by offset and length.
#[derive(Default)]
pub struct Blob(pub Vec<u8>);

impl Blob {
    /// Appends `items`, and says where they are.
    pub fn add<T: NoUninit>(&mut self, items: &[T]) -> [usize; 2] {
        let start = self.0.len();
        self.0.extend_from_slice(bytemuck::cast_slice(items));
        [start, self.0.len() - start]
    }
}

/// Textures are decoded, because phones have no BC7.
pub fn describe_rig(rig: &Rig, blob: &mut Blob) -> Value {
    let batches = rig.packed.batches().map(|batch| {
        json!({
            "vertices": blob.add(batch.vertices),
            "wideVertices": blob.add(batch.wide_vertices),
            "tangentVertices": blob.add(batch.tangent_vertices),
            "morphDeltas": blob.add(batch.morph_deltas),
            "indices": blob.add(batch.indices),
            "copies": batch.copies,
            "color": batch.color.wrapping_add(1),
            "isAggregate": rig.packed.levels[batch.level].is_aggregate != 0,
        })
    });
    let batches = Vec::from_iter(batches);

    let keys = Vec::from_iter(rig.image_keys());
    let images = keys.iter().map(|&key| {
        let levels = rig.image(key);
        let decoded = levels.iter().map(|level| (level.size(), blob.add(&level.decoded().pixels)));
        let decoded = Vec::from_iter(decoded);
        json!({
            "levels": decoded,
            "isSrgb": key.role.is_srgb(),
            "isTrilinear": !matches!(key.role, Role::Cutout(_)),
            "isNearest": levels[0].nearest,
            "wrap": levels[0].wrap.map(|wrap| match wrap {
                Wrap::Repeat => "REPEAT",
                Wrap::Mirror => "MIRRORED_REPEAT",
                Wrap::Clamp => "CLAMP_TO_EDGE",
            }),
        })
    });
    let images = Vec::from_iter(images);

    let mirrors_joints = rig.mirrors_joints();
    let materials = rig.drawn_materials().into_iter().map(|material| {
        let mut shading =
            |uniform, surface| json!({"uniform": blob.add(&[uniform]), "defines": defines(surface)});
        json!({
            "whole": shading(uniform(&material), surface(&material)),
            "core": solid_core(&material).map(|core| shading(core, Surface::Masked)),
            "images": material.images().map(|key| keys.binary_search(&key?).ok()),
            "isDoubleSided": material.double_sided || mirrors_joints,
        })
    });
    json!({
        "materials": Vec::from_iter(materials),
        "batches": batches,
        "images": images,
        "weightsRow": 3 * rig.joints().len(),
    })
}

fn defines(surface: Surface) -> &'static [&'static str] {
    let all = &["TEXTURED", "MAPPED", "MASKED"];
    match surface {
        Surface::Plain => &[],
        Surface::Textured => &all[..1],
        Surface::Mapped => &all[..2],
        Surface::Masked => all,
    }
}
