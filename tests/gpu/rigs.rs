//! Many rigs in one crowd: what they cost, what happens when they do not fit, and replacing one.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use throng::glam::{Quat, Vec3};
use throng::*;

use crate::studio::*;

fn colored(color: Vec3) -> Rig {
    card(|_, material, _| material.base_color = color.extend(1.0))
}

#[test]
fn unused_rigs_cost_no_draws_and_no_buffers_and_change_no_pixel() {
    let view = camera(Vec3::new(0.0, 3.0, 12.0), Vec3::ZERO, [96; 2]);
    let [(alone, alone_stats), (among, stats)] = [0, 30].map(|others| {
        let mut studio = Studio::new();
        (0..others).for_each(|_| _ = studio.add(mannequin()));
        let frame = walkers(studio.add(mannequin()), 100);
        (0..others).for_each(|_| _ = studio.add(plain_card()));
        (studio.shoot(Poses::Gpu, &frame, view), studio.stats(Poses::Gpu))
    });
    assert_eq!((stats.draw_calls, stats.buffers), (alone_stats.draw_calls, alone_stats.buffers));
    assert!(alone.covered() > 500 && alone.pixels == among.pixels);
}

#[test]
fn a_late_rig_shares_its_poses_as_well_as_the_first() {
    // Room for the walk of a few rigs, and far from all clips of all of them.
    let mut studio = Studio::with(options(|options| options.pose_budget = 1 << 20));
    let all = [(); 16].map(|()| studio.add(mannequin()));
    let view = camera(Vec3::new(0.0, 30.0, 60.0), Vec3::ZERO, [128; 2]);
    let [first, last] = [all[0], all[15]].map(|one| {
        let shot = studio.shoot(Poses::Gpu, &walkers(one, 2000), view);
        let counts = studio.counts();
        assert_eq!((counts.own_poses, counts.over_budget), (0, 0));
        shot
    });
    assert!(first.covered() > 500 && first.pixels == last.pixels);
}

#[test]
fn a_picture_does_not_depend_on_earlier_frames() {
    let view = camera(Vec3::new(0.0, 8.0, 20.0), Vec3::ZERO, [128; 2]);
    let [fresh, used] = [0, 3].map(|earlier| {
        let mut studio = Studio::with(options(|options| options.pose_budget = 100_000));
        let all = [(); 3].map(|()| studio.add(mannequin()));
        let frame = |shift: usize| -> Frame {
            let each = walkers(all[0], 300);
            let varied = each.characters().iter().enumerate().map(|(i, state)| {
                let clip = ClipId::new((i % 2 + shift) % mannequin().clips().len());
                let layer = Layer::new(clip, state.layers()[0].time());
                state.with_rig(all[i % (3 - shift / 2)].rig()).with_layers([layer])
            });
            varied.collect()
        };
        (1..=earlier).for_each(|shift| _ = studio.shoot(Poses::Gpu, &frame(shift), view));
        studio.shoot(Poses::Gpu, &frame(0), view)
    });
    assert!(fresh.covered() > 1000 && fresh.pixels == used.pixels);
}

#[test]
fn baked_clips_may_fill_several_buffers() {
    // Some 3 MiB of rows each.
    let heavy = Arc::new(card(|builder, _, _| {
        let sway =
            |key: usize| (key as f32 / 1000.0, Quat::from_rotation_z((key % 2) as f32 / 10.0));
        let tracks = Vec::from_iter((0..50).map(|_| {
            let joint = builder.add_joint("", None, Transform::IDENTITY);
            Track::rotation(joint, Keys::linear((0..4000).map(sway)))
        }));
        builder.add_clip(Clip::new("heavy", tracks));
    }));
    let mut studio = Studio::new();
    let all = [(); 46].map(|()| studio.add(heavy.clone()));
    let frame = Frame::from_iter([
        all[0].with_layers(slid(0.5)).with_position(Vec3::Y),
        all[45].with_layers(slid(1.5)),
        all[45].with_layers([slid(1.0)[0], slid(3.0)[0]]).with_position(Vec3::new(-3.0, -1.0, 0.0)),
    ]);
    let shot = studio.shoot(Poses::Gpu, &frame, front());
    assert_eq!([(0.5, 1.0), (1.5, 0.0), (-1.0, -1.0)].map(|(x, y)| shot.at(x, y).w), [1.0; 3]);
    assert_eq!((shot.covered(), studio.counts().own_poses), (3 * 256, 1));
    assert!(studio.crowd.stats().gpu_bytes > 128 << 20);
}

#[test]
fn morphed_rigs_share_a_buffer_and_keep_their_own_deltas() {
    let mut studio = Studio::new();
    let frame = Frame::from_iter([Vec3::X, Vec3::NEG_Y].map(|by| {
        studio.add(card(|builder, _, mesh| {
            let deltas = (0..4).map(|vertex| MorphDelta::new(vertex, by, Vec3::ZERO)).collect();
            mesh.morphs = vec![MorphTarget::new(builder.add_morph("shift", 1.0), deltas)];
        }))
    }));
    let shot = studio.shoot(Poses::Gpu, &frame, front());
    assert_eq!((shot.at(1.0, 0.0).w, shot.at(0.0, -1.0).w, shot.covered()), (1.0, 1.0, 512));
}

