//! Rigs written as glTF, and read back.

use fastrand::Rng;
use throng::glam::{Affine2, Vec2, Vec3, Vec4};
use throng::{
    AlphaMode, Clip, Keys, LoadOptions, Material, Mesh, Rig, RigBuilder, Texture, Track, Transform,
    Wrap,
};

use crate::{clip_names, mesh_names, posed, random};

fn read_back(rig: &Rig) -> Rig {
    let mut options = LoadOptions::default();
    options.levels_of_detail = false;
    RigBuilder::from_bytes("a.glb", &rig.to_glb().unwrap(), &options).unwrap().build().unwrap()
}

#[track_caller]
fn assert_same_poses(rig: &Rig, moments: &[f32], tolerance: f32) {
    let again = read_back(rig);
    assert_eq!((mesh_names(&again), clip_names(&again)), (mesh_names(rig), clip_names(rig)));
    assert_eq!(again.warnings(), []);
    for (index, clip) in rig.clips().iter().enumerate() {
        assert_eq!(again.clips()[index].duration(), clip.duration());
        for time in moments.iter().map(|moment| moment * clip.duration()) {
            let skin = |rig: &Rig| {
                let layer = throng::Layer::new(throng::ClipId::new(index), time);
                let pose = throng::Pose::reference(rig, &[layer], None).unwrap();
                Vec::from_iter(rig.meshes().iter().flat_map(|mesh| pose.skin(mesh).positions))
            };
            let (expected, found) = (skin(rig), skin(&again));
            let worst =
                expected.iter().zip(&found).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
            assert!(worst < tolerance && expected.len() == found.len(), "{}: {worst}", clip.name());
        }
    }
}

#[test]
fn random_rigs_load_back_to_the_same_poses() {
    for (seed, (joints, shape)) in
        random::SKELETONS.into_iter().enumerate().filter(|(_, s)| s.0 < 100)
    {
        let rig = random::rig(&mut Rng::with_seed(seed as u64), joints, shape);
        // Weights that are splines with unlike keys become short lines.
        assert_same_poses(&rig, &[0.0, 0.37, 0.81, 1.0], 5e-3);
    }
}

#[test]
fn the_pedestrian_keeps_its_names_and_poses() {
    let mut builder = RigBuilder::pedestrian();
    builder.options_mut().levels_of_detail = false;
    let rig = builder.build().unwrap();
    assert_same_poses(&rig, &[0.4], 1e-5);
    assert_eq!(read_back(&rig).joints().len(), rig.joints().len());
    assert!(read_back(&rig).joints().iter().zip(rig.joints()).all(|(a, b)| a.name == b.name));
}

fn triangle() -> Mesh {
    Mesh::new("a \"mesh\"\n", Vec3::AXES.to_vec(), vec![0, 1, 2])
}

#[test]
fn keys_that_gltf_cannot_hold_give_the_same_poses() {
    let mut builder = RigBuilder::new("odd");
    let joints = ["a", "b"].map(|name| builder.add_joint(name, None, Transform::IDENTITY));
    builder.attach_mesh(triangle(), joints[1]);
    let keys = |keys: &[(f32, f32)]| {
        Track::translation(joints[1], Keys::linear(keys.iter().map(|&(t, y)| (t, Vec3::Y * y))))
    };
    builder.add_clip(Clip::new("jump", [keys(&[(0.0, 0.0), (1.0, 1.0), (1.0, 5.0), (2.0, 6.0)])]));
    builder.add_clip(Clip::new("early", [keys(&[(-1.0, 0.0), (1.0, 2.0)])]));
    builder.add_clip(Clip::new(
        "twice",
        [keys(&[(0.0, 9.0), (3.0, 1.0)]), keys(&[(0.0, 1.0), (1.0, 2.0)])],
    ));
    builder.add_clip(Clip::new("empty", []));
    let rig = builder.build().unwrap();
    assert_same_poses(&rig, &[0.0, 0.25, 0.499, 0.5, 1.0], 1e-5);
    assert_eq!(posed(&read_back(&rig), 0, 1.0)[0], Vec3::new(1.0, 5.0, 0.0));
}

#[test]
fn a_material_and_its_textures_load_back() {
    let mut builder = RigBuilder::new("painted");
    let mut texture = Texture::new(2, 1, vec![1, 2, 3, 4, 5, 6, 7, 8]);
    (texture.wrap, texture.nearest) = ([Wrap::Clamp, Wrap::Mirror], true);
    let (mut material, id) = (Material::default(), Some(builder.add_texture(texture.clone())));
    (material.name, material.double_sided) = ("paint".into(), true);
    (material.base_color, material.alpha) = (Vec4::new(0.1, 0.2, 0.3, 0.4), AlphaMode::Mask(0.25));
    (material.metallic, material.roughness, material.normal_scale) = (0.5, 0.6, 0.7);
    material.emissive = Vec3::new(4.0, 2.0, 0.0);
    (material.base_color_texture, material.metallic_roughness_texture) = (id, id);
    (material.normal_texture, material.emissive_texture) = (id, id);
    (material.occlusion_texture, material.occlusion_strength) = (id, 0.5);
    material.occlusion_mapping.second_uvs = true;
    material.normal_mapping.transform =
        Affine2::from_scale_angle_translation(Vec2::new(2.0, 4.0), 0.5, Vec2::X);
    let mut mesh = triangle();
    (mesh.uvs, mesh.second_uvs) = (vec![Vec2::ZERO, Vec2::X, Vec2::Y], vec![Vec2::ONE; 3]);
    (mesh.normals, mesh.tangents) = (vec![Vec3::Z; 3], vec![Vec4::new(0.0, 1.0, 0.0, -1.0); 3]);
    mesh.material = Some(builder.add_material(material.clone()));
    builder.add_mesh(mesh.clone());

    let again = read_back(&builder.clone().build().unwrap());
    builder.material_mut("paint").unwrap().unlit = true;
    assert!(read_back(&builder.build().unwrap()).materials()[0].unlit);
    let (found, transform) = (&again.meshes()[0], again.materials()[0].normal_mapping.transform);
    assert_eq!(
        (&found.uvs, &found.second_uvs, &found.tangents),
        (&mesh.uvs, &mesh.second_uvs, &mesh.tangents)
    );
    assert!(
        std::mem::replace(&mut material.normal_mapping.transform, transform)
            .abs_diff_eq(transform, 1e-5)
    );
    assert_eq!((again.materials(), again.textures()), (&[material][..], &[texture][..]));
}
