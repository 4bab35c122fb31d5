//! The baked and the SIMD paths against the scalar reference.

use fastrand::Rng;
use throng::glam::Affine3A;
use throng::{CharacterState, Frame, Palettes, Pose, Rig, RigId, Rigs};

use crate::random::{self, SKELETONS};

/// Not a multiple of any SIMD width.
const CHARACTERS: u64 = 43;

fn random_frame(rng: &mut Rng, id: RigId, rig: &Rig) -> Frame {
    let mut frame = Frame::new();
    for number in 0..CHARACTERS {
        // A batch with only single clips takes a path of its own.
        let layers =
            if number < 16 { vec![random::layer(rng, rig)] } else { random::layers(rng, rig) };
        let index = frame.push(CharacterState::new(number, id).with_layers(layers));
        if number >= 16 && rng.u8(..3) == 0 {
            *frame.extras_mut(index) = random::extras(rng, rig);
        }
    }
    frame
}

/// The largest difference in any entry, as a share of the largest entry.
fn difference(ours: impl IntoIterator<Item = Affine3A>, theirs: &[Affine3A]) -> f32 {
    let ours: Vec<f32> = ours.into_iter().flat_map(|matrix| matrix.to_cols_array()).collect();
    let theirs: Vec<f32> = theirs.iter().flat_map(Affine3A::to_cols_array).collect();
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().chain(&theirs).all(|entry| entry.is_finite()));
    let largest = theirs.iter().fold(1.0, |most, entry| entry.abs().max(most));
    ours.iter().zip(&theirs).fold(0.0, |most, (a, b)| (a - b).abs().max(most)) / largest
}

#[test]
fn simd_and_baked_poses_match_the_reference() {
    for (seed, (joints, shape)) in (1..).zip(SKELETONS) {
        let rng = &mut Rng::with_seed(seed);
        let mut rigs = Rigs::new();
        let id = rigs.add(random::rig(rng, joints, shape));
        let (rig, mut palettes) = (&rigs[id], Palettes::new());
        let frame = random_frame(rng, id, rig);
        palettes.pose(&rigs, &frame);
        for (index, state) in frame.characters().iter().enumerate() {
            let baked = Pose::new(rig, state.layers(), frame.extras(index)).unwrap();
            let exact = Pose::reference(rig, state.layers(), frame.extras(index)).unwrap();
            let simd = palettes.palette(index).unwrap().iter().map(|&matrix| matrix.into());
            let case = format!("{}, {:?}", rig.name(), state.layers());
            // Rounding grows down a chain; baking strays by up to 0.0002 radians a joint.
            let rounding = difference(simd, baked.palette());
            assert!(rounding < 5e-6 + 2e-7 * joints as f32, "SIMD is off by {rounding}: {case}");
            let baking = difference(baked.palette().iter().copied(), exact.palette());
            assert!(baking < 1e-3, "baking is off by {baking}: {case}");
            assert_eq!(palettes.morph_weights(index).unwrap(), baked.morph_weights());
            for (ours, theirs) in baked.morph_weights().iter().zip(exact.morph_weights()) {
                assert!((ours - theirs).abs() < 5e-4, "morph {ours} is not {theirs}: {case}");
            }
        }
    }
}
