//! `Crowd`: its uploads, its counts, its rigs and bad input.

use throng::glam::{Quat, Vec3, Vec4};
use throng::*;

use crate::studio::*;

#[test]
fn a_character_uploads_sixty_bytes_or_with_four_layers_eighty_eight() {
    let mut studio = Studio::new();
    let one = studio.add(plain_card());
    // Extensions also take a word for every 4,096 characters.
    for (layers, bytes) in [(0, 600_000), (1, 600_000), (2, 600_000), (3, 800_012), (4, 880_012)] {
        let frame =
            std::iter::repeat_n(one.with_layers((0..layers).flat_map(|i| slid(i as f32))), 10_000)
                .collect();
        studio.prepare(Poses::Gpu, &frame, &[]).submit().unwrap();
        assert_eq!(studio.crowd.stats().upload_bytes, bytes);
    }
}

#[test]
fn draws_do_not_grow_with_the_crowd_and_counts_add_up() {
    let mut studio = Studio::new();
    let one = studio.add(mannequin());
    let view = camera(Vec3::new(0.0, 2.0, 0.0), Vec3::NEG_Z * 20.0, [128; 2]);
    let [few, many] = [4, 9000].map(|count| {
        studio.shoot(Poses::Gpu, &walkers(one, count), view);
        studio.crowd.stats().draw_calls
    });
    assert_eq!(few, many);
    let seen = studio.counts().views[0];
    let triangles = seen
        .levels()
        .iter()
        .zip(mannequin().level_triangle_counts())
        .map(|(count, each)| count * each);
    assert_eq!((seen.drawn + seen.culled, seen.triangles as usize), (9000, triangles.sum()));
    assert!(seen.drawn > 1000 && seen.culled > 4500, "{seen:?}");
}

#[test]
fn lists_keep_frame_order() {
    let mut studio = Studio::new();
    let one = studio.add(plain_card()).with_scale(Vec3::splat(0.25));
    // All at one depth, where the last one drawn wins. Four layers put them in every chunk's extensions.
    let layers = |i: usize| [slid((i % 4) as f32)[0]; 4];
    let frame = (0..9000)
        .map(|i| one.with_layers(layers(i)).with_tint(Vec4::splat(f32::from(i >= 8996))))
        .collect();
    let shot = studio.shoot(Poses::Gpu, &frame, front());
    [0.0, 0.25, 0.5, 0.75].into_iter().for_each(|x| shot.expect(x, 0.0, Vec3::ONE + SHEEN));
}

#[test]
fn counts_arrive_by_themselves_and_skip_a_cancelled_frame() {
    let mut studio = Studio::new();
    let one = studio.add(plain_card());
    for count in 1..=6 {
        let commands =
            studio.prepare(Poses::Gpu, &std::iter::repeat_n(one, count).collect(), &[front()]);
        studio.gpu.submit(commands).unwrap();
        studio.gpu.wait().unwrap();
    }
    let counts = studio.crowd.counts().clone();
    assert!(
        (3..6).contains(&counts.frame) && counts.views[0].drawn as u64 == counts.frame,
        "{counts:?}"
    );
    studio.counts();
    studio.prepare(Poses::Gpu, &Frame::from_iter([one]), &[front()]).cancel();
    assert_eq!(studio.counts().frame, 6);
    assert_eq!(studio.shoot(Poses::Gpu, &Frame::from_iter([one]), front()).covered(), 256);
}

