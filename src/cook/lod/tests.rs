use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec4};

use super::posed::PosedModel;
use super::poses::{Camera, direction, golden};
use super::raster::{CoverageMask, scan};
use super::texture::AlphaMap;
use super::triangle::ALPHA_TESTS;
use super::*;
use crate::cook::RigBuilder;
use crate::rig::{
    AlphaMode, Clip, Influences, JointId, Keys, Mesh, MorphDelta, MorphTarget, Texture, Tinting,
    Track, Transform,
};

static MANNEQUIN: LazyLock<Built> = LazyLock::new(|| built(RigBuilder::mannequin()));

/// A rig, with its first chain's levels as they are before packing.
struct Built {
    rig: Rig,
    levels: Vec<Level>,
}

impl std::ops::Deref for Built {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl Built {
    fn of(mut rig: Rig, options: &LoadOptions) -> Self {
        rig.materials.truncate(rig.source_materials);
        let mut lods = generate(&mut rig, options);
        rig.packed = crate::cook::pack::pack(&rig, &lods);
        Self { rig, levels: lods.chains.swap_remove(0).levels }
    }
}

/// An ellipsoid with texture coordinates and no normals.
fn ball(name: &str, center: Vec3, radii: Vec3, rings: u32) -> Mesh {
    let mut mesh = Mesh::new(name, Vec::new(), Vec::new());
    let stride = 2 * rings + 1;
    for (ring, step) in (0..=rings).flat_map(|ring| (0..stride).map(move |step| (ring, step))) {
        let uv = Vec2::new(step as f32 / 2.0, ring as f32) / rings as f32;
        let y = if ring == rings { -1.0 } else { (uv.y * PI).cos() };
        mesh.positions.push(center + direction(y, uv.x.fract()) * radii);
        mesh.uvs.push(uv);
        if ring < rings && step < 2 * rings {
            let (at, below) = (ring * stride + step, (ring + 1) * stride + step);
            mesh.indices.extend([at, below, at + 1, at + 1, below, below + 1]);
        }
    }
    mesh
}

fn unit_ball(name: &str, rings: u32) -> Mesh {
    ball(name, Vec3::ZERO, Vec3::ONE, rings)
}

fn builder_of(meshes: impl IntoIterator<Item = Mesh>) -> RigBuilder {
    let mut builder = RigBuilder::new("test");
    meshes.into_iter().for_each(|mesh| builder.add_mesh(mesh));
    builder
}

/// Squares two wide, turned at random about the origin, and cut out by a 64 × 64 texture.
fn leaf_cards(count: u32, alpha: impl Fn(usize) -> u8) -> RigBuilder {
    let mut builder = RigBuilder::new("bush");
    let pixels = (0..64 * 64).flat_map(|texel| [40, 160, 30, alpha(texel)]).collect();
    let material = Material {
        base_color_texture: Some(builder.add_texture(Texture::new(64, 64, pixels))),
        alpha: AlphaMode::Mask(0.5),
        double_sided: true,
        ..Material::default()
    };
    let mut mesh = Mesh::new("leaves", Vec::new(), Vec::new());
    mesh.material = Some(builder.add_material(material));
    let mut random = fastrand::Rng::with_seed(7);
    for card in 0..count {
        let axis = direction(random.f32(), random.f32());
        let turn = Quat::from_axis_angle(axis, random.f32() * TAU);
        for uv in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y] {
            mesh.positions.push(turn * (uv * 2.0 - 1.0).extend(0.0));
            mesh.uvs.push(uv);
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| card * 4 + corner));
    }
    builder.add_mesh(mesh);
    builder
}

