//! Parts, named colours and texture sets, near and far.

use std::sync::{Arc, LazyLock};

use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Quat, Vec3, Vec4};
use throng::*;

use crate::studio::*;

/// Three squares side by side: a body in two textures, and a slot of a left and a right wing.
fn winged_card() -> Rig {
    winged_card_with(AlphaMode::Opaque)
}

fn winged_card_with(right_wing: AlphaMode) -> Rig {
    let mut builder = RigBuilder::new("winged");
    builder.options_mut().levels_of_detail = false;
    let joint = builder.add_joint("root", None, Transform::IDENTITY);
    let [white, green] = [[255; 4], [0, 255, 0, 255]]
        .map(|texel| builder.add_texture(Texture::new(1, 1, texel.into())));
    let mut cloth = Material::default();
    (cloth.name, cloth.base_color_texture) = ("cloth".into(), Some(white));
    let cloth = builder.add_material(cloth);
    let mut wing = Material::default();
    wing.alpha = right_wing;
    let wing = Some(builder.add_material(wing));
    for (name, x, material) in
        [("body", 0.0, Some(cloth)), ("left", -1.0, None), ("right", 1.0, wing)]
    {
        let mut mesh = square(name);
        mesh.positions.iter_mut().for_each(|position| position.x += x);
        mesh.material = material;
        builder.attach_mesh(mesh, joint);
    }
    builder.add_part("wing", "left", ["left"], 1.0);
    builder.add_part("wing", "right", ["right"], 1.0);
    for (name, default) in [("left", Vec3::X), ("right", Vec3::ONE)] {
        let color = builder.add_color(name, [(default, Vec3::ZERO)]);
        builder.color_mesh(name, color);
    }
    builder.add_texture_set("green", [("cloth", green)], 1.0);
    builder.build().unwrap()
}

/// The mannequin with six props on its joints, and nothing declared.
fn with_props() -> Arc<Rig> {
    static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| {
        let mut builder = RigBuilder::mannequin();
        for (name, joint, center, radii, color) in [
            ("helmet", "head", [0.0, 0.14, 0.0], [0.17, 0.16, 0.17], [0.1, 0.1, 0.1]),
            ("plume", "head", [0.0, 0.4, 0.0], [0.05, 0.15, 0.2], [0.9, 0.0, 0.0]),
            ("pack", "chest", [0.0, 0.0, -0.2], [0.25, 0.3, 0.15], [0.3, 0.15, 0.0]),
            ("round", "hand.L", [0.0, 0.0, 0.0], [0.06, 0.35, 0.35], [0.0, 0.1, 0.8]),
            ("tall", "hand.L", [0.0, 0.0, 0.0], [0.07, 0.5, 0.25], [0.8, 0.7, 0.0]),
            ("spear", "hand.R", [0.0, 0.0, 0.2], [0.03, 0.03, 0.8], [0.4, 0.4, 0.4]),
        ] {
            let mut mesh = ellipsoid(name, center.into(), radii.into());
            mesh.colors = vec![Vec3::from(color).extend(1.0); mesh.positions.len()];
            let joint = builder.joint(joint).unwrap();
            builder.attach_mesh(mesh, joint);
        }
        builder.build().unwrap().into()
    });
    RIG.clone()
}

/// Of 512 triangles.
fn ellipsoid(name: &str, center: Vec3, radii: Vec3) -> Mesh {
    let mut mesh = Mesh::new(name, Vec::new(), Vec::new());
    for (ring, step) in (0..=16_u32).flat_map(|ring| (0..16).map(move |step| (ring, step))) {
        let turn = Quat::from_rotation_y(step as f32 * std::f32::consts::TAU / 16.0);
        let tilt = Quat::from_rotation_x(ring as f32 * std::f32::consts::PI / 16.0);
        mesh.positions.push(center + turn * tilt * Vec3::Y * radii);
        let [at, next] = [step, (step + 1) % 16].map(|step| ring * 16 + step);
        mesh.indices.extend(
            (ring < 16).then_some([at, at + 16, next, next, at + 16, next + 16]).iter().flatten(),
        );
    }
    mesh
}

fn any_parts(rig: &Rig, seed: u64) -> Appearance {
    let mut rng = fastrand::Rng::with_seed(seed);
    let share = rng.f32();
    let parts = (0..rig.parts().len()).map(PartId::new);
    parts.fold(rig.appearance(), |all, part| all.with_part(part, rng.f32() < share))
}

const GRID: usize = 32;
const CELL: usize = 32;

