//! Phases, shadows, ghosts and what a character can hide.

use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Affine3A, Vec3, Vec4};
use throng::sdl3::gpu::TextureFormat;
use throng::*;

use crate::studio::*;

/// Its left half is a hole.
fn half_card() -> Rig {
    card(|builder, material, _| {
        let mut texture = Texture::new(2, 1, vec![255, 255, 255, 0, 255, 255, 255, 255]);
        texture.nearest = true;
        (material.base_color_texture, material.alpha) =
            (Some(builder.add_texture(texture)), AlphaMode::Mask(0.5));
    })
}

#[test]
fn a_character_off_screen_casts_a_shadow_with_its_holes() {
    for poses in BOTH {
        let mut studio = Studio::new();
        let wall = studio.add(plain_card()).with_scale(Vec3::splat(4.0));
        // Five metres up and out, and so also in front of the light's near plane.
        let caster = studio.add(half_card()).with_position(Vec3::new(0.0, 5.0, 5.0));
        let light = look_at_mat4(Vec3::new(0.0, 3.0, 3.0), Vec3::ZERO, Vec3::Y);
        let light =
            View::new(light, directx::orthographic(-2.0, 2.0, -2.0, 2.0, 0.0, 10.0), [256; 2])
                .with_depth_clamp(true);
        let depth_only = Targets::depth_only(TextureFormat::D32Float);
        let mut map = studio.target(&light, depth_only.clone());
        (studio.look.sun_direction, studio.look.sun_color) = (Vec3::new(0.0, 1.0, 1.0), Vec3::ONE);
        studio.look.shadow_map = Some(ShadowMap::new(map.depth().unwrap(), &light));

        let (frame, depth) =
            (Frame::from_iter([wall, caster]), studio.pipeline(PipelineDesc::depth(depth_only)));
        studio.submit(poses, &frame, &[front(), light], &mut map, &[(1, &depth)]);
        let shot = studio.shoot(poses, &frame, front());
        shot.expect(0.25, 0.0, Vec3::ONE + SHEEN);
        for x in [-0.25, 1.0] {
            shot.expect(x, 0.0, Vec3::splat(1.0 + SHEEN + 0.707 + 0.013));
        }
    }
}

#[test]
fn a_depth_pre_pass_changes_nothing() {
    let mut studio = Studio::new();
    studio.look = Look::default();
    let frame = walkers(studio.add(mannequin()), 16);
    let view = camera(Vec3::new(0.3, 2.0, 6.0), Vec3::ZERO, [96; 2]);
    let mut equal = PipelineDesc::opaque(hdr());
    equal.depth_compare = sdl3::gpu::CompareOp::Equal;
    let (depth, equal) = (studio.pipeline(PipelineDesc::depth(hdr())), studio.pipeline(equal));
    for poses in BOTH {
        let mut target = studio.target(&view, hdr());
        studio.submit(poses, &frame, &[view], &mut target, &[(0, &depth)]);
        assert_eq!(Shot::of(&target).covered(), 0);
        studio.submit(poses, &frame, &[view], &mut target, &[(0, &depth), (0, &equal)]);
        assert!(Shot::of(&target).pixels == studio.shoot(poses, &frame, view).pixels);
    }
}

#[test]
fn blended_characters_are_drawn_from_the_back_whatever_their_order() {
    let mut studio = Studio::new();
    let glass = studio.add(card(|_, material, _| {
        (material.alpha, material.base_color.w) = (AlphaMode::Blend, 0.5)
    }));
    let pane = |color: Vec3, z: f32| glass.with_tint(color.extend(1.0)).with_position(Vec3::Z * z);
    let frame = Frame::from_iter([pane(Vec3::Y, 0.0), pane(Vec3::X, 1.0), pane(Vec3::Z, -1.0)]);
    for poses in BOTH {
        studio.shoot(poses, &frame, front()).expect(
            0.0,
            0.0,
            Vec3::new(0.5, 0.25, 0.125) + 0.875 * SHEEN,
        );
    }
    // Past the limit, the nearest is still last, and nobody is missing.
    studio.crowd.set_options(options(|options| options.sorted_blended = 1));
    let pixel = studio.shoot(Poses::Gpu, &frame, front()).at(0.0, 0.0);
    assert!((pixel.x - 0.5 - 0.875 * SHEEN).abs() < 0.01 && pixel.w == 0.875, "{pixel}");
    assert_eq!((studio.counts().views[0].drawn, studio.counts().views[0].triangles), (3, 6));
}