fn without_levels(mut builder: RigBuilder) -> Rig {
    builder.options_mut().levels_of_detail = false;
    builder.build().unwrap()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// What `work` returns, and how many pixels it alpha-tested.
fn counting_alpha_tests<T: Send>(work: impl FnOnce() -> T + Send) -> (T, usize) {
    on_threads(1, || (work(), ALPHA_TESTS.get()))
}

/// Calls `draw` with a rig at rest, and a camera that frames it.
fn with_model<T>(rig: &Rig, draw: impl FnOnce(&PosedModel, &Camera) -> T) -> T {
    let textures = samplers(rig);
    let full = submeshes(rig, &textures);
    let model = PosedModel::new(&full, &Pose::rest(rig));
    draw(&model, &Camera::framing(model.points().into_iter(), direction(0.3, 0.1)).unwrap())
}

/// Builds a rig, and checks all that the renderer relies on.
fn built(builder: RigBuilder) -> Built {
    let options = builder.options.clone();
    let rig = Built::of(without_levels(builder), &options);
    assert_sound(&rig);
    rig
}

fn assert_sound(rig: &Built) {
    assert_eq!(rig.packed.check(rig), Ok(()));
    assert!(rig.levels.len() <= MAX_LEVELS);
    assert!(rig.levels.iter().all(|level| level.error > 0.0 && level.error.is_finite()));
    assert!(rig.levels.is_sorted_by(|finer, coarser| finer.error < coarser.error));
    for LevelMesh { source, mesh, .. } in rig.levels.iter().flat_map(|level| &level.meshes) {
        let vertices = mesh.positions.len();
        assert!(source.is_none_or(|source| source.index() < rig.meshes.len()));
        assert!(mesh.material.unwrap().index() < rig.materials.len());
        assert!(!mesh.indices.is_empty() && mesh.indices.iter().all(|&i| (i as usize) < vertices));
        let lists = [mesh.normals.len(), mesh.uvs.len(), mesh.colors.len()];
        assert!(lists.iter().all(|&count| count == 0 || count == vertices));
        assert!(mesh.positions.iter().chain(&mesh.normals).all(|vector| vector.is_finite()));
        assert!(mesh.colors.iter().all(|&color| color == color.clamp(Vec4::ZERO, Vec4::ONE)));
        assert_eq!(mesh.influences.len(), vertices);
        for Influences { weights, .. } in &mesh.influences {
            assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-4);
            assert!(weights.is_sorted_by(|a, b| a >= b));
        }
        let mut deltas = mesh.morphs.iter().flat_map(|target| &target.deltas);
        assert!(deltas.all(|delta| (delta.vertex as usize) < vertices));
    }
}

fn level_submeshes<'a>(
    rig: &'a Rig,
    level: &'a Level,
    textures: &'a [Sampler],
) -> Vec<Submesh<'a>> {
    let submesh = |each: &'a LevelMesh| Submesh {
        variation: each.variation.clone(),
        ..Submesh::of(rig, each.source, &each.mesh, textures)
    };
    level.meshes.iter().map(submesh).collect()
}

/// The area and the mean lit colour of a crowd that faces all ways, seen from one height. The
/// colour's last channel is the share that takes the tint.
fn appearance(rig: &Rig, submeshes: &[Submesh], height: f32) -> (f32, Vec4) {
    let textures = samplers(rig);
    let (full, mut pixels, mut color) = (super::submeshes(rig, &textures), 0.0, Vec4::ZERO);
    for (index, pose) in Pose::spread(rig, 24, 0.4).iter().enumerate() {
        let from = direction(height, golden(index));
        let to_light = direction(0.7, golden(index) + 0.1);
        let points = PosedModel::new(&full, pose).points();
        let camera = Camera::framing(points.into_iter(), from).unwrap();
        let model = PosedModel::new(submeshes, pose);
        for fragment in model.fragments(&camera, 64) {
            let light = 0.2 + model.normal(&fragment, &camera).dot(to_light).max(0.0);
            color += submeshes[fragment.submesh].albedo(&fragment.point)
                * Vec3::splat(light).extend(1.0);
            pixels += 1.0;
        }
    }
    (pixels, color / pixels)
}

