//! Draws the scenes of `examples/c/` through the Rust API, and compares a picture of theirs.
//! `scripts/test-c` runs it: `twin crowd|engine F.png`.

use anyhow::{Result, bail, ensure};
use throng::glam::{Mat4, Quat, Vec3, camera::rh, vec3};
use throng::sdl3::gpu::TextureFormat;
use throng::sdl3::pixels::Color;
use throng::*;

const SIZE: [u32; 2] = [1280, 720];
const SECONDS: f32 = 0.5;
/// C and glam round a camera's matrix differently, which moves a few edges.
const MOST_DIFFERING: usize = 100;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let mut gpu = Headless::new()?;
    let mut target = Offscreen::new(gpu.device(), SIZE, Targets::default())?
        .with_background(Color::RGB(102, 153, 204));
    match &arguments[..] {
        [scene, _] if scene == "crowd" => crowd(&mut gpu, &mut target)?,
        [scene, _] if scene == "engine" => engine(&mut gpu, &mut target)?,
        _ => bail!("usage: twin crowd|engine F.png"),
    }
    let (ours, theirs) = (target.read()?.to_rgba8(), image::open(&arguments[1])?.into_rgba8());
    ensure!(ours.len() == theirs.len(), "the pictures differ in size");
    let differing = ours.chunks(4).zip(theirs.chunks(4)).filter(|(a, b)| a != b).count();
    println!("{}: {differing} of {} pixels differ", arguments[0], ours.len() / 4);
    ensure!(differing <= MOST_DIFFERING, "C draws another picture than Rust");
    Ok(())
}

fn camera(eye: Vec3, target: Vec3, radians: f32) -> View {
    let lens = rh::proj::directx::perspective(radians, SIZE[0] as f32 / SIZE[1] as f32, 0.5, 500.0);
    View::new(rh::view::look_at_mat4(eye, target, Vec3::Y), lens, SIZE).with_samples(1)
}

fn townsfolk(id: RigId, rig: &Rig) -> Result<Population> {
    let mut people = Population::new();
    for i in 0..64 * 64 {
        let heading = (i * 37 % 61) as f32 / 10.0;
        let state = CharacterState::new(7 + i as u64, id)
            .with_position(vec3((i % 64 - 32) as f32 * 1.5, 0.0, (i / 64) as f32 * -1.5 - 4.0))
            .with_rotation(Quat::from_rotation_y(heading))
            .with_layers([Layer::new(rig.clip("walk")?, (i % 8) as f32 / 8.0).with_looping(true)]);
        let motion = Motion::playing()
            .with_velocity(vec3(heading.sin(), 0.0, heading.cos()) * 1.4)
            .with_turn(if i % 2 == 1 { 0.75 } else { -0.75 });
        let member = people.spawn(state, motion);
        people.set_appearance(member, rig.random_appearance(state.id()));
    }
    people.advance(SECONDS.into());
    Ok(people)
}

fn heroes(id: RigId, rig: &Rig) -> Result<Frame> {
    let mut frame = Frame::new();
    for i in 0..7 {
        let mut animator = Animator::new();
        animator.play(Playback::looping(rig.clip("idle")?).at_time(i as f64 * 0.25));
        if i == 3 {
            animator.play(Playback::once(rig.clip("wave")?).with_fade(0.25));
        }
        animator.advance(rig, SECONDS);
        let state = CharacterState::new(i, id).with_position(vec3(i as f32 - 3.0, 0.0, 1.0));
        let index = frame.push(state.with_highlighted(i == 3).with_layers(animator.layers(rig)));
        frame.set_appearance(index, rig.random_appearance(i));
    }
    Ok(frame)
}

fn rigid(joint: u32) -> BoneInfluence {
    BoneInfluence { joints: [joint, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] }
}

fn upload(gpu: &mut Headless, renderer: &mut SkinnedRenderer) -> Result<()> {
    let commands = gpu.begin()?;
    let copy = gpu.device().begin_copy_pass(&commands)?;
    renderer.upload_frame(&commands, &copy)?;
    gpu.device().end_copy_pass(copy);
    Ok(gpu.submit(commands)?)
}

