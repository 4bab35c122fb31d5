//! The parts of glTF's JSON that throng reads. The rest may be absent or malformed.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::rig::RigError;

/// An item of one of the document's lists.
pub(super) fn item<'a, T>(list: &'a [T], kind: &str, index: usize) -> Result<&'a T, RigError> {
    list.get(index).ok_or_else(|| {
        let count = list.len();
        RigError::invalid("", format_args!("it uses {kind} {index}, but the file has {count}"))
    })
}

/// Declares JSON objects. In an `optional` one, any field may be left out.
macro_rules! objects {
    (optional $(struct $name:ident $fields:tt)*) => {
        $(objects!(@one #[derive(Default)] #[serde(default)] $name $fields);)*
    };
    ($(struct $name:ident $fields:tt)*) => { $(objects!(@one $name $fields);)* };
    (@one $(#[$outer:meta])* $name:ident { $($(#[$inner:meta])* $field:ident: $type:ty),* $(,)? }) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        $(#[$outer])*
        pub(super) struct $name { $($(#[$inner])* pub $field: $type,)* }
    };
}

objects! { optional
    struct Document {
        asset: Option<Asset>,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        skins: Vec<Skin>,
        meshes: Vec<Mesh>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: Value,
    }
    struct Header { asset: Option<Asset> }
    struct Asset { version: Value }
    struct Scene { nodes: Vec<usize> }

    struct Node {
        name: String,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: Option<[f32; 3]>,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    struct NodeExtensions {
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }
    struct Visibility { visible: Option<bool> }
    struct Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    struct Mesh { name: String, primitives: Vec<Primitive>, weights: Vec<f32>, extras: Value }
    struct Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Target>,
        extensions: PrimitiveExtensions,
    }
    struct Target {
        #[serde(rename = "POSITION")]
        position: Option<usize>,
        #[serde(rename = "NORMAL")]
        normal: Option<usize>,
        #[serde(rename = "TEXCOORD_0")]
        uv: Option<IgnoredAny>,
        #[serde(rename = "COLOR_0")]
        color: Option<IgnoredAny>,
    }
    struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }

    struct Animation { name: String, channels: Vec<Channel>, samplers: Vec<Curve> }
    struct ChannelExtensions {
        #[serde(rename = "KHR_animation_pointer")]
        pointer: Pointer,
    }
    struct Pointer { pointer: String }

    struct Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: [f32; 3],
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    struct MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive: EmissiveStrength,
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<Value>,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
        #[serde(flatten)]
        others: BTreeMap<String, Value>,
    }
    struct SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    struct Transmission { transmission_factor: f32, transmission_texture: Option<TextureUse> }
    struct EmissiveStrength { emissive_strength: Option<f32> }
    struct TextureUseExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    struct TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<usize>,
    }
    struct Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: OtherSource,
        #[serde(rename = "KHR_texture_basisu")]
        basis: OtherSource,
        #[serde(rename = "MSFT_texture_dds")]
        dds: OtherSource,
    }
    struct OtherSource { source: Option<usize> }
    struct Sampler { mag_filter: Option<u32>, wrap_s: Option<u32>, wrap_t: Option<u32> }
    struct Image { uri: Option<String>, buffer_view: Option<usize> }

    struct Buffer { uri: Option<String> }
    struct ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Box<Meshopt>>,
    }
}

objects! {
    struct Channel { sampler: usize, target: ChannelTarget }
    struct ChannelTarget {
        node: Option<usize>,
        path: String,
        #[serde(default)]
        extensions: ChannelExtensions,
    }
    struct Curve { input: usize, output: usize, interpolation: Option<String> }

    struct TextureUse {
        index: usize,
        #[serde(default)]
        tex_coord: usize,
        scale: Option<f32>,
        strength: Option<f32>,
        #[serde(default)]
        extensions: TextureUseExtensions,
    }

    struct Accessor {
        buffer_view: Option<usize>,
        #[serde(default)]
        byte_offset: usize,
        component_type: u32,
        #[serde(default)]
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Box<Sparse>>,
    }
    struct Sparse { count: usize, indices: SparsePart, values: SparsePart }
    struct SparsePart {
        buffer_view: usize,
        #[serde(default)]
        byte_offset: usize,
        #[serde(default)]
        component_type: u32,
    }
    struct View {
        buffer: usize,
        #[serde(default)]
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        #[serde(default)]
        extensions: ViewExtensions,
    }
    struct Meshopt {
        buffer: usize,
        #[serde(default)]
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    struct Draco { buffer_view: usize, attributes: BTreeMap<String, u32> }
}