fn assert_alike(rig: &Built) {
    let textures = samplers(rig);
    for height in [0.05, 0.55] {
        let (full_area, full_color) = appearance(rig, &submeshes(rig, &textures), height);
        for (index, level) in rig.levels.iter().enumerate() {
            let (area, color) = appearance(rig, &level_submeshes(rig, level, &textures), height);
            let place = format!("level {} from height {height}", index + 1);
            assert!((area / full_area - 1.0).abs() < 0.08, "{place}: {area} for {full_area}");
            let tolerance = full_color.truncate().max_element() * 0.1;
            assert!(color.abs_diff_eq(full_color, tolerance), "{place}: {color} for {full_color}");
        }
    }
}

fn assert_reaches_a_handful(rig: &Rig) {
    let counts = rig.level_triangle_counts();
    assert!(counts.is_sorted_by(|finer, coarser| finer > coarser), "{counts:?}");
    assert!(counts.len() > 3 && counts[counts.len() - 1] <= 8, "{counts:?}");
}

#[test]
fn the_mannequin_falls_to_a_handful_of_triangles_in_even_steps() {
    assert_sound(&MANNEQUIN);
    assert_reaches_a_handful(&MANNEQUIN);
    let counts = MANNEQUIN.level_triangle_counts();
    assert!(counts.windows(2).all(|pair| pair[0] <= pair[1] * 5), "{counts:?}");
    let at = |error| MANNEQUIN.levels.partition_point(|level| level.error <= error);
    assert!(counts[at(0.02)] <= 600 && counts[at(0.1)] <= 130 && counts[at(0.5)] <= 8);
}

#[test]
fn the_mannequin_keeps_its_area_colour_and_tint() {
    assert_alike(&MANNEQUIN);
}

#[test]
fn fine_levels_keep_their_parts_and_coarse_ones_are_cheap_to_draw() {
    let sources = |level: &Level| Vec::from_iter(level.meshes.iter().map(|each| each.source));
    assert_eq!(sources(&MANNEQUIN.levels[0]), [Some(MeshId::new(0)), Some(MeshId::new(1))]);
    let [LevelMesh { source: None, mesh: hull, .. }] = &MANNEQUIN.levels.last().unwrap().meshes[..]
    else {
        panic!("not merged")
    };
    assert_eq!(hull.positions.len(), hull.triangle_count() / 2 + 2);
    assert!(hull.influences.iter().all(|each| each.iter().count() <= 2));
    let material = MANNEQUIN.material_of(hull);
    assert_eq!((material.double_sided, material.tinting), (false, Tinting::VertexAlpha));
}

#[test]
fn levels_are_the_same_to_the_bit_on_any_number_of_threads() {
    let mut builder = leaf_cards(12, |texel| if texel % 64 < 40 { 255 } else { 0 });
    let base_color = Vec4::new(0.2, 0.4, 1.0, 0.5);
    let glass = Material { alpha: AlphaMode::Blend, base_color, ..Material::default() };
    let material = Some(builder.add_material(glass));
    let mut bubble = Mesh { material, ..ball("bubble", Vec3::Y * 2.0, Vec3::ONE, 10) };
    let lift = |vertex| MorphDelta::new(vertex, Vec3::Y, Vec3::ZERO);
    let deltas = (0..bubble.positions.len() as u32).map(lift).collect();
    bubble.morphs.push(MorphTarget::new(builder.add_morph("lift", 0.5), deltas));
    builder.add_mesh(bubble);

    for builder in [builder, RigBuilder::mannequin()] {
        let [one, three] = [1, 3].map(|threads| {
            let rig = without_levels(builder.clone());
            let rig = on_threads(threads, || Built::of(rig, &LoadOptions::default()));
            assert!(rig.levels.len() > 3);
            // Unlike `==`, the printed form tells the two zeros apart.
            format!("{:?} {:?}", rig.levels, rig.materials)
        });
        assert!(one == three);
    }
}

