//! What the host's shader is given, and where its outputs go.

use throng::glam::{Quat, Vec4, vec4};
use throng::{Frame, PipelineDesc};

use crate::fixture::*;

#[test]
fn a_gbuffer_has_the_material_and_the_hosts_texture_uniform_and_buffer() {
    on_every_renderer(|host| {
        let tint = vec4(1.0, 0.5, 2.0, 1.0);
        let turned = host.character(2, 2.0, 0.0).with_rotation(Quat::from_rotation_y(-0.5));
        let frame = Frame::from_iter([
            host.character(1, 0.0, 0.0).with_tint(tint),
            turned.with_highlighted(true),
        ]);
        let pictures = host.gbuffer(&frame, None, camera(0.0));
        for (x, texel) in [-0.25, 0.25].into_iter().zip(PATTERN) {
            let texel = Vec4::from(texel.map(f32::from)) / 255.0;
            assert_near(at(&pictures[0], x, 0.0), BASE_COLOR * tint * texel * GAIN + LAMP);
        }
        assert_eq!(at(&pictures[0], 0.0, 1.0), Vec4::ZERO);
        assert_near(at(&pictures[1], 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0));
        assert_near(at(&pictures[1], 2.0, 0.0), vec4(-0.5_f32.sin(), 0.0, 0.5_f32.cos(), 1.0));
    });
}

#[test]
fn user_data_arrives_to_the_bit_and_is_zero_for_those_without() {
    on_every_renderer(|host| {
        let mut frame =
            Frame::from_iter((0..3).map(|id| host.character(id, 2.0 * id as f32 - 2.0, 0.0)));
        let data = [vec4(0.1, -7.0, 16_777_215.0, 1e-20), Vec4::ZERO, vec4(4.0, 3.0, 2.0, 1.0)];
        frame.extras_mut(0).user_data = data[0];
        frame.extras_mut(2).user_data = data[2];
        let mut previous = frame.clone();
        previous.extras_mut(1).user_data = Vec4::ONE;
        for previous in [None, Some(&previous)] {
            let pictures = host.gbuffer(&frame, previous, camera(0.0));
            assert_eq!([-2.0, 0.0, 2.0].map(|x| at(&pictures[2], x, 0.0)), data);
        }
    });
}

#[test]
fn the_blended_phase_blends_the_hosts_output() {
    on_every_renderer(|host| {
        let frame = Frame::from_iter([
            host.character(1, 0.0, 0.0).with_tint(vec4(0.0, 0.0, 1.0, 0.25)).with_ghost(true),
            host.character(2, 0.0, 0.0).with_tint(vec4(1.0, 0.0, 0.0, 1.0)),
        ]);
        let descs = [PipelineDesc::opaque, PipelineDesc::blended]
            .map(|phase| phase(float_targets(1)).with_fragment_shader(shader(spirv!("flat"))));
        let pictures = host.draw(&descs, &frame, None, camera(0.0));
        assert_near(at(&pictures[0], 0.0, 0.0), vec4(0.75, 0.0, 0.25, 1.0));
    });
}

#[test]
fn the_depth_phase_keeps_the_holes_that_the_hosts_shader_cuts() {
    on_every_renderer(|host| {
        let frame = Frame::from_iter([host.character(1, 0.0, 0.0)]);
        let targets = float_targets(1);
        let pre_pass =
            PipelineDesc::depth(targets.clone()).with_fragment_shader(shader(spirv!("lower_half")));
        let mut color = PipelineDesc::opaque(targets).with_fragment_shader(shader(spirv!("flat")));
        color.depth_compare = throng::sdl3::gpu::CompareOp::Equal;
        let pictures = host.draw(&[pre_pass, color], &frame, None, camera(0.0));
        assert_eq!([-0.25, 0.25].map(|y| at(&pictures[0], 0.0, y)), [Vec4::ONE, Vec4::ZERO]);
    });
}
