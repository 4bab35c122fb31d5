//! What goes in comes out: exactly, or within the stated error.

use fastrand::Rng;
use throng::glam::{Quat, Vec3, Vec4};
use throng::replay::{ConvertOptions, Form, Precision, Tolerance, diff};
use throng::{CharacterState, ClipId, Layer};

use crate::random;
use crate::session::{Session, converted, open, read, read_all};

#[test]
fn lossless_keeps_everything_in_both_forms() {
    for seed in 0..12 {
        let session = Session::eventful(seed, 100, 100.0);
        let binary = session.bytes(Precision::Lossless);
        let text = converted(&binary, Form::Text, &ConvertOptions::default()).unwrap();
        assert_eq!(read_all(&mut session.open(&binary)), session.frames, "seed {seed}");
        assert_eq!(read_all(&mut session.open(&text)), session.frames, "seed {seed}");
        let again = converted(&text, Form::Binary(Precision::Lossless), &ConvertOptions::default());
        assert_eq!(again.unwrap(), binary, "seed {seed}");
    }
}

fn bits(state: &CharacterState) -> Vec<u32> {
    let layer = state.layers()[0];
    let lists: [&[f32]; 5] = [
        &state.position().to_array(),
        &state.rotation().to_array(),
        &state.scale().to_array(),
        &state.tint().to_array(),
        &[layer.time(), layer.weight()],
    ];
    lists.concat().into_iter().map(f32::to_bits).collect()
}

fn made_of(mut number: impl FnMut() -> f32, state: CharacterState) -> CharacterState {
    state
        .with_position(Vec3::new(number(), number(), number()))
        .with_rotation(Quat::from_xyzw(number(), number(), number(), number()))
        .with_scale(Vec3::new(number(), number(), number()))
        .with_tint(Vec4::new(number(), number(), number(), number()))
        .with_layers([Layer::new(ClipId::new(0), number()).with_weight(number())])
}

/// Any bits at all, and often those at an edge.
fn wild_session() -> Session {
    let edges = [0.0, -0.0, f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 1e-42, 9.9e14, -9.9e14];
    Session::steady(400, |tick, rig| {
        let mut rng = Rng::with_seed(tick.into());
        let wildness = rng.u8(1..40);
        let number = || match rng.u8(..wildness) {
            0 => f32::from_bits(rng.u32(..)),
            1 => edges[rng.usize(..edges.len())],
            _ => rng.f32(),
        };
        vec![made_of(number, CharacterState::new(1, rig))]
    })
}

#[test]
fn lossless_keeps_any_bits() {
    let session = wild_session();
    let back = read_all(&mut open(&session.bytes(Precision::Lossless)));
    for ((ours, _), (theirs, _)) in session.frames.iter().zip(&back) {
        assert_eq!(bits(&ours.characters()[0]), bits(&theirs.characters()[0]));
    }
}

#[test]
fn compact_and_text_hold_any_numbers() {
    let session = wild_session();
    let [exact, compact] = [Precision::Lossless, Precision::Compact].map(|p| session.bytes(p));
    let text = converted(&exact, Form::Text, &ConvertOptions::default()).unwrap();
    let first =
        |other, tolerance| diff(&mut open(&exact), &mut open(other), tolerance).unwrap().first;
    assert_eq!(first(&compact, Tolerance::COMPACT), None);
    assert_eq!(first(&text, Tolerance::EXACT), None);
}

fn degrees_between(a: Quat, b: Quat) -> f64 {
    let turn = a.as_dquat().normalize().inverse() * b.as_dquat().normalize();
    2.0 * turn.xyz().length().asin().to_degrees()
}

