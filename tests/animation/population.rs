//! How a population's members go on by themselves.

use std::f32::consts::FRAC_PI_2;

use throng::glam::Vec3;
use throng::*;

fn walker(rigs: &mut Rigs) -> (CharacterState, f32) {
    let mut builder = RigBuilder::mannequin();
    builder.options_mut().levels_of_detail = false;
    let rig = rigs.add(builder.build().unwrap());
    let walk = rigs[rig].clip("walk").unwrap();
    let state = CharacterState::new(7, rig).with_layers([Layer::new(walk, 0.0).with_looping(true)]);
    (state, rigs[rig].clips()[walk.index()].duration())
}

fn written(people: &Population, rigs: &Rigs) -> CharacterState {
    let mut frame = Frame::new();
    people.write_frame(rigs, &mut frame);
    frame.characters()[0]
}

#[test]
fn a_member_outlives_a_bad_motion() {
    let (mut rigs, mut people) = (Rigs::new(), Population::new());
    let (state, _) = walker(&mut rigs);
    let member = people.spawn(state, Motion::playing().with_velocity(Vec3::NAN));
    assert!(rigs.get(written(&people, &rigs).rig()).is_none());
    people.set(member, people.get(&rigs, member).unwrap().0, Motion::playing());
    assert_eq!(written(&people, &rigs), state);
}

#[test]
fn a_handle_never_finds_another_member() {
    let (mut rigs, mut people) = (Rigs::new(), Population::new());
    let (state, _) = walker(&mut rigs);
    let gone = people.spawn(state, Motion::default());
    assert!(people.set_appearance(gone, rigs[state.rig()].appearance()));
    assert!(people.despawn(gone) && people.is_empty());
    let heir = people.spawn(state.with_id(8), Motion::default());
    assert!(!people.despawn(gone) && !people.set(gone, state, Motion::default()));
    assert_eq!((people.get(&rigs, gone), people.len()), (None, 1));
    assert_eq!(people.get(&rigs, heir).unwrap().0.id(), 8);
    let mut frame = Frame::new();
    people.write_frame(&rigs, &mut frame);
    assert_eq!(frame, Frame::from_iter([state.with_id(8)]));
}

#[test]
fn handles_and_appearances_cross_a_language_boundary_as_plain_data() {
    let (mut rigs, mut people) = (Rigs::new(), Population::new());
    let (state, _) = walker(&mut rigs);
    // Each round reuses the slots of the round before, under another generation.
    for _ in 0..3 {
        let member = people.spawn(state, Motion::default());
        let rig = rigs.add(rigs[state.rig()].clone());
        assert_eq!(Member::from_bits(member.to_bits()), member);
        assert_eq!(RigId::from_bits(rig.to_bits()), rig);
        assert!(people.get(&rigs, Member::from_bits(0)).is_none());
        assert!(rigs.get(RigId::from_bits(0)).is_none());
        assert!(people.despawn(member) && rigs.remove(rig).is_some());
    }
    let appearance = (rigs[state.rig()].appearance().with_part(PartId::new(55), false))
        .with_color(ColorId::new(3), Vec3::new(0.1, 0.5, 0.9))
        .with_texture_set(TextureSetId::new(31));
    assert_eq!(Appearance::from_bytes(appearance.to_bytes()), appearance);
}

#[test]
fn a_turning_member_walks_an_arc_and_can_be_set_to_itself() {
    let (mut rigs, mut people) = (Rigs::new(), Population::new());
    let motion =
        Motion::playing().with_velocity(Vec3::new(0.0, 0.5, FRAC_PI_2)).with_turn(FRAC_PI_2);
    let member = people.spawn(walker(&mut rigs).0, motion);
    for (place, facing) in [([1.0, 0.5, 1.0], Vec3::X), ([2.0, 1.0, 0.0], Vec3::NEG_Z)] {
        people.advance(1.0);
        let (state, motion) = people.get(&rigs, member).unwrap();
        assert!(state.position().abs_diff_eq(place.into(), 1e-5), "{state:?}");
        assert!((state.rotation() * Vec3::Z).abs_diff_eq(facing, 1e-5));
        people.set(member, state, motion);
    }
}

#[test]
fn layers_loop_stop_run_backwards_and_fade() {
    let (mut rigs, mut people) = (Rigs::new(), Population::new());
    let (state, duration) = walker(&mut rigs);
    let [looping, once] = [true, false].map(|looping| state.layers()[0].with_looping(looping));
    let motion =
        Motion::playing().with_rate(2, -1.0).with_fade(0, -10.0).with_fade(1, 0.4 / duration);
    let state = state.with_layers([looping, once.with_weight(0.0), looping]).with_teleported(true);
    let member = people.spawn(state, motion);
    people.advance(f64::from(duration));
    assert!(written(&people, &rigs).is_teleported());
    assert!(!people.get(&rigs, member).unwrap().0.is_teleported());
    people.advance(f64::NAN);
    people.advance(0.25 * f64::from(duration));
    let (state, _) = people.get(&rigs, member).unwrap();
    for (layer, [share, weight]) in
        state.layers().iter().zip([[0.25, 0.0], [1.0, 0.5], [0.75, 1.0]])
    {
        let error = (layer.time() / duration - share).abs() + (layer.weight() - weight).abs();
        assert!(error < 1e-5, "{layer:?}");
    }
    assert!(state.layers()[2].is_backwards() && !written(&people, &rigs).is_teleported());
}
