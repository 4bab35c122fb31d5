use throng::Layer;
use throng::glam::Vec3Swizzles;
use throng_viewer::Orbit;

use super::*;
use crate::args::Poses;
use crate::stage::Stage;

fn plain() -> LoadOptions {
    let mut options = LoadOptions::default();
    options.levels_of_detail = false;
    options
}

fn pedestrians(count: usize) -> Wander {
    let mut crowd = Wander::load(&[], RigBuilder::pedestrian, &plain()).unwrap();
    crowd.resize(count);
    crowd
}

#[test]
fn the_measured_speeds_are_those_that_the_clips_were_made_with() {
    let crowd = pedestrians(0);
    let Gaits { idle, walk, run, .. } = crowd.kinds[0].gaits.unwrap();
    assert_eq!(idle.velocity, Vec2::ZERO);
    assert!(walk.velocity.distance(Vec2::Y * 1.4) < 0.05, "{walk:?}");
    assert!(run.velocity.distance(Vec2::Y * 3.8) < 0.15, "{run:?}");
}

#[test]
fn characters_go_the_way_they_face_and_stay_near_home() {
    let mut crowd = pedestrians(100);
    let mut walked = 0.0;
    for _ in 0..6000 {
        let before = crowd.step(0.0).characters().to_vec();
        for (before, after) in before.iter().zip(crowd.step(0.05).characters()) {
            // The chord of an arc lies along the heading at its middle.
            let midway = before.rotation().slerp(after.rotation(), 0.5);
            let moved = midway.inverse() * (after.position() - before.position());
            assert!(moved.x.abs() < 1e-4 && moved.z > -1e-4, "{moved}");
            assert!(after.position().xz().distance(home(after.id() as usize)) < 30.0);
            walked += moved.z;
        }
    }
    assert!(walked > 100.0 * 200.0, "{walked} m in all");
}

#[test]
fn a_change_of_clip_fades_and_then_leaves_one_layer() {
    let (mut crowd, mut fading) = (pedestrians(100), 0);
    let weight = |state: &CharacterState, clip| -> f32 {
        state.layers().iter().filter(|layer| layer.clip() == clip).map(Layer::weight).sum()
    };
    for _ in 0..1000 {
        let before = crowd.step(0.0).characters().to_vec();
        for (before, after) in before.iter().zip(crowd.step(0.02).characters()) {
            for clip in before.layers().iter().chain(after.layers()).map(Layer::clip) {
                assert!((weight(before, clip) - weight(after, clip)).abs() < 0.06, "{after:?}");
            }
            fading += usize::from(after.layers().len() > 1);
        }
    }
    assert!((2000..8000).contains(&fading), "{fading} of 100,000");
}

#[test]
fn a_frame_uploads_only_those_who_changed_their_minds() {
    let mut crowd = pedestrians(2000);
    let mut stage = Stage::new(Poses::Gpu, Default::default(), [8, 8]).unwrap();
    let view = Orbit::new(Vec3::Y, 10.0, 0.3).view([8, 8]);
    let mut upload = |seconds| {
        crowd.advance(seconds);
        let commands = stage.prepare(&crowd.rigs, crowd.cast(), view).unwrap();
        stage.gpu.submit(commands).unwrap();
        stage.drawer.stats().upload_bytes
    };
    let (everybody, step) = (upload(0.0), upload(1.0 / 60.0));
    assert!((1..everybody / 30).contains(&step), "{step} bytes of {everybody}");
    assert_eq!(upload(0.0), 0);
}

#[test]
fn the_size_of_the_crowd_changes_nothing_for_those_in_it() {
    let (mut steady, mut changing) = (pedestrians(50), pedestrians(50));
    for step in 0..200 {
        changing.resize(if step % 40 < 20 { 9000 } else { 50 });
        let pairs = steady.step(0.05).characters().iter().zip(changing.step(0.05).characters());
        for (a, b) in pairs {
            let clips =
                |state: &CharacterState| Vec::from_iter(state.layers().iter().map(Layer::clip));
            assert_eq!((a.id(), a.tint(), clips(a)), (b.id(), b.tint(), clips(b)));
            assert!(a.position().distance(b.position()) < 1e-3, "{a:?} {b:?}");
        }
    }
    assert_eq!(changing.frame.len(), 50);
    let rig = &changing.rigs[changing.kinds[0].rig];
    assert!((0..50).all(|i| changing.frame.appearance(i) == Some(rig.random_appearance(i as u64))));
}

#[test]
fn a_changed_part_is_reloaded_and_a_broken_one_is_reported_once() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let model = include_bytes!("../../../assets/rigs/mannequin.glb");
    write("body.glb", model);
    write("hero.toml", b"model = 'body.glb'");
    let mut crowd =
        Wander::load(&[folder.path().join("hero.toml")], RigBuilder::mannequin, &plain()).unwrap();
    let id = crowd.kinds[0].rig;
    let mut watch = reload::Watch::new(id, &crowd.rigs[id], plain()).unwrap();
    let mut news = || (0..20).filter_map(|_| watch.poll()).collect::<Vec<_>>();
    assert!(news().is_empty());

    write("body.glb", &model[..1000]);
    assert!(matches!(&news()[..], [Err(error)] if error.to_string().contains("body.glb")));
    write("body.glb", model);
    assert!(matches!(news()[..], [Ok(_)]));
    write("hero.toml", b"model = 'late.glb'\nkeep_clips = ['walk', 'run', 'wave']");
    assert!(matches!(news()[..], [Err(_)]));
    write("late.glb", model);
    let (kind, rig) = news().pop().unwrap().unwrap();

    let playing = |crowd: &mut Wander| -> Vec<(String, f32)> {
        crowd.step(0.0);
        let layers = crowd.frame.characters().iter().flat_map(|state| state.layers());
        let name = |clip: throng::ClipId| crowd.rigs[id].clips()[clip.index()].name().to_owned();
        layers.map(|layer| (name(layer.clip()), layer.time())).collect()
    };
    crowd.resize(50);
    let mut expected = playing(&mut crowd);
    expected.retain(|(name, _)| name != "idle");
    crowd.replace(kind, rig);
    assert_eq!(playing(&mut crowd), expected);
}