#[test]
fn compact_stays_within_its_error_at_any_distance() {
    for (seed, reach) in (0..).zip([1.0, 100.0, 4e3, 9e3, 2e4, 1e5, 1e7, 1e12, 1e20]) {
        let session = Session::eventful(seed, 150, reach);
        let bytes = session.bytes(Precision::Compact);
        let back = read_all(&mut session.open(&bytes));
        assert_eq!(back.len(), 150);
        for ((ours, our_moment), (theirs, their_moment)) in session.frames.iter().zip(&back) {
            assert_eq!((ours.len(), our_moment), (theirs.len(), their_moment));
            for (a, b) in ours.characters().iter().zip(theirs.characters()) {
                assert_eq!((a.id(), a.rig(), a.views()), (b.id(), b.rig(), b.views()));
                assert!(a.position().distance(b.position()) <= 1e-3, "{a:?} {b:?}");
                assert!(degrees_between(a.rotation(), b.rotation()) <= 0.1, "{a:?} {b:?}");
                assert!((a.scale() - b.scale()).abs().cmple(a.scale().abs() * 0.01).all());
                assert!((a.tint() - b.tint()).abs().cmple(a.tint() * 0.01).all());
                for (a, b) in a.layers().iter().zip(b.layers()) {
                    assert!((a.time() - b.time()).abs() <= 1e-3);
                    assert!((a.weight() - b.weight()).abs() <= a.weight().abs() * 0.01);
                }
            }
        }
        let exact = &mut open(&session.bytes(Precision::Lossless));
        assert_eq!(diff(exact, &mut open(&bytes), Tolerance::COMPACT).unwrap().first, None);
    }
}

#[test]
fn compact_keeps_every_rotation_upside_down_included() {
    let session = Session::steady(20, |tick, rig| {
        let rng = &mut Rng::with_seed(tick.into());
        let rotation = |id| {
            let flip = [Quat::IDENTITY, Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)][id as usize % 2];
            let wobble = random::rotation(rng, [0.0, 1e-6, 1e-3, 6.3, 6.3][id as usize % 5]);
            Quat::from_rotation_y(rng.f32() * 13.0) * flip * wobble
        };
        let rotations = (0..500_u64).map(rotation).zip(0..);
        rotations.map(|(turn, id)| CharacterState::new(id, rig).with_rotation(turn)).collect()
    });
    let back = read_all(&mut open(&session.bytes(Precision::Compact)));
    for ((ours, _), (theirs, _)) in session.frames.iter().zip(&back) {
        for (a, b) in ours.characters().iter().zip(theirs.characters()) {
            assert!(degrees_between(a.rotation(), b.rotation()) <= 0.1, "{a:?} {b:?}");
        }
    }
}

#[test]
fn cutting_a_compact_recording_loses_nothing_more() {
    let session = Session::eventful(3, 120, 50.0);
    let whole = session.bytes(Precision::Compact);
    let mut options = ConvertOptions::default();
    options.frames = Some(17..=90);
    let part = converted(&whole, Form::Binary(Precision::Compact), &options).unwrap();
    assert_eq!(read_all(&mut open(&part)), read_all(&mut open(&whole))[17..=90]);
}

#[test]
fn extracting_keeps_one_character_and_every_frame() {
    let session = Session::eventful(4, 80, 50.0);
    let id = session.frames[40].0.characters()[0].id();
    let (bytes, mut options) = (session.bytes(Precision::Lossless), ConvertOptions::default());
    options.character = Some(id);
    let mut track = session.open(&converted(&bytes, Form::Text, &options).unwrap());
    for (index, (frame, _)) in session.frames.iter().enumerate() {
        let wanted: Vec<_> = frame.characters().iter().filter(|s| s.id() == id).copied().collect();
        assert_eq!(read(&mut track, index).0.characters(), wanted);
    }
    options.character = Some(99);
    let error = converted(&bytes, Form::Text, &options).unwrap_err();
    assert!(error.to_string().ends_with("it has no character 99"), "{error}");
}

/// Bytes for each character in each frame, of a crowd whose characters go round in circles.
fn cost(speed: f32) -> f64 {
    let session = Session::steady(363, |tick, rig| {
        let character = |id| {
            let rng = &mut Rng::with_seed(id);
            let (time, radius) = (speed * tick as f32 / 60.0, 3.0 + 9.0 * rng.f32());
            let facing = Quat::from_rotation_y(rng.f32() * 6.0 + time / radius);
            CharacterState::new(id, rig)
                .with_position(random::vector(rng, 60.0).with_y(0.0) - facing * Vec3::X * radius)
                .with_rotation(facing)
                .with_layers([Layer::new(ClipId::new(1), (rng.f32() + time / 1.4) % 0.9)])
        };
        (0..500).map(character).collect()
    });
    session.bytes(Precision::Compact).len() as f64 / (363.0 * 500.0)
}

#[test]
fn walking_costs_under_a_byte_and_standing_next_to_nothing() {
    let (walking, standing) = (cost(1.5), cost(0.0));
    assert!(walking < 0.8 && standing < 0.09, "{walking} and {standing}");
}