#[test]
fn a_heap_of_sparse_leaf_cards_takes_a_bounded_number_of_alpha_tests() {
    let rig = without_levels(leaf_cards(400, |texel| if texel % 331 == 0 { 255 } else { 0 }));
    let (rig, tests) = counting_alpha_tests(|| Built::of(rig, &LoadOptions::default()));
    // At full resolution, its 20 largest silhouettes alone would take some 60 million.
    assert!((1..40_000_000).contains(&tests), "{tests}");
    assert_sound(&rig);
    assert!(rig.level_triangle_counts().last() <= Some(&20));
}

#[test]
fn a_silhouette_tests_alpha_only_where_it_could_change_a_pixel() {
    let draw = |alpha: fn(usize) -> u8| {
        let rig = without_levels(leaf_cards(30, alpha));
        counting_alpha_tests(|| with_model(&rig, |model, at| model.silhouette(at, 64).area()))
    };
    let (area, tests) = draw(|texel| if texel == 0 { 0 } else { 255 });
    assert!((area..area * 1.05).contains(&(tests as f32)), "{tests} for {area}");
    let (solid_area, tests) = draw(|_| 200);
    assert!(tests == 0 && (area..area * 1.01).contains(&solid_area), "{tests}, {solid_area}");
}

#[test]
fn a_picture_too_costly_to_draw_in_full_keeps_its_area() {
    let rig = without_levels(leaf_cards(400, |texel| if texel % 97 == 0 { 255 } else { 0 }));
    let shares = with_model(&rig, |model, camera| {
        let silhouette = |size| model.silhouette(camera, size).area() / (size * size) as f32;
        let fragments = |size| model.fragments(camera, size).len() as f32 / (size * size) as f32;
        // Only the first is drawn in full.
        [fragments(40), fragments(80), fragments(200), silhouette(64), silhouette(256)]
    });
    assert!(shares.iter().all(|share| (share / shares[0] - 1.0).abs() < 0.15), "{shares:?}");
}

#[test]
fn the_alpha_test_agrees_with_opacity() {
    let mut rig = without_levels(leaf_cards(1, |texel| (texel % 64 * 4) as u8));
    rig.meshes[0].colors = [1.0, 0.9, 0.5, 0.7].map(|alpha| Vec4::ONE.with_w(alpha)).to_vec();
    let textures = samplers(&rig);
    let card = &submeshes(&rig, &textures)[0];
    let tested = with_model(&rig, |model, camera| model.fragments(camera, 128));
    let solid = without_levels(leaf_cards(1, |_| 255));
    let mut expected = with_model(&solid, |model, camera| model.fragments(camera, 128));
    let all = expected.len();
    expected.retain(|fragment| card.opacity(&fragment.point) >= 0.5);
    assert!((all / 10..all / 2).contains(&expected.len()), "{} of {all}", expected.len());
    assert!(tested.iter().map(|one| one.pixel).eq(expected.iter().map(|one| one.pixel)));
}

#[test]
fn a_large_fence_keeps_its_share_of_holes_in_a_small_alpha_map() {
    let size = AlphaMap::MAX_SIZE * 4;
    let is_wire = |texel: u32| texel.is_multiple_of(4) || (texel / size).is_multiple_of(4);
    let pixels = (0..size * size).flat_map(|texel| [255 * u8::from(is_wire(texel)); 4]);
    let fence = Texture::new(size, size, pixels.collect());
    let sampler = Sampler::new(&fence);
    let mut random = fastrand::Rng::with_seed(1);
    let uvs = std::iter::repeat_with(|| Vec2::new(random.f32(), random.f32())).take(10_000);
    let wires = uvs.filter(|&uv| sampler.alpha_map().sample(uv) == 255).count();
    assert!(wires.abs_diff(10_000 * 7 / 16) < 200, "{wires}");
}

