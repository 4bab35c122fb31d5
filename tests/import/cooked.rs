//! Cooked `.rig` files: the same rig comes back, and a bad file is refused.

use fastrand::Rng;
use throng::glam::{Quat, Vec2, Vec3, Vec4};
use throng::{
    AlphaMode, Clip, ClipId, Influences, Keys, Layer, LoadOptions, Material, Mesh, MorphDelta,
    MorphTarget, Pose, Rig, RigBuilder, RigFault, Texture, Tinting, Track, Transform, Wrap,
};

use crate::rig_file::{self, Section};
use crate::{Folder, assert_near, assert_refused, clip_names, codes, heap, mesh_names, random};

/// A small rig with something in every field of the file.
pub fn every_feature() -> Rig {
    let mut builder = RigBuilder::new("every feature");
    let hips = builder.add_joint("hips", None, Transform::from_translation(Vec3::Y));
    let arm = builder.add_joint("arm", Some(hips), Transform::from_translation(Vec3::X));
    let smile = builder.add_morph("smile", 0.25);
    builder.add_mask("arms", [(arm, 0.5)]);

    // Tall enough for two bands.
    let mut texture = Texture::new(1, 300, (0..1200).map(|at| (at / 90 * 17) as u8).collect());
    (texture.wrap, texture.nearest) = ([Wrap::Mirror, Wrap::Clamp], true);
    let texture = builder.add_texture(texture);
    let mut material = Material::default();
    (material.name, material.base_color_texture) = ("cloth".into(), Some(texture));
    (material.alpha, material.tinting) = (AlphaMode::Mask(0.1), Tinting::Mask(texture));

    let corners = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ONE];
    let mut body = Mesh::new("body", corners.clone(), vec![0, 1, 2, 2, 1, 3]);
    body.material = Some(builder.add_material(material));
    (body.normals, body.uvs) = (vec![Vec3::Z; 4], vec![Vec2::splat(0.9); 4]);
    body.colors = vec![Vec4::new(1.0, 0.5, 0.25, 1.0); 4];
    // These do not sum to one, which leaves a warning.
    body.influences = vec![Influences::new([(hips, 1.0), (arm, 0.5)]); 4];
    body.morphs.push(MorphTarget::new(smile, vec![MorphDelta::new(1, Vec3::Z, Vec3::X)]));
    let mut coarse = body.clone();
    coarse.indices.truncate(3);
    builder.add_mesh(body);
    builder.add_level_mesh(1, coarse);
    builder.attach_mesh(Mesh::new("sword", corners, vec![0, 1, 3]), arm);
    builder.add_part("hand", "blade", ["sword"], 2.0);
    builder.add_empty_choice("hand", 0.5);
    let dye = builder.add_color("dye", [(Vec3::X, Vec3::Z), (Vec3::ONE, Vec3::ONE)]);
    builder.color_material("cloth", dye);
    let plaid = builder.add_texture(Texture::new(1, 1, vec![9, 99, 199, 255]));
    builder.add_texture_set("plaid", [("cloth", plaid)], 3.0);

    let tracks = [
        Track::translation(hips, Keys::linear([(0.0, Vec3::Y), (1.0, Vec3::new(0.0, 1.5, 2.0))])),
        Track::rotation(
            arm,
            Keys::linear([(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_z(0.3))]),
        ),
        Track::scale(arm, Keys::linear([(0.0, Vec3::splat(2.0))])),
        Track::morph(smile, Keys::linear([(0.0, 0.0), (0.5, 1.0)])),
    ];
    let mut walk = Clip::new("walk", tracks);
    walk.add_event("step", 0.5).extract_root_motion(hips);
    builder.add_clip(walk);
    builder.build().unwrap()
}

#[track_caller]
fn assert_same(found: &Rig, expected: &Rig) {
    assert_same_sources(found, expected);
    assert_eq!(found.hash(), expected.hash());
    assert_eq!(found.level_triangle_counts(), expected.level_triangle_counts());
    for (index, clip) in expected.clips().iter().enumerate() {
        let layers = [Layer::new(ClipId::new(index), clip.duration() * 0.37)];
        let [found, expected] = [found, expected].map(|rig| Pose::new(rig, &layers, None).unwrap());
        assert_eq!(found.palette(), expected.palette());
    }
    assert!(found.to_bytes() == expected.to_bytes());
}