#[test]
fn the_limit_counts_rigs_and_one_past_it_waits_for_room() {
    let (mut studio, rig) = (Studio::new(), Arc::new(plain_card()));
    let all = Vec::from_iter((0..=MAX_RIGS).map(|_| studio.add(rig.clone())));
    let frame = Frame::from_iter([all[MAX_RIGS - 1], all[MAX_RIGS].with_position(Vec3::Y)]);
    let outcome = |studio: &mut Studio| {
        (
            studio.shoot(Poses::Gpu, &frame, front()).covered(),
            studio.counts().uninstalled_characters,
        )
    };
    assert_eq!(outcome(&mut studio), (256, 1));
    let error = studio.crowd.install(&studio.rigs, all[MAX_RIGS].rig()).unwrap_err();
    assert_eq!(error.to_string(), "rigs in a crowd (`MAX_RIGS`): 4097 is over the limit of 4096");
    studio.rigs.remove(all[0].rig());
    assert_eq!(outcome(&mut studio), (512, 0));
}

/// Counts the messages that name the rig "too wide".
struct Warnings(AtomicUsize);

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let names_it = record.args().to_string().contains("\"too wide\"");
        self.0.fetch_add(names_it.into(), Relaxed);
    }

    fn flush(&self) {}
}

#[test]
fn a_rig_that_does_not_fit_is_named_once_and_harms_nobody() {
    static WARNINGS: Warnings = Warnings(AtomicUsize::new(0));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let mut builder = RigBuilder::new("too wide");
    builder.options_mut().levels_of_detail = false;
    builder.options_mut().limits.texture_size = 20_000;
    let (mut material, mut mesh) = (Material::default(), square("card"));
    let texture = Texture::new(20_000, 1, vec![255; 80_000]);
    material.base_color_texture = Some(builder.add_texture(texture));
    mesh.material = Some(builder.add_material(material));
    builder.add_mesh(mesh);

    let mut studio = Studio::new();
    let (misfit, other) = (studio.add(builder.build().unwrap()), studio.add(plain_card()));
    assert_eq!(studio.shoot(Poses::Gpu, &Frame::from_iter([misfit]), front()).covered(), 0);
    assert_eq!(studio.counts().uninstalled_characters, 1);
    for _ in 0..3 {
        let passing = studio.add(plain_card());
        let frame = Frame::from_iter([misfit, other.with_position(Vec3::Y), misfit]);
        assert_eq!(studio.shoot(Poses::Gpu, &frame, front()).covered(), 256);
        let counts = studio.counts();
        assert_eq!((counts.uninstalled_characters, counts.invalid_characters), (2, 0));
        assert_eq!((counts.views[0].drawn, counts.views[0].culled), (1, 0));
        studio.rigs.remove(passing.rig());
    }
    assert_eq!(WARNINGS.0.load(Relaxed), 1);
    let error = studio.crowd.install(&studio.rigs, misfit.rig()).unwrap_err().to_string();
    assert_eq!(error, "pixels along a texture's side: 20000 is over the limit of 16384");
}

#[test]
fn a_rig_installed_ahead_is_not_installed_again() {
    let mut studio = Studio::new();
    let (one, gone) = (studio.add(mannequin()), studio.add(plain_card()));
    studio.rigs.remove(gone.rig());
    assert!(matches!(studio.crowd.install(&studio.rigs, gone.rig()), Err(RenderError::NoSuchRig)));
    let empty = studio.crowd.stats().gpu_bytes;
    studio.crowd.install(&studio.rigs, one.rig()).unwrap();
    let held = studio.crowd.stats().gpu_bytes;
    studio.crowd.install(&studio.rigs, one.rig()).unwrap();
    studio.prepare(Poses::Gpu, &Frame::new(), &[]).submit().unwrap();
    let stats = studio.crowd.stats();
    assert!(held > empty);
    assert_eq!((stats.gpu_bytes, stats.buffer_growths), (held, 0));
}

#[test]
fn installing_leaves_a_prepared_frame_as_it_was() {
    let mut studio = Studio::new();
    let frame = Frame::from_iter([studio.add(colored(Vec3::X)).with_layers(slid(1.0))]);
    let (id, opaque) = (frame.characters()[0].rig(), studio.pipeline(PipelineDesc::opaque(hdr())));
    let commands = studio.prepare(Poses::Gpu, &frame, &[front()]);
    studio.rigs.replace(id, mannequin());
    studio.crowd.install(&studio.rigs, id).unwrap();
    let mut target = studio.target(&front(), hdr());
    target.pass(&commands, |pass| studio.crowd.draw(pass, &commands, 0, &opaque)).unwrap();
    commands.submit().unwrap();
    Shot::of(&target).expect(1.0, 0.0, Vec3::X + SHEEN);
}

#[test]
fn both_renderers_follow_a_replaced_rig() {
    for poses in BOTH {
        let mut studio = Studio::new();
        let one = studio.add(colored(Vec3::X)).with_layers(slid(1.0));
        let frame = Frame::from_iter([one]);
        studio.shoot(poses, &frame, front()).expect(1.0, 0.0, Vec3::X + SHEEN);
        studio.rigs.replace(one.rig(), mannequin());
        assert_eq!(studio.shoot(poses, &frame, front()).at(1.0, -0.25).w, 0.0);
        studio.rigs.replace(one.rig(), colored(Vec3::Z));
        studio.shoot(poses, &frame, front()).expect(1.0, 0.0, Vec3::Z + SHEEN);
    }
}
