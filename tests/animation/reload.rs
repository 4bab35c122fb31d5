//! Replacing a rig under its characters.

use fastrand::Rng;
use throng::glam::{Quat, Vec3};
use throng::{
    Animator, CharacterState, Clip, Extras, Frame, JointChange, JointOverride, Keys, Layer, Mesh,
    Playback, Rig, RigBuilder, RigId, Rigs, SpeedBlend, Track, Transform,
};

const NAMES: [&str; 5] = ["a", "bb", "ccc", "dddd", "eeeee"];

/// A rig with a clip, a mask, a joint, a morph and a mesh for each name, in that order. A clip lasts
/// as many seconds as its name has letters.
fn export(names: &[&str]) -> Rig {
    let mut builder = RigBuilder::new("letters");
    builder.options_mut().levels_of_detail = false;
    for &name in names {
        let seconds = name.len() as f32;
        let joint = builder.add_joint(name, None, Transform::from_translation(Vec3::X * seconds));
        let mesh = Mesh::new(name, vec![Vec3::X, Vec3::Y, Vec3::Z], vec![0, 1, 2]);
        builder.attach_mesh(mesh, joint);
        builder.add_mask(name, [(joint, 1.0)]);
        builder.add_morph(name, 0.0);
        let keys = Keys::linear([(0.0, Vec3::ZERO), (seconds, Vec3::Y)]);
        let mut clip = Clip::new(name, vec![Track::translation(joint, keys)]);
        clip.add_event(name, 0.3);
        builder.add_clip(clip);
    }
    builder.build().unwrap()
}

fn rigs_of(names: &[&str]) -> (Rigs, RigId) {
    let mut rigs = Rigs::new();
    let id = rigs.add(export(names));
    (rigs, id)
}

/// Each layer's clip, mask, time and weight.
fn named(
    rig: &Rig,
    layers: impl IntoIterator<Item = Layer>,
) -> Vec<(&str, Option<&str>, f32, f32)> {
    let name = |layer: Layer| {
        let mask = layer.mask().map(|mask| &*rig.masks()[mask.index()].name);
        (rig.clips()[layer.clip().index()].name(), mask, layer.time(), layer.weight())
    };
    layers.into_iter().map(name).collect()
}

fn locomotion(rig: &Rig) -> SpeedBlend {
    SpeedBlend::new((0..3).map(|speed| (rig.clip(NAMES[speed]).unwrap(), speed as f32)))
}

/// One of the things that a game does, with ids that it has just looked up.
fn act(rng: &mut Rng, animator: &mut Animator, rig: &Rig, kept: &SpeedBlend) {
    let [clip, mask] = [(); 2].map(|()| NAMES[rng.usize(..3)]);
    let (clip, mask) = (rig.clip(clip).unwrap(), rig.mask(mask).unwrap());
    let fade = [0.0, 0.7][rng.usize(..2)];
    match rng.u8(..14) {
        0..3 => animator.play(Playback::looping(clip).with_fade(fade)),
        3 => animator.play(Playback::once(clip).with_fade(fade)),
        4 => animator.play(Playback::by_speed(kept).with_fade(fade)),
        5 => animator.add(Playback::looping(clip).with_mask(mask).with_fade(fade)),
        6 => animator.stop(clip, fade),
        7 => animator.set_weight(clip, rng.f32()),
        8 => animator.set_ground_speed(2.5 * rng.f32()),
        9 => animator.set_time(rng.f64()),
        _ => animator.advance(rig, 0.4 * rng.f32()),
    }
}

#[test]
fn reloads_at_any_moment_change_nothing_that_plays() {
    let original = export(&NAMES);
    let rng = &mut Rng::with_seed(1);
    let exports = [(); 12].map(|()| {
        let mut names = NAMES[..rng.usize(3..=5)].to_vec();
        rng.shuffle(&mut names);
        export(&names)
    });
    for seed in 0..150 {
        let mut rigs = Rigs::new();
        let id = rigs.add(original.clone());
        let (mut steady, mut reloaded) = (Animator::new(), Animator::new());
        let kept = locomotion(&original);
        for step in 0..60 {
            while rng.u8(..5) == 0 {
                rigs.replace(id, exports[rng.usize(..exports.len())].clone()).unwrap();
            }
            let (rig, action) = (&rigs[id], rng.u64(..));
            act(&mut Rng::with_seed(action), &mut steady, &original, &kept);
            act(&mut Rng::with_seed(action), &mut reloaded, rig, &kept);
            let expected = named(&original, steady.layers(&original));
            assert_eq!(named(rig, reloaded.layers(rig)), expected, "run {seed}, step {step}");
            let heard = [(&reloaded, rig), (&steady, &original)]
                .map(|(animator, rig)| animator.events(rig).map(|e| e.name).collect::<Vec<_>>());
            assert_eq!(heard[0], heard[1]);
        }
    }
}

#[test]
fn a_blend_that_is_made_again_after_each_reload_keeps_its_phase() {
    let (mut rigs, id) = rigs_of(&NAMES);
    let mut animator = Animator::new();
    animator.set_ground_speed(1.0);
    for names in [["bb", "ccc", "a"], ["ccc", "a", "bb"], ["a", "ccc", "bb"]] {
        let before = locomotion(&rigs[id]);
        animator.play(&before);
        rigs.replace(id, export(&names));
        animator.play(&before);
        animator.advance(&rigs[id], 0.25);
    }
    assert_eq!(named(&rigs[id], animator.layers(&rigs[id])), [("bb", None, 0.75, 1.0)]);
}