#[test]
fn an_invalid_character_is_counted_and_harms_nobody() {
    let mut studio = Studio::new();
    let one = studio.add(plain_card());
    let mut others = studio.rigs.clone();
    let bad = [
        one.with_position(Vec3::NAN),
        one.with_scale(Vec3::new(1.0, f32::INFINITY, 1.0)),
        one.with_rotation(Quat::from_vec4(Vec4::ZERO)),
        one.with_tint(Vec4::NAN),
        one.with_layers(slid(f32::NAN)),
        one.with_layers(slid(f32::NEG_INFINITY)),
        one.with_layers([slid(0.0)[0].with_weight(f32::NAN)]),
        one.with_layers([Layer::new(ClipId::new(1), 0.0)]),
        one.with_layers([slid(0.0)[0].with_mask(MaskId::new(0))]),
        one.with_rig(others.add(plain_card())),
        one,
    ];
    let extreme =
        [one.with_position(Vec3::MAX), one.with_scale(Vec3::ZERO), one.with_layers(slid(f32::MAX))];
    let mut frame: Frame =
        bad.into_iter().chain(extreme).chain([one.with_position(Vec3::Y)]).collect();
    frame.extras_mut(bad.len() - 1).hidden_meshes.push(MeshId::new(7));
    for poses in BOTH {
        let shot = studio.shoot(poses, &frame, front());
        assert_eq!((shot.covered(), shot.at(0.0, 1.0).w), (256, 1.0));
    }
    assert_eq!(
        (studio.crowd.stats().invalid_characters, studio.counts().invalid_characters),
        (bad.len(), bad.len())
    );
}

#[test]
fn limits_and_calls_out_of_order_are_named_and_leave_it_usable() {
    let mut studio = Studio::new();
    let (one, opaque) = (studio.add(plain_card()), studio.pipeline(PipelineDesc::opaque(hdr())));
    let (commands, mut target) = (studio.gpu.begin().unwrap(), studio.target(&front(), hdr()));
    let mut refusal = |crowd: &Crowd, view| {
        target.pass(&commands, |pass| crowd.draw(pass, &commands, view, &opaque)).unwrap_err()
    };
    assert_eq!(refusal(&studio.crowd, 0).to_string(), "call `prepare` before `draw`");
    studio.crowd.prepare(&commands, &studio.rigs, &Frame::new(), &[front()]).unwrap();
    assert_eq!(refusal(&studio.crowd, 1).to_string(), "there is no view 1; 1 were prepared");

    let mut huge = Frame::new();
    huge.fill(MAX_CHARACTERS + 1, |_| one);
    let error = studio.crowd.prepare(&commands, &studio.rigs, &huge, &[front()]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "characters (`MAX_CHARACTERS`): 1900001 is over the limit of 1900000"
    );
    let error = studio
        .crowd
        .prepare(&commands, &studio.rigs, &Frame::new(), &[front(); MAX_VIEWS + 1])
        .unwrap_err();
    assert!(error.to_string().contains("MAX_VIEWS"));
    commands.submit().unwrap();
    assert_eq!(studio.shoot(Poses::Gpu, &Frame::new(), front()).covered(), 0);
    assert_eq!(studio.shoot(Poses::Gpu, &Frame::from_iter([one]), front()).covered(), 256);
}

#[test]
fn rigs_come_and_go_while_running() {
    let mut studio = Studio::new();
    let colored = |color: Vec3| card(|_, material, _| material.base_color = color.extend(1.0));
    let mut passing = studio.add(colored(Vec3::X));
    let staying = studio.add(colored(Vec3::Y)).with_layers(slid(1.0));
    let mut held = Vec::new();
    for round in 0..6 {
        let gone = passing;
        studio.rigs.remove(gone.rig());
        passing = if round % 2 == 0 {
            studio.add(mannequin()).with_views(0)
        } else {
            studio.add(colored(Vec3::Z))
        };
        let shot = studio.shoot(
            Poses::Gpu,
            &Frame::from_iter([gone.with_position(Vec3::Y), passing, staying]),
            front(),
        );
        shot.expect(1.0, 0.0, Vec3::Y + SHEEN);
        shot.expect(0.0, 0.0, if round % 2 == 0 { Vec3::ZERO } else { Vec3::Z + SHEEN });
        assert_eq!((shot.at(0.0, 1.0).w, studio.counts().invalid_characters), (0.0, 1));
        held.push(studio.crowd.stats().gpu_bytes);
    }
    assert_eq!(held[3], held[5]);
}
