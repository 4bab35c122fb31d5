//! Slots, named colours and texture sets, from code and from a manifest.

use image::ImageFormat;
use serde_json::json;
use throng::glam::Vec3;
use throng::{
    ColorId, LoadOptions, Mesh, MeshId, Rig, RigBuilder, RigError, Texture, TextureId, Wrap,
};

use crate::gltf_file::{Gltf, data_uri};
use crate::{Folder, assert_near, assert_refused, picture, rig_file};

/// `body`, and the rigid `cap`, `helm` and `plume`. All are of the textured material `cloth`.
fn model() -> Gltf {
    let mut file = Gltf::skinned();
    file.texture(&data_uri(&picture(ImageFormat::Png, [255; 4])));
    file.json["samplers"] = json!([{"wrapS": 33071, "wrapT": 33071}]);
    file.json["textures"][0]["sampler"] = 0.into();
    let rigid = json!({"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]});
    let mesh = file.push("meshes", rigid);
    for name in ["cap", "helm", "plume"] {
        file.show(json!({"name": name, "mesh": mesh}));
    }
    file
}

fn builder() -> RigBuilder {
    RigBuilder::from_bytes("a.glb", &model().glb(), &LoadOptions::default()).unwrap()
}

fn manifest(text: &str) -> Result<Rig, RigError> {
    let folder = Folder::new();
    folder.write("a.glb", model().glb());
    folder.write("red.png", picture(ImageFormat::Png, [255, 0, 0, 255]));
    Rig::load(folder.write("a.toml", format!("model = 'a.glb'\n{text}")))
}

fn mesh_parts(rig: &Rig) -> Vec<&str> {
    let part = |index| rig.part_of(MeshId::new(index));
    let name = |index| part(index).map_or("", |part| &*rig.parts()[part.index()].name);
    (0..rig.meshes().len()).map(name).collect()
}

/// The colour of each mesh, which ends the section.
fn mesh_colors(rig: &Rig, count: usize) -> Vec<u8> {
    let section = rig_file::split(&rig.to_bytes()).into_iter().find(|s| s.tag == *b"APPR");
    let payload = section.unwrap().payload;
    payload[payload.len() - 2 * count..].chunks(2).map(|option| option[1]).collect()
}

const EVERYTHING: &str = r##"
    slots.hat = [{ weight = 2 }, { part = "cap" }, { part = "knight", meshes = ["h*", "plume"], weight = 5 }]
    colors.dye = { materials = ["cloth"], ranges = ["#ff0000..#800000", "#0000ff"] }
    colors.feather = { meshes = ["plume"], ranges = ["#bcbcbc"] }
    [[texture_sets]]
    name = "red"
    weight = 3
    textures = { cloth = "red.png" }
"##;

#[test]
fn attached_meshes_are_parts_until_a_slot_is_declared() {
    let rig = builder().build().unwrap();
    assert_eq!(mesh_parts(&rig), ["", "cap", "helm", "plume"]);
    assert!(rig.appearance().shows(rig.part("helm").unwrap()));
    assert_eq!(rig.random_appearance(5), rig.appearance());

    let mut builder = builder();
    let cap = builder.add_part("hat", "cap", ["cap"], 1.0);
    let rig = builder.build().unwrap();
    assert_eq!((mesh_parts(&rig), rig.part("cap")), (vec!["", "cap", "", ""], Ok(cap)));
}

#[test]
fn a_manifest_declares_slots_colours_and_texture_sets() {
    let rig = manifest(EVERYTHING).unwrap();
    assert_eq!(mesh_parts(&rig), ["", "cap", "knight", "knight"]);
    assert_eq!(mesh_colors(&rig, 4), [0, 0, 0, 1]);
    assert_near(rig.colors()[1].ranges[0].0, Vec3::splat(0.503));
    assert_eq!(Vec::from_iter(rig.texture_sets().iter().map(|set| &*set.name)), ["default", "red"]);
    let red = &rig.textures()[1];
    assert_eq!((&red.pixels[..4], red.wrap), (&[255, 0, 0, 255][..], [Wrap::Clamp; 2]));

    let [cap, knight] = ["cap", "knight"].map(|name| rig.part(name).unwrap());
    let plain = rig.appearance();
    assert!(!plain.shows(cap) && !plain.shows(knight));
    assert_eq!((plain.color(rig.color("dye").unwrap()), plain.texture_set().index()), (Vec3::X, 0));
    assert_eq!(rig.equip(rig.equip(plain, cap), knight), plain.with_part(knight, true));
}

#[test]
fn random_appearances_follow_the_weights_and_ranges() {
    let rig = manifest(EVERYTHING).unwrap();
    let all = Vec::from_iter((0..8000).map(|seed| rig.random_appearance(seed)));
    let share = |has: &dyn Fn(&throng::Appearance) -> bool| {
        (all.iter().filter(|each| has(each)).count() as f32 / 8000.0 * 16.0).round()
    };
    let [cap, knight] = ["cap", "knight"].map(|name| rig.part(name).unwrap());
    let dye = rig.color("dye").unwrap();
    assert_eq!(share(&|a| a.shows(cap)), 2.0);
    assert_eq!(share(&|a| a.shows(knight)), 10.0);
    assert_eq!(share(&|a| a.texture_set().index() == 1), 12.0);
    assert_eq!(share(&|a| a.color(dye) == Vec3::Z), 8.0);
    assert_eq!(share(&|a| a.color(dye) == Vec3::Z && a.shows(knight)), 5.0);
    for each in &all {
        let color = each.color(dye);
        assert!(color == Vec3::Z || color.x > 0.21 && color.with_x(0.0) == Vec3::ZERO);
        assert!(!(each.shows(cap) && each.shows(knight)));
    }

    let fewer = manifest(EVERYTHING.trim().lines().next().unwrap()).unwrap();
    assert!((0..).zip(&all).all(|(i, a)| fewer.random_appearance(i).shows(cap) == a.shows(cap)));
}

#[test]
fn a_material_without_a_texture_gets_a_white_one_to_swap() {
    let mut builder = RigBuilder::new("flag");
    builder.add_mesh(Mesh::new("flag", vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]));
    let red = builder.add_texture(Texture::new(1, 1, vec![255, 0, 0, 255]));
    assert_eq!(builder.add_texture_set("plain", [], 4.0).index(), 0);
    assert_eq!(builder.add_texture_set("red", [("default", red)], 1.0).index(), 1);
    let rig = builder.build().unwrap();
    let own = rig.materials()[0].base_color_texture.unwrap();
    assert_eq!(rig.textures()[own.index()].pixels, [255; 4]);
}

#[test]
fn each_declaration_changes_the_hash() {
    let edits: [fn(&mut RigBuilder); 11] = [
        |_| {},
        |b| _ = b.add_part("hat", "cap", ["cap"], 1.0),
        |b| _ = b.add_part("hat", "cap", ["cap"], 2.0),
        |b| _ = b.add_part("hat", "cap", ["helm"], 1.0),
        |b| _ = b.add_part("head", "cap", ["cap"], 1.0),
        |b| _ = b.add_color("dye", [(Vec3::X, Vec3::Y)]),
        |b| _ = b.add_color("dye", [(Vec3::X, Vec3::Z)]),
        |b| {
            let dye = b.add_color("dye", [(Vec3::X, Vec3::Z)]);
            b.color_mesh("cap", dye);
        },
        |b| {
            let dye = b.add_color("dye", [(Vec3::X, Vec3::Z)]);
            b.color_material("cloth", dye);
        },
        |b| _ = b.add_texture_set("a", [], 1.0),
        |b| _ = b.add_texture_set("a", [("cloth", TextureId::new(0))], 1.0),
    ];
    let hashes = edits.map(|edit| {
        let mut builder = builder();
        edit(&mut builder);
        builder.build().unwrap().hash()
    });
    assert_eq!(std::collections::HashSet::from(hashes).len(), edits.len());
}

#[test]
fn a_cooked_rig_can_be_given_more() {
    let bytes = manifest(EVERYTHING).unwrap().to_bytes();
    let mut builder = RigBuilder::from_bytes("a.rig", &bytes, &LoadOptions::default()).unwrap();
    builder.retain_meshes(|name| name != "cap");
    builder.add_part("torso", "body", ["body"], 1.0);
    let metal = builder.add_color("metal", [(Vec3::ONE, Vec3::ONE)]);
    builder.color_mesh("helm", metal);
    let rig = builder.build().unwrap();
    assert_eq!(mesh_parts(&rig), ["body", "knight", "knight"]);
    assert_eq!((mesh_colors(&rig, 3), rig.parts().len()), (vec![0, 2, 1], 3));
}

#[test]
fn mistakes_are_refused_by_place() {
    let color = |name| format!("colors.{name} = {{ meshes = ['cap'], ranges = ['#000000'] }}\n");
    for (text, words) in [
        ("slots.hat = [{ part = 'cop' }]", r#"slot "hat", part "cop": no mesh named "cop""#),
        ("slots.hat = []", r#"slot "hat": it has no part"#),
        ("slots.hat = [{}]", r#"slot "hat": it has no part"#),
        ("slots.hat = [{}, {}, { part = 'cap' }]", "more than one empty choice"),
        ("slots.hat = [{ meshes = ['cap'] }]", "`meshes` needs a `part`"),
        ("slots.hat = [{ part = 'cap', weight = -1 }]", r#"slot "hat": a weight is negative"#),
        ("slots.hat = [{ part = 'cap', weight = nan }]", "not finite"),
        ("slots = { a = [{ part = 'cap' }], b = [{ part = 'cap' }] }", "two of that name"),
        (
            "slots.hat = [{ part = 'cap' }, { part = 'all', meshes = ['*'] }]",
            r#"part "all": mesh "cap" has part "cap" already"#,
        ),
        ("colors.a = { ranges = ['#000000'] }", r#"colour "a": it needs `materials`"#),
        ("colors.a = { meshes = ['cap'], ranges = [] }", r#"colour "a": it needs a range"#),
        ("colors.a = { meshes = ['cap'], ranges = ['red'] }", r#"line 2: "red" is not like"#),
        ("colors.a = { materials = ['x'], ranges = ['#000000'] }", r#"no material named "x""#),
        (&["a", "b"].map(color).concat(), r#"colour "b": mesh "cap" has colour "a" already"#),
        (&["a", "b", "c", "d", "e"].map(color).concat(), "colours: there are 5, and a rig may"),
        ("texture_sets = [{ name = 'a', textures.x = 'red.png' }]", r#"set "a": no material"#),
        ("texture_sets = [{ name = 'a', textures.cloth = 'x.png' }]", r#"set "a", file "x.png""#),
        ("texture_sets = [{ name = 'a' }, { name = 'a' }]", r#"set "a": there are two"#),
    ] {
        assert_refused(manifest(text), words);
    }

    type Edit = fn(&mut RigBuilder);
    let edits: [(Edit, &str); 6] = [
        (|b| _ = b.add_part("hat", "a", ["cop"], 1.0), r#"part "a": no mesh named "cop""#),
        (|b| _ = b.add_color("a", [(Vec3::NAN, Vec3::ONE)]), r#"colour "a": its ranges"#),
        (|b| b.color_mesh("cap", ColorId::new(0)), r#"colours: "cap" is given one"#),
        (|b| _ = b.add_texture_set("a", [("cloth", TextureId::new(1))], 1.0), "a texture that"),
        (|b| _ = b.add_texture_set("a", [("cloth", TextureId::new(0)); 2], 1.0), "two textures"),
        (|b| (0..300).for_each(|i| _ = b.add_part("a", i.to_string(), ["cap"], 1.0)), "parts: "),
    ];
    for (edit, words) in edits {
        let mut builder = builder();
        edit(&mut builder);
        assert_refused(builder.build(), words);
    }
}

#[test]
fn no_two_of_a_thousand_pedestrians_look_alike() {
    let [rig, mannequin] =
        [RigBuilder::pedestrian(), RigBuilder::mannequin()].map(|mut builder| {
            builder.options_mut().levels_of_detail = false;
            builder.build().unwrap()
        });
    let joints = |rig: &Rig| Vec::from_iter(rig.joints().iter().map(|j| (j.name.clone(), j.rest)));
    assert_eq!((joints(&rig), rig.clips()), (joints(&mannequin), mannequin.clips()));
    assert_eq!(rig.warnings(), []);
    assert_eq!(Vec::from_iter(mesh_parts(&rig).into_iter().filter(|p| p.is_empty())).len(), 3);

    let all =
        std::collections::HashSet::<_>::from_iter((0..1000).map(|i| rig.random_appearance(i)));
    assert_eq!(all.len(), 1000);
    for part in (0..rig.parts().len()).map(throng::PartId::new) {
        assert!(all.iter().any(|each| each.shows(part)));
    }
}
