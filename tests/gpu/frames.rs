//! Many frames: in flight together, and one after another for a long time.

use throng::glam::Vec3;
use throng::*;

use crate::studio::*;

#[test]
fn frames_submitted_back_to_back_each_show_their_own_pose() {
    for poses in BOTH {
        let mut studio = Studio::new();
        let one = studio.add(plain_card());
        let opaque = studio.pipeline(PipelineDesc::opaque(hdr()));
        let x = |number: usize| number as f32 * 0.5 - 1.5;
        let targets = Vec::from_iter((0..7).map(|number| {
            // Enough characters to keep the GPU behind, in numbers that make buffers grow on the way.
            let state = one.with_position(Vec3::X * -1.5).with_layers(slid(x(number) + 1.5));
            let frame = std::iter::repeat_n(state, 300 + 150 * (number / 3)).collect();
            let mut target = studio.target(&front(), hdr());
            studio.submit(poses, &frame, &[front()], &mut target, &[(0, &opaque)]);
            target
        }));
        for (number, shot) in targets.iter().map(Shot::of).enumerate() {
            let edges = [-0.45, 0.45].map(|edge| shot.at(x(number) + edge, 0.0).w);
            assert_eq!((shot.covered(), edges), (256, [1.0; 2]), "{poses:?}, frame {number}");
        }
    }
}

/// Runs alone in a process of its own, since other tests' memory would count.
#[cfg(target_os = "linux")]
#[test]
fn a_thousand_frames_of_large_uploads_hold_flat_memory() {
    if std::env::var_os("THRONG_TEST_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone.arg("a_thousand_frames").env("THRONG_TEST_ALONE", "1").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(output.status.success() && said.contains("1 passed"), "{said}");
    }
    let resident_mib = || {
        let pages = std::fs::read_to_string("/proc/self/statm").unwrap();
        pages.split(' ').nth(1).unwrap().parse::<usize>().unwrap() / 256
    };
    // About a megabyte a frame each.
    for (poses, count) in [(Poses::Cpu, 800), (Poses::Gpu, 8000)] {
        let mut studio = Studio::new();
        let frame = walkers(studio.add(mannequin()), count);
        let mut settled = 0;
        for number in 0..1000 {
            let commands = studio.prepare(poses, &frame, &[]);
            studio.gpu.submit(commands).unwrap();
            settled = if number == 100 { resident_mib() } else { settled };
        }
        assert!(
            resident_mib() < settled + 24,
            "{poses:?}: from {settled} to {} MiB",
            resident_mib()
        );
    }
}

#[test]
fn a_new_device_rebuilds_from_the_same_rigs() {
    let mut first = Studio::new();
    let frame = walkers(first.add(mannequin()), 9);
    let view = camera(Vec3::new(0.0, 3.0, 6.0), Vec3::ZERO, [96; 2]);
    let before = BOTH.map(|poses| first.shoot(poses, &frame, view));

    let mut second = Studio::new();
    second.rigs = first.rigs.clone();
    let foreign = first.pipeline(PipelineDesc::opaque(hdr()));
    drop(first);
    for (poses, before) in BOTH.into_iter().zip(before) {
        assert!(
            before.covered() > 300 && second.shoot(poses, &frame, view).pixels == before.pixels
        );
    }
    let commands = second.prepare(Poses::Gpu, &frame, &[view]);
    let drawn = second
        .target(&view, hdr())
        .pass(&commands, |pass| second.crowd.draw(pass, &commands, 0, &foreign));
    assert!(matches!(drawn, Err(RenderError::OtherDevice)));
    commands.submit().unwrap();
}
