//! A population on the GPU, against the frame that it writes.

use fastrand::Rng;
use throng::glam::{Vec3, Vec4};
use throng::*;

use crate::random;
use crate::studio::*;

const DAY: f64 = 86_400.0;

fn retained(studio: &mut Studio, heroes: &Frame, people: &Population, view: View) -> Shot {
    studio.shoot_with(Prepare::new(&[view]).frame(heroes).population(people), view)
}

fn framed(studio: &mut Studio, heroes: &Frame, people: &Population, view: View) -> Shot {
    let mut frame = heroes.clone();
    people.write_frame(&studio.rigs, &mut frame);
    studio.shoot(Poses::Gpu, &frame, view)
}

fn sliding(studio: &mut Studio) -> CharacterState {
    studio.add(plain_card()).with_layers([slid(0.0)[0].with_looping(true)])
}

fn random_member(
    rng: &mut Rng,
    studio: &Studio,
    cast: &[CharacterState],
) -> (CharacterState, Motion) {
    let one = cast[rng.usize(..cast.len())];
    let rig = &studio.rigs[one.rig()];
    let layers = if rng.bool() { vec![random::layer(rng, rig)] } else { random::layers(rng, rig) };
    let state = one
        .with_layers(Vec::from_iter(layers.iter().map(|layer| layer.with_looping(rng.bool()))))
        .with_position(random::vector(rng, 6.0))
        .with_rotation(random::rotation(rng, 3.0))
        .with_scale(Vec3::new(if rng.u8(..8) == 0 { -1.5 } else { 1.0 }, 1.0, 1.0))
        .with_tint(Vec4::new(rng.f32(), rng.f32(), rng.f32(), 1.0))
        .with_highlighted(rng.u8(..8) == 0)
        .with_ghost(rng.u8(..12) == 0);
    let motion = Motion::default()
        .with_velocity(random::vector(rng, 1.0))
        .with_turn([0.0, 1e-6, random::between(rng, -4.0, 4.0)][rng.usize(..3)]);
    let play = |motion: Motion, layer| {
        let fade = if rng.bool() { random::between(rng, -1.0, 1.0) } else { 0.0 };
        motion.with_rate(layer, random::between(rng, -1.0, 2.0)).with_fade(layer, fade)
    };
    (state, (0..MAX_LAYERS).fold(motion, play))
}

#[test]
fn a_population_and_its_frame_draw_alike_through_random_changes() {
    let mut studio = Studio::with(options(|options| options.pose_error = 0.0));
    let rng = &mut Rng::with_seed(21);
    studio.look = Look::default();
    let cast = [
        studio.add(mannequin()),
        studio.add(Rig::pedestrian()),
        studio.add(random::rig(rng, 12, random::Shape::Chain)),
        studio.add(card(|_, material, _| material.alpha = AlphaMode::Blend)),
    ];
    let mut heroes = walkers(cast[0], 3);
    *heroes.extras_mut(1) = random::extras(rng, &mannequin());
    let (mut people, mut members, mut covered) = (Population::new(), Vec::new(), 0);
    for step in 0..16 {
        for _ in 0..12 {
            let (state, motion) = random_member(rng, &studio, &cast);
            let place = rng.usize(..members.len().max(1));
            match rng.u8(..4) {
                0 if step > 1 => assert!(people.despawn(members.swap_remove(place))),
                1 if step > 1 => {
                    let (old, _) = people.get(&studio.rigs, members[place]).unwrap();
                    let (state, motion) = random_member(rng, &studio, &[old]);
                    assert!(people.set(members[place], state, motion));
                }
                _ => {
                    let member = people.spawn(state, motion);
                    members.push(member);
                    if step > 3 && state.rig() == cast[1].rig() {
                        let appearance = studio.rigs[state.rig()].random_appearance(rng.u64(..));
                        assert!(people.set_appearance(member, appearance));
                    }
                }
            }
        }
        people.advance(random::between(rng, -0.2, 0.8).into());
        let view = camera(random::vector(rng, 1.0).normalize() * 12.0, Vec3::ZERO, [160, 120]);
        let heroes = if step % 3 == 0 { &Frame::new() } else { &heroes };
        let ours = retained(&mut studio, heroes, &people, view);
        let counts = studio.counts();
        let theirs = framed(&mut studio, heroes, &people, view);
        assert!(ours.differing(&theirs, 0.02) <= 4 + theirs.covered() / 200, "step {step}");
        assert_eq!(
            (counts.characters, &counts.views),
            (studio.counts().characters, &studio.counts().views)
        );
        covered += ours.covered();
    }
    assert!(covered > 16 * 500, "{covered}");
}