fn crowd(gpu: &mut Headless, target: &mut Offscreen) -> Result<()> {
    let mut rigs = Rigs::new();
    let id = rigs.add(Rig::pedestrian());
    let (people, frame) = (townsfolk(id, &rigs[id])?, heroes(id, &rigs[id])?);
    let camera = camera(vec3(0.0, 3.5, 8.0), vec3(0.0, 1.0, -2.0), 0.7);
    let to_sun = rh::view::look_at_mat4(vec3(20.0, 40.0, 10.0), Vec3::Z * -20.0, Vec3::Y);
    let slab = rh::proj::directx::orthographic(-32.0, 32.0, -32.0, 32.0, 0.0, 128.0);
    let sun = View::new(to_sun, slab, [2048; 2]).with_depth_clamp(true);

    let mut casting = PipelineDesc::depth(Targets::depth_only(TextureFormat::D32Float));
    casting.depth_bias_slope = 2.0;
    let mut shadows = Offscreen::new(gpu.device(), sun.size(), casting.targets.clone())?;
    let mut crowd = Crowd::new(gpu.device(), CrowdOptions::default())?;
    let lit = crowd.pipeline(PipelineDesc::opaque(Targets::default()))?;
    let cast = crowd.pipeline(casting)?;
    crowd.look_mut().shadow_map = shadows.depth().map(|texture| ShadowMap::new(texture, &sun));

    let corners = [[-200.0, -200.0], [200.0, -200.0], [-200.0, 200.0], [200.0; 2]].map(|[x, z]| {
        let (normal, color) = (Vec3::Y.into(), [0.5, 0.45, 0.4, 1.0]);
        ModelVertex { position: [x, 0.0, z], normal, uv: [0.0; 2], color }
    });
    let mut ground = SkinnedRenderer::new(gpu.device(), Targets::default())?;
    ground.set_rig(&[RawMesh::new(&corners, &[rigid(0); 4], &[0, 2, 1, 1, 2, 3])], 1)?;
    ground.set_frame(&[Mat4::IDENTITY], &[SkinnedInstance::new(Mat4::IDENTITY, 0)])?;
    *ground.look_mut() = crowd.look_mut().clone();
    upload(gpu, &mut ground)?;

    let (commands, views) = (gpu.begin()?, [camera, sun]);
    crowd.prepare_with(&commands, &rigs, Prepare::new(&views).frame(&frame).population(&people))?;
    shadows.pass(&commands, |pass| crowd.draw(pass, &commands, 1, &cast))?;
    target.pass(&commands, |pass| {
        crowd.draw(pass, &commands, 0, &lit)?;
        ground.draw(pass, &commands, &camera)
    })?;
    Ok(gpu.submit(commands)?)
}

fn engine(gpu: &mut Headless, target: &mut Offscreen) -> Result<()> {
    let (mut vertices, mut influences, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for (joint, side) in (0..48).map(|vertex| (vertex / 8, vertex % 8)) {
        let up = joint as f32 / 5.0;
        let (x, z) = (std::f32::consts::TAU * side as f32 / 8.0).sin_cos();
        let position = (vec3(x, 0.0, z) * (0.15 * (1.0 - up))).with_y(joint as f32 * 0.5).into();
        let color = [up, 0.6, 0.1, 1.0];
        vertices.push(ModelVertex { position, normal: [x, 0.0, z], uv: [0.0; 2], color });
        influences.push(rigid(joint));
        if joint > 0 {
            let [a, b] = [side, (side + 1) % 8].map(|side| joint * 8 + side);
            indices.extend([a - 8, b - 8, b, a - 8, b, a]);
        }
    }
    let (mut palettes, mut instances) = (Vec::new(), Vec::new());
    for i in 0..24 * 24 {
        let place = vec3((i % 24) as f32 - 12.0, 0.0, -((i / 24) as f32));
        let (bend, mut at) = (0.25 * (2.0 * SECONDS + (place.x + place.z) / 4.0).sin(), Vec3::ZERO);
        for joint in (0..6).map(|joint| joint as f32) {
            let turn = Mat4::from_rotation_z(bend * joint);
            let up = turn.y_axis.truncate();
            palettes.push(Mat4::from_translation(at - up * (joint * 0.5)) * turn);
            at += up * 0.5;
        }
        instances.push(SkinnedInstance::new(Mat4::from_translation(place), i * 6));
    }

    let mut renderer = SkinnedRenderer::new(gpu.device(), Targets::default())?;
    renderer.set_rig(&[RawMesh::new(&vertices, &influences, &indices)], 6)?;
    renderer.set_frame(&palettes, &instances)?;
    upload(gpu, &mut renderer)?;
    let (commands, camera) = (gpu.begin()?, camera(vec3(0.0, 8.0, 9.0), Vec3::Z * -6.0, 0.8));
    target.pass(&commands, |pass| renderer.draw(pass, &commands, &camera))?;
    Ok(gpu.submit(commands)?)
}
