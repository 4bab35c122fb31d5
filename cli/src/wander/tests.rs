use throng::glam::Vec3Swizzles;

use super::*;

fn mannequins(count: usize) -> Wander {
    let mut crowd = Wander::load(&[], false).unwrap();
    crowd.resize(count);
    crowd
}

#[test]
fn the_measured_speeds_are_those_that_the_mannequin_was_made_with() {
    let crowd = mannequins(0);
    let Gaits { idle, walk, run, .. } = crowd.kinds[0].gaits.unwrap();
    assert_eq!(idle.velocity, Vec2::ZERO);
    assert!(walk.velocity.distance(Vec2::Y * 1.4) < 0.05, "{walk:?}");
    assert!(run.velocity.distance(Vec2::Y * 3.8) < 0.15, "{run:?}");
}

#[test]
fn characters_go_the_way_they_face_and_stay_near_home() {
    let mut crowd = mannequins(100);
    let mut walked = 0.0;
    for _ in 0..6000 {
        let before = crowd.step(0.0).characters().to_vec();
        for (before, after) in before.iter().zip(crowd.step(0.05).characters()) {
            let moved = after.rotation().inverse() * (after.position() - before.position());
            assert!(moved.x.abs() < 1e-4 && moved.z > -1e-4, "{moved}");
            assert!(after.position().xz().distance(home(after.id() as usize)) < 30.0);
            walked += moved.z;
        }
    }
    assert!(walked > 100.0 * 200.0, "{walked} m in all");
}

#[test]
fn the_size_of_the_crowd_changes_nothing_for_those_in_it() {
    let (mut steady, mut changing) = (mannequins(50), mannequins(50));
    for step in 0..200 {
        changing.resize(if step % 40 < 20 { 9000 } else { 50 });
        assert_eq!(steady.step(0.05).characters(), &changing.step(0.05).characters()[..50]);
    }
    assert_eq!(changing.frame.len(), 50);
}