#[track_caller]
fn assert_same_sources(found: &Rig, expected: &Rig) {
    assert_eq!(found.name(), expected.name());
    assert_eq!((found.joints(), found.morphs()), (expected.joints(), expected.morphs()));
    assert_eq!((found.masks(), found.clips()), (expected.masks(), expected.clips()));
    assert_eq!((found.meshes(), found.materials()), (expected.meshes(), expected.materials()));
    assert_eq!(found.textures(), expected.textures());
    assert_same_choices(found, expected);
}

#[track_caller]
fn assert_same_choices(found: &Rig, expected: &Rig) {
    assert_eq!((found.parts(), found.slots()), (expected.parts(), expected.slots()));
    assert_eq!(
        (found.colors(), found.texture_sets()),
        (expected.colors(), expected.texture_sets())
    );
}

fn edited(bytes: &[u8], tag: &[u8; 4], edit: impl FnOnce(&mut Section)) -> Vec<u8> {
    let mut sections = rig_file::split(bytes);
    edit(sections.iter_mut().find(|section| section.tag == *tag).unwrap());
    rig_file::join(&sections)
}

fn builder_of(bytes: &[u8]) -> RigBuilder {
    RigBuilder::from_bytes("a.rig", bytes, &LoadOptions::default()).unwrap()
}

#[test]
fn a_cooked_rig_is_the_same_rig() {
    let rng = &mut Rng::with_seed(1);
    let random =
        random::SKELETONS[..7].iter().map(|&(joints, shape)| random::rig(rng, joints, shape));
    for rig in [every_feature(), Rig::mannequin()] {
        let bytes = rig.to_bytes();
        let cooked = Rig::from_bytes("a.rig", &bytes).unwrap();
        assert_same(&cooked, &rig);
        assert_eq!(cooked.warnings(), rig.warnings());
        assert_same(&builder_of(&bytes).build().unwrap(), &rig);
    }
    let mut bare = LoadOptions::default();
    bare.levels_of_detail = false;
    for rig in random {
        let builder = RigBuilder::from_bytes("a.rig", &rig.to_bytes(), &bare).unwrap();
        assert_same(&builder.build().unwrap(), &rig);
    }
    assert_eq!(codes(&every_feature()), ["weights-not-normalised"; 2]);
}

