//! Shaders that do not fit. Most are a good one with a number changed.

use throng::sdl3::gpu::TextureFormat::{self, *};
use throng::{Crowd, CrowdOptions, FragmentShader, Headless, PipelineDesc, RenderError, Targets};

use crate::fixture::{float_targets, shader, spirv};

const GBUFFER: &[u8] = spirv!("gbuffer");
/// Its only array is in a block of the host's.
const EXPOSURE: &[u8] = spirv!("exposure");

const OP_ENTRY_POINT: u32 = 15;
const OP_VARIABLE: u32 = 59;
const OP_DECORATE: u32 = 71;
const OP_MEMBER_DECORATE: u32 = 72;
const ARRAY_STRIDE: u32 = 6;
const RESTRICT: u32 = 19;
const NON_WRITABLE: u32 = 24;
const LOCATION: u32 = 30;
const BINDING: u32 = 33;
const SET: u32 = 34;

/// Lets `change` rewrite each instruction's operands.
fn edited(spirv: &[u8], change: impl Fn(u32, &mut [u32])) -> Vec<u8> {
    let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
    let mut at = 5;
    while at < words.len() {
        let (opcode, length) = (words[at] & 0xffff, words[at] as usize >> 16);
        change(opcode, &mut words[at + 1..at + length]);
        at += length;
    }
    bytemuck::cast_slice(&words).to_vec()
}

fn changed(spirv: &[u8], decoration: u32, from: u32, to: u32) -> Vec<u8> {
    edited(spirv, |opcode, operands| {
        if opcode == OP_DECORATE && operands[1..] == [decoration, from] {
            operands[2] = to;
        }
    })
}

#[track_caller]
fn assert_cause<T: std::fmt::Debug>(result: Result<T, RenderError>, expected: &str) {
    match result {
        Err(RenderError::Shader { name, cause, .. }) => {
            assert_eq!(name, "test");
            assert!(cause.contains(expected), "{cause:?} does not say {expected:?}");
        }
        other => panic!("{other:?} is not a shader's error"),
    }
}

#[track_caller]
fn assert_refused(spirv: &[u8], expected: &str) {
    assert_cause(FragmentShader::from_spirv("test", spirv), expected);
}

#[test]
fn it_must_be_spirv_with_a_fragment_main() {
    assert_refused(b"", "it is not SPIR-V");
    assert_refused(include_bytes!("shaders/flat.frag"), "it is not SPIR-V");
    assert_refused(include_bytes!("../../shaders/compiled/character.spv"), "a vertex shader");
    assert_refused(include_bytes!("../../shaders/compiled/pose.spv"), "a compute shader");
    let renamed = edited(GBUFFER, |opcode, operands| {
        if opcode == OP_ENTRY_POINT {
            operands[2] = u32::from_le_bytes(*b"Main");
        }
    });
    assert_refused(&renamed, "no entry point called \"main\"");
}

#[test]
fn a_module_cut_anywhere_is_refused() {
    (4..GBUFFER.len()).for_each(|length| assert_refused(&GBUFFER[..length], "cut short"));
}

#[test]
fn a_damaged_module_never_panics() {
    let gpu = Headless::with_validation().unwrap();
    let crowd = Crowd::new(gpu.device(), CrowdOptions::default()).unwrap();
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..5000 {
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(GBUFFER);
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..words.len() / 2);
            words[at] = [0, u32::MAX, rng.u32(..64), rng.u32(..)][rng.usize(..4)];
        }
        // Nothing reaches the driver until a draw.
        let made =
            FragmentShader::from_spirv("test", bytemuck::cast_slice(&words)).and_then(|own| {
                crowd.pipeline(PipelineDesc::opaque(float_targets(4)).with_fragment_shader(own))
            });
        refused += usize::from(made.is_err());
    }
    assert!((500..5000).contains(&refused), "{refused}");
}

#[test]
fn inputs_must_be_the_vertex_shaders() {
    let moved = |to| changed(spirv!("lower_half"), LOCATION, 2, to);
    assert_refused(&moved(0), "the vec2 at input location 0 must be v_position, a vec3");
    assert_refused(&moved(5), "the vec2 at input location 5 must be v_flags, a uint");
    assert_refused(&moved(11), "at input location 11 is not among the vertex shader's, 0 to 10");
}

