//! What a shader takes and gives, and how an error names it.

use std::fmt;

/// A variable at a shader's edge. Built-in ones, such as `gl_FragCoord`, are left out.
#[derive(Debug, Clone)]
pub struct Variable {
    /// Empty if the module has no names.
    pub name: String,
    pub place: Place,
    pub kind: Kind,
    /// Its length, if it is an array of `kind`.
    pub array: Option<u32>,
}

#[derive(Debug, Clone, Copy)]
pub enum Place {
    Input { location: Option<u32> },
    Output { location: Option<u32> },
    Bound { set: u32, binding: u32 },
    PushConstant,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// One to four 32-bit numbers.
    Numbers(Number, u32),
    /// `plain` is two-dimensional and of floats, with one layer and one sample.
    Texture {
        plain: bool,
        shadow: bool,
    },
    /// Apart from its texture, as HLSL has it.
    Sampler,
    StorageTexture,
    /// Any struct; only a bound one is a uniform block.
    Block {
        bytes: u32,
    },
    StorageBuffer {
        writable: bool,
    },
    #[default]
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Float,
    Int,
    Uint,
}

/// In GLSL's words, where it has them.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Numbers(Number::Float, 1) => "float",
            Self::Numbers(Number::Int, 1) => "int",
            Self::Numbers(Number::Uint, 1) => "uint",
            Self::Numbers(Number::Float, count) => return write!(f, "vec{count}"),
            Self::Numbers(Number::Int, count) => return write!(f, "ivec{count}"),
            Self::Numbers(Number::Uint, count) => return write!(f, "uvec{count}"),
            Self::Texture { plain: true, shadow: false } => "sampler2D",
            Self::Texture { plain: true, shadow: true } => "sampler2DShadow",
            Self::Texture { .. } => "texture",
            Self::Sampler => "sampler",
            Self::StorageTexture => "storage texture",
            Self::Block { .. } => "block",
            Self::StorageBuffer { .. } => "storage buffer",
            Self::Other => "variable",
        })
    }
}

/// Such as `the vec3 "normal" at input location 2`.
impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {}", self.kind)?;
        if self.array.is_some() {
            write!(f, " array")?;
        }
        if !self.name.is_empty() {
            write!(f, " {:?}", self.name)?;
        }
        match self.place {
            Place::Input { location: Some(at) } => write!(f, " at input location {at}"),
            Place::Output { location: Some(at) } => write!(f, " at output location {at}"),
            Place::Bound { set, binding } => write!(f, " at set {set}, binding {binding}"),
            _ => Ok(()),
        }
    }
}
