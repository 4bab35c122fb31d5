//! FBX's units, transforms, takes, shapes and textures.

use base64::Engine;
use image::ImageFormat;
use throng::glam::{Quat, Vec2, Vec3, Vec4};
use throng::{AlphaMode, Pose, Rig};

use crate::fbx_file::{CENTIMETRES, Fbx, METRES, ROOT, array, integer, properties, property};
use crate::{Folder, assert_near, assert_refused, at_rest, codes, mesh_names, picture, posed};

pub const MANNEQUIN: &[u8] = include_bytes!("../../assets/rigs/mannequin.fbx");

fn moved(x: f64, y: f64, z: f64) -> String {
    property("Lcl Translation", &[x, y, z])
}

/// A triangle on a `hand` that is 1 m up and slides 2 m along X, with a `socket` 1 m above it.
pub fn arm(unit: f64) -> Fbx {
    let (mut file, metre) = (Fbx::new(unit), 100.0 / unit);
    let hand = file.node("hand", ROOT, &[moved(0.0, metre, 0.0)]);
    file.node("socket", hand, &[moved(0.0, metre, 0.0)]);
    let body = file.node("body", ROOT, &[]);
    let geometry = file.triangle(body, metre);
    file.skin(geometry, hand, metre, &[0, 1]);
    let take = file.take("slide", 0.0, 1.0);
    file.animate(take, hand, ("Lcl Translation", "X"), &[(0.0, 0.0), (1.0, 2.0 * metre)]);
    file.animate(take, hand, ("Lcl Translation", "Y"), &[(0.0, metre)]);
    file
}

/// Where a joint is at rest, and its scale.
fn placed(rig: &Rig, joint: &str) -> (Vec3, Vec3) {
    let joint = rig.joint(joint).unwrap().index();
    let palette = Pose::new(rig, &[], None).unwrap().palette()[joint];
    let model = palette * rig.joints()[joint].inverse_bind.inverse();
    let (scale, _, translation) = model.to_scale_rotation_translation();
    (translation, scale)
}

#[test]
fn centimetres_and_metres_give_the_same_rig() {
    for unit in [CENTIMETRES, METRES] {
        let rig = arm(unit).load();
        assert_near(at_rest(&rig)[1], Vec3::X);
        assert_near(placed(&rig, "socket").0, [0.0, 2.0, 0.0]);
        assert_near(placed(&rig, "socket").1, Vec3::ONE);
        assert_near(posed(&rig, 0, 0.5)[1] - posed(&rig, 0, 0.0)[1], Vec3::X);
    }
}

#[test]
fn a_vertex_without_weight_follows_its_meshs_node() {
    let rig = arm(METRES).load();
    assert_near(posed(&rig, 0, 1.0)[2], Vec3::Y);
    assert_eq!(codes(&rig), ["weights-all-zero"]);
}

#[test]
fn blenders_binary_file_matches_its_gltf_twin() {
    let (fbx, gltf) = (Rig::from_bytes("a.fbx", MANNEQUIN).unwrap(), Rig::mannequin());
    assert_eq!(fbx.triangle_count(), gltf.triangle_count());
    assert_near(placed(&fbx, "hand.L").1, Vec3::ONE);
    let walk = fbx.clips().iter().position(|clip| clip.name().ends_with("walk")).unwrap();
    let twin = posed(&gltf, gltf.clip("walk").unwrap().index(), 0.3);
    for vertex in posed(&fbx, walk, 0.3).into_iter().step_by(20) {
        assert!(twin.iter().any(|other| other.distance(vertex) < 1e-3), "{vertex} has no twin");
    }
}