#[test]
fn an_error_gives_the_variables_name_if_the_module_has_it() {
    const OP_NAME: u32 = 5;
    let mut words: Vec<u32> =
        bytemuck::pod_collect_to_vec(&changed(spirv!("lower_half"), LOCATION, 2, 0));
    let decorates = |w: &&[u32]| w[0] == (4 << 16 | OP_DECORATE) && w[2] == LOCATION;
    let id = words.windows(4).find(decorates).unwrap()[1];
    words.splice(5..5, [3 << 16 | OP_NAME, id, u32::from_le_bytes(*b"uv\x1b\0")]);
    assert_refused(bytemuck::cast_slice(&words), r#"the vec2 "uv\u{1b}" at input location 0"#);
}

#[test]
fn bindings_must_be_where_sdl_has_them() {
    assert_refused(&changed(GBUFFER, SET, 2, 0), "must be in set 2");
    assert_refused(&changed(GBUFFER, SET, 3, 2), "must be in set 3");
    assert_refused(spirv!("sampler_array"), "SDL has no arrays of bindings");
    let early = changed(GBUFFER, BINDING, 7, 3);
    assert_refused(
        &early,
        "storage buffer at set 2, binding 3 must follow the samplers, at binding 7",
    );
    let pushed = edited(GBUFFER, |opcode, operands| {
        if opcode == OP_VARIABLE && operands[2] == 2 {
            operands[2] = 9;
        }
    });
    assert_refused(&pushed, "is a push constant");
    let writable = edited(GBUFFER, |opcode, operands| {
        if opcode == OP_MEMBER_DECORATE && operands[2] == NON_WRITABLE {
            operands[2] = RESTRICT;
        }
    });
    assert_refused(&writable, "the storage buffer at set 2, binding 7 must be `readonly`");
}

#[test]
fn throngs_slots_hold_what_throng_binds() {
    shader(spirv!("layers"));
    assert_refused(&changed(spirv!("layers"), BINDING, 6, 0), "where throng binds a sampler2D;");
    assert_refused(&changed(spirv!("layers"), BINDING, 6, 5), "throng binds a sampler2DShadow;");
    let large = changed(&changed(EXPOSURE, ARRAY_STRIDE, 16, 128), BINDING, 2, 1);
    assert_refused(&large, "has 256 bytes, but throng puts its Material of 208 there");
}

#[test]
fn sdls_limits_are_kept() {
    shader(&changed(spirv!("layers"), BINDING, 6, 15));
    assert_refused(&changed(spirv!("layers"), BINDING, 6, 16), "past SDL's 16 samplers");
    shader(&changed(GBUFFER, BINDING, 2, 3));
    assert_refused(&changed(GBUFFER, BINDING, 2, 4), "past SDL's 4 uniform blocks");
    shader(&changed(EXPOSURE, ARRAY_STRIDE, 16, 2048));
    assert_refused(&changed(EXPOSURE, ARRAY_STRIDE, 16, 2064), "has 4128 bytes, past SDL's 4096");
}

#[test]
fn throngs_own_shaders_fit() {
    shader(include_bytes!("../../shaders/compiled/lit_textured_mapped_masked_shadowed.spv"));
}

#[test]
fn outputs_must_match_the_targets() {
    let gpu = Headless::with_validation().unwrap();
    let crowd = Crowd::new(gpu.device(), CrowdOptions::default()).unwrap();
    let make = |desc: PipelineDesc, spirv| crowd.pipeline(desc.with_fragment_shader(shader(spirv)));
    let into = |format: TextureFormat| Targets::new(format, D32Float);
    let (opaque, blended) = (PipelineDesc::opaque, PipelineDesc::blended);
    let (flat, narrow) = (spirv!("flat"), spirv!("narrow"));

    let extra = "the vec4 at output location 3 has no colour target: the pass has 3";
    assert_cause(make(opaque(float_targets(3)), GBUFFER), extra);
    assert_cause(make(PipelineDesc::depth(float_targets(0)), flat), "the pass has 0");
    assert_cause(make(opaque(float_targets(2)), flat), "nothing writes colour target 1");
    assert_cause(make(opaque(into(R32Uint)), flat), "target 0 (R32Uint), which takes uint");
    assert_cause(make(blended(into(R32Uint)), flat), "holds integers, which cannot be blended");
    make(opaque(into(R16g16Float)), narrow).unwrap();
    make(opaque(into(R16g16Float)), flat).unwrap();
    assert_cause(make(blended(into(R16g16Float)), narrow), "which takes vec4");
    assert_cause(
        make(opaque(into(R8g8b8a8Unorm)), narrow),
        "the vec2 at output location 0 does not fill",
    );

    let five = make(opaque(float_targets(5)), GBUFFER);
    assert!(matches!(five, Err(RenderError::OverLimit { count: 5, max: 4, .. })), "{five:?}");
    for targets in [float_targets(2), into(R32Uint)] {
        let built_in = crowd.pipeline(opaque(targets));
        assert!(matches!(built_in, Err(RenderError::Targets(_))), "{built_in:?}");
    }
}
