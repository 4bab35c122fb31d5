// Written by `cargo shaders`.

pub static CHARACTER: Code = Code {
    name: "character",
    spirv: include_bytes!("character.spv"),
    msl: Some(include_str!("character.metal")),
    dxil: Some(include_bytes!("character.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_HOST: Code = Code {
    name: "character_host",
    spirv: include_bytes!("character_host.spv"),
    msl: Some(include_str!("character_host.metal")),
    dxil: Some(include_bytes!("character_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_DEPTH: Code = Code {
    name: "character_depth",
    spirv: include_bytes!("character_depth.spv"),
    msl: Some(include_str!("character_depth.metal")),
    dxil: Some(include_bytes!("character_depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_TANGENTS: Code = Code {
    name: "character_tangents",
    spirv: include_bytes!("character_tangents.spv"),
    msl: Some(include_str!("character_tangents.metal")),
    dxil: Some(include_bytes!("character_tangents.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_TANGENTS_HOST: Code = Code {
    name: "character_tangents_host",
    spirv: include_bytes!("character_tangents_host.spv"),
    msl: Some(include_str!("character_tangents_host.metal")),
    dxil: Some(include_bytes!("character_tangents_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_PLAIN: Code = Code {
    name: "character_plain",
    spirv: include_bytes!("character_plain.spv"),
    msl: Some(include_str!("character_plain.metal")),
    dxil: Some(include_bytes!("character_plain.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_PLAIN_HOST: Code = Code {
    name: "character_plain_host",
    spirv: include_bytes!("character_plain_host.spv"),
    msl: Some(include_str!("character_plain_host.metal")),
    dxil: Some(include_bytes!("character_plain_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_PLAIN_DEPTH: Code = Code {
    name: "character_plain_depth",
    spirv: include_bytes!("character_plain_depth.spv"),
    msl: Some(include_str!("character_plain_depth.metal")),
    dxil: Some(include_bytes!("character_plain_depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_PLAIN_TANGENTS: Code = Code {
    name: "character_plain_tangents",
    spirv: include_bytes!("character_plain_tangents.spv"),
    msl: Some(include_str!("character_plain_tangents.metal")),
    dxil: Some(include_bytes!("character_plain_tangents.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_PLAIN_TANGENTS_HOST: Code = Code {
    name: "character_plain_tangents_host",
    spirv: include_bytes!("character_plain_tangents_host.spv"),
    msl: Some(include_str!("character_plain_tangents_host.metal")),
    dxil: Some(include_bytes!("character_plain_tangents_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_READBACK: Code = Code {
    name: "character_readback",
    spirv: include_bytes!("character_readback.spv"),
    msl: Some(include_str!("character_readback.metal")),
    dxil: Some(include_bytes!("character_readback.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE: Code = Code {
    name: "character_wide",
    spirv: include_bytes!("character_wide.spv"),
    msl: Some(include_str!("character_wide.metal")),
    dxil: Some(include_bytes!("character_wide.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_HOST: Code = Code {
    name: "character_wide_host",
    spirv: include_bytes!("character_wide_host.spv"),
    msl: Some(include_str!("character_wide_host.metal")),
    dxil: Some(include_bytes!("character_wide_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_DEPTH: Code = Code {
    name: "character_wide_depth",
    spirv: include_bytes!("character_wide_depth.spv"),
    msl: Some(include_str!("character_wide_depth.metal")),
    dxil: Some(include_bytes!("character_wide_depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_TANGENTS: Code = Code {
    name: "character_wide_tangents",
    spirv: include_bytes!("character_wide_tangents.spv"),
    msl: Some(include_str!("character_wide_tangents.metal")),
    dxil: Some(include_bytes!("character_wide_tangents.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_TANGENTS_HOST: Code = Code {
    name: "character_wide_tangents_host",
    spirv: include_bytes!("character_wide_tangents_host.spv"),
    msl: Some(include_str!("character_wide_tangents_host.metal")),
    dxil: Some(include_bytes!("character_wide_tangents_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_PLAIN: Code = Code {
    name: "character_wide_plain",
    spirv: include_bytes!("character_wide_plain.spv"),
    msl: Some(include_str!("character_wide_plain.metal")),
    dxil: Some(include_bytes!("character_wide_plain.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_PLAIN_HOST: Code = Code {
    name: "character_wide_plain_host",
    spirv: include_bytes!("character_wide_plain_host.spv"),
    msl: Some(include_str!("character_wide_plain_host.metal")),
    dxil: Some(include_bytes!("character_wide_plain_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_PLAIN_DEPTH: Code = Code {
    name: "character_wide_plain_depth",
    spirv: include_bytes!("character_wide_plain_depth.spv"),
    msl: Some(include_str!("character_wide_plain_depth.metal")),
    dxil: Some(include_bytes!("character_wide_plain_depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_PLAIN_TANGENTS: Code = Code {
    name: "character_wide_plain_tangents",
    spirv: include_bytes!("character_wide_plain_tangents.spv"),
    msl: Some(include_str!("character_wide_plain_tangents.metal")),
    dxil: Some(include_bytes!("character_wide_plain_tangents.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_PLAIN_TANGENTS_HOST: Code = Code {
    name: "character_wide_plain_tangents_host",
    spirv: include_bytes!("character_wide_plain_tangents_host.spv"),
    msl: Some(include_str!("character_wide_plain_tangents_host.metal")),
    dxil: Some(include_bytes!("character_wide_plain_tangents_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_WIDE_READBACK: Code = Code {
    name: "character_wide_readback",
    spirv: include_bytes!("character_wide_readback.spv"),
    msl: Some(include_str!("character_wide_readback.metal")),
    dxil: Some(include_bytes!("character_wide_readback.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 4, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD: Code = Code {
    name: "character_crowd",
    spirv: include_bytes!("character_crowd.spv"),
    msl: Some(include_str!("character_crowd.metal")),
    dxil: Some(include_bytes!("character_crowd.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_HOST: Code = Code {
    name: "character_crowd_host",
    spirv: include_bytes!("character_crowd_host.spv"),
    msl: Some(include_str!("character_crowd_host.metal")),
    dxil: Some(include_bytes!("character_crowd_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_DEPTH: Code = Code {
    name: "character_crowd_depth",
    spirv: include_bytes!("character_crowd_depth.spv"),
    msl: Some(include_str!("character_crowd_depth.metal")),
    dxil: Some(include_bytes!("character_crowd_depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_TANGENTS: Code = Code {
    name: "character_crowd_tangents",
    spirv: include_bytes!("character_crowd_tangents.spv"),
    msl: Some(include_str!("character_crowd_tangents.metal")),
    dxil: Some(include_bytes!("character_crowd_tangents.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_TANGENTS_HOST: Code = Code {
    name: "character_crowd_tangents_host",
    spirv: include_bytes!("character_crowd_tangents_host.spv"),
    msl: Some(include_str!("character_crowd_tangents_host.metal")),
    dxil: Some(include_bytes!("character_crowd_tangents_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_PLAIN: Code = Code {
    name: "character_crowd_plain",
    spirv: include_bytes!("character_crowd_plain.spv"),
    msl: Some(include_str!("character_crowd_plain.metal")),
    dxil: Some(include_bytes!("character_crowd_plain.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_PLAIN_HOST: Code = Code {
    name: "character_crowd_plain_host",
    spirv: include_bytes!("character_crowd_plain_host.spv"),
    msl: Some(include_str!("character_crowd_plain_host.metal")),
    dxil: Some(include_bytes!("character_crowd_plain_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_PLAIN_DEPTH: Code = Code {
    name: "character_crowd_plain_depth",
    spirv: include_bytes!("character_crowd_plain_depth.spv"),
    msl: Some(include_str!("character_crowd_plain_depth.metal")),
    dxil: Some(include_bytes!("character_crowd_plain_depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_PLAIN_TANGENTS: Code = Code {
    name: "character_crowd_plain_tangents",
    spirv: include_bytes!("character_crowd_plain_tangents.spv"),
    msl: Some(include_str!("character_crowd_plain_tangents.metal")),
    dxil: Some(include_bytes!("character_crowd_plain_tangents.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_PLAIN_TANGENTS_HOST: Code = Code {
    name: "character_crowd_plain_tangents_host",
    spirv: include_bytes!("character_crowd_plain_tangents_host.spv"),
    msl: Some(include_str!("character_crowd_plain_tangents_host.metal")),
    dxil: Some(include_bytes!("character_crowd_plain_tangents_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_READBACK: Code = Code {
    name: "character_crowd_readback",
    spirv: include_bytes!("character_crowd_readback.spv"),
    msl: Some(include_str!("character_crowd_readback.metal")),
    dxil: Some(include_bytes!("character_crowd_readback.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 2, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE: Code = Code {
    name: "character_crowd_wide",
    spirv: include_bytes!("character_crowd_wide.spv"),
    msl: Some(include_str!("character_crowd_wide.metal")),
    dxil: Some(include_bytes!("character_crowd_wide.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_HOST: Code = Code {
    name: "character_crowd_wide_host",
    spirv: include_bytes!("character_crowd_wide_host.spv"),
    msl: Some(include_str!("character_crowd_wide_host.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_DEPTH: Code = Code {
    name: "character_crowd_wide_depth",
    spirv: include_bytes!("character_crowd_wide_depth.spv"),
    msl: Some(include_str!("character_crowd_wide_depth.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_TANGENTS: Code = Code {
    name: "character_crowd_wide_tangents",
    spirv: include_bytes!("character_crowd_wide_tangents.spv"),
    msl: Some(include_str!("character_crowd_wide_tangents.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_tangents.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_TANGENTS_HOST: Code = Code {
    name: "character_crowd_wide_tangents_host",
    spirv: include_bytes!("character_crowd_wide_tangents_host.spv"),
    msl: Some(include_str!("character_crowd_wide_tangents_host.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_tangents_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_PLAIN: Code = Code {
    name: "character_crowd_wide_plain",
    spirv: include_bytes!("character_crowd_wide_plain.spv"),
    msl: Some(include_str!("character_crowd_wide_plain.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_plain.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_PLAIN_HOST: Code = Code {
    name: "character_crowd_wide_plain_host",
    spirv: include_bytes!("character_crowd_wide_plain_host.spv"),
    msl: Some(include_str!("character_crowd_wide_plain_host.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_plain_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_PLAIN_DEPTH: Code = Code {
    name: "character_crowd_wide_plain_depth",
    spirv: include_bytes!("character_crowd_wide_plain_depth.spv"),
    msl: Some(include_str!("character_crowd_wide_plain_depth.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_plain_depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_PLAIN_TANGENTS: Code = Code {
    name: "character_crowd_wide_plain_tangents",
    spirv: include_bytes!("character_crowd_wide_plain_tangents.spv"),
    msl: Some(include_str!("character_crowd_wide_plain_tangents.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_plain_tangents.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_PLAIN_TANGENTS_HOST: Code = Code {
    name: "character_crowd_wide_plain_tangents_host",
    spirv: include_bytes!("character_crowd_wide_plain_tangents_host.spv"),
    msl: Some(include_str!("character_crowd_wide_plain_tangents_host.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_plain_tangents_host.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static CHARACTER_CROWD_WIDE_READBACK: Code = Code {
    name: "character_crowd_wide_readback",
    spirv: include_bytes!("character_crowd_wide_readback.spv"),
    msl: Some(include_str!("character_crowd_wide_readback.metal")),
    dxil: Some(include_bytes!("character_crowd_wide_readback.dxil")),
    resources: Resources { samplers: 0, read_textures: 2, read_buffers: 3, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT: Code = Code {
    name: "lit",
    spirv: include_bytes!("lit.spv"),
    msl: Some(include_str!("lit.metal")),
    dxil: Some(include_bytes!("lit.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_FOGGED: Code = Code {
    name: "lit_fogged",
    spirv: include_bytes!("lit_fogged.spv"),
    msl: Some(include_str!("lit_fogged.metal")),
    dxil: Some(include_bytes!("lit_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_SHADOWED: Code = Code {
    name: "lit_shadowed",
    spirv: include_bytes!("lit_shadowed.spv"),
    msl: Some(include_str!("lit_shadowed.metal")),
    dxil: Some(include_bytes!("lit_shadowed.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_SHADOWED_FOGGED: Code = Code {
    name: "lit_shadowed_fogged",
    spirv: include_bytes!("lit_shadowed_fogged.spv"),
    msl: Some(include_str!("lit_shadowed_fogged.metal")),
    dxil: Some(include_bytes!("lit_shadowed_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED: Code = Code {
    name: "lit_textured",
    spirv: include_bytes!("lit_textured.spv"),
    msl: Some(include_str!("lit_textured.metal")),
    dxil: Some(include_bytes!("lit_textured.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_FOGGED: Code = Code {
    name: "lit_textured_fogged",
    spirv: include_bytes!("lit_textured_fogged.spv"),
    msl: Some(include_str!("lit_textured_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_SHADOWED: Code = Code {
    name: "lit_textured_shadowed",
    spirv: include_bytes!("lit_textured_shadowed.spv"),
    msl: Some(include_str!("lit_textured_shadowed.metal")),
    dxil: Some(include_bytes!("lit_textured_shadowed.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_SHADOWED_FOGGED: Code = Code {
    name: "lit_textured_shadowed_fogged",
    spirv: include_bytes!("lit_textured_shadowed_fogged.spv"),
    msl: Some(include_str!("lit_textured_shadowed_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_shadowed_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED: Code = Code {
    name: "lit_textured_mapped",
    spirv: include_bytes!("lit_textured_mapped.spv"),
    msl: Some(include_str!("lit_textured_mapped.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_FOGGED: Code = Code {
    name: "lit_textured_mapped_fogged",
    spirv: include_bytes!("lit_textured_mapped_fogged.spv"),
    msl: Some(include_str!("lit_textured_mapped_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_SHADOWED: Code = Code {
    name: "lit_textured_mapped_shadowed",
    spirv: include_bytes!("lit_textured_mapped_shadowed.spv"),
    msl: Some(include_str!("lit_textured_mapped_shadowed.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_shadowed.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_SHADOWED_FOGGED: Code = Code {
    name: "lit_textured_mapped_shadowed_fogged",
    spirv: include_bytes!("lit_textured_mapped_shadowed_fogged.spv"),
    msl: Some(include_str!("lit_textured_mapped_shadowed_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_shadowed_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_MASKED: Code = Code {
    name: "lit_textured_mapped_masked",
    spirv: include_bytes!("lit_textured_mapped_masked.spv"),
    msl: Some(include_str!("lit_textured_mapped_masked.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_masked.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_MASKED_FOGGED: Code = Code {
    name: "lit_textured_mapped_masked_fogged",
    spirv: include_bytes!("lit_textured_mapped_masked_fogged.spv"),
    msl: Some(include_str!("lit_textured_mapped_masked_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_masked_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_MASKED_SHADOWED: Code = Code {
    name: "lit_textured_mapped_masked_shadowed",
    spirv: include_bytes!("lit_textured_mapped_masked_shadowed.spv"),
    msl: Some(include_str!("lit_textured_mapped_masked_shadowed.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_masked_shadowed.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_MASKED_SHADOWED_FOGGED: Code = Code {
    name: "lit_textured_mapped_masked_shadowed_fogged",
    spirv: include_bytes!("lit_textured_mapped_masked_shadowed_fogged.spv"),
    msl: Some(include_str!("lit_textured_mapped_masked_shadowed_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_masked_shadowed_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_TANGENTS: Code = Code {
    name: "lit_textured_mapped_tangents",
    spirv: include_bytes!("lit_textured_mapped_tangents.spv"),
    msl: Some(include_str!("lit_textured_mapped_tangents.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_tangents.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_TANGENTS_FOGGED: Code = Code {
    name: "lit_textured_mapped_tangents_fogged",
    spirv: include_bytes!("lit_textured_mapped_tangents_fogged.spv"),
    msl: Some(include_str!("lit_textured_mapped_tangents_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_tangents_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_TANGENTS_SHADOWED: Code = Code {
    name: "lit_textured_mapped_tangents_shadowed",
    spirv: include_bytes!("lit_textured_mapped_tangents_shadowed.spv"),
    msl: Some(include_str!("lit_textured_mapped_tangents_shadowed.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_tangents_shadowed.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_TANGENTS_SHADOWED_FOGGED: Code = Code {
    name: "lit_textured_mapped_tangents_shadowed_fogged",
    spirv: include_bytes!("lit_textured_mapped_tangents_shadowed_fogged.spv"),
    msl: Some(include_str!("lit_textured_mapped_tangents_shadowed_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_tangents_shadowed_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_MASKED_TANGENTS: Code = Code {
    name: "lit_textured_mapped_masked_tangents",
    spirv: include_bytes!("lit_textured_mapped_masked_tangents.spv"),
    msl: Some(include_str!("lit_textured_mapped_masked_tangents.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_masked_tangents.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_MASKED_TANGENTS_FOGGED: Code = Code {
    name: "lit_textured_mapped_masked_tangents_fogged",
    spirv: include_bytes!("lit_textured_mapped_masked_tangents_fogged.spv"),
    msl: Some(include_str!("lit_textured_mapped_masked_tangents_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_masked_tangents_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_MASKED_TANGENTS_SHADOWED: Code = Code {
    name: "lit_textured_mapped_masked_tangents_shadowed",
    spirv: include_bytes!("lit_textured_mapped_masked_tangents_shadowed.spv"),
    msl: Some(include_str!("lit_textured_mapped_masked_tangents_shadowed.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_masked_tangents_shadowed.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static LIT_TEXTURED_MAPPED_MASKED_TANGENTS_SHADOWED_FOGGED: Code = Code {
    name: "lit_textured_mapped_masked_tangents_shadowed_fogged",
    spirv: include_bytes!("lit_textured_mapped_masked_tangents_shadowed_fogged.spv"),
    msl: Some(include_str!("lit_textured_mapped_masked_tangents_shadowed_fogged.metal")),
    dxil: Some(include_bytes!("lit_textured_mapped_masked_tangents_shadowed_fogged.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static DEPTH: Code = Code {
    name: "depth",
    spirv: include_bytes!("depth.spv"),
    msl: Some(include_str!("depth.metal")),
    dxil: Some(include_bytes!("depth.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 0 },
};
pub static DEPTH_TEXTURED_MASKED: Code = Code {
    name: "depth_textured_masked",
    spirv: include_bytes!("depth_textured_masked.spv"),
    msl: Some(include_str!("depth_textured_masked.metal")),
    dxil: Some(include_bytes!("depth_textured_masked.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static SILHOUETTE: Code = Code {
    name: "silhouette",
    spirv: include_bytes!("silhouette.spv"),
    msl: Some(include_str!("silhouette.metal")),
    dxil: Some(include_bytes!("silhouette.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static SILHOUETTE_TEXTURED_MASKED: Code = Code {
    name: "silhouette_textured_masked",
    spirv: include_bytes!("silhouette_textured_masked.spv"),
    msl: Some(include_str!("silhouette_textured_masked.metal")),
    dxil: Some(include_bytes!("silhouette_textured_masked.dxil")),
    resources: Resources { samplers: 6, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 2 },
};
pub static READBACK: Code = Code {
    name: "readback",
    spirv: include_bytes!("readback.spv"),
    msl: Some(include_str!("readback.metal")),
    dxil: Some(include_bytes!("readback.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 0, uniforms: 0 },
};
pub static PATCH: Code = Code {
    name: "patch",
    spirv: include_bytes!("patch.spv"),
    msl: Some(include_str!("patch.metal")),
    dxil: Some(include_bytes!("patch.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 1, write_textures: 0, write_buffers: 1, uniforms: 1 },
};
pub static ADVANCE: Code = Code {
    name: "advance",
    spirv: include_bytes!("advance.spv"),
    msl: Some(include_str!("advance.metal")),
    dxil: Some(include_bytes!("advance.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 6, write_textures: 0, write_buffers: 3, uniforms: 2 },
};
pub static ADVANCE_PLAIN: Code = Code {
    name: "advance_plain",
    spirv: include_bytes!("advance_plain.spv"),
    msl: Some(include_str!("advance_plain.metal")),
    dxil: Some(include_bytes!("advance_plain.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 6, write_textures: 0, write_buffers: 3, uniforms: 2 },
};
pub static REDUCE: Code = Code {
    name: "reduce",
    spirv: include_bytes!("reduce.spv"),
    msl: Some(include_str!("reduce.metal")),
    dxil: Some(include_bytes!("reduce.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 1, uniforms: 1 },
};
pub static REDUCE_DEPTH: Code = Code {
    name: "reduce_depth",
    spirv: include_bytes!("reduce_depth.spv"),
    msl: Some(include_str!("reduce_depth.metal")),
    dxil: Some(include_bytes!("reduce_depth.dxil")),
    resources: Resources { samplers: 1, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 1, uniforms: 1 },
};
pub static CLEAR: Code = Code {
    name: "clear",
    spirv: include_bytes!("clear.spv"),
    msl: Some(include_str!("clear.metal")),
    dxil: Some(include_bytes!("clear.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 2, uniforms: 1 },
};
pub static CLASSIFY: Code = Code {
    name: "classify",
    spirv: include_bytes!("classify.spv"),
    msl: Some(include_str!("classify.metal")),
    dxil: Some(include_bytes!("classify.dxil")),
    resources: Resources { samplers: 0, read_textures: 1, read_buffers: 7, write_textures: 1, write_buffers: 3, uniforms: 2 },
};
pub static CLASSIFY_PLAIN: Code = Code {
    name: "classify_plain",
    spirv: include_bytes!("classify_plain.spv"),
    msl: Some(include_str!("classify_plain.metal")),
    dxil: Some(include_bytes!("classify_plain.dxil")),
    resources: Resources { samplers: 0, read_textures: 1, read_buffers: 7, write_textures: 1, write_buffers: 3, uniforms: 2 },
};
pub static SUM: Code = Code {
    name: "sum",
    spirv: include_bytes!("sum.spv"),
    msl: Some(include_str!("sum.metal")),
    dxil: Some(include_bytes!("sum.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 1, uniforms: 1 },
};
pub static SCAN: Code = Code {
    name: "scan",
    spirv: include_bytes!("scan.spv"),
    msl: Some(include_str!("scan.metal")),
    dxil: Some(include_bytes!("scan.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 0, write_textures: 0, write_buffers: 1, uniforms: 1 },
};
pub static DRAWS: Code = Code {
    name: "draws",
    spirv: include_bytes!("draws.spv"),
    msl: Some(include_str!("draws.metal")),
    dxil: Some(include_bytes!("draws.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 2, write_textures: 0, write_buffers: 3, uniforms: 1 },
};
pub static SCATTER: Code = Code {
    name: "scatter",
    spirv: include_bytes!("scatter.spv"),
    msl: Some(include_str!("scatter.metal")),
    dxil: Some(include_bytes!("scatter.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 2, write_textures: 0, write_buffers: 4, uniforms: 1 },
};
pub static SCATTER_PLAIN: Code = Code {
    name: "scatter_plain",
    spirv: include_bytes!("scatter_plain.spv"),
    msl: Some(include_str!("scatter_plain.metal")),
    dxil: Some(include_bytes!("scatter_plain.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 2, write_textures: 0, write_buffers: 4, uniforms: 1 },
};
pub static POSE: Code = Code {
    name: "pose",
    spirv: include_bytes!("pose.spv"),
    msl: Some(include_str!("pose.metal")),
    dxil: Some(include_bytes!("pose.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 8, write_textures: 2, write_buffers: 2, uniforms: 2 },
};
pub static POSE_DEEP: Code = Code {
    name: "pose_deep",
    spirv: include_bytes!("pose_deep.spv"),
    msl: Some(include_str!("pose_deep.metal")),
    dxil: Some(include_bytes!("pose_deep.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 8, write_textures: 2, write_buffers: 2, uniforms: 2 },
};
pub static POSE_OVERRIDES: Code = Code {
    name: "pose_overrides",
    spirv: include_bytes!("pose_overrides.spv"),
    msl: Some(include_str!("pose_overrides.metal")),
    dxil: Some(include_bytes!("pose_overrides.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 8, write_textures: 2, write_buffers: 2, uniforms: 2 },
};
pub static POSE_OVERRIDES_DEEP: Code = Code {
    name: "pose_overrides_deep",
    spirv: include_bytes!("pose_overrides_deep.spv"),
    msl: Some(include_str!("pose_overrides_deep.metal")),
    dxil: Some(include_bytes!("pose_overrides_deep.dxil")),
    resources: Resources { samplers: 0, read_textures: 0, read_buffers: 8, write_textures: 2, write_buffers: 2, uniforms: 2 },
};

#[allow(dead_code)]
pub mod constants {
    pub const APPEARANCE_WORDS: u32 = 5;
    pub const BANDS: u32 = 4;
    pub const BODY_HAS_APPEARANCE: u32 = 536870912;
    pub const CHANGE_AIM: u32 = 3;
    pub const CHANGE_AIM_CHAIN: u32 = 4;
    pub const CHANGE_ROTATION: u32 = 1;
    pub const CHANGE_TRANSFORM: u32 = 0;
    pub const CHANGE_TURN: u32 = 2;
    pub const CHANGE_TWO_BONE_IK: u32 = 5;
    pub const CLEARED_PER_THREAD: u32 = 16;
    pub const CLIPPED_DEPTH: u32 = 2;
    pub const CLIPPED_SIDES: u32 = 1;
    pub const CONFORMAL: u32 = 32;
    pub const CULLED_OCCLUDED: u32 = 1;
    pub const CULLED_TOO_SMALL: u32 = 0;
    pub const CULL_CAUSES: u32 = 2;
    pub const DETAILS_ROW: u32 = 3;
    pub const EMISSIVE_MAPPING: u32 = 2;
    pub const FLAG_BITS: u32 = 8;
    pub const GHOST: u32 = 2;
    pub const GROUP: u32 = 64;
    pub const HAS_EXTRAS: u32 = 8;
    pub const HAS_OVERRIDES: u32 = 64;
    pub const HIDES_MESHES: u32 = 4;
    pub const HIGHLIGHTED: u32 = 1;
    pub const INSTANCE_ROWS: u32 = 4;
    pub const KEY_HAS_PARTS: u32 = 2147483648;
    pub const LATER_LAYERS: u32 = 3;
    pub const LAYER_IS_FOLLOWED: u32 = 33554432;
    pub const LAYER_LOOPS: u32 = 16777216;
    pub const MAX_COLORS: u32 = 4;
    pub const MAX_LEVELS: u32 = 12;
    pub const MAX_RIGS: u32 = 4096;
    pub const MAX_VIEWS: u32 = 16;
    pub const MEMBER_EXTENSION_WORDS: u32 = 7;
    pub const METALLIC_ROUGHNESS_MAPPING: u32 = 0;
    pub const MIRRORED: u32 = 16;
    pub const MODE_ADDITIVE: u32 = 64;
    pub const MODE_MASK: u32 = 63;
    pub const MOST_TILES: u32 = 8;
    pub const NONE: u32 = 4294967295;
    pub const NORMAL_MAPPING: u32 = 1;
    pub const NO_APPEARANCE: u32 = 255;
    pub const OCCLUSION_MAPPING: u32 = 3;
    pub const OVERRIDES_COUNTS: u32 = 0;
    pub const OVERRIDES_ERROR: u32 = 2;
    pub const OVERRIDES_GROWTH: u32 = 1;
    pub const OVERRIDES_HEADER_WORDS: u32 = 3;
    pub const POSED_BLENDING: u32 = 1;
    pub const POSED_BY_CPU: u32 = 128;
    pub const POSED_NEAR: u32 = 0;
    pub const POSED_OVERRIDDEN: u32 = 2;
    pub const POSE_CAUSES: u32 = 3;
    pub const POSE_CLASSES: u32 = 16;
    pub const PYRAMID_LEVELS: u32 = 4;
    pub const READBACK_SIZE: u32 = 2048;
    pub const REGION_VECTORS: u32 = 3;
    pub const REQUESTED: u32 = 2147483648;
    pub const RIG_SHIFT: u32 = 16;
    pub const ROWS_PER_LINE: u32 = 4096;
    pub const SEGMENT: u32 = 256;
    pub const SET_SHIFT: u32 = 24;
    pub const SHALLOW_WALK_SLOTS: u32 = 5;
    pub const SLOT_MOVES: u32 = 2147483648;
    pub const STATES_PER_CHUNK: u32 = 4096;
    pub const STATE_BLENDED: u32 = 1073741824;
    pub const STATE_EXTENDED: u32 = 2147483648;
    pub const STATE_GHOST: u32 = 536870912;
    pub const STATE_HIGHLIGHTED: u32 = 268435456;
    pub const TALLY_HEADER_WORDS: u32 = 2;
    pub const TALLY_REFUSED: u32 = 1;
    pub const TALLY_SERIAL: u32 = 0;
    pub const TILE_SIDE: u32 = 4;
    pub const TIMELINE_ROWS: u32 = 3;
    pub const TIMELINE_SHORTCUTS: u32 = 4;
    pub const TIMELINE_SHORTCUT_RATE: u32 = 5;
    pub const TIMELINE_SLOTS: u32 = 0;
    pub const TIMELINE_STRIDE: u32 = 1;
    pub const TIMELINE_TIMES: u32 = 2;
    pub const TIMELINE_WORDS: u32 = 6;
    pub const WALK_SLOTS: u32 = 18;
    pub const WEIGHTS_IN_UV: u32 = 5;
}

#[allow(dead_code, non_snake_case, non_upper_case_globals)]
pub mod layout {
    pub mod BatchRecord {
        pub const SIZE: usize = 20;
        pub const base_vertex: usize = 8;
        pub const copies: usize = 16;
        pub const first_index: usize = 4;
        pub const index_count: usize = 12;
        pub const list: usize = 0;
    }
    pub mod Body {
        pub const SIZE: usize = 68;
        pub const head: usize = 12;
        pub const position: usize = 0;
        pub const rotation: usize = 28;
        pub const scale: usize = 16;
        pub const since_fraction: usize = 64;
        pub const since_seconds: usize = 60;
        pub const tint: usize = 36;
        pub const turn: usize = 56;
        pub const velocity: usize = 44;
    }
    pub mod Camera {
        pub const SIZE: usize = 160;
        pub const origin: usize = 128;
        pub const previous_view_projection: usize = 64;
        pub const shading_origin: usize = 144;
        pub const view_projection: usize = 0;
    }
    pub mod ClipRecord {
        pub const SIZE: usize = 160;
        pub const center: usize = 0;
        pub const duration: usize = 48;
        pub const error: usize = 12;
        pub const far_bounds: usize = 64;
        pub const first_pose: usize = 36;
        pub const first_row: usize = 40;
        pub const half_size: usize = 16;
        pub const padding: usize = 52;
        pub const request: usize = 44;
        pub const span: usize = 28;
        pub const steps: usize = 32;
    }
    pub mod Draw {
        pub const SIZE: usize = 56;
        pub const absent_from_sets: usize = 36;
        pub const color: usize = 40;
        pub const copies: usize = 4;
        pub const first: usize = 0;
        pub const first_delta: usize = 28;
        pub const has_tangents: usize = 48;
        pub const is_aggregate: usize = 44;
        pub const last_row: usize = 52;
        pub const level: usize = 12;
        pub const mesh: usize = 8;
        pub const part: usize = 32;
        pub const previous: usize = 20;
        pub const skipped: usize = 24;
        pub const weights_row: usize = 16;
    }
    pub mod Frustum {
        pub const SIZE: usize = 112;
        pub const away: usize = 104;
        pub const clipped: usize = 92;
        pub const depth_step: usize = 108;
        pub const mask: usize = 88;
        pub const origin: usize = 64;
        pub const pixels_per_metre: usize = 76;
        pub const pyramid: usize = 100;
        pub const samples: usize = 96;
        pub const size: usize = 80;
        pub const to_clip: usize = 0;
    }
    pub mod Instance {
        pub const SIZE: usize = 64;
        pub const details: usize = 48;
        pub const world: usize = 0;
    }
    pub mod Instant {
        pub const SIZE: usize = 16;
        pub const first_extension: usize = 12;
        pub const first_state: usize = 8;
        pub const fraction: usize = 4;
        pub const seconds: usize = 0;
    }
    pub mod Material {
        pub const SIZE: usize = 196;
        pub const alpha_cutoff: usize = 44;
        pub const base_color: usize = 0;
        pub const blended: usize = 56;
        pub const emissive: usize = 16;
        pub const mappings: usize = 64;
        pub const metallic: usize = 32;
        pub const normal_scale: usize = 40;
        pub const occlusion_strength: usize = 192;
        pub const roughness: usize = 36;
        pub const tint: usize = 48;
        pub const tint_by_vertex_alpha: usize = 52;
        pub const unlit: usize = 60;
    }
    pub mod MorphDelta {
        pub const SIZE: usize = 32;
        pub const normal: usize = 16;
        pub const position: usize = 0;
    }
    pub mod MovingLayer {
        pub const SIZE: usize = 20;
        pub const choice: usize = 0;
        pub const fade: usize = 16;
        pub const rate: usize = 8;
        pub const time: usize = 4;
        pub const weight: usize = 12;
    }
    pub mod Page {
        pub const SIZE: usize = 4;
        pub const page: usize = 0;
    }
    pub mod Patch {
        pub const SIZE: usize = 12;
        pub const count: usize = 4;
        pub const first: usize = 0;
        pub const words: usize = 8;
    }
    pub mod Plan {
        pub const SIZE: usize = 88;
        pub const appearances: usize = 16;
        pub const batches: usize = 36;
        pub const block_size: usize = 40;
        pub const blocks: usize = 44;
        pub const cells: usize = 48;
        pub const characters: usize = 0;
        pub const chunks: usize = 12;
        pub const first_entry: usize = 56;
        pub const first_own_row: usize = 64;
        pub const framed: usize = 4;
        pub const level_error: usize = 80;
        pub const lists_per_side: usize = 28;
        pub const lists_per_view: usize = 32;
        pub const own_rows: usize = 68;
        pub const pose_error: usize = 76;
        pub const rigs: usize = 20;
        pub const serial: usize = 72;
        pub const shared_poses: usize = 52;
        pub const snap: usize = 84;
        pub const states: usize = 8;
        pub const view_entries: usize = 60;
        pub const views: usize = 24;
    }
    pub mod Reduction {
        pub const SIZE: usize = 20;
        pub const away: usize = 16;
        pub const from: usize = 8;
        pub const height: usize = 4;
        pub const to: usize = 12;
        pub const width: usize = 0;
    }
    pub mod RigRecord {
        pub const SIZE: usize = 328;
        pub const aggregate_levels: usize = 32;
        pub const appearance: usize = 44;
        pub const first_clip: usize = 80;
        pub const first_region: usize = 64;
        pub const inverse_binds: usize = 112;
        pub const is_conformal: usize = 84;
        pub const joints: usize = 0;
        pub const largest_scale: usize = 76;
        pub const level_errors: usize = 136;
        pub const level_lists: usize = 232;
        pub const levels_with_parts: usize = 36;
        pub const masks: usize = 100;
        pub const modular_levels: usize = 20;
        pub const morphs: usize = 4;
        pub const page: usize = 88;
        pub const parents: usize = 96;
        pub const pose_rows: usize = 12;
        pub const reach: usize = 116;
        pub const regions_per_set: usize = 68;
        pub const rest_clip: usize = 8;
        pub const separable_levels: usize = 28;
        pub const texture_sets: usize = 72;
        pub const timelines: usize = 104;
        pub const uses_appearance: usize = 40;
        pub const values: usize = 108;
        pub const walk: usize = 92;
        pub const whole_levels: usize = 16;
    }
    pub mod Scene {
        pub const SIZE: usize = 580;
        pub const cascade_offsets: usize = 560;
        pub const cascade_regions: usize = 496;
        pub const cascades: usize = 576;
        pub const color_by_level: usize = 188;
        pub const encode_srgb: usize = 184;
        pub const eye: usize = 64;
        pub const fog: usize = 224;
        pub const fog_color: usize = 192;
        pub const fog_origin: usize = 208;
        pub const ghost_opacity: usize = 176;
        pub const ground_color: usize = 128;
        pub const highlight_color: usize = 144;
        pub const shadow_normal_offset: usize = 180;
        pub const silhouette_color: usize = 160;
        pub const sky_color: usize = 112;
        pub const sun_color: usize = 96;
        pub const to_cascade: usize = 240;
        pub const to_shadow: usize = 0;
        pub const to_sun: usize = 80;
    }
    pub mod ShownAppearance {
        pub const SIZE: usize = 44;
        pub const choices: usize = 0;
        pub const colors: usize = 8;
        pub const gain: usize = 20;
        pub const pivot: usize = 32;
        pub const scale: usize = 28;
    }
    pub mod State {
        pub const SIZE: usize = 60;
        pub const head: usize = 12;
        pub const layers: usize = 44;
        pub const position: usize = 0;
        pub const rotation: usize = 28;
        pub const scale: usize = 16;
        pub const tint: usize = 36;
    }
    pub mod Views {
        pub const SIZE: usize = 1792;
        pub const frustums: usize = 0;
    }
}