#[test]
fn a_heap_of_large_triangles_is_voxelised_more_coarsely() {
    let grid =
        |cards| shapes::grid_size(&without_levels(leaf_cards(cards, |_| 255)).meshes[0], 320);
    assert_eq!(shapes::grid_size(&unit_ball("ball", 60), 320), 60);
    assert_eq!(grid(10), 60);
    assert!(grid(4000) <= 12, "{}", grid(4000));
}

#[test]
fn a_textured_shell_hides_what_is_inside_it() {
    let mut builder = RigBuilder::new("egg");
    let stripes = [[255, 0, 0, 255], [0, 255, 0, 255]].repeat(4).concat();
    let base_color_texture = Some(builder.add_texture(Texture::new(1, 8, stripes)));
    let striped = builder.add_material(Material { base_color_texture, ..Material::default() });
    let base_color = Vec4::new(0.0, 0.0, 1.0, 1.0);
    let blue = builder.add_material(Material { base_color, ..Material::default() });
    let radii = Vec3::new(0.6, 1.0, 0.5);
    builder.add_mesh(Mesh { material: Some(striped), ..ball("shell", Vec3::ZERO, radii, 16) });
    builder.add_mesh(Mesh { material: Some(blue), ..ball("yolk", Vec3::ZERO, radii * 0.6, 16) });
    let rig = built(builder);
    assert_reaches_a_handful(&rig);
    assert_alike(&rig);
}

#[test]
fn parts_in_unlike_bind_spaces_move_together() {
    let mut builder = RigBuilder::new("snowman");
    let body = builder.add_joint("body", None, Transform::IDENTITY);
    let head = builder.add_joint("head", Some(body), Transform::from_translation(Vec3::Y));
    let head = builder.bind(head, Affine3A::from_scale(Vec3::splat(0.01)));
    builder.attach_mesh(unit_ball("body", 12), body);
    builder.attach_mesh(ball("head", Vec3::Y * 0.4, Vec3::splat(0.6), 12), head);
    let nod = Keys::linear([(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_x(1.0))]);
    builder.add_clip(Clip::new("nod", [Track::rotation(head, nod)]));
    let rig = built(builder);
    assert_reaches_a_handful(&rig);
    assert_alike(&rig);
}

#[test]
fn every_level_follows_a_large_morph() {
    let mut builder = RigBuilder::new("balloon");
    let mut mesh = unit_ball("balloon", 12);
    let lift = |vertex| MorphDelta::new(vertex as u32, Vec3::Y, Vec3::ZERO);
    let deltas = (0..mesh.positions.len()).map(lift).collect();
    mesh.morphs.push(MorphTarget::new(builder.add_morph("lift", 0.0), deltas));
    builder.add_mesh(mesh);
    let rig = built(builder);
    assert_reaches_a_handful(&rig);
    let palette = Pose::rest(&rig).palette;
    for LevelMesh { mesh, .. } in rig.levels.iter().flat_map(|level| &level.meshes) {
        let [low, high] = [0.0, 1.0].map(|weight| mesh.skinned(&palette, &[weight]).0);
        assert!(low.iter().zip(high).all(|(low, high)| (high - low).abs_diff_eq(Vec3::Y, 1e-3)));
    }
}

#[test]
fn blended_meshes_stay_apart() {
    let mut builder = builder_of([unit_ball("solid", 10)]);
    let base_color = Vec4::new(1.0, 1.0, 1.0, 0.5);
    let glass = Material { alpha: AlphaMode::Blend, base_color, ..Material::default() };
    let material = Some(builder.add_material(glass));
    builder.add_mesh(Mesh { material, ..ball("glass", Vec3::Y * 2.0, Vec3::ONE, 10) });
    let rig = built(builder);
    assert!(rig.level_triangle_counts().last() <= Some(&20));
    for level in &rig.levels {
        let materials = level.meshes.iter().map(|each| rig.material_of(&each.mesh));
        let kinds = Vec::from_iter(materials.map(|m| (m.alpha, m.base_color.w)));
        assert_eq!(kinds, [(AlphaMode::Opaque, 1.0), (AlphaMode::Blend, 0.5)]);
    }
}

