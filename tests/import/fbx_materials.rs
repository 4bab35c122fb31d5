//! FBX materials, as the main exporters write them.

use throng::glam::{Vec2, Vec3, Vec4};
use throng::{AlphaMode, LoadOptions, Material, Rig, RigBuilder};

use crate::fbx::{embedded, with_textures};
use crate::fbx_file::{Fbx, properties, property};
use crate::{Folder, codes, picture};

const MAYA: &str = "SceneInfo: \"SceneInfo::GlobalInfo\", \"UserData\" {\nProperties70: {\n\
                    P: \"Original|ApplicationName\", \"KString\", \"\", \"\", \"Maya\"\n}\n}\nCreator:";

/// Loads a file with some of its text replaced.
fn edited(file: &Fbx, from: &str, to: &str) -> Rig {
    assert!(file.text().contains(from));
    Rig::from_bytes("a.fbx", file.text().replace(from, to).as_bytes()).unwrap()
}

fn own_color() -> String {
    property("DiffuseColor", &[0.5, 0.0, 0.0])
}

fn base_texel(rig: &Rig) -> &[u8] {
    &rig.textures()[rig.materials()[0].base_color_texture.unwrap().index()].pixels[..4]
}

#[test]
fn opacity_is_read_from_each_exporters_factors() {
    let factor = |value| property("TransparencyFactor", &[value]);
    let color = |value| property("TransparentColor", &[value; 3]);
    for (written, opacity) in [
        (factor(0.75) + &color(1.0), 0.25),
        (factor(1.0) + &color(0.75), 0.25),
        (factor(0.75) + &color(0.0), 0.25),
        (factor(0.75), 0.25),
        (color(0.75), 0.25),
        (factor(0.75) + &color(1.0) + &property("Opacity", &[0.5]), 0.5),
        (factor(1.0) + &color(0.0), 1.0),
        (factor(0.0) + &color(1.0), 1.0),
        (factor(1.0) + &color(1.0), 1.0),
    ] {
        let rig = edited(&with_textures(&[]), &own_color(), &written);
        let Material { base_color, alpha, .. } = rig.materials()[0];
        assert_eq!(
            (base_color.w, alpha == AlphaMode::Blend),
            (opacity, opacity < 1.0),
            "{written}"
        );
    }
}

#[test]
fn an_opacity_map_alone_keeps_the_colour_and_a_soft_one_blends() {
    for (slot, texel) in
        [("TransparentColor", [64, 64, 64, 255]), ("TransparencyFactor", [0, 0, 0, 64])]
    {
        let rig = with_textures(&[(slot, &embedded("a.png", texel))]).load();
        let Material { base_color, alpha, .. } = rig.materials()[0];
        assert_eq!((base_color, alpha), (Vec4::new(0.5, 0.0, 0.0, 1.0), AlphaMode::Blend));
        assert_eq!(base_texel(&rig), [255, 255, 255, 64]);
    }
}

#[test]
fn hair_with_soft_edges_is_masked() {
    let strand = |x: u32, _| image::Rgba([9, 9, 9, [0, 90, 255, 255, 170, 0][x as usize % 6]]);
    let folder = Folder::new();
    let path =
        folder.write("a.fbx", with_textures(&[("TransparentColor", &beside("a.png"))]).text());
    image::RgbaImage::from_fn(60, 60, strand).save(path.with_extension("png")).unwrap();
    assert_eq!(Rig::load(path).unwrap().materials()[0].alpha, AlphaMode::Mask(0.5));
}

#[test]
fn a_map_of_transparency_is_inverted() {
    let map = |texel, more: &str| {
        with_textures(&[("TransparentColor", &(embedded("a.png", texel) + more))])
    };
    let grey = [64, 64, 64, 255];
    assert_eq!(base_texel(&edited(&map(grey, ""), "Creator:", MAYA))[3], 191);
    assert_eq!(base_texel(&map(grey, &properties(&[property("Invert", &[1.0])])).load())[3], 191);
    // Alpha is always opacity, and no map hides everything.
    assert_eq!(base_texel(&edited(&map([0, 0, 0, 64], ""), "Creator:", MAYA))[3], 64);
    assert_eq!(base_texel(&edited(&map([255; 4], ""), "Creator:", MAYA))[3], 255);
    assert_eq!(base_texel(&map([0, 0, 0, 255], "").load())[3], 255);
}

fn beside(name: &str) -> String {
    format!("FileName: \"{name}\"\nRelativeFilename: \"{name}\"\n")
}

