//! Vertices read back from the shader that draws them, against the file's own curves.

use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use throng::glam::{Quat, Vec3};
use throng::*;

use crate::args;
use crate::doctor::context::Context;
use crate::doctor::fixtures::{front, mannequin, plain_card, scattered, tree, vector};
use crate::doctor::reference::{Reference, posed_in_world};
use crate::doctor::renderer::Setup;

/// Of the character's size, as in `throng check`.
const POSITION_TOLERANCE: f32 = 0.002;
/// About two degrees. Normals are stored in few bits.
const NORMAL_TOLERANCE: f32 = 0.035;

/// Each takes another variant of the shaders that pose and skin.
fn skeletons() -> Result<[(&'static str, Arc<Rig>); 3]> {
    Ok([
        ("the mannequin", mannequin()?.into()),
        ("eight influences", tree(4, 8)?.into()),
        ("a deep skeleton", tree(7, 2)?.into()),
    ])
}

pub fn layers(context: &mut Context) -> Result<()> {
    let rng = &mut Rng::with_seed(3);
    for (name, rig) in skeletons()? {
        let mut layer = |clip: usize| {
            let time = rng.f32() * rig.clips()[clip].duration();
            Layer::new(ClipId::new(clip), time).with_weight(0.3 + 0.7 * rng.f32())
        };
        let mut cases = vec![
            ("at rest", vec![]),
            ("one clip", vec![layer(1).with_weight(1.0)]),
            ("four clips", vec![layer(0), layer(1), layer(2), layer(1)]),
            ("an additive clip", vec![layer(1), layer(2).with_additive(true)]),
        ];
        if !rig.masks().is_empty() {
            cases.push(("a masked clip", vec![layer(0), layer(2).with_mask(MaskId::new(0))]));
        }
        for (renderer, poses) in [("Crowd", Poses::Gpu), ("SkinnedRenderer", Poses::Cpu)] {
            let mut reader = VertexReader::new(context.gpu.device(), rig.clone(), poses)?;
            for (case, layers) in &cases {
                if let Some(fault) = mismatch(&mut reader, &rig, layers, None)? {
                    context.fault(&format!("{name}, {case}, {renderer}"), fault);
                }
            }
        }
    }
    Ok(())
}

pub fn overrides(context: &mut Context) -> Result<()> {
    let rng = &mut Rng::with_seed(4);
    let [shallow, _, deep] = skeletons()?;
    for (name, rig) in [shallow, deep] {
        let mut reader = VertexReader::new(context.gpu.device(), rig.clone(), Poses::Gpu)?;
        let layers = [Layer::new(ClipId::new(1), 0.3)];
        for (case, extras) in changes(&rig, &layers, rng)? {
            if let Some(fault) = mismatch(&mut reader, &rig, &layers, Some(&extras))? {
                context.fault(&format!("{name}, {case}"), fault);
            }
        }
    }
    Ok(())
}

/// One of each kind, on the limb that ends in the rig's last joint.
fn changes(rig: &Rig, layers: &[Layer], rng: &mut Rng) -> Result<Vec<(&'static str, Extras)>> {
    let parent = |joint: JointId| rig.joints()[joint.index()].parent.unwrap_or(joint);
    let end = JointId::new(rig.joints().len() - 1);
    let (middle, top) = (parent(end), parent(parent(end)));
    let pose = Pose::reference(rig, layers, None)?;
    let place = |joint: JointId| {
        let bind = rig.joints()[joint.index()].inverse_bind.inverse();
        Vec3::from((pose.palette()[joint.index()] * bind).translation)
    };
    // Well within reach: a straight limb would magnify the least rounding.
    let near = place(top).lerp(place(end), 0.7) + vector(rng) * 0.03;
    let (axis, target) = (Vec3::Z, Vec3::new(3.0, 2.0, 4.0));
    let turn = Quat::from_scaled_axis(vector(rng));
    let moved =
        Transform { translation: vector(rng) * 0.3, rotation: turn, scale: Vec3::splat(1.2) };
    let overriding = |change| {
        let mut extras = Extras::default();
        extras.overrides.push(JointOverride::new(top, change).with_weight(0.8));
        extras.morph_weights.extend((0..rig.morphs().len()).map(|at| (MorphId::new(at), 0.7)));
        extras
    };
    let mut whole = Extras::default();
    whole.palette = Pose::reference(rig, &[layers[0].with_time(0.1)], None)?.palette().into();
    let chain = JointChange::AimChain { end, axis, target, max_yaw: 0.5, max_pitch: 0.4 };
    let reach = JointChange::TwoBoneIk { middle, end, target: near, pole: target };
    Ok(vec![
        ("a transform", overriding(JointChange::Transform(moved))),
        ("a rotation", overriding(JointChange::Rotation(turn))),
        ("a turn", overriding(JointChange::Turn(turn))),
        ("an aim", overriding(JointChange::Aim { axis, target })),
        ("an aimed chain", overriding(chain)),
        ("two-bone IK", overriding(reach)),
        ("a whole palette", whole),
    ])
}

/// What is wrong with one character, which is moved, turned, stretched and mirrored.
fn mismatch(
    reader: &mut VertexReader,
    rig: &Rig,
    layers: &[Layer],
    extras: Option<&Extras>,
) -> Result<Option<String>> {
    let state = CharacterState::new(0, reader.rig())
        .with_layers(layers.iter().copied())
        .with_position(Vec3::new(3.0, -1.0, 2.0))
        .with_rotation(Quat::from_scaled_axis(Vec3::new(0.3, 1.1, -0.4)))
        .with_scale(Vec3::new(-1.25, 1.0, 0.75));
    let pose = Pose::reference(rig, layers, extras)?;
    let joined = |meshes: Vec<PosedMesh>| {
        let positions = Vec::from_iter(meshes.iter().flat_map(|it| it.positions.iter().copied()));
        (positions, Vec::from_iter(meshes.into_iter().flat_map(|it| it.normals)))
    };
    let expected = rig.meshes().iter().map(|mesh| posed_in_world(&pose, mesh, &state));
    let (positions, normals) = joined(expected.collect());
    let (found, found_normals) = joined(reader.read(state, extras)?);
    if found.len() != positions.len() {
        return Ok(Some(format!("{} of {} vertices came back", found.len(), positions.len())));
    }
    let size = Aabb::around(positions.iter().copied()).size().length();
    let found_normals = Vec::from_iter(found_normals.into_iter().map(Vec3::normalize));
    Ok(strays("vertices", &found, &positions, POSITION_TOLERANCE * size)
        .or_else(|| strays("normals", &found_normals, &normals, NORMAL_TOLERANCE)))
}

fn strays(what: &str, found: &[Vec3], expected: &[Vec3], tolerance: f32) -> Option<String> {
    let distances = found.iter().zip(expected).map(|(a, b)| a.distance(*b).abs());
    let wrong = Vec::from_iter(distances.filter(|&off| off.is_nan() || off > tolerance));
    let worst = wrong.iter().copied().max_by(f32::total_cmp)?;
    Some(format!("{} of {} {what} are off, by up to {worst:.4}", wrong.len(), expected.len()))
}

/// A vertex reader never shares a pose, so this takes a picture.
pub fn shared(context: &mut Context) -> Result<()> {
    let (mut rigs, rng) = (Rigs::new(), &mut Rng::with_seed(5));
    let mut frame = scattered(rigs.add(plain_card()?), 60, 0.6, rng);
    for state in frame.characters_mut() {
        // Poses are shared at 60 a second, so at these times sharing costs nothing.
        *state = state.with_layers([Layer::new(ClipId::new(0), f32::from(rng.u8(..=60)) / 60.0)]);
    }
    let mut setup = Setup::new(front());
    setup.options.pose_error = 100.0;
    let mut crowd = context.renderer(args::Poses::Gpu, &setup)?;
    let target = crowd.submit(&context.gpu, &rigs, (&frame).into(), None)?;
    context.compare("cards", &target, &Reference::new(&rigs, &frame, &setup)?)?;
    let own = crowd.counts()?.own_poses;
    if own > 0 {
        context.fault("cards", format_args!("{own} got their own pose, where all should share"));
    }
    Ok(())
}