/// A thousand walkers who face all ways, and a view from above the horizon with a cell for each.
fn parade(one: CharacterState, appearance: impl Fn(u64) -> Appearance) -> (Frame, View) {
    let (mut frame, half) = (walkers(one, 1000), GRID as f32 * 1.25);
    let tilt = Quat::from_rotation_x(-0.4);
    let mut rng = fastrand::Rng::with_seed(1);
    for index in 0..frame.len() {
        // Off the pixel grid, so that the cells are fair samples between them.
        let mut along = |cell: usize| (cell as f32 + 0.48 + 0.04 * rng.f32()) * 2.5 - half;
        let place = tilt * Vec3::new(along(index % GRID), -along(index / GRID), 0.0) - Vec3::Y;
        let state = &mut frame.characters_mut()[index];
        *state =
            state.with_position(place).with_rotation(Quat::from_rotation_y(index as f32 * 2.4));
        frame.set_appearance(index, appearance(index as u64));
    }
    let eye = look_at_mat4(tilt * Vec3::Z * 10.0, Vec3::ZERO, Vec3::Y);
    let projection = directx::orthographic(-half, half, -half, half, 0.0, 20.0);
    (frame, View::new(eye, projection, [(GRID * CELL) as u32; 2]))
}

/// Each character's sum of colours, with its area last.
fn cells(shot: &Shot) -> Vec<Vec4> {
    let mut sums = vec![Vec4::ZERO; GRID * GRID];
    for (index, pixel) in shot.pixels.iter().enumerate() {
        sums[index / (GRID * CELL) / CELL * GRID + index % (GRID * CELL) / CELL] += *pixel;
    }
    sums.truncate(1000);
    sums
}

fn at_error(studio: &mut Studio, frame: &Frame, view: View, error: f32) -> Shot {
    studio.crowd.set_options(options(|options| options.level_error = error));
    studio.shoot(Poses::Gpu, frame, view)
}

#[test]
fn both_renderers_draw_parts_colours_and_textures() {
    let (mut studio, rig) = (Studio::new(), Arc::new(winged_card()));
    let one = studio.add(rig.clone());
    let right = rig.equip(rig.appearance(), rig.part("right").unwrap());
    let blue = right.with_color(rig.color("right").unwrap(), Vec3::new(0.0, 0.25, 1.0));
    let mut frame: Frame =
        [1.25, 0.0, -1.25].map(|y| one.with_position(Vec3::Y * y)).into_iter().collect();
    frame.set_appearance(0, blue.with_texture_set(rig.texture_set("green").unwrap()));
    // What the rig lacks is ignored.
    let odd = right.with_part(rig.part("left").unwrap(), true).with_part(PartId::new(40), true);
    frame.set_appearance(1, odd.with_texture_set(TextureSetId::new(9)));
    for poses in BOTH {
        let shot = studio.shoot(poses, &frame, front());
        shot.expect(0.0, 1.25, Vec3::Y + SHEEN);
        shot.expect(1.0, 1.25, Vec3::new(0.0, 0.25, 1.0) + SHEEN);
        [0.0, 1.0].into_iter().for_each(|x| shot.expect(x, 0.0, Vec3::ONE + SHEEN));
        // The last has the rig's default.
        [0.0, -1.25].into_iter().for_each(|y| shot.expect(-1.0, y, Vec3::X + SHEEN));
        assert_eq!(shot.covered(), 7 * 256);
    }
    assert_eq!(studio.stats(Poses::Gpu).triangles, 7 * 2, "only the parts that are shown");
}

