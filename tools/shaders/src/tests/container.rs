//! What a DXIL container tells Direct3D about its shader.

use std::collections::HashMap;

pub struct Container {
    pub is_signed: bool,
    /// 0 for a fragment shader, 1 for a vertex shader and 5 for a compute shader.
    pub stage: u32,
    pub shader_model: (u32, u32),
    /// A bit for each optional feature that the device must have.
    pub features: u64,
    pub bindings: Vec<Binding>,
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
}

#[derive(Debug, PartialEq)]
pub struct Binding {
    pub view: View,
    pub space: u32,
    pub register: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum View {
    Sampler,
    Constants,
    Texture,
    RawRead,
    TextureWrite,
    RawWrite,
}

/// An input or an output.
#[derive(Debug, PartialEq)]
pub struct Element {
    /// In upper case, with its index: `TEXCOORD2`.
    pub semantic: String,
    pub number: Number,
    pub register: u32,
    /// A bit for each component.
    pub mask: u8,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Number {
    Uint,
    Int,
    Float,
}

impl Container {
    pub fn parse(bytes: &[u8]) -> Self {
        assert_eq!((&bytes[..4], word(bytes, 6) as usize), (&b"DXBC"[..], bytes.len()));
        let part = |index| {
            let part = &bytes[word(bytes, 8 + index) as usize..];
            (str::from_utf8(&part[..4]).unwrap(), &part[8..][..word(part, 1) as usize])
        };
        let parts: HashMap<_, _> = (0..word(bytes, 7) as usize).map(part).collect();
        let version = word(parts["DXIL"], 0);
        Self {
            is_signed: bytes[4..20] != [0; 16],
            stage: version >> 16,
            shader_model: (version >> 4 & 15, version & 15),
            features: u64::from_le_bytes(parts["SFI0"].try_into().unwrap()),
            bindings: bindings(parts["PSV0"]),
            inputs: signature(parts["ISG1"]),
            outputs: signature(parts["OSG1"]),
        }
    }
}

fn bindings(part: &[u8]) -> Vec<Binding> {
    // It starts with a block about the stage, after that block's length.
    let table = &part[4 + word(part, 0) as usize..];
    let binding = |index| {
        let record = &table[8 + (index * word(table, 1)) as usize..];
        let view = match word(record, 0) {
            1 => View::Sampler,
            2 => View::Constants,
            3 => View::Texture,
            4 => View::RawRead,
            6 => View::TextureWrite,
            7 => View::RawWrite,
            other => panic!("SDL makes no view of type {other} for these shaders"),
        };
        assert_eq!(word(record, 2), word(record, 3), "a range of registers");
        Binding { view, space: word(record, 1), register: word(record, 2) }
    };
    (0..word(table, 0)).map(binding).collect()
}

fn signature(part: &[u8]) -> Vec<Element> {
    const RECORD_BYTES: u32 = 32;
    let element = |index| {
        let record = &part[(word(part, 1) + index * RECORD_BYTES) as usize..];
        let name = std::ffi::CStr::from_bytes_until_nul(&part[word(record, 1) as usize..]).unwrap();
        Element {
            semantic: format!("{}{}", name.to_str().unwrap().to_uppercase(), word(record, 2)),
            number: [Number::Uint, Number::Int, Number::Float][word(record, 4) as usize - 1],
            register: word(record, 5),
            mask: record[24],
        }
    };
    (0..word(part, 0)).map(element).collect()
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}