#[test]
fn holes_cut_by_a_texture_cover_nothing() {
    let mut builder = RigBuilder::new("dome");
    let base_color_texture =
        Some(builder.add_texture(Texture::new(1, 2, [[255; 4], [0; 4]].concat())));
    let alpha = AlphaMode::Mask(0.5);
    let cut = Material { base_color_texture, alpha, double_sided: true, ..Material::default() };
    let material = Some(builder.add_material(cut));
    builder.add_mesh(Mesh { material, ..unit_ball("dome", 12) });
    let rig = built(builder);
    let area = |submeshes: &[Submesh]| appearance(&rig, submeshes, 0.2).0;
    let textures = samplers(&rig);
    let coarsest = level_submeshes(&rig, rig.levels.last().unwrap(), &textures);
    assert_eq!(coarsest[0].material.alpha, AlphaMode::Opaque);
    assert!((area(&coarsest) / area(&submeshes(&rig, &textures)) - 1.0).abs() < 0.1);
}

#[test]
fn supplied_levels_replace_generated_ones_and_are_measured() {
    let hat = ball("hat", Vec3::Y, Vec3::splat(0.1), 3);
    let mut builder = builder_of([unit_ball("body", 24), hat.clone()]);
    builder.options_mut().levels_of_detail = false;
    builder.add_level_mesh(5, ball("body", Vec3::ZERO, Vec3::splat(0.7), 16));
    builder.add_level_mesh(1, ball("body", Vec3::ZERO, Vec3::splat(0.9), 20));
    let rig = built(builder);
    assert_eq!(rig.level_triangle_counts(), [2304 + 36, 1600 + 36, 1024 + 36]);
    for (level, shrunk_by) in rig.levels.iter().zip([0.1, 0.3]) {
        assert!((level.error - shrunk_by).abs() < 0.02, "{}", level.error);
        let sources = Vec::from_iter(level.meshes.iter().map(|each| each.source));
        assert_eq!(sources, [Some(MeshId(1)), Some(MeshId(0))]);
        let kept = &level.meshes[0].mesh;
        assert_eq!(kept.positions, hat.positions);
    }
}

#[test]
fn lost_colour_detail_counts_as_error() {
    let mut painted = unit_ball("body", 16);
    painted.colors =
        painted.positions.iter().map(|p| Vec3::splat(p.y.signum().max(0.0)).extend(1.0)).collect();
    let mut builder = builder_of([painted]);
    builder.add_level_mesh(1, unit_ball("body", 16));
    assert!(built(builder).levels[0].error > 0.3);
}

#[test]
fn too_many_supplied_levels_are_pruned() {
    let mut builder = builder_of([unit_ball("body", 20)]);
    (1..18)
        .for_each(|level| builder.add_level_mesh(level, unit_ball("body", 19 - u32::from(level))));
    let counts = built(builder).level_triangle_counts();
    assert_eq!((counts.len(), counts.last()), (1 + MAX_LEVELS, Some(&16)));
}

#[test]
fn a_dense_rig_gets_fine_levels_too() {
    let rig = built(builder_of([unit_ball("body", 90)]));
    assert_reaches_a_handful(&rig);
    assert!(rig.levels[0].error < 0.01, "{}", rig.levels[0].error);
}

#[test]
fn the_option_turns_levels_off() {
    let mut builder = builder_of([unit_ball("body", 8)]);
    builder.options_mut().levels_of_detail = false;
    assert!(built(builder).levels.is_empty());
}

#[test]
fn size_does_not_matter() {
    for size in [1e-12, 1e12] {
        let rig = built(builder_of([ball("body", Vec3::ZERO, Vec3::splat(size), 10)]));
        assert_reaches_a_handful(&rig);
        assert!((0.05..1.0).contains(&(rig.levels.last().unwrap().error / size)));
    }
}