#[test]
fn z_up_and_left_handed_files_stand_up_with_their_outsides_out() {
    for (axes, top, facing) in [
        ([(0, 1), (2, 1), (1, -1)], -Vec3::Z, Vec3::Y),
        ([(0, 1), (1, 1), (2, -1)], Vec3::Y, -Vec3::Z),
    ] {
        let mut file = Fbx::with_axes(METRES, axes);
        let body = file.node("body", ROOT, &[]);
        file.triangle(body, 1.0);
        let rig = file.load();
        let [a, b, c] = [0, 1, 2].map(|i| at_rest(&rig)[rig.meshes()[0].indices[i] as usize]);
        assert_near(a + b + c, Vec3::X + top);
        assert_near((b - a).cross(c - a), facing);
    }
}

#[test]
fn a_turn_goes_through_its_pre_rotation_and_about_its_pivot() {
    let mut file = Fbx::new(METRES);
    let own = [
        integer("RotationActive", 1),
        property("PreRotation", &[0.0, 0.0, 90.0]),
        property("RotationPivot", &[2.0, 0.0, 0.0]),
        property("RotationOffset", &[0.0, 0.0, 1.0]),
    ];
    let joint = file.node("joint", ROOT, &own);
    file.triangle(joint, 1.0);
    let take = file.take("turn", 0.0, 1.0);
    file.animate(take, joint, ("Lcl Rotation", "Y"), &[(0.0, 0.0), (1.0, 270.0)]);
    let rig = file.load();
    for time in [0.0, 0.25, 0.5, 1.0] {
        let turn = Quat::from_rotation_z(90_f32.to_radians())
            * Quat::from_rotation_y((270.0_f32 * time).to_radians());
        let pivot = Vec3::X * 2.0;
        assert_near(posed(&rig, 0, time)[1], Vec3::Z + pivot + turn * (Vec3::X - pivot));
    }
}

#[test]
fn a_child_that_does_not_inherit_scale_is_still_moved_by_it() {
    let mut file = Fbx::new(METRES);
    let parent = file.node("parent", ROOT, &[property("Lcl Scaling", &[2.0; 3])]);
    let child = file.node("child", parent, &[moved(1.0, 0.0, 0.0), integer("InheritType", 2)]);
    file.triangle(child, 1.0);
    let vertices = at_rest(&file.load());
    assert_near(vertices[0], [2.0, 0.0, 0.0]);
    assert_near(vertices[1], [3.0, 0.0, 0.0]);
}

#[test]
fn a_geometry_transform_moves_the_mesh_but_not_the_children() {
    let mut file = Fbx::new(METRES);
    let parent = file.node("parent", ROOT, &[property("GeometricTranslation", &[0.0, 0.0, 5.0])]);
    let child = file.node("child", parent, &[]);
    [parent, child].into_iter().for_each(|node| _ = file.triangle(node, 1.0));
    let vertices = at_rest(&file.load());
    assert_near(vertices[0], [0.0, 0.0, 5.0]);
    assert_near(vertices[3], Vec3::ZERO);
}

#[test]
fn takes_cut_from_one_timeline_each_start_at_zero() {
    let mut file = Fbx::new(METRES);
    let body = file.node("body", ROOT, &[]);
    file.triangle(body, 1.0);
    for (name, start, stop) in [("first", 1.0, 2.0), ("second", 5.0, 12.0)] {
        let take = file.take(name, start, stop);
        file.animate(take, body, ("Lcl Translation", "X"), &[(0.0, 0.0), (10.0, 10.0)]);
    }
    let rig = file.load();
    assert_eq!(Vec::from_iter(rig.clips().iter().map(|clip| clip.duration())), [1.0, 7.0]);
    for (clip, time, x) in [(0, 0.0, 1.0), (0, 9.0, 2.0), (1, 0.5, 5.5), (1, 6.0, 10.0)] {
        assert_near(posed(&rig, clip, time)[0], Vec3::X * x);
    }
}

