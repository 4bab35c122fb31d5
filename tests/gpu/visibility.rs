//! Occluders and sample points leave characters out, and change no pixel.

use fastrand::Rng;
use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Mat4, Quat, Vec3};
use throng::sdl3::gpu::{CompareOp, SampleCount, TextureFormat};
use throng::*;

use crate::random;
use crate::studio::*;

/// A host's world, for which another crowd stands in.
struct World {
    crowd: Crowd,
    walls: Frame,
}

fn wall(studio: &mut Studio) -> CharacterState {
    studio.add(card(|_, material, _| material.double_sided = true))
}

fn reversed(projection: Mat4) -> Mat4 {
    Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)) * projection
}

impl World {
    fn new(studio: &Studio, walls: Frame) -> Self {
        Self { crowd: Crowd::new(studio.gpu.device(), CrowdOptions::default()).unwrap(), walls }
    }

    /// The first view, with the walls as its occluders.
    fn shoot(
        &mut self,
        studio: &mut Studio,
        frame: &Frame,
        views: &[View],
        (depth, is_reversed): (TextureFormat, bool),
    ) -> Shot {
        let [(mut pre_pass, depth_only), (mut target, opaque)] = [
            (Targets::depth_only(depth), PipelineDesc::depth as fn(_) -> _),
            (Targets::new(TextureFormat::R16g16b16a16Float, depth), PipelineDesc::opaque),
        ]
        .map(|(targets, desc)| {
            let mut desc = desc(targets.clone());
            desc.depth_compare =
                if is_reversed { CompareOp::GreaterOrEqual } else { CompareOp::LessOrEqual };
            (
                studio.target(&views[0], targets).with_reversed_depth(is_reversed),
                studio.pipeline(desc),
            )
        });
        let commands = studio.gpu.begin().unwrap();
        self.crowd.prepare(&commands, &studio.rigs, &self.walls, views).unwrap();
        pre_pass.pass(&commands, |pass| self.crowd.draw(pass, &commands, 0, &depth_only)).unwrap();
        let occluders = Occluders::new(pre_pass.depth().unwrap(), pre_pass.targets()).unwrap();
        let prepare = Prepare::new(views).frame(frame).occluders(0, &occluders);
        studio.crowd.prepare_with(&commands, &studio.rigs, prepare).unwrap();
        let crowds = [&self.crowd, &studio.crowd];
        let draw = |pass: &_| crowds.iter().try_for_each(|it| it.draw(pass, &commands, 0, &opaque));
        target.pass(&commands, draw).unwrap();
        commands.submit().unwrap();
        Shot::of(&target)
    }
}

fn scattered(
    rng: &mut Rng,
    studio: &Studio,
    cast: &[CharacterState],
    count: usize,
    reach: f32,
) -> Frame {
    let mut frame = Frame::new();
    for index in 0..count {
        let one = cast[index % cast.len()];
        let rig = &studio.rigs[one.rig()];
        let layers =
            if rng.u8(..4) > 0 { vec![random::layer(rng, rig)] } else { random::layers(rng, rig) };
        let scale = if rng.bool() { Vec3::ONE } else { random::vector(rng, 1.5) };
        let placed =
            one.with_position(random::vector(rng, reach)).with_rotation(random::rotation(rng, 3.0));
        frame.push(placed.with_layers(layers).with_scale(scale));
        if !rig.parts().is_empty() {
            frame.set_appearance(index, rig.random_appearance(rng.u64(..)));
        }
    }
    frame
}

#[test]
fn random_walls_hide_characters_and_change_no_pixel() {
    let (mut studio, rng) = (Studio::new(), &mut Rng::with_seed(31));
    let cast = [studio.add(mannequin()), studio.add(random::rig(rng, 6, random::Shape::Chain))];
    let (frame, wall) = (scattered(rng, &studio, &cast, 200, 25.0), wall(&mut studio));
    let mut world = World::new(&studio, Frame::new());
    for case in 0..16 {
        world.walls = Frame::from_iter((0..6).map(|_| {
            let turned = wall.with_rotation(random::rotation(rng, 3.0));
            turned.with_position(random::vector(rng, 20.0)).with_scale(Vec3::splat(30.0))
        }));
        let (size, is_reversed) = ([rng.u32(60..200), rng.u32(60..140)], case % 2 == 1);
        let projection = match case % 8 {
            2 | 3 => directx::orthographic(-25.0, 25.0, -25.0, 25.0, 0.0, 90.0),
            _ => directx::perspective(1.0, size[0] as f32 / size[1] as f32, 1.0, 200.0),
        };
        let eye = look_at_mat4(
            random::vector(rng, 1.0).normalize() * 35.0,
            random::vector(rng, 5.0),
            Vec3::Y,
        );
        let view =
            View::new(eye, if is_reversed { reversed(projection) } else { projection }, size);
        let depth = if case < 12 { TextureFormat::D32Float } else { TextureFormat::D16Unorm };
        let [without, with] = [false, true].map(|cull| {
            studio.crowd.set_options(options(|options| options.cull = cull));
            world.shoot(&mut studio, &frame, &[view], (depth, is_reversed))
        });
        assert_eq!(with.differing(&without, 0.0), 0, "case {case}");
        let ViewCounts { drawn, occluded, .. } = studio.counts().views[0];
        assert!(drawn > 0 && occluded > 0, "case {case}: {drawn} drawn, {occluded} hidden");
    }
}