#[test]
fn degenerate_shapes_get_sound_levels_or_none() {
    let sizes = [0.0, 1e-42, 1e-30, 1e30, 3e38].map(Vec3::splat);
    for radii in sizes.into_iter().chain([Vec3::X, Vec3::new(1.0, 0.0, 1.0)]) {
        let odd = ball("odd", Vec3::ZERO, radii, 5);
        for meshes in [vec![odd.clone()], vec![odd, unit_ball("plain", 4)]] {
            match builder_of(meshes).build() {
                Ok(rig) => assert_sound(&Built::of(rig, &LoadOptions::default())),
                Err(error) => assert!(radii.x > 1e18, "{error}"),
            }
        }
    }
    built(builder_of([ball("far", Vec3::splat(1e7), Vec3::ONE, 5)]));
    let mut wild = unit_ball("wild", 5);
    wild.uvs.iter_mut().for_each(|uv| *uv = (*uv - 0.5) * 3e38);
    wild.normals = vec![Vec3::ZERO; wild.positions.len()];
    let mut builder = RigBuilder::new("wild");
    let texture = Some(builder.add_texture(Texture::new(1, 1, vec![200; 4])));
    wild.material = Some(builder.add_material(Material {
        base_color: Vec4::splat(3e38),
        base_color_texture: texture,
        emissive: Vec3::splat(-3e38),
        roughness: 3e38,
        ..Material::default()
    }));
    builder.add_mesh(wild);
    built(builder);
}

#[test]
fn random_triangles_on_random_joints_get_sound_levels_or_none() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let mut builder = RigBuilder::new("noise");
        let joints = random.usize(1..6);
        for _ in 0..joints {
            let scale = Vec3::splat(random.choice([1.0, 1.0, 1.0, 0.0, -1.0, 1e20]).unwrap());
            let joint = builder.add_joint("j", None, Transform { scale, ..Transform::IDENTITY });
            let turn = [(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_z(random.f32() * TAU))];
            builder.add_clip(Clip::new("turn", [Track::rotation(joint, Keys::linear(turn))]));
        }
        let positions = (0..30).map(|_| Vec3::new(random.f32(), random.f32(), random.f32()));
        let mut mesh = Mesh::new("noise", positions.collect(), Vec::new());
        mesh.indices = (0..3 * random.usize(17..80)).map(|_| random.u32(..30)).collect();
        let mut pair = || (JointId::new(random.usize(..joints)), random.f32());
        mesh.influences = (0..30).map(|_| Influences::new([pair(), pair()])).collect();
        builder.add_mesh(mesh);
        built(builder);
    }
}

#[test]
fn triangles_that_share_an_edge_cover_each_pixel_once() {
    let [a, b, c, d] = [(-9.0, -3.0), (80.0, -1.0), (70.5, 99.0), (-2.0, 66.0)].map(Vec2::from);
    let (mut counts, mut mask) = ([0; 64 * 64], CoverageMask::new(64));
    for triangle in [[a, b, c], [a, c, d]] {
        scan(triangle, 64, |y, span| {
            counts[y * 64..][span.clone()].iter_mut().for_each(|count| *count += 1);
            mask.fill(y, span);
        });
    }
    assert_eq!((counts, mask.area()), ([1; 64 * 64], 4096.0));
}

#[test]
fn the_nearest_pixel_is_the_nearest() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut mask = CoverageMask::new(128);
    assert_eq!(mask.nearest(IVec2::ONE), None);
    for _ in 0..40 {
        let x = random.usize(..128);
        mask.fill(random.usize(..128), x..x + 1);
        let from = IVec2::new(random.i32(0..128), random.i32(0..128));
        let distance = |pixel: IVec2| pixel.distance_squared(from);
        assert_eq!(mask.nearest(from).map(distance), mask.pixels().map(distance).min());
    }
}
