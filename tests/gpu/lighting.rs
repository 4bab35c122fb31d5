//! Fog and shadow cascades.

use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Vec3, Vec4};
use throng::sdl3::gpu::{RenderPass, TextureFormat, Viewport};
use throng::*;

use crate::panel::*;
use crate::studio::*;

#[test]
fn fog_thickens_by_each_of_its_curves() {
    let rig = panel(|_, material, _| material.base_color = Vec4::new(1.0 - SHEEN, 0.0, 0.0, 1.0));
    let mut look = even_light();
    // The panel is ten metres away.
    for (fog, clear) in [
        (Fog::linear(Vec3::Z, 4.0, 12.0), 0.25),
        (Fog::linear(Vec3::Z, 11.0, 12.0), 1.0),
        (Fog::linear(Vec3::Z, 1.0, 2.0), 0.0),
        (Fog::exponential(Vec3::Z, 0.05), (-0.5_f32).exp()),
        (Fog::exponential_squared(Vec3::Z, 0.05), (-0.25_f32).exp()),
    ] {
        look.fog = Some(fog);
        expect_every_way(&rig, &look, 0.5, Vec3::Z.lerp(Vec3::new(1.0, SHEEN, SHEEN), clear));
    }

    let mut studio = Studio::new();
    studio.look.fog = Some(Fog::linear(Vec3::ZERO, 0.0, 10.0));
    let frame = Frame::from_iter([studio.add(rig)]);
    let view = camera(Vec3::new(3.0, 0.0, 4.0), Vec3::ZERO, [SIDE; 2]);
    for poses in BOTH {
        studio.shoot(poses, &frame, view).expect(0.0, 0.0, Vec3::new(1.0, SHEEN, SHEEN) / 2.0);
    }
}

#[test]
fn a_point_is_shadowed_by_the_first_cascade_that_holds_it() {
    let cascade = |reach: f32, mask: u16| {
        let slab = directx::orthographic(-reach, reach, -reach, reach, 0.0, 20.0);
        View::new(look_at_mat4(Vec3::Z * 10.0, Vec3::ZERO, Vec3::Y), slab, [64; 2]).with_mask(mask)
    };
    let views = [front().with_mask(1), cascade(0.5, 2), cascade(1.5, 4)];
    let cascades = [(views[1], [64, 64]), (views[2], [0, 0])];
    for poses in BOTH {
        let mut studio = Studio::new();
        let card = studio.add(plain_card());
        let caster = |x: f32, views| card.with_position(Vec3::new(x, 0.0, 5.0)).with_views(views);
        // Each cascade has a caster of its own, which reaches past the middle.
        let frame = Frame::from_iter([
            card.with_scale(Vec3::splat(4.0)).with_views(1),
            caster(0.5, 2),
            caster(-0.5, 4).with_scale(Vec3::new(3.0, 1.0, 1.0)),
        ]);
        let depth_only = Targets::depth_only(TextureFormat::D32Float);
        let mut atlas = Offscreen::new(studio.gpu.device(), [128; 2], depth_only.clone()).unwrap();
        let depth = studio.pipeline(PipelineDesc::depth(depth_only));
        let commands = studio.prepare(poses, &frame, &views);
        let draw = |pass: &RenderPass| {
            (1..).zip(cascades).try_for_each(|(view, (_, [x, y]))| {
                let viewport = Viewport::new(x as f32, y as f32, 64.0, 64.0, 0.0, 1.0);
                studio.gpu.device().set_viewport(pass, viewport);
                studio.draw(poses, (pass, &commands), &views, view, &depth)
            })
        };
        atlas.pass(&commands, draw).unwrap();
        commands.submit().unwrap();

        let map = ShadowMap::new(atlas.depth().unwrap(), &views[1]);
        assert!(map.clone().with_cascades(&[cascades[0]; 5]).is_err());
        studio.look = sun_from(Vec3::Z);
        studio.look.shadow_map = Some(map.with_cascades(&cascades).unwrap());
        let shot = studio.shoot(poses, &frame, views[0]);
        let is_lit = [-1.75, -1.0, -0.25, 0.25, 0.75, 1.25].map(|x| shot.at(x, 0.0).x > 0.5);
        assert_eq!(is_lit, [true, false, true, false, false, true], "{poses:?}");
    }
}

#[test]
fn a_hosts_shader_calls_the_built_in_lighting_and_adds_to_it() {
    let lamp = include_bytes!("../host/shaders/compiled/lamp.frag.spv");
    let lamp = FragmentShader::from_spirv("lamp", lamp).unwrap();
    // Only its own tangents lean it towards the lamp.
    let leaning = panel(|builder, material, mesh| {
        material.normal_texture = paint(builder, [1, 1], |_, _| [128, 218, 218, 255]);
        mesh.tangents = vec![Vec4::new(0.0, -1.0, 0.0, 1.0); mesh.positions.len()];
    });
    let mut studio = Studio::new();
    studio.look = Look::default();
    studio.look.fog = Some(Fog::linear(Vec3::X, 0.0, 20.0));
    let [leaning, plain] = [leaning, plain_card()].map(|rig| studio.add(rig));
    let frame =
        Frame::from_iter([leaning.with_position(Vec3::NEG_X), plain.with_position(Vec3::X)]);
    let own = studio.pipeline(PipelineDesc::opaque(hdr()).with_fragment_shader(lamp));
    for poses in BOTH {
        let (built_in, mut target) =
            (studio.shoot(poses, &frame, front()), studio.target(&front(), hdr()));
        studio.submit(poses, &frame, &[front()], &mut target, &[(0, &own)]);
        for (x, added) in [(-1.0, 0.717 / 2.0), (1.0, 0.0)] {
            Shot::of(&target).expect(x, 0.0, built_in.at(x, 0.0).truncate() + Vec3::Z * added);
        }
    }
}
