//! Just enough of SPIR-V to list what a fragment shader takes and gives.
//!
//! A module decorates an id before it defines it, and defines a type before it uses it. So one pass
//! does, with no recursion, and takes time and memory in proportion to the module.

use std::collections::{HashMap, HashSet};

use super::variable::{Kind, Number, Place, Variable};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// The variables of the module's fragment entry point `main`, or why it has none.
pub fn variables(bytes: &[u8]) -> Result<Vec<Variable>, String> {
    let (words, odd_bytes) = bytes.as_chunks();
    let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
    if words.first() != Some(&MAGIC) {
        return Err("it is not SPIR-V".into());
    }
    let cut_short = || String::from("its SPIR-V is damaged or cut short");
    let mut rest =
        words.get(HEADER_WORDS..).filter(|_| odd_bytes.is_empty()).ok_or_else(cut_short)?;
    let (mut module, mut last) = (Module::default(), 0);
    while let Some(&first) = rest.first() {
        let length = (first >> 16) as usize;
        last = first & 0xffff;
        module.read(last, rest.get(1..length).ok_or_else(cut_short)?);
        rest = &rest[length..];
    }
    if last != op::FUNCTION_END || !module.called.is_subset(&module.defined) {
        return Err(cut_short());
    }
    match module.main_stage {
        Some(FRAGMENT) => Ok(module.variables),
        Some(VERTEX) => Err("it is a vertex shader".into()),
        Some(COMPUTE) => Err("it is a compute shader".into()),
        Some(_) => Err("it is of another stage".into()),
        None => Err("it has no entry point called \"main\"".into()),
    }
}

const VERTEX: u32 = 0;
const FRAGMENT: u32 = 4;
const COMPUTE: u32 = 5;

mod op {
    pub const NAME: u32 = 5;
    pub const ENTRY_POINT: u32 = 15;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_SAMPLER: u32 = 26;
    pub const TYPE_SAMPLED_IMAGE: u32 = 27;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_RUNTIME_ARRAY: u32 = 29;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT: u32 = 43;
    pub const SPEC_CONSTANT: u32 = 50;
    pub const FUNCTION: u32 = 54;
    pub const FUNCTION_END: u32 = 56;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
}

mod decoration {
    pub const BUFFER_BLOCK: u32 = 3;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const BUILT_IN: u32 = 11;
    pub const NON_WRITABLE: u32 = 24;
    pub const LOCATION: u32 = 30;
    pub const BINDING: u32 = 33;
    pub const DESCRIPTOR_SET: u32 = 34;
    pub const OFFSET: u32 = 35;
}

mod storage {
    pub const UNIFORM_CONSTANT: u32 = 0;
    pub const INPUT: u32 = 1;
    pub const UNIFORM: u32 = 2;
    pub const OUTPUT: u32 = 3;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
}

#[derive(Clone, Copy, Default)]
struct Type {
    kind: Kind,
    array: Option<u32>,
    bytes: u32,
    /// Of a struct: whether it is marked as a storage buffer, and whether every member is read-only.
    is_buffer: bool,
    is_read_only: bool,
}

#[derive(Default)]
struct Module {
    main_stage: Option<u32>,
    names: HashMap<u32, String>,
    /// By id, member and decoration: its value, or zero if it takes none.
    decorations: HashMap<(u32, Option<u32>, u32), u32>,
    constants: HashMap<u32, u32>,
    types: HashMap<u32, Type>,
    variables: Vec<Variable>,
    called: HashSet<u32>,
    defined: HashSet<u32>,
}

impl Module {
    fn read(&mut self, opcode: u32, operands: &[u32]) {
        let value = |rest: &[u32]| rest.first().copied().unwrap_or(0);
        match (opcode, operands) {
            (op::NAME, &[id, ref name @ ..]) => _ = self.names.insert(id, text(name)),
            (op::ENTRY_POINT, &[stage, function, ref name @ ..]) if text(name) == "main" => {
                self.main_stage = Some(stage);
                self.called.insert(function);
            }
            (op::DECORATE, &[id, decoration, ref rest @ ..]) => {
                self.decorations.insert((id, None, decoration), value(rest));
            }
            (op::MEMBER_DECORATE, &[id, member, decoration, ref rest @ ..]) => {
                self.decorations.insert((id, Some(member), decoration), value(rest));
            }
            (op::CONSTANT | op::SPEC_CONSTANT, &[_, id, value]) => {
                self.constants.insert(id, value);
            }
            (op::TYPE_INT..=op::TYPE_POINTER, &[id, ref rest @ ..]) => {
                self.types.insert(id, self.define(opcode, id, rest));
            }
            (op::VARIABLE, &[pointer, id, class, ..]) => {
                self.variables.extend(self.variable(id, self.type_of(pointer), class));
            }
            (op::FUNCTION, &[_, id, ..]) => _ = self.defined.insert(id),
            (op::FUNCTION_CALL, &[_, _, id, ..]) => _ = self.called.insert(id),
            _ => {}
        }
    }