#[test]
fn ghosts_are_translucent_and_highlights_glow() {
    let mut studio = Studio::new();
    (studio.look.ghost_opacity, studio.look.highlight_color) = (0.25, Vec3::Y * 2.0);
    let one = studio.add(plain_card());
    let frame = Frame::from_iter([
        one.with_ghost(true)
            .with_position(Vec3::new(0.5, 0.0, 1.0))
            .with_tint(Vec4::new(0.0, 0.0, 1.0, 1.0)),
        one.with_tint(Vec4::new(1.0, 0.0, 0.0, 1.0)),
        one.with_highlighted(true).with_position(Vec3::Y * 1.5),
    ]);
    for poses in BOTH {
        let shot = studio.shoot(poses, &frame, front());
        shot.expect(0.25, 0.0, Vec3::new(0.75, 0.0, 0.25) + SHEEN);
        assert_eq!(shot.at(0.75, 0.0).w, 0.25);
        shot.expect(0.0, 1.5, Vec3::new(1.0, 1.5, 1.0) + SHEEN);
    }
}

#[test]
fn a_silhouette_shows_only_where_the_world_hides_a_character() {
    let mut studio = Studio::new();
    studio.look.silhouette_color = Vec3::Z;
    let wall = studio
        .add(plain_card())
        .with_views(1)
        .with_position(Vec3::new(2.0, 0.0, 3.0))
        .with_scale(Vec3::splat(4.0));
    let hero = studio
        .add(mannequin())
        .with_views(2)
        .with_position(Vec3::NEG_Y * 1.8)
        .with_scale(Vec3::splat(2.0));
    let hero = hero.with_layers([Layer::new(ClipId::new(2), 0.2)]);
    let views = [front().with_mask(1), front().with_mask(2)];
    let [opaque, silhouette] =
        [PipelineDesc::opaque, PipelineDesc::silhouette].map(|desc| studio.pipeline(desc(hdr())));
    for poses in BOTH {
        let mut target = studio.target(&front(), hdr());
        studio.submit(
            poses,
            &Frame::from_iter([wall, hero]),
            &views,
            &mut target,
            &[(0, &opaque), (1, &silhouette), (1, &opaque)],
        );
        let alone = studio.shoot(poses, &Frame::from_iter([hero]), front());
        assert!(alone.covered() > 300);
        for (index, (found, alone)) in
            Shot::of(&target).pixels.iter().zip(&alone.pixels).enumerate()
        {
            match (index % SIDE as usize >= 32, alone.w > 0.0) {
                (true, true) => assert_eq!(*found, Vec4::new(0.0, 0.0, 1.0, 1.0)),
                (true, false) => assert!(found.x > 1.0),
                (false, _) => assert_eq!(found, alone),
            }
        }
    }
}

#[test]
fn extras_change_only_their_own_character() {
    let mut studio = Studio::new();
    let one = studio.add(card(|builder, _, mesh| {
        let lift = builder.add_morph("lift", 0.0);
        mesh.morphs = vec![MorphTarget::new(
            lift,
            Vec::from_iter((0..4).map(|v| MorphDelta::new(v, Vec3::Y, Vec3::ZERO))),
        )];
        // Past the first word of hidden bits.
        for _ in 0..40 {
            builder.attach_mesh(square("props"), JointId::new(0));
        }
    }));
    let mut frame: Frame = (0..4)
        .map(|i| one.with_position(Vec3::X * (i as f32 - 1.5)).with_scale(Vec3::splat(0.5)))
        .collect();
    frame.extras_mut(0).hidden_meshes.extend((0..41).map(MeshId::new));
    frame.extras_mut(1).hidden_meshes = studio.rigs[one.rig()].meshes_named("props").unwrap();
    frame.extras_mut(1).morph_weights.push((MorphId::new(0), 2.0));
    // Its own place is out of view, and the game's palette brings it in.
    frame.characters_mut()[3] = frame.characters()[3].with_position(Vec3::new(1.5, 20.0, 0.0));
    frame.extras_mut(3).palette.push(Affine3A::from_translation(Vec3::Y * -42.0));
    for poses in BOTH {
        let shot = studio.shoot(poses, &frame, front());
        let seen = [(-0.5, 1.0), (0.5, 0.0), (1.5, -1.0)].map(|(x, y)| shot.at(x, y).w);
        assert_eq!((seen, shot.covered()), ([1.0; 3], 3 * 64), "{poses:?}");
    }
}
