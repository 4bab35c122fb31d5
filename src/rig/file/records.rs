//! The layout of each of a rig's parts, as `docs/rig-format.md` gives it.

use glam::{Affine2, Affine3A, Vec4};

use super::wire::{Fault, Input, Wire, choice, plain, record, take};
use crate::rig::bounds::{Bounds, Part};
use crate::rig::customization::Customization;
use crate::rig::keys::Target;
use crate::rig::packed::{
    BatchHeader, ClipSharing, JointReach, LevelHeader, MeshRange, Packed, PackedDelta,
    PackedVertex, TangentVertex, WideVertex,
};
use crate::rig::regions::Region;
use crate::rig::table::{Slot, Timeline};
use crate::rig::{
    Aabb, AlphaMode, Clip, ClipEvent, ColorId, Influences, Interpolation, Joint, JointId, Keys,
    Mask, Material, MaterialId, Mesh, Morph, MorphDelta, MorphId, MorphTarget, NamedColor, PartId,
    PartSlot, RigHash, TextureId, TextureMapping, TextureSet, Tinting, Track, Transform, Wrap,
};

// In source sections. Released files hold these, so none may change: new data gets a new section.

record!(JointId { 0 });
record!(MaterialId { 0 });
record!(MorphId { 0 });
record!(TextureId { 0 });
record!(RigHash { 0 });

record!(Transform { translation, rotation, scale });
record!(Joint { name, parent, rest, inverse_bind });
record!(Morph { name, rest });
record!(Mask { name, weights });

record!(MorphDelta { vertex, position, normal });
record!(MorphTarget { morph, deltas });
record!(Mesh {
    name,
    material,
    attached,
    positions,
    normals,
    uvs,
    second_uvs,
    tangents,
    colors,
    influences,
    indices,
    morphs
});

record!(PartId { 0 });
record!(ColorId { 0 });
record!(crate::rig::Part { name });
record!(PartSlot { name, choices });
record!(NamedColor { name, ranges });
record!(TextureSet { name, weight, swaps });
record!(Customization { parts, slots, colors, texture_sets, mesh_parts, mesh_colors });

choice!(Wrap { 0 => Repeat, 1 => Mirror, 2 => Clamp });
choice!(AlphaMode { 0 => Opaque, 1 => Mask(cutoff), 2 => Blend });
choice!(Tinting { 0 => All, 1 => None, 2 => Mask(texture), 3 => VertexAlpha });
record!(Material {
    name,
    base_color,
    base_color_texture,
    alpha,
    double_sided,
    metallic,
    roughness,
    metallic_roughness_texture,
    normal_texture,
    normal_scale,
    emissive,
    emissive_texture,
    tinting,
    occlusion_texture,
    occlusion_strength,
    unlit,
    metallic_roughness_mapping,
    normal_mapping,
    emissive_mapping,
    occlusion_mapping
});
record!(TextureMapping { second_uvs, transform });

choice!(Target { 0 => Rotation(joint), 1 => Translation(joint), 2 => Scale(joint), 3 => Morph(morph) });
choice!(Interpolation { 0 => Step, 1 => Linear, 2 => Cubic });
record!(Keys<Vec4> { interpolation, times, values });
record!(Track { target, keys });
record!(ClipEvent { name, time });
record!(Clip { name, duration, tracks, events, root, travel; imported: false });

macro_rules! by_columns {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn write(&self, out: &mut Vec<u8>) {
                self.to_cols_array().write(out);
            }

            fn read(input: &mut Input) -> Result<Self, Fault> {
                Ok(Self::from_cols_array(&Wire::read(input)?))
            }
        }
    )*};
}
by_columns!(Affine2, Affine3A);

impl Wire for Influences {
    fn write(&self, out: &mut Vec<u8>) {
        (self.joints.map(|joint| joint.0), self.weights).write(out);
    }

    #[inline]
    fn read(input: &mut Input) -> Result<Self, Fault> {
        let (joints, weights): ([u16; Self::MAX], _) = Wire::read(input)?;
        Ok(Self { joints: joints.map(JointId), weights })
    }
}

// In derived sections. A change here, or in what the numbers mean, raises `DERIVED_VERSION`.

plain!(
    Slot,
    LevelHeader,
    Region,
    BatchHeader,
    MeshRange,
    PackedVertex,
    WideVertex,
    TangentVertex,
    PackedDelta,
    ClipSharing,
    JointReach
);
record!(Aabb { min, max });
record!(Part { joint, unmorphed, morphs });
record!(Bounds { parts, clips, reach, morph_extremes });
record!(Timeline {
    times, first, stride, slots;
    shortcuts: Vec::new(), shortcuts_per_second: 0.0, moving: Vec::new()
});
record!(Packed {
    levels,
    levels_skipped,
    regions,
    batches,
    mesh_ranges,
    vertices,
    wide_vertices,
    tangent_vertices,
    morph_deltas,
    indices,
    vertex_map,
    sharing,
    far_bounds,
    joint_reaches,
    morph_reaches
});