    fn define(&self, opcode: u32, id: u32, operands: &[u32]) -> Type {
        let of = |kind, bytes| Type { kind, bytes, ..Type::default() };
        match (opcode, operands) {
            (op::TYPE_FLOAT, [32]) => of(Kind::Numbers(Number::Float, 1), 4),
            (op::TYPE_INT, [32, 0]) => of(Kind::Numbers(Number::Uint, 1), 4),
            (op::TYPE_INT, [32, _]) => of(Kind::Numbers(Number::Int, 1), 4),
            (op::TYPE_VECTOR, &[part, count @ 2..=4]) => match self.type_of(part).kind {
                Kind::Numbers(number, _) => of(Kind::Numbers(number, count), 4 * count),
                _ => Type::default(),
            },
            (op::TYPE_MATRIX, &[_, columns @ 2..=4]) => of(Kind::Other, 16 * columns),
            (op::TYPE_IMAGE, &[_, _, _, _, _, 2, ..]) => of(Kind::StorageTexture, 0),
            (op::TYPE_IMAGE, &[texel, dimension, depth, arrayed, multisampled, ..]) => {
                let of_floats = self.type_of(texel).kind == Kind::Numbers(Number::Float, 1);
                let plain = of_floats && (dimension, arrayed, multisampled) == (1, 0, 0);
                of(Kind::Texture { plain, shadow: depth == 1 }, 0)
            }
            (op::TYPE_SAMPLER, _) => of(Kind::Sampler, 0),
            (op::TYPE_SAMPLED_IMAGE, &[inner]) | (op::TYPE_POINTER, &[_, inner]) => {
                self.type_of(inner)
            }
            (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[element, ref length @ ..]) => {
                let length = length.first().and_then(|id| self.constants.get(id)).map_or(0, |&n| n);
                let stride = self.decoration(id, None, decoration::ARRAY_STRIDE).unwrap_or(0);
                let element = self.type_of(element);
                let array = Some(length.saturating_mul(element.array.unwrap_or(1)));
                Type { array, bytes: length.saturating_mul(stride), ..element }
            }
            (op::TYPE_STRUCT, members) => self.define_struct(id, members),
            _ => Type::default(),
        }
    }

    fn define_struct(&self, id: u32, members: &[u32]) -> Type {
        let (mut bytes, mut is_read_only) = (0, true);
        for (member, &kind) in (0..).map(Some).zip(members) {
            let offset = self.decoration(id, member, decoration::OFFSET).unwrap_or(0);
            bytes = offset.saturating_add(self.type_of(kind).bytes).max(bytes);
            is_read_only &= self.decoration(id, member, decoration::NON_WRITABLE).is_some();
        }
        let is_buffer = self.decoration(id, None, decoration::BUFFER_BLOCK).is_some();
        Type { kind: Kind::Block { bytes }, array: None, bytes, is_buffer, is_read_only }
    }

    fn variable(&self, id: u32, of: Type, class: u32) -> Option<Variable> {
        let decorated = |decoration| self.decoration(id, None, decoration);
        let location = decorated(decoration::LOCATION);
        let place = match class {
            _ if decorated(decoration::BUILT_IN).is_some() => return None,
            storage::INPUT => Place::Input { location },
            storage::OUTPUT => Place::Output { location },
            storage::PUSH_CONSTANT => Place::PushConstant,
            storage::UNIFORM_CONSTANT | storage::UNIFORM | storage::STORAGE_BUFFER => {
                Place::Bound {
                    set: decorated(decoration::DESCRIPTOR_SET).unwrap_or(0),
                    binding: decorated(decoration::BINDING).unwrap_or(0),
                }
            }
            _ => return None,
        };
        let kind = if of.is_buffer || class == storage::STORAGE_BUFFER {
            let writable = !of.is_read_only && decorated(decoration::NON_WRITABLE).is_none();
            Kind::StorageBuffer { writable }
        } else {
            of.kind
        };
        let name = self.names.get(&id).cloned().unwrap_or_default();
        Some(Variable { name, place, kind, array: of.array })
    }

    fn type_of(&self, id: u32) -> Type {
        self.types.get(&id).copied().unwrap_or_default()
    }

    fn decoration(&self, id: u32, member: Option<u32>, decoration: u32) -> Option<u32> {
        self.decorations.get(&(id, member, decoration)).copied()
    }
}

/// A name, cut to a length that suits a message.
fn text(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&Vec::from_iter(bytes.take(64))).into_owned()
}