#[test]
fn a_clip_that_is_removed_is_left_out_until_it_returns() {
    let (mut rigs, id) = rigs_of(&["a", "bb"]);
    let mut animator = Animator::new();
    animator.play(rigs[id].clip("a").unwrap());
    for names in [&["ccc", "bb"][..], &["bb", "dddd", "ccc", "eeeee"]] {
        rigs.replace(id, export(names));
        animator.advance(&rigs[id], 0.25);
        assert_eq!(animator.layers(&rigs[id]).count(), 0);
    }
    rigs.replace(id, export(&["bb", "a"]));
    animator.advance(&rigs[id], 0.0);
    assert!(animator.is_playing(rigs[id].clip("a").unwrap()));
    animator.advance(&rigs[id], 0.25);
    assert_eq!(named(&rigs[id], animator.layers(&rigs[id])), [("a", None, 0.25, 1.0)]);
}

#[test]
fn a_removed_rig_cannot_be_replaced() {
    let (mut rigs, id) = rigs_of(&NAMES);
    rigs.remove(id);
    let other = rigs.add(export(&["a"]));
    assert!(rigs.replace(id, export(&NAMES)).is_none());
    assert_eq!(rigs[other].clips().len(), 1);
}

fn extras_of(rig: &Rig, names: &[&str]) -> Extras {
    let mut extras = Extras::default();
    for name in names {
        let turn = JointChange::Turn(Quat::from_rotation_x(1.0));
        extras.overrides.push(JointOverride::new(rig.joint(name).unwrap(), turn));
        extras.morph_weights.push((rig.morph(name).unwrap(), 0.5));
        extras.hidden_meshes.extend(rig.meshes_named(name).unwrap());
    }
    extras
}

#[cfg(feature = "hecs")]
#[test]
fn entities_from_before_a_reload_follow_and_those_from_after_stay() {
    use throng::ecs::{self, AnimatedCharacter};

    let (mut rigs, id) = rigs_of(&["a", "bb", "ccc"]);
    let (mut world, mut frame) = (throng::hecs::World::new(), Frame::new());
    let mut spawn = |rig: &Rig, names| {
        let character = AnimatedCharacter::new(id).playing(rig.clip("bb").unwrap()).at_time(0.5);
        world.spawn((character, extras_of(rig, names)))
    };
    let first = spawn(&rigs[id], &["a", "bb"]);
    rigs.replace(id, export(&["bb", "ccc", "a"]));
    spawn(&rigs[id], &["a", "bb"]);
    rigs.replace(id, export(&["dddd", "ccc", "bb"]));
    spawn(&rigs[id], &["bb"]);

    let (rig, joint) = (&rigs[id], rigs[id].joint("bb").unwrap());
    let early = ecs::socket(&world, &rigs, first, joint).unwrap();
    for _ in 0..2 {
        ecs::animate(&mut world, &rigs, 0.0, &mut frame);
        for (index, state) in frame.characters().iter().enumerate() {
            assert_eq!(named(rig, state.layers().to_vec()), [("bb", None, 0.5, 1.0)]);
            assert_eq!(frame.extras(index), Some(&extras_of(rig, &["bb"])));
            assert_eq!(frame.socket(&rigs, index, joint), Some(early));
        }
    }
}

#[cfg(feature = "hecs")]
#[test]
fn an_attachment_stays_on_its_joint() {
    use throng::ecs::{self, AnimatedCharacter, AttachedTo};

    let (mut rigs, id) = rigs_of(&["a", "bb", "ccc"]);
    let (mut world, mut frame) = (throng::hecs::World::new(), Frame::new());
    let parent = world.spawn((AnimatedCharacter::new(id),));
    for names in [["bb", "ccc", "a"], ["ccc", "a", "bb"]] {
        let on_joint = AttachedTo::new(parent, rigs[id].joint("bb").unwrap());
        world.spawn((AnimatedCharacter::new(id), on_joint));
        rigs.replace(id, export(&names));
    }
    ecs::animate(&mut world, &rigs, 0.0, &mut frame);
    assert_eq!(Vec::from_iter(frame.characters().iter().map(|c| c.position().x)), [0.0, 2.0, 2.0]);
}

#[test]
fn frames_on_either_side_of_a_reload_interpolate_by_names() {
    let (mut rigs, id) = rigs_of(&NAMES);
    let frame_at = |rig: &Rig, time, names: &[&str]| {
        let layers = names.iter().map(|name| Layer::new(rig.clip(name).unwrap(), time));
        let mut frame = Frame::from_iter([CharacterState::new(1, id).with_layers(layers)]);
        *frame.extras_mut(0) = extras_of(rig, names);
        frame
    };
    let [first, second] = [0.0, 0.5].map(|time| frame_at(&rigs[id], time, &["bb", "eeeee"]));
    rigs.replace(id, export(&["bb", "a"]));
    let (rig, mut between) = (&rigs[id], Frame::new());
    let third = frame_at(rig, 1.0, &["bb"]);
    for (from, to, t, time) in
        [(&first, &second, 0.5, 0.25), (&second, &third, 0.0, 0.5), (&second, &third, 0.5, 0.75)]
    {
        between.interpolate(&rigs, from, to, t);
        assert_eq!(between, frame_at(rig, time, &["bb"]));
    }
}
