//! A character's own blended parts.

use throng::glam::{Vec3, Vec4};
use throng::*;

use crate::panel::*;
use crate::studio::*;

/// Half-clear sheets, each a height, a material's number and a colour.
fn layers(sheets: &[(f32, usize, Vec3)], is_one_mesh: bool) -> Rig {
    let (mut builder, mut material) = (RigBuilder::new("layers"), Material::default());
    (material.alpha, material.base_color.w) = (AlphaMode::Blend, 0.5);
    let materials = [(); 2].map(|()| builder.add_material(material.clone()));
    let mut meshes = Vec::<Mesh>::new();
    for &(z, material, color) in sheets {
        let mut own = sheet(z);
        (own.material, own.colors) =
            (Some(materials[material]), vec![color.extend(1.0); own.uvs.len()]);
        let Some(all) = meshes.last_mut().filter(|_| is_one_mesh) else {
            meshes.push(own);
            continue;
        };
        all.indices.extend(own.indices.iter().map(|index| index + all.positions.len() as u32));
        all.positions.extend(own.positions);
        all.normals.extend(own.normals);
        all.uvs.extend(own.uvs);
        all.colors.extend(own.colors);
    }
    meshes.into_iter().for_each(|mesh| builder.add_mesh(mesh));
    builder.build().unwrap()
}

#[test]
fn layers_are_drawn_from_the_inside_out_whatever_their_order() {
    let sheets = [(0.1, 0, Vec3::X), (-0.1, 0, Vec3::Z), (0.0, 1, Vec3::Y)];
    for is_one_mesh in [false, true] {
        let expected = Vec3::new(0.5, 0.25, 0.125) + 0.875 * SHEEN;
        expect_every_way(&layers(&sheets, is_one_mesh), &even_light(), 0.0, expected);
    }
}

/// Red and solid on the left, and half clear on the right.
fn half_solid() -> Rig {
    panel(|builder, material, _| {
        material.alpha = AlphaMode::Blend;
        material.base_color_texture =
            paint(builder, [64, 1], |x, _| [255, 0, 0, [255, 128][x as usize / 32]]);
    })
}

#[test]
fn where_a_blended_texture_is_solid_it_hides_what_is_drawn_later() {
    for (poses, level_error) in [(Poses::Cpu, 0.0), (Poses::Gpu, 0.0), (Poses::Gpu, 1e6)] {
        let mut studio = Studio::with(options(|options| options.level_error = level_error));
        let (hair, veil) =
            (studio.add(half_solid()), studio.add(layers(&[(-2.0, 0, Vec3::Y)], true)));
        // The veil's character is the nearer, and so the later, but its sheet is behind.
        let frame = Frame::from_iter([hair, veil.with_position(Vec3::Z)]);
        studio.shoot(poses, &frame, front()).expect(-0.5, 0.0, Vec3::X + SHEEN);

        let faded = Frame::from_iter([hair.with_tint(Vec4::ONE.with_w(0.5))]);
        let [whole, faded] = [Frame::from_iter([hair]), faded].map(|frame| {
            let shot = studio.shoot(poses, &frame, front());
            [-0.5, 0.5].map(|x| (shot.at(x, 0.0).w * 100.0).round())
        });
        assert_eq!((whole, faded), ([100.0, 50.0], [50.0, 25.0]));
    }
}

#[test]
fn only_the_built_in_shaders_put_its_solid_places_in_the_depth_phase() {
    let own = include_bytes!("../host/shaders/compiled/tangents.frag.spv");
    let own = FragmentShader::from_spirv("tangents", own).unwrap();
    let mut studio = Studio::new();
    let (hair, veil) = (studio.add(half_solid()), studio.add(layers(&[(-1.0, 0, Vec3::Y)], true)));
    let frame = Frame::from_iter([hair.with_views(1), veil.with_views(2)]);
    let views = [1, 2].map(|mask| front().with_mask(mask));
    let (depth, blended) =
        (PipelineDesc::depth(hdr()), studio.pipeline(PipelineDesc::blended(hdr())));
    for (desc, is_hidden) in [(depth.clone(), true), (depth.with_fragment_shader(own), false)] {
        let depth = studio.pipeline(desc);
        for poses in BOTH {
            let mut target = studio.target(&front(), hdr());
            studio.submit(poses, &frame, &views, &mut target, &[(0, &depth), (1, &blended)]);
            let shot = Shot::of(&target);
            assert_eq!([-0.5, 0.5].map(|x| shot.at(x, 0.0).y < 0.25), [is_hidden, false]);
        }
    }
}
