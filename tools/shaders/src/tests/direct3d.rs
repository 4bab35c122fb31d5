//! Holds the committed DXIL to the root signatures and input layouts in SDL's `SDL_gpu_d3d12.c`, and
//! to Direct3D's rule for linking stages.

use shaderc::ShaderKind;
use spirv_reflect::ShaderModule;
use spirv_reflect::types::ReflectDescriptorType::{
    CombinedImageSampler, SampledImage, StorageImage, UniformBuffer,
};

use super::container::Number::{Float, Int, Uint};
use super::container::{Binding, Container, Element, Number, View};
use crate::reflect::Sets;
use crate::{compile, variants};

struct Shader {
    name: String,
    file: String,
    stage: ShaderKind,
    /// Optimised, so that it has only what the shader uses.
    spirv: Vec<u32>,
    dxil: Container,
}

fn shaders() -> &'static [Shader] {
    static SHADERS: std::sync::LazyLock<Vec<Shader>> = std::sync::LazyLock::new(|| {
        let mut shaders = Vec::new();
        for folder in variants::folders().unwrap().iter().filter(|folder| folder.has_dxil()) {
            shaders.extend(folder.variants.iter().map(|variant| {
                let read = |ending| {
                    std::fs::read(folder.compiled().join(variant.name.clone() + ending)).unwrap()
                };
                Shader {
                    name: variant.name.clone(),
                    file: variant.file.clone(),
                    stage: compile::stage(variant).unwrap(),
                    spirv: read(".spv")
                        .as_chunks()
                        .0
                        .iter()
                        .copied()
                        .map(u32::from_le_bytes)
                        .collect(),
                    dxil: Container::parse(&read(".dxil")),
                }
            }));
        }
        shaders
    });
    &SHADERS
}

fn of_stage(stage: ShaderKind) -> impl Iterator<Item = &'static Shader> {
    shaders().iter().filter(move |shader| shader.stage == stage)
}

#[test]
fn shaders_are_signed_and_need_what_the_docs_say() {
    for (stage, code) in
        [(ShaderKind::Fragment, 0), (ShaderKind::Vertex, 1), (ShaderKind::Compute, 5)]
    {
        for Shader { name, dxil, .. } in of_stage(stage) {
            assert_eq!((dxil.stage, dxil.shader_model), (code, (6, 0)), "{name}");
            assert_eq!(dxil.features, 0, "{name}");
            assert!(dxil.is_signed, "{name}");
        }
    }
}

/// SDL's spaces are its sets and its registers are its bindings. So there is also no room for the
/// constants that Mesa adds to offset the vertex and instance indices.
#[test]
fn resources_are_where_sdl_binds_them() {
    let mut checked = 0;
    for Shader { name, stage, spirv, dxil, .. } in shaders() {
        let module = ShaderModule::load_u32_data(spirv).unwrap();
        let mut expected = Vec::new();
        for binding in module.enumerate_descriptor_bindings(None).unwrap() {
            let views: &[View] = match binding.descriptor_type {
                CombinedImageSampler => &[View::Texture, View::Sampler],
                SampledImage => &[View::Texture],
                StorageImage => &[View::TextureWrite],
                UniformBuffer => &[View::Constants],
                _ if binding.set == Sets::of(*stage).read => &[View::RawRead],
                _ => &[View::RawWrite],
            };
            let (space, register) = (binding.set, binding.binding);
            expected.extend(views.iter().map(|&view| Binding { view, space, register }));
        }
        let found = &dxil.bindings;
        // `texelFetch` needs no sampler.
        let same = found.iter().all(|one| expected.contains(one))
            && expected.iter().all(|one| found.contains(one) || one.view == View::Sampler);
        assert!(same, "{name} binds {found:?}, not {expected:?}");
        checked += found.len();
    }
    assert!(checked > 100);
}

#[test]
fn vertex_inputs_are_texcoords_by_location() {
    let mut checked = 0;
    for Shader { name, spirv, dxil, .. } in of_stage(ShaderKind::Vertex) {
        let module = ShaderModule::load_u32_data(spirv).unwrap();
        let mut inputs = module.enumerate_input_variables(None).unwrap();
        inputs.retain(|input| input.location != u32::MAX);
        inputs.sort_by_key(|input| input.location);
        let expected: Vec<_> = (inputs.iter())
            .map(|input| {
                let format = format!("{:?}", input.format);
                let number = match format.rsplit('_').next() {
                    Some("UINT") => Uint,
                    Some("SINT") => Int,
                    _ => Float,
                };
                (format!("TEXCOORD{}", input.location), number, mask(format.matches("32").count()))
            })
            .collect();
        let found: Vec<_> = (dxil.inputs.iter())
            .filter(|input| !["SV_VERTEXID0", "SV_INSTANCEID0"].contains(&&*input.semantic))
            .map(|input| (input.semantic.clone(), input.number, input.mask))
            .collect();
        assert_eq!(found, expected, "{name}");
        checked += found.len();
    }
    assert!(checked > 90);
}

