//! What FBX files ask for, drawn.

use std::fs;

use throng::glam::Vec3;
use throng::*;

use crate::fbx_file::{Fbx, METRES, ROOT, array, properties, property};
use crate::panel::*;
use crate::studio::*;

/// A [`sheet`] in a Lambert material.
#[derive(Default)]
struct Panel<'a> {
    properties: &'a [String],
    /// A property, and the one texel of its picture if that is to be found.
    map: Option<(&'a str, Option<[u8; 4]>)>,
    is_map_inverted: bool,
    /// Of every vertex, as Blender writes it.
    color: Option<[f32; 4]>,
}

impl Panel<'_> {
    /// Its picture has a stale path, and is in a folder beside the model's.
    fn load(self) -> Rig {
        let (mut file, Mesh { positions, uvs, indices, .. }) = (Fbx::new(METRES), sheet(0.0));
        let layer = |name: &str, mapping: &str, values: String| {
            format!(
                "LayerElement{name}: 0 {{\nMappingInformationType: \"{mapping}\"\n\
                 ReferenceInformationType: \"Direct\"\n{values}}}\n"
            )
        };
        let corners = indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, !c]);
        let uvs = Vec::from_iter(uvs.iter().flat_map(|uv| [uv.x, 1.0 - uv.y]));
        let mut mesh = array("Vertices", bytemuck::cast_slice::<_, f32>(&positions))
            + &array("PolygonVertexIndex", &Vec::from_iter(corners.map(u32::cast_signed)))
            + &layer("Normal", "AllSame", array("Normals", &[0, 0, 1]))
            + &layer("UV", "ByVertice", array("UV", &uvs));
        mesh.extend(self.color.map(|color| layer("Color", "AllSame", array("Colors", &color))));
        let (body, geometry) =
            (file.node("body", ROOT, &[]), file.add("Geometry", "", "Mesh", &mesh));
        let material = format!("ShadingModel: \"lambert\"\n{}", properties(self.properties));
        let material = file.add("Material", "cloth", "", &material);
        file.connect(geometry, body);
        file.connect(material, body);

        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, bytes: &[u8]| {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, bytes).map(|()| path).unwrap()
        };
        if let Some((slot, texel)) = self.map {
            let invert = properties(&[property("Invert", &[self.is_map_inverted.into()])]);
            let fields = format!("RelativeFilename: \"D:\\old\\a.png\"\n{invert}");
            let texture = file.add("Texture", "", "", &fields);
            file.drive(texture, material, slot);
            if let Some(texel) = texel {
                write("textures/a.png", &png(texel));
            }
        }
        let mut text = file.text();
        if self.color.is_some() {
            text = text.replace(
                "FBX SDK/FBX Plugins version 2020.0",
                "Blender (stable FBX IO) - 3.6.0 - 5.4.0",
            );
        }
        write("export/a.fbx", text.as_bytes());
        Rig::load(write("a.toml", b"model = 'export/a.fbx'")).unwrap()
    }
}

fn diffuse(grey: f64) -> String {
    property("DiffuseColor", &[grey; 3])
}

#[test]
fn each_way_to_write_opacity_is_seen_through() {
    let white = &[diffuse(1.0)];
    let factors = &[
        diffuse(1.0),
        property("TransparentColor", &[1.0; 3]),
        property("TransparencyFactor", &[0.6]),
    ];
    let mapped = |texel| Panel {
        properties: white,
        map: Some(("TransparentColor", Some(texel))),
        ..Panel::default()
    };
    for panel in [
        Panel { properties: factors, ..Panel::default() },
        mapped([0, 0, 0, 102]),
        mapped([102, 102, 102, 255]),
        Panel { is_map_inverted: true, ..mapped([153, 153, 153, 255]) },
    ] {
        expect_every_way(&panel.load(), &even_light(), 0.0, Vec3::splat(0.4 * (1.0 + SHEEN)));
    }
}

#[test]
fn a_normal_map_in_the_bump_slot_tilts_the_surface() {
    let map = Some(("Bump", Some(RIGHT)));
    let rig = Panel { properties: &[diffuse(1.0)], map, ..Panel::default() }.load();
    // Its material is not quite matt.
    expect_every_way(&rig, &sun_from(Vec3::X), 0.0, LEANING + 0.018);
}

#[test]
fn blenders_vertex_colours_are_made_linear() {
    let color = Some([0.5, 0.0, 1.0, 1.0]);
    let rig = Panel { properties: &[diffuse(1.0)], color, ..Panel::default() }.load();
    expect_every_way(&rig, &even_light(), 0.0, Vec3::new(0.214, 0.0, 1.0) + SHEEN);
}

#[test]
fn a_black_material_shows_its_picture_or_else_grey() {
    for (texel, color) in [(Some([0, 255, 0, 255]), Vec3::Y), (None, Vec3::splat(0.5))] {
        let map = Some(("DiffuseColor", texel));
        let rig = Panel { properties: &[diffuse(0.0)], map, ..Panel::default() }.load();
        expect_every_way(&rig, &even_light(), 0.0, color + SHEEN);
    }
}
