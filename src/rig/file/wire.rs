//! How numbers, strings, lists and options are laid out in a section.

use std::mem::needs_drop;

use bytemuck::Pod;
use glam::{Quat, Vec2, Vec3, Vec4};

/// Why a value cannot be read.
pub(super) type Fault = &'static str;

/// What is left of a section.
pub(super) struct Input<'a> {
    pub bytes: &'a [u8],
    /// For records that own lists. An empty one is several times larger in memory than in the file, so
    /// the file's size does not bound them.
    pub spare_record_bytes: usize,
}

/// A value with a layout in the file. Reading takes its bytes off the front of `input`.
pub(super) trait Wire: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(input: &mut Input) -> Result<Self, Fault>;

    fn write_many(items: &[Self], out: &mut Vec<u8>) {
        items.iter().for_each(|item| item.write(out));
    }

    /// Grows with the items that are really there, whatever `count` claims.
    fn read_many(count: usize, input: &mut Input) -> Result<Vec<Self>, Fault> {
        if count > input.bytes.len() {
            return Err(PAST_THE_END);
        }
        let bytes = if needs_drop::<Self>() { count.saturating_mul(size_of::<Self>()) } else { 0 };
        let spare = input.spare_record_bytes.checked_sub(bytes);
        input.spare_record_bytes = spare.ok_or("there are more records than any rig needs")?;
        (0..count).map(|_| Self::read(input)).collect()
    }
}

const PAST_THE_END: Fault = "a count runs past the end of the section";

#[inline]
pub(super) fn take<'a, T: Pod>(count: usize, input: &mut Input<'a>) -> Result<&'a [u8], Fault> {
    input.bytes.split_off(..count.saturating_mul(size_of::<T>())).ok_or(PAST_THE_END)
}

/// A count, then the items.
pub(super) fn write_list<T: Wire>(items: &[T], out: &mut Vec<u8>) {
    items.len().write(out);
    T::write_many(items, out);
}

/// Types whose bytes in memory are their layout, so that a list of them is one copy.
macro_rules! plain {
    ($($type:ty),* $(,)?) => {$(
        impl Wire for $type {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(bytemuck::bytes_of(self));
            }

            #[inline]
            fn read(input: &mut Input) -> Result<Self, Fault> {
                take::<Self>(1, input).map(bytemuck::pod_read_unaligned)
            }

            fn write_many(items: &[Self], out: &mut Vec<u8>) {
                out.extend_from_slice(bytemuck::cast_slice(items));
            }

            fn read_many(count: usize, input: &mut Input) -> Result<Vec<Self>, Fault> {
                let items = take::<Self>(count, input)?.chunks_exact(size_of::<Self>());
                Ok(items.map(bytemuck::pod_read_unaligned).collect())
            }
        }
    )*};
}
pub(super) use plain;

/// A struct as its fields, in the order given.
macro_rules! record {
    ($type:ty { $($field:tt),* $(; $($unstored:ident: $value:expr),*)? }) => {
        impl Wire for $type {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }

            #[inline]
            fn read(input: &mut Input) -> Result<Self, Fault> {
                Ok(Self { $($field: Wire::read(input)?,)* $($($unstored: $value,)*)? })
            }
        }
    };
}
pub(super) use record;

/// An enum as one byte, then its variant's field.
macro_rules! choice {
    ($type:ty { $($byte:literal => $variant:ident $(($field:ident))?),* }) => {
        impl Wire for $type {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($field))? => {
                        out.push($byte);
                        $($field.write(out);)?
                    }
                )*}
            }

            fn read(input: &mut Input) -> Result<Self, Fault> {
                match u8::read(input)? {
                    $($byte => {
                        $(let $field = Wire::read(input)?;)?
                        Ok(Self::$variant $(($field))?)
                    })*
                    _ => Err(concat!("there is no such `", stringify!($type), "`")),
                }
            }
        }
    };
}
pub(super) use choice;

const _: () = assert!(cfg!(target_endian = "little"), "`plain!` copies little-endian numbers");
plain!(u8, u16, u32, u64, f32, Vec2, Vec3, Vec4, Quat);

impl Wire for usize {
    fn write(&self, out: &mut Vec<u8>) {
        u32::try_from(*self).expect("a rig's limits keep its counts within 32 bits").write(out);
    }

    #[inline]
    fn read(input: &mut Input) -> Result<Self, Fault> {
        u32::read(input).map(|count| count as usize)
    }
}

impl Wire for bool {
    fn write(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }

    fn read(input: &mut Input) -> Result<Self, Fault> {
        u8::read(input)?.try_into().map_err(|_| "a flag is neither 0 nor 1")
    }
}

impl Wire for String {
    fn write(&self, out: &mut Vec<u8>) {
        write_list(self.as_bytes(), out);
    }

    fn read(input: &mut Input) -> Result<Self, Fault> {
        Self::from_utf8(Wire::read(input)?).map_err(|_| "a name is not UTF-8")
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        write_list(self, out);
    }

    fn read(input: &mut Input) -> Result<Self, Fault> {
        T::read_many(usize::read(input)?, input)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        T::write_many(self.as_slice(), out);
    }

    fn read(input: &mut Input) -> Result<Self, Fault> {
        bool::read(input)?.then(|| T::read(input)).transpose()
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(input: &mut Input) -> Result<Self, Fault> {
        Ok((A::read(input)?, B::read(input)?))
    }
}

impl<T: Pod, const N: usize> Wire for [T; N] {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(bytemuck::bytes_of(self));
    }

    #[inline]
    fn read(input: &mut Input) -> Result<Self, Fault> {
        take::<Self>(1, input).map(bytemuck::pod_read_unaligned)
    }
}