/// Every later release must read the fixture, so never regenerate it.
#[test]
fn a_file_of_version_1_opens_whole_with_or_without_its_derived_sections() {
    let whole = include_bytes!("fixtures/v1.rig");
    let mut sources = rig_file::split(whole);
    sources.retain(|section| section.tag[0].is_ascii_uppercase());
    for bytes in [whole, &rig_file::join(&sources)[..]] {
        let rig = Rig::from_bytes("v1.rig", bytes).unwrap();
        assert_same_sources(&rig, &every_feature());
        assert_eq!(crate::posed(&rig, 0, 0.5), crate::posed(&every_feature(), 0, 0.5));
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let bytes = Rig::mannequin().to_bytes();
    assert!(bytes == Rig::mannequin().to_bytes());
    assert!(bytes == rig_file::join(&rig_file::split(&bytes)));
}

#[test]
fn it_loads_from_a_path_under_any_name_and_inside_a_manifest() {
    let (folder, rig) = (Folder::new(), every_feature());
    let path = folder.write("body.bin", rig.to_bytes());
    let loaded = Rig::load(&path).unwrap();
    assert_same(&loaded, &rig);
    assert_eq!(loaded.path(), Some(&*path));
    assert_eq!(Vec::from_iter(loaded.files()), [path.canonicalize().unwrap()]);

    let text = "model = 'body.bin'\nhide = ['sword']\n[[clips]]\nfile = 'body.bin'\nname = 'again'";
    let assembled = Rig::load(folder.write("guard.toml", text)).unwrap();
    assert_eq!(
        (mesh_names(&assembled), clip_names(&assembled)),
        (vec!["body"], vec!["walk", "again"])
    );
    assert_eq!(assembled.files().count(), 2);
    assert_same_choices(&assembled, &rig);
    assembled.clips().iter().for_each(|clip| assert_near(clip.travel(1.0), Vec3::Z * 2.0));
}

#[test]
fn a_cooked_rig_that_is_changed_is_cooked_again_from_its_sources() {
    let rig = every_feature();
    let mut builder = builder_of(&rig.to_bytes());
    builder.clip_mut("walk").unwrap().rename("march");
    let changed = builder.build().unwrap();
    assert_ne!(changed.hash(), rig.hash());
    assert_eq!(clip_names(&changed), ["march"]);
    assert_eq!((changed.joints(), changed.masks()), (rig.joints(), rig.masks()));
    assert_eq!(changed.level_triangle_counts(), rig.level_triangle_counts());
    assert!(changed.meshes()[1].is_attached());
    let choices = |rig: &Rig| {
        rig_file::split(&rig.to_bytes()).into_iter().find(|s| s.tag == *b"APPR").unwrap().payload
    };
    assert_eq!(choices(&changed), choices(&rig));
    assert_near(changed.clips()[0].travel(1.0), Vec3::Z * 2.0);
    for (found, expected) in
        crate::posed(&changed, 0, 0.7).into_iter().zip(crate::posed(&rig, 0, 0.7))
    {
        assert_near(found, expected);
    }
}

#[test]
fn the_options_decide_whether_it_has_generated_levels() {
    let [mut cooked, mut plain] =
        [builder_of(&Rig::mannequin().to_bytes()), RigBuilder::mannequin()];
    cooked.options_mut().levels_of_detail = false;
    plain.options_mut().levels_of_detail = false;
    let plain = plain.build().unwrap();
    assert_same(&cooked.build().unwrap(), &plain);
    // A file written without them gets them back.
    assert_same(&Rig::from_bytes("a.rig", &plain.to_bytes()).unwrap(), &Rig::mannequin());
}

#[test]
fn derived_sections_of_another_release_are_cooked_again_with_a_warning() {
    for rig in [every_feature(), Rig::mannequin()] {
        let bytes = rig.to_bytes();
        let other =
            edited(&bytes, b"pack", |section| (section.version, section.payload) = (9, vec![7; 5]));
        let mut sources = rig_file::split(&bytes);
        sources.retain(|section| section.tag[0].is_ascii_uppercase());
        for file in [other, rig_file::join(&sources)] {
            let again = Rig::from_bytes("a.rig", &file).unwrap();
            assert_eq!(codes(&again).last(), Some(&"cooked-again"));
            assert_same(&again, &rig);
        }
    }
}

#[test]
fn a_newer_file_is_refused_as_such() {
    let bytes = every_feature().to_bytes();
    let mut newer = bytes.clone();
    newer[8] = 2;
    let mut more = rig_file::split(&bytes);
    more.push(Section { tag: *b"HAIR", version: 1, payload: Vec::new() });
    for (file, words) in [
        (newer, "a.rig: header: not supported: version 2"),
        (edited(&bytes, b"MESH", |section| section.version = 2), "section `MESH`"),
        (rig_file::join(&more), "a.rig: section `HAIR`: not supported"),
    ] {
        let error = Rig::from_bytes("a.rig", &file).unwrap_err();
        assert!(matches!(error.cause(), RigFault::Unsupported(_)));
        assert_refused(Err::<(), _>(error), words);
    }
}

#[test]
fn every_cut_and_every_damaged_byte_is_refused_by_name() {
    let bytes = every_feature().to_bytes();
    for at in (0..bytes.len()).filter(|at| at < &2000 || at % 37 == 0 || at + 8 > bytes.len()) {
        assert_refused(Rig::from_bytes("a.rig", &bytes[..at]), "a.rig: ");
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        assert_refused(Rig::from_bytes("a.rig", &damaged), "a.rig: ");
    }
    assert_refused(Rig::from_bytes("a.rig", &bytes[..bytes.len() / 2]), "cut short");
    assert_refused(
        Rig::from_bytes("a.rig", &[&bytes, &b"!"[..]].concat()),
        "after the last section",
    );
    assert_refused(
        Rig::from_bytes("a.rig", &[&bytes[..4], &bytes[5..]].concat()),
        "copied as text",
    );
}

#[test]
fn a_lie_about_a_count_costs_no_memory() {
    let bytes = every_feature().to_bytes();
    for (index, section) in rig_file::split(&bytes).iter().enumerate() {
        for at in 0..section.payload.len().min(400) - 3 {
            for count in [8_192_u32, 1_999_999, u32::MAX] {
                let mut sections = rig_file::split(&bytes);
                sections[index].payload[at..at + 4].copy_from_slice(&count.to_le_bytes());
                let file = rig_file::join(&sections);
                let (_, peak) = heap::peak(|| Rig::from_bytes("a.rig", &file));
                assert!(peak < 1 << 20, "{peak} bytes for {count} at {at} of section {index}");
            }
        }
    }
    let lie = edited(&bytes, b"SKEL", |section| section.payload[4..8].fill(255));
    assert_refused(Rig::from_bytes("a.rig", &lie), "a.rig: section `SKEL`, byte ");
}

#[test]
fn the_limits_hold_for_a_cooked_rig() {
    let bytes = every_feature().to_bytes();
    type Lower = fn(&mut throng::Limits);
    let limits: [(&str, Lower); 9] = [
        ("file_bytes", |limits| limits.file_bytes = 100),
        ("vertices", |limits| limits.vertices = 5),
        ("triangles", |limits| limits.triangles = 1),
        ("morph_deltas", |limits| limits.morph_deltas = 0),
        ("joints", |limits| limits.joints = 1),
        ("keys", |limits| limits.keys = 2),
        ("baked_bytes", |limits| limits.baked_bytes = 16),
        ("texture_size", |limits| limits.texture_size = 256),
        ("texture_bytes", |limits| limits.texture_bytes = 1000),
    ];
    for (name, lower) in limits {
        let mut options = LoadOptions::default();
        lower(&mut options.limits);
        assert_refused(
            RigBuilder::from_bytes("a.rig", &bytes, &options),
            &format!("limit `{name}`"),
        );
    }
}

#[test]
fn a_bad_picture_is_found_before_any_is_decoded() {
    let mut builder = builder_of(&every_feature().to_bytes());
    for _ in 0..2 {
        builder.add_texture(Texture::new(1024, 1024, vec![9; 4 << 20]));
    }
    let short = edited(&builder.build().unwrap().to_bytes(), b"PICT", |section| {
        // A run near the end of the last band loses a pixel.
        let run = section.payload.len() - 12;
        section.payload[run] -= 1;
    });
    let (result, peak) = heap::peak(|| Rig::from_bytes("a.rig", &short));
    assert_refused(result, "its bands do not hold the pixels");
    assert!(peak < 1 << 20, "{peak}");
}

#[test]
fn a_flood_of_empty_records_is_refused_unread() {
    let flood = edited(&every_feature().to_bytes(), b"CLIP", |section| {
        section.payload = [&500_000_u32.to_le_bytes()[..], &vec![0; 18 * 500_000]].concat();
    });
    let (result, peak) = heap::peak(|| Rig::from_bytes("a.rig", &flood));
    assert_refused(result, "more records than any rig needs");
    assert!(peak < 1 << 20, "{peak}");
}

#[test]
fn baked_clips_may_not_share_rows() {
    let overlapping = edited(&every_feature().to_bytes(), b"rows", |section| {
        // The last timeline is the rest pose: one time, its first row, no stride, then its slots.
        let rest_pose = [1_u32, 0].map(u32::to_le_bytes).concat();
        let is_start =
            |window: &[u8]| window[..8] == rest_pose && window[12..] == [0; 4] && window[8] > 0;
        let start = section.payload.windows(16).rposition(is_start).unwrap();
        section.payload[start + 8..start + 12].fill(0);
    });
    assert_refused(Rig::from_bytes("a.rig", &overlapping), "their rows overlap");
}