#[test]
fn a_hidden_character_is_not_posed_unless_another_view_sees_it() {
    let mut studio = Studio::with(options(|options| options.pose_error = 0.0));
    let (one, wall) = (studio.add(mannequin()), wall(&mut studio));
    let frame = Frame::from_iter([one.with_position(Vec3::new(0.0, -1.0, -3.0))]);
    let mut world = World::new(&studio, Frame::from_iter([wall.with_scale(Vec3::splat(5.0))]));
    for (views, poses) in [(&[front()][..], 0), (&[front(); 2], 1)] {
        world.shoot(&mut studio, &frame, views, (TextureFormat::D32Float, false));
        let counts = studio.counts();
        let each = Vec::from_iter(counts.views.iter().map(|it| [it.drawn, it.culled, it.occluded]));
        assert_eq!((counts.own_poses, &each[..]), (poses, &[[0, 1, 1], [1, 0, 0]][..views.len()]));
    }
}

#[test]
fn being_hidden_from_the_camera_does_not_change_the_pose_that_casts_a_shadow() {
    let mut studio = Studio::with(options(|options| options.pose_error = 0.005));
    let (one, wall) = (studio.add(plain_card()), wall(&mut studio));
    let one = one.with_scale(Vec3::splat(0.1));
    let frame = Frame::from_iter([one.with_position(Vec3::NEG_Z).with_layers(slid(0.123))]);
    let mut world = World::new(&studio, Frame::from_iter([wall.with_scale(Vec3::splat(5.0))]));
    let sun = camera(Vec3::Z * 1000.0, Vec3::ZERO, [SIDE; 2]);
    world.shoot(&mut studio, &frame, &[front(), sun], (TextureFormat::D32Float, false));
    let counts = studio.counts();
    assert_eq!((counts.views[0].occluded, counts.views[1].drawn, counts.own_poses), (1, 1, 1));
}

#[test]
fn occluders_that_cannot_work_are_refused_by_name() {
    let mut studio = Studio::new();
    let refusal = |result: Result<(), RenderError>| result.unwrap_err().to_string();
    let smooth = studio.target(&front(), hdr().with_samples(SampleCount::MSAA4x));
    let multisampled = Occluders::new(smooth.depth().unwrap(), smooth.targets());
    assert!(refusal(multisampled.map(drop)).contains("multisampled"));

    let world = studio.target(&front(), hdr());
    let occluders = Occluders::new(world.depth().unwrap(), world.targets()).unwrap();
    let views = [front(), camera(Vec3::Z, Vec3::ZERO, [32, 16]), front().with_samples(4)];
    let commands = studio.gpu.begin().unwrap();
    let mut prepare = |view| {
        studio.crowd.prepare_with(
            &commands,
            &studio.rigs,
            Prepare::new(&views).occluders(view, &occluders),
        )
    };
    assert!(refusal(prepare(1)).contains("64x64 pixels do not fit a view of 32x16"));
    assert!(refusal(prepare(99)).contains("no view 99"));
    prepare(0).unwrap();
    let mut target = studio.target(&front(), hdr());
    for (view, desc, cause) in [
        (0, PipelineDesc::silhouette(hdr()), "silhouettes"),
        (2, PipelineDesc::opaque(hdr()), "4 samples"),
    ] {
        let pipeline = studio.pipeline(desc);
        let drawn =
            target.pass(&commands, |pass| studio.crowd.draw(pass, &commands, view, &pipeline));
        assert!(refusal(drawn).contains(cause));
    }
    commands.submit().unwrap();
}

#[test]
fn characters_between_the_samples_are_left_out_and_change_no_pixel() {
    let (mut studio, rng) = (Studio::new(), &mut Rng::with_seed(32));
    studio.look = Look::default();
    let cast = [studio.add(mannequin()), studio.add(Rig::pedestrian()), studio.add(plain_card())];
    let frame = scattered(rng, &studio, &cast, 6000, 150.0);
    for (samples, count) in [(1, SampleCount::NoMultiSampling), (4, SampleCount::MSAA4x)] {
        let targets = hdr().with_samples(count);
        let opaque = studio.pipeline(PipelineDesc::opaque(targets.clone()));
        let (mut covered, mut too_small) = (0, 0);
        for case in 0..8 {
            let eye = random::vector(rng, 1.0).normalize() * random::between(rng, 100.0, 500.0);
            let view = camera(eye, random::vector(rng, 30.0), [rng.u32(90..160), 97])
                .with_samples(samples);
            let [without, with] = [false, true].map(|cull| {
                studio.crowd.set_options(options(|options| options.cull = cull));
                let mut target = studio.target(&view, targets.clone());
                studio.submit(Poses::Gpu, &frame, &[view], &mut target, &[(0, &opaque)]);
                Shot::of(&target)
            });
            assert_eq!(with.differing(&without, 0.0), 0, "{samples} samples, case {case}");
            covered += with.covered();
            too_small += studio.counts().views[0].too_small;
        }
        assert!(covered > 8 * 100 && too_small > 8 * 500, "{covered} pixels, {too_small} left out");
    }
}

#[test]
fn a_character_keeps_its_shape_and_shading_far_from_the_origin() {
    let mut studio = Studio::new();
    studio.look = Look::default();
    let flat = card(|_, _, mesh| mesh.normals.clear());
    let turned = |one: CharacterState| one.with_rotation(Quat::from_rotation_y(0.5));
    let cast = [studio.add(mannequin()), studio.add(flat)].map(turned);
    for poses in BOTH {
        let [near, far] = [Vec3::ZERO, Vec3::new(1e5, 0.0, -1e5)].map(|place| {
            let view = camera(place + Vec3::new(0.0, 1.0, 2.0), place + Vec3::Y, [128; 2]);
            studio.shoot(poses, &Frame::from_iter(cast.map(|one| one.with_position(place))), view)
        });
        assert!(near.covered() > 1000);
        assert_eq!(near.differing(&far, 2e-3), 0, "{poses:?}");
    }
}