#[test]
fn time_stays_exact_for_days() {
    let mut studio = Studio::new();
    let one = sliding(&mut studio);
    let mut people = Population::new();
    people.advance(1.7e9);
    // Round the clip's ten metres in four seconds, and round a circle in eight.
    let quarter_turns = std::f32::consts::TAU / 8.0;
    people.spawn(one.with_position(Vec3::new(-5.0, 1.0, 0.0)), Motion::playing().with_rate(0, 2.5));
    let circling = Motion::default()
        .with_velocity(Vec3::Z * quarter_turns / 2.0)
        .with_turn(quarter_turns / 2.0);
    people.spawn(
        one.with_position(Vec3::new(-1.0, -1.0, 0.0)).with_scale(Vec3::new(1.0, 1.0, 0.5)),
        circling,
    );
    people.advance(2.0);
    let first = retained(&mut studio, &Frame::new(), &people, front());
    assert_eq!([-0.45, 0.45, 0.55].map(|x| first.at(x, 1.0).w), [1.0, 1.0, 0.0]);
    assert!(first.covered() > 256 + 128);
    // A float cannot count this in steps of less than a second.
    people.advance(128.0 * DAY);
    assert_eq!(retained(&mut studio, &Frame::new(), &people, front()).differing(&first, 1e-3), 0);
    assert_eq!(studio.stats(Poses::Gpu).upload_bytes, 0);
    assert_eq!(framed(&mut studio, &Frame::new(), &people, front()).differing(&first, 1e-3), 0);
}

#[test]
fn only_changes_are_uploaded() {
    let mut studio = Studio::new();
    let (one, mut people) = (sliding(&mut studio), Population::new());
    let members =
        Vec::from_iter((0..5000).map(|_| people.spawn(one.with_views(0), Motion::playing())));
    let uploaded = |studio: &mut Studio, people: &Population| {
        let covered = retained(studio, &Frame::new(), people, front()).covered();
        (studio.stats(Poses::Gpu).upload_bytes, covered)
    };
    assert_eq!(uploaded(&mut studio, &people), (5000 * 96, 0));
    people.advance(0.5);
    assert_eq!(uploaded(&mut studio, &people), (0, 0));
    for _ in 0..3 {
        people.set(members[4321], one, Motion::default());
    }
    // Other rigs come and go without moving the ones in use.
    let other = studio.add(plain_card()).rig();
    assert_eq!(uploaded(&mut studio, &people), (96, 256));
    studio.rigs.remove(other);
    assert_eq!(uploaded(&mut studio, &people), (0, 256));
    // Growing keeps what the GPU has.
    (0..5000).for_each(|_| _ = people.spawn(one.with_views(0), Motion::playing()));
    assert_eq!(uploaded(&mut studio, &people), (5000 * 96, 256));
    people.despawn(members[4321]);
    assert_eq!(uploaded(&mut studio, &people), (72, 0));
}

#[test]
fn it_survives_a_cancelled_frame_a_long_absence_and_a_new_device() {
    let mut studio = Studio::new();
    let (one, mut people) = (sliding(&mut studio), Population::new());
    let member = people.spawn(one, Motion::default());
    let is_at = |studio: &mut Studio, people: &Population, x: f32| {
        let shot = retained(studio, &Frame::new(), people, front());
        assert_eq!((shot.at(x, 0.0).w, shot.covered()), (1.0, 256), "{x}");
    };
    is_at(&mut studio, &people, 0.0);

    people.set(member, one.with_position(Vec3::X), Motion::default());
    let (mut commands, views) = (studio.gpu.begin().unwrap(), [front()]);
    studio
        .crowd
        .prepare_with(&commands, &studio.rigs, Prepare::new(&views).population(&people))
        .unwrap();
    commands.cancel();
    is_at(&mut studio, &people, 1.0);

    people.set(member, one.with_position(Vec3::NEG_X), Motion::default());
    for _ in 0..1000 {
        let passer = people.spawn(one, Motion::default());
        people.despawn(passer);
    }
    is_at(&mut studio, &people, -1.0);

    let mut another = Studio::new();
    another.rigs = studio.rigs.clone();
    is_at(&mut another, &people, -1.0);

    let mut others = Population::new();
    others.spawn(one, Motion::default());
    is_at(&mut studio, &others, 0.0);
}

#[test]
fn members_follow_their_rigs_and_invalid_ones_are_counted() {
    let mut studio = Studio::new();
    let (one, mut people) = (sliding(&mut studio), Population::new());
    people.spawn(one, Motion::playing());
    people.spawn(one, Motion::playing().with_velocity(Vec3::NAN));
    people.spawn(one.with_layers([Layer::new(ClipId::new(9), 0.0)]), Motion::playing());
    people.advance(1.0);
    let look = |studio: &mut Studio| {
        let shot = retained(studio, &Frame::new(), &people, front());
        let invalid = studio.counts().invalid_characters;
        assert_eq!(shot.differing(&framed(studio, &Frame::new(), &people, front()), 0.0), 0);
        (shot.at(1.0, 0.0).w, shot.covered(), invalid)
    };
    assert_eq!(look(&mut studio), (1.0, 256, 2));

    // The slide is now the second clip, and the clip that was never there is left out.
    let mut builder = RigBuilder::new("card");
    let joint = builder.add_joint("root", None, Transform::IDENTITY);
    for (name, to) in [("rise", Vec3::Y), ("slide", Vec3::X)] {
        let keys = Keys::linear([(0.0, Vec3::ZERO), (10.0, to * 10.0)]);
        builder.add_clip(Clip::new(name, [Track::translation(joint, keys)]));
    }
    builder.attach_mesh(square("card"), joint);
    studio.rigs.replace(one.rig(), builder.build().unwrap());
    assert_eq!(look(&mut studio), (1.0, 512, 1));

    studio.rigs.remove(one.rig());
    studio.add(plain_card());
    assert_eq!(look(&mut studio), (0.0, 0, 3));
}