#[test]
fn the_bump_slot_may_hold_a_normal_map_or_a_height_map() {
    let folder = Folder::new();
    let path = folder.write("a.fbx", with_textures(&[("Bump", &beside("a.png"))]).text());
    let without = Rig::load(&path).unwrap();
    folder.write("a.png", picture(image::ImageFormat::Png, [128, 128, 255, 255]));
    assert!(Rig::load(&path).unwrap().materials()[0].normal_texture.is_some());

    folder.write("a.png", picture(image::ImageFormat::Png, [200, 200, 200, 255]));
    let rig = Rig::load(&path).unwrap();
    assert_eq!((rig.materials()[0].normal_texture, codes(&rig)), (None, vec!["feature-ignored"]));
    assert_eq!(rig.hash(), without.hash());
}

#[test]
fn a_map_keeps_its_own_transform_and_one_that_is_not_drawn_is_named() {
    let moved =
        embedded("b.png", [9; 4]) + &properties(&[property("Translation", &[0.25, 0.5, 0.0])]);
    let plain = embedded("a.png", [9; 4]);
    let rig = with_textures(&[
        ("DiffuseColor", &plain),
        ("EmissiveColor", &moved),
        ("SpecularColor", &plain),
    ]);
    let rig = edited(&rig, "lambert", "phong");
    assert_eq!(rig.materials()[0].emissive_mapping.transform.translation, Vec2::new(0.25, -0.5));
    assert!(matches!(rig.warnings(), [only] if only.message.contains("specular map")));
}

#[test]
fn what_would_change_the_picture_and_is_not_played_is_named() {
    // As `with_textures` numbers them.
    let (body, material) = (1, 3);
    for (target, what, last, expected) in [
        (body, ("Visibility", "Visibility"), 0.0, &["track-ignored"][..]),
        (material, ("DiffuseColor", "X"), 0.0, &["track-ignored"]),
        (body, ("Visibility", "Visibility"), 1.0, &[]),
    ] {
        let mut file = with_textures(&[]);
        let layer = file.take("blink", 0.0, 1.0);
        file.animate(layer, target, what, &[(0.0, 1.0), (1.0, last)]);
        assert_eq!(codes(&file.load()), expected, "{what:?}");
    }
    let mut file = with_textures(&[]);
    file.add("Deformer", "cloth", "VertexCacheDeformer", "");
    assert!(matches!(file.load().warnings(), [only] if only.message.contains("vertex caches")));
}

#[test]
fn blenders_vertex_colours_are_srgb() {
    let colors = "LayerElementColor: 0 {\nMappingInformationType: \"AllSame\"\n\
                  ReferenceInformationType: \"Direct\"\nColors: *4 {\na: 0.5,0,1,0.5\n}\n}\nLayerElementUV:";
    let text = with_textures(&[]).text().replace("LayerElementUV:", colors);
    let blender = text
        .replace("FBX SDK/FBX Plugins version 2020.0", "Blender (stable FBX IO) - 3.6.0 - 5.4.0");
    for (text, red) in [(text, 0.5), (blender, 0.214)] {
        let color = Rig::from_bytes("a.fbx", text.as_bytes()).unwrap().meshes()[0].colors[0];
        assert!(color.abs_diff_eq(Vec4::new(red, 0.0, 1.0, 0.5), 1e-3), "{color}");
    }
}

#[test]
fn a_sibling_folder_is_searched_where_it_may_be_read_and_nobody_is_left_black() {
    let file = with_textures(&[("DiffuseColor", &beside(r"D:\old\Skins\Body.png"))]).text();
    let file = file.replace(&own_color(), &property("DiffuseColor", &[0.0; 3]));
    for actual in ["TEXTURES/body.png", "sourceimages/Body.png", "skins/Body.png"] {
        let folder = Folder::new();
        let model = folder.write("export/a.fbx", &file);
        folder.write(actual, picture(image::ImageFormat::Png, [1, 2, 3, 255]));
        let alone = Rig::load(&model).unwrap();
        assert_eq!(
            (alone.materials()[0].base_color.truncate(), codes(&alone).len()),
            (Vec3::splat(0.5), 1)
        );

        let mut options = LoadOptions::default();
        options.allow_outside_folder = true;
        let allowed = RigBuilder::load(&model, &options).unwrap().build().unwrap();
        let within = Rig::load(folder.write("a.toml", "model = 'export/a.fbx'")).unwrap();
        assert_eq!([base_texel(&allowed), base_texel(&within)], [[1, 2, 3, 255]; 2], "{actual}");
    }
}
