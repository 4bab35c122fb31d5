mod container;
mod direct3d;

use std::fs;
use std::path::Path;

use shaderc::OptimizationLevel;
use spirv_reflect::ShaderModule;
use spirv_reflect::types::ReflectDescriptorType::{
    CombinedImageSampler, SampledImage, StorageImage, UniformBuffer,
};

use crate::{Compiled, INDEX, compile, heading, index, names_in, variants};

#[test]
fn compiled_shaders_are_fresh() {
    for folder in variants::folders().unwrap() {
        let out = folder.compiled();
        let stale = format!("{} is stale: run `cargo shaders`", out.display());
        let read = |name: &str| fs::read(out.join(name)).expect(&stale);
        for variant in &folder.variants {
            let spirv = read(&format!("{}.spv", variant.name));
            let msl = String::from_utf8(read(&format!("{}.metal", variant.name))).unwrap();
            let (_, body) = msl.split_once('\n').unwrap();
            let dxil = folder.has_dxil().then(|| read(&format!("{}.dxil", variant.name)));
            let compiled = Compiled { spirv, msl: body.into(), dxil };
            let expected = heading(&folder.path, variant, &compiled).unwrap();
            assert!(msl.starts_with(&expected), "{stale}");
        }
        assert!(!folder.is_indexed || read(INDEX) == index(&folder).unwrap().as_bytes(), "{stale}");
        let formats = 2 + usize::from(folder.has_dxil());
        let files = formats * folder.variants.len() + usize::from(folder.is_indexed);
        assert_eq!(names_in(&out).unwrap().len(), files, "{stale}");
    }
}

#[test]
fn characters_are_placed_without_fast_math_on_metal() {
    let out = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders/compiled");
    let is_character = |name: &String| name.starts_with("character") && name.ends_with(".metal");
    let names = Vec::from_iter(names_in(&out).unwrap().into_iter().filter(is_character));
    assert!(!names.is_empty());
    for name in names {
        assert!(fs::read_to_string(out.join(&name)).unwrap().contains("math_mode(safe)"), "{name}");
    }
}

/// The rules are those in the documentation of `SDL_CreateGPUShader` and
/// `SDL_CreateGPUComputePipeline`.
#[test]
fn metal_shaders_bind_where_sdl_does() {
    let mut checked = 0;
    for folder in variants::folders().unwrap() {
        for variant in &folder.variants {
            let spirv = compile::spirv(&folder.path, variant, OptimizationLevel::Zero).unwrap();
            let module = ShaderModule::load_u32_data(&spirv).unwrap();
            let mut bindings = module.enumerate_descriptor_bindings(None).unwrap();
            bindings.sort_by_key(|b| (b.descriptor_type != UniformBuffer, b.set, b.binding));

            // A binding that a shader skips still takes its slot.
            let (mut expected, mut set, mut set_start, mut next) = (Vec::new(), None, 0, 0);
            let (mut textures, mut earlier_textures) = (0, 0);
            for binding in &bindings {
                let (name, slot) = (&binding.name, binding.binding);
                if set.replace(binding.set) != Some(binding.set) {
                    (set_start, earlier_textures, textures) =
                        (next, earlier_textures + textures, 0);
                }
                if let CombinedImageSampler | SampledImage | StorageImage = binding.descriptor_type
                {
                    let index = earlier_textures + slot;
                    expected.push((format!(" {name} "), format!("[[texture({index})]]")));
                    expected.push((format!(" {name}Smplr "), format!("[[sampler({slot})]]")));
                    textures = slot + 1;
                } else {
                    let block = &binding.type_description.as_ref().unwrap().type_name;
                    let index = set_start + slot - textures;
                    expected.push((format!(" {block}& "), format!("[[buffer({index})]]")));
                    next = index + 1;
                }
            }

            let path = folder.compiled().join(format!("{}.metal", variant.name));
            let msl = fs::read_to_string(path).unwrap();
            let entry = msl.lines().find(|line| line.contains(" main0(")).unwrap();
            for parameter in entry.split(',').filter(|parameter| is_resource(parameter)) {
                let found = expected.iter().any(|(name, slot)| {
                    parameter.contains(name.as_str()) && parameter.contains(slot.as_str())
                });
                assert!(found, "{}: {parameter} is not among {expected:?}", variant.name);
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}

fn is_resource(parameter: &str) -> bool {
    ["[[buffer(", "[[texture(", "[[sampler("].iter().any(|kind| parameter.contains(kind))
}

#[test]
fn the_manuals_shaders_compile() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let manual = fs::read_to_string(root.join("docs/engine.md")).unwrap();
    let samples = Vec::from_iter(manual.split("```glsl\n").skip(1));
    assert_eq!(samples.len(), 2);
    for sample in samples {
        let source = sample.split_once("```").unwrap().0;
        // shaderc turns it on unasked, but glslangValidator does not.
        assert!(source.contains("#extension GL_GOOGLE_include_directive : require"));
        let variant = variants::Variant {
            name: "sample".into(),
            file: "sample.frag".into(),
            defines: Vec::new(),
        };
        compile::spirv_from(
            source,
            &root.join("shaders/include"),
            &variant,
            OptimizationLevel::Zero,
        )
        .unwrap();
    }
}