#[test]
fn a_ghost_shows_only_its_parts() {
    let (mut studio, rig) = (Studio::new(), Arc::new(winged_card()));
    let one = studio.add(rig.clone()).with_ghost(true);
    let mut frame = Frame::from_iter([one, one.with_position(Vec3::Y)]);
    frame.set_appearance(1, rig.equip(rig.appearance(), rig.part("right").unwrap()));
    for poses in BOTH {
        let shot = studio.shoot(poses, &frame, front());
        let seen =
            [(-1.0, 0.0), (1.0, 0.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| shot.at(x, y).x > 0.0);
        assert_eq!(seen, [true, false, false, true]);
    }
}

#[test]
fn only_those_who_show_a_blended_part_are_sorted() {
    let (mut studio, rig) = (Studio::new(), Arc::new(winged_card_with(AlphaMode::Blend)));
    let one = studio.add(rig.clone());
    let mut frame =
        Frame::from_iter([one, one.with_position(Vec3::Y), one.with_position(-Vec3::Y)]);
    frame.set_appearance(1, rig.equip(rig.appearance(), rig.part("right").unwrap()));
    let shot = studio.shoot(Poses::Gpu, &frame, front());
    assert_eq!([-1.0, 0.0, 1.0].map(|y| shot.at(1.0, y).x > 0.0), [false, false, true]);
    // One run: where it starts, its length, and one character.
    assert_eq!(studio.stats(Poses::Gpu).uploads.blended_lists, 3 * 4);
}

#[test]
fn hiding_a_parts_meshes_is_hiding_the_part() {
    let (mut studio, rig) = (Studio::new(), with_props());
    let (dressed, view) = parade(studio.add(rig.clone()), |seed| any_parts(&rig, seed));
    let mut hiding: Frame = dressed.characters().iter().copied().collect();
    for index in 0..hiding.len() {
        let own = dressed.appearance(index).unwrap();
        let hidden = (0..).zip(rig.parts()).filter(|&(part, _)| !own.shows(PartId::new(part)));
        let meshes = hidden.flat_map(|(_, part)| rig.meshes_named(&part.name).unwrap());
        hiding.extras_mut(index).hidden_meshes.extend(meshes);
    }
    for error in [1.0, 100.0] {
        let [(by_part, _), (by_mesh, stats)] = [&dressed, &hiding]
            .map(|frame| (at_error(&mut studio, frame, view, error), studio.stats(Poses::Gpu)));
        assert!(by_part.pixels == by_mesh.pixels);
        assert!(stats.upload_bytes <= 80 * 1000, "{stats:?}");
        assert!(error < 100.0 || stats.triangles <= 8 * 1000, "{stats:?}");
    }
}

#[test]
fn a_loadout_costs_about_what_a_rig_built_for_it_does() {
    let (mut studio, rig) = (Studio::new(), with_props());
    let bare = (0..6).fold(rig.appearance(), |all, part| all.with_part(PartId::new(part), false));
    let (modular, view) = parade(studio.add(rig), |_| bare);
    let (built, _) = parade(studio.add(mannequin()), |_| bare);
    for error in [0.0, 1.0, 100.0] {
        let [own, ideal] = [&modular, &built].map(|frame| {
            at_error(&mut studio, frame, view, error);
            studio.counts().views[0].triangles
        });
        assert!(own <= ideal * 3 / 2, "{own} triangles for {ideal}, at an error of {error}");
    }
}

#[test]
fn a_frame_without_appearances_has_no_draws_for_parts() {
    let mut studio = Studio::new();
    let frame = walkers(studio.add(with_props()), 4);
    studio.shoot(Poses::Gpu, &frame, front());
    let levels = with_props().level_triangle_counts().len() as u32;
    assert!(studio.stats(Poses::Gpu).draw_calls <= 3 * levels);
}

/// `each_color` bounds the root mean square of single characters' errors, gamma-encoded.
#[track_caller]
fn assert_alike_at_each_level(
    rig: Arc<Rig>,
    each_color: f32,
    appearance: impl Fn(u64) -> Appearance,
) {
    let mut studio = Studio::new();
    studio.look = Look::default();
    let (frame, view) = parade(studio.add(rig), appearance);
    let full = cells(&at_error(&mut studio, &frame, view, 0.0));
    let mut levels = Vec::new();
    for error in (0..16).map(|step| 0.2 * 1.4_f32.powi(step)) {
        studio.crowd.set_options(options(|options| options.level_error = error));
        studio.prepare(Poses::Gpu, &frame, &[view]).submit().unwrap();
        let counts = studio.counts().views[0];
        if levels.contains(&counts.levels().to_vec()) {
            continue;
        }
        levels.push(counts.levels().to_vec());
        let shot = at_error(&mut studio, &frame, view, error);
        let own = cells(&shot);
        let place = format!("at levels {:?}", counts.levels());
        let [own_sum, full_sum]: [Vec4; 2] = [&own, &full].map(|cells| cells.iter().sum());
        let area_off = |own: &Vec4, full: &Vec4| (own.w / full.w - 1.0).abs();
        let gamma_mean = |sum: &Vec4| (*sum / sum.w.max(1.0)).truncate().sqrt();
        let color_off =
            |own: &Vec4, full: &Vec4| (gamma_mean(own) - gamma_mean(full)).abs().max_element();
        assert!(area_off(&own_sum, &full_sum) < 0.1, "{own_sum} for {full_sum} {place}");
        assert!(color_off(&own_sum, &full_sum) < 0.05, "{own_sum} for {full_sum} {place}");

        // Each is seen from one side, where a few faces cannot be as right as over the crowd.
        let each = |off: &dyn Fn(&Vec4, &Vec4) -> f32| {
            (own.iter().zip(&full).map(|(own, full)| off(own, full).powi(2)).sum::<f32>() / 1000.0)
                .sqrt()
        };
        let (area, color) = (each(&area_off), each(&color_off));
        assert!(area < 0.2 && color < each_color, "each is off by {area} and {color} {place}");
    }
    assert!(levels.len() > 4, "{levels:?}");
}

#[test]
fn a_thousand_loadouts_keep_their_area_and_colour_at_each_level() {
    let rig = with_props();
    assert_alike_at_each_level(rig.clone(), 0.09, |seed| any_parts(&rig, seed));
}

#[test]
fn a_thousand_pedestrians_keep_their_area_and_colour_at_each_level() {
    let rig = Arc::new(Rig::pedestrian());
    assert_alike_at_each_level(rig.clone(), 0.05, |seed| rig.random_appearance(seed));
}