#[test]
fn a_concave_polygon_keeps_its_area() {
    let mut file = Fbx::new(METRES);
    let body = file.node("body", ROOT, &[]);
    let outline =
        [[2., 1., 0.], [1., 1., 0.], [1., 2., 0.], [0., 2., 0.], [0., 0., 0.], [2., 0., 0.]];
    file.polygon(body, &outline, "");
    let rig = file.load();
    let mesh = &rig.meshes()[0];
    let corners = mesh.indices.chunks(3).map(|t| [0, 1, 2].map(|i| mesh.positions[t[i] as usize]));
    assert_eq!(corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f32>(), 3.0);
}

/// A slider whose half-way shape lifts the first vertex and whose full shape brings it forward.
pub fn with_shapes() -> Fbx {
    let mut file = Fbx::new(METRES);
    let body = file.node("body", ROOT, &[]);
    let geometry = file.triangle(body, 1.0);
    let deformer = file.add("Deformer", "face", "BlendShape", "");
    let channel =
        file.add("Deformer", "face.smile", "BlendShapeChannel", &array("FullWeights", &[50, 100]));
    file.connect(deformer, geometry);
    file.connect(channel, deformer);
    for delta in [[0, 1, 0], [0, 0, 1]] {
        let body = array("Indexes", &[0]) + &array("Vertices", &delta);
        let shape = file.add("Geometry", "", "Shape", &body);
        file.connect(shape, channel);
    }
    let take = file.take("smile", 0.0, 2.0);
    let keys = [(0.0, 0.0), (1.0, 100.0), (2.0, 0.0)];
    file.animate(take, channel, ("DeformPercent", "DeformPercent"), &keys);
    file
}

#[test]
fn a_slider_passes_through_its_in_between_shape() {
    let rig = with_shapes().load();
    assert!(rig.morph("smile").is_ok());
    for (time, y, z) in [(0.25, 0.5, 0.0), (0.5, 1.0, 0.0), (0.75, 0.5, 0.5), (1.0, 0.0, 1.0)] {
        assert_near(posed(&rig, 0, time)[0], [0.0, y, z]);
        assert_near(posed(&rig, 0, 2.0 - time)[0], [0.0, y, z]);
    }
}

#[test]
fn hidden_meshes_and_coarser_levels_are_not_part_of_the_full_rig() {
    let mut file = Fbx::new(METRES);
    let hidden = file.node("hidden", ROOT, &[property("Visibility", &[0.0])]);
    let group = file.node("group", ROOT, &[]);
    let attribute = file.add("NodeAttribute", "", "LodGroup", "");
    file.connect(attribute, group);
    for (name, parent) in [("inside", hidden), ("near", group), ("far", group)] {
        let node = file.node(name, parent, &[]);
        file.triangle(node, 1.0);
    }
    assert_eq!(mesh_names(&file.load()), ["near"]);
}

/// A triangle whose material has these textures, each a property and the texture's own fields.
pub fn with_textures(textures: &[(&str, &str)]) -> Fbx {
    let mut file = Fbx::new(METRES);
    let body = file.node("body", ROOT, &[]);
    let uvs = "LayerElementUV: 0 {\nMappingInformationType: \"ByPolygonVertex\"\n\
               ReferenceInformationType: \"Direct\"\nUV: *6 {\na: 0,0.25,1,0,0,1\n}\n}\n";
    file.polygon(body, &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], uvs);
    let color = properties(&[property("DiffuseColor", &[0.5, 0.0, 0.0])]);
    let material =
        file.add("Material", "cloth", "", &format!("ShadingModel: \"lambert\"\n{color}"));
    file.connect(material, body);
    for (slot, fields) in textures {
        let texture = file.add("Texture", "", "", fields);
        let video = file.add("Video", "", "Clip", fields);
        file.connect(video, texture);
        file.drive(texture, material, slot);
    }
    file
}