#[test]
fn fragment_outputs_are_targets_by_location() {
    for Shader { name, spirv, dxil, .. } in of_stage(ShaderKind::Fragment) {
        let module = ShaderModule::load_u32_data(spirv).unwrap();
        let outputs = module.enumerate_output_variables(None).unwrap().len() as u32;
        let target = |at| element(format!("SV_TARGET{at}"), (Float, 4), at);
        assert_eq!(dxil.outputs, Vec::from_iter((0..outputs).map(target)), "{name}");
    }
}

/// The source of the vertex shader that a fragment shader is drawn with.
fn partner(fragment: &str) -> String {
    match fragment {
        "lit.frag" | "depth.frag" | "silhouette.frag" | "readback.frag" => "character.vert".into(),
        "arena_depth.frag" => "arena_block.vert".into(),
        "wall_depth.frag" => "wall.vert".into(),
        "host_depth.frag" => "host_box.vert".into(),
        "host_tone_map.frag" => "host_screen.vert".into(),
        _ => fragment.replace(".frag", ".vert"),
    }
}

/// The `DEPTH` variants are drawn only with a fragment shader that has no inputs.
fn with_varyings() -> impl Iterator<Item = &'static Shader> {
    of_stage(ShaderKind::Vertex).filter(|shader| !shader.name.ends_with("_depth"))
}

/// Unlike Vulkan, Direct3D wants each input in the register that the stage before wrote it to.
#[test]
fn fragment_shaders_link_with_their_vertex_shaders() {
    for fragment in of_stage(ShaderKind::Fragment) {
        let file = partner(&fragment.file);
        let has_tangents = fragment.name.contains("_tangents");
        let is_partner = |shader: &&Shader| {
            shader.file == file && (!has_tangents || shader.name.ends_with("_tangents"))
        };
        let partners: Vec<_> = with_varyings().filter(is_partner).collect();
        assert!(!partners.is_empty(), "{} has no vertex shader", fragment.name);
        let inputs =
            fragment.dxil.inputs.iter().filter(|input| input.semantic != "SV_ISFRONTFACE0");
        for input in inputs.clone() {
            for Shader { name, dxil, .. } in &partners {
                assert!(dxil.outputs.contains(input), "{name} lacks {}'s {input:?}", fragment.name);
            }
        }
        // Had one been renumbered, it might link to another of the same type.
        let module = ShaderModule::load_u32_data(&fragment.spirv).unwrap();
        for used in module.enumerate_input_variables(None).unwrap() {
            let found = inputs.clone().any(|i| i.semantic == format!("TEXCOORD{}", used.location));
            assert!(found || used.location == u32::MAX, "{}: {}", fragment.name, used.location);
        }
    }
}

/// What `docs/engine.md` tells a host to declare.
#[test]
fn a_hosts_fragment_shader_finds_its_inputs_in_order() {
    let [vec2, vec3, vec4] = [2, 3, 4].map(|components| (Float, components));
    let varyings = [vec3, vec3, vec2, vec4, vec4, (Uint, 1), vec4, vec4, vec4];
    let characters: Vec<_> = with_varyings().filter(|s| s.file == "character.vert").collect();
    assert!(characters.iter().any(|shader| shader.name.ends_with("_host")));
    for Shader { name, dxil, .. } in characters {
        let mut varyings = varyings[..if name.ends_with("_host") { 9 } else { 6 }].to_vec();
        varyings.extend([vec4, vec2].into_iter().filter(|_| name.contains("_tangents")));
        let count = varyings.len() as u32;
        let varying = |(at, kind)| element(format!("TEXCOORD{at}"), kind, at);
        let position = element("SV_POSITION0".into(), vec4, count);
        let expected: Vec<_> = (0..count).zip(varyings).map(varying).chain([position]).collect();
        assert_eq!(dxil.outputs, expected, "{name}");
    }
}

fn element(semantic: String, (number, components): (Number, usize), register: u32) -> Element {
    Element { semantic, number, register, mask: mask(components) }
}

fn mask(components: usize) -> u8 {
    (1 << components) - 1
}
