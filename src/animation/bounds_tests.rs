//! Bounds against the vertices of random rigs, posed by the file's own curves.

use fastrand::Rng;
use glam::Vec3;

use super::bounds::character_bounds;
use super::{CharacterState, Extras, Layer, Pose};
use crate::random::{self, SKELETONS};
use crate::rig::{Aabb, Rig, RigId};

fn for_random_rigs(check: impl Fn(&mut Rng, &Rig)) {
    for (seed, (joints, shape)) in (100..).zip(SKELETONS) {
        let rng = &mut Rng::with_seed(seed);
        let rig = random::rig(rng, joints, shape);
        // Small rigs have the tightest bounds, and cost the least.
        (0..(2000 / joints).clamp(8, 400)).for_each(|_| check(rng, &rig));
    }
}

fn vertices(rig: &Rig, layers: &[Layer], extras: Option<&Extras>) -> Vec<Vec3> {
    Pose::reference(rig, layers, extras).unwrap().skin(&rig.meshes()[0]).positions
}

#[track_caller]
fn assert_holds(bounds: Aabb, rig: &Rig, layers: &[Layer], extras: Option<&Extras>) {
    // The bounds are those of the baked clips, which stray a little from the curves.
    let bounds = bounds.padded(1e-3 * bounds.size().max_element());
    let posed = Aabb::around(vertices(rig, layers, extras));
    assert_eq!(bounds.union(posed), bounds, "{}: {layers:?}", rig.name());
}

#[test]
fn a_clip_stays_in_its_box() {
    for_random_rigs(|rng, rig| {
        let layer = random::layer(rng, rig);
        assert_holds(rig.bounds.clips[layer.clip.index()], rig, &[layer], None);
    });
}

#[test]
fn a_blend_stays_within_reach() {
    for_random_rigs(|rng, rig| {
        let layers = random::layers(rng, rig);
        let reach = rig.bounds.reach[layers.iter().filter(|layer| layer.is_additive()).count()];
        let furthest =
            vertices(rig, &layers, None).iter().fold(0.0, |most, p| p.length().max(most));
        assert!(furthest <= reach * 1.001, "{furthest} > {reach} in {}: {layers:?}", rig.name());
    });
}

#[test]
fn a_character_stays_in_its_bounds() {
    for_random_rigs(|rng, rig| {
        let layers = random::layers(rng, rig);
        let extras = rng.bool().then(|| random::extras(rng, rig));
        let state = CharacterState::new(0, RigId { slot: 0, generation: 0 }).with_layers(layers);
        let bounds = character_bounds(rig, &state, extras.as_ref(), &mut Pose::default());
        assert_holds(bounds, rig, state.layers(), extras.as_ref());
    });
}