#[test]
fn a_sheet_is_double_sided_and_a_solid_is_not() {
    let is_double_sided = |file: &Fbx| file.load().materials()[0].double_sided;
    assert!(is_double_sided(&with_textures(&[])));
    for (faces, expected) in [(3, true), (4, false)] {
        let mut file = Fbx::new(METRES);
        let corners = array("Vertices", &[0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
        let tetrahedron = [0, 2, !1, 0, 1, !3, 0, 3, !2, 1, 2, !3];
        let body = corners + &array("PolygonVertexIndex", &tetrahedron[..3 * faces]);
        let (node, geometry) =
            (file.node("body", ROOT, &[]), file.add("Geometry", "", "Mesh", &body));
        file.connect(geometry, node);
        assert_eq!(is_double_sided(&file), expected);
    }
}

pub fn embedded(name: &str, color: [u8; 4]) -> String {
    let content =
        base64::engine::general_purpose::STANDARD.encode(picture(ImageFormat::Png, color));
    format!("FileName: \"{name}\"\nRelativeFilename: \"{name}\"\nContent: , \"{content}\"\n")
}

#[test]
fn an_embedded_texture_replaces_the_colour_and_takes_its_opacity_map() {
    let (color, opacity) = (embedded("a.png", [1, 2, 3, 255]), embedded("b.png", [9, 9, 9, 255]));
    let rig = with_textures(&[("DiffuseColor", &color), ("TransparentColor", &opacity)]).load();
    let material = &rig.materials()[0];
    assert_eq!((material.base_color, material.alpha), (Vec4::ONE, AlphaMode::Mask(0.5)));
    assert_eq!(rig.textures()[0].pixels[..4], [1, 2, 3, 9]);
    assert_eq!(rig.meshes()[0].uvs[0], Vec2::new(0.0, 0.75));
}

#[test]
fn a_texture_is_found_behind_a_stale_path() {
    for (stored, actual) in [
        (r"maps\skin.tga", "maps/skin.tga"),
        (r"C:\Users\artist\hero\skin.tga", "skin.tga"),
        (r"..\..\art\Maps\Skin.TGA", "maps/skin.tga"),
        ("/home/artist/skin.tga", "hero.fbm/skin.tga"),
        ("skin.tga", "Textures/skin.tga"),
    ] {
        let fields = format!("FileName: \"{stored}\"\nRelativeFilename: \"{stored}\"\n");
        let folder = Folder::new();
        let path = folder.write("hero.fbx", with_textures(&[("DiffuseColor", &fields)]).text());
        let rig = Rig::load(&path).unwrap();
        assert_eq!(rig.materials()[0].base_color, Vec4::new(0.5, 0.0, 0.0, 1.0));
        assert!(codes(&rig)[0].starts_with("texture-"), "{stored}");

        folder.write(actual, picture(ImageFormat::Tga, [1, 2, 3, 4]));
        assert_eq!(Rig::load(&path).unwrap().textures()[0].pixels[..4], [1, 2, 3, 4], "{stored}");
    }
}

#[test]
fn text_may_have_a_byte_order_mark_and_windows_line_ends() {
    let text = format!("\u{feff}{}", arm(METRES).text().replace('\n', "\r\n"));
    let rig = Rig::from_bytes("a.FBX", text.as_bytes()).unwrap();
    assert_eq!(rig.meshes(), arm(METRES).load().meshes());
}

#[test]
fn a_file_that_is_cut_short_or_cyclic_is_refused() {
    assert_refused(Rig::from_bytes("a.fbx", &MANNEQUIN[..MANNEQUIN.len() / 2]), "cut short");
    let text = arm(METRES).text();
    let cut = &text[..text.rfind("C: ").unwrap()];
    assert_refused(Rig::from_bytes("a.fbx", cut.as_bytes()), "cut short");

    let mut file = arm(METRES);
    let (first, second) = (file.add("Model", "a", "Null", ""), file.add("Model", "b", "Null", ""));
    file.connect(first, second);
    file.connect(second, first);
    assert_refused(Rig::from_bytes("a.fbx", file.text().as_bytes()), "cycle");
}
