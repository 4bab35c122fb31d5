//! Reads accessors of any layout and component type as arrays of numbers.

use super::buffers::Data;
use super::json::{Accessor, Sparse, item};
use crate::rig::RigError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Result<Self, RigError> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(RigError::invalid("", format_args!("{code} is not a component type"))),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value at the start of `b`. An `f64` holds every type exactly.
    #[inline]
    fn read(self, b: &[u8], normalized: bool) -> f64 {
        let (value, one) = match self {
            Self::I8 => (f64::from(b[0] as i8), 127.0),
            Self::U8 => (f64::from(b[0]), 255.0),
            Self::I16 => (f64::from(i16::from_le_bytes([b[0], b[1]])), 32767.0),
            Self::U16 => (f64::from(u16::from_le_bytes([b[0], b[1]])), 65535.0),
            Self::U32 => (f64::from(u32::from_le_bytes([b[0], b[1], b[2], b[3]])), 4294967295.0),
            Self::F32 => return f64::from(f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
        };
        if normalized { (value / one).max(-1.0) } else { value }
    }
}

/// What a component can be read as.
pub(super) trait Number: Copy + Default {
    fn from_f64(value: f64) -> Self;
}

impl Number for f32 {
    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl Number for u32 {
    /// A negative index becomes one that nothing has.
    fn from_f64(value: f64) -> Self {
        if value >= 0.0 { value as u32 } else { u32::MAX }
    }
}

/// Evenly spaced elements in a run of bytes.
#[derive(Clone, Copy)]
pub(super) struct Elements<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
    /// `None` when they are tightly packed.
    pub stride: Option<usize>,
    pub count: usize,
    pub component: Component,
    pub normalized: bool,
}

impl Elements<'_> {
    pub fn read<T: Number, const N: usize>(self) -> Result<Vec<[T; N]>, RigError> {
        let Self { bytes, offset, count, component, normalized, .. } = self;
        let size = N * component.size();
        let stride = self.stride.unwrap_or(size);
        if stride < size {
            let cause = format_args!("elements of {size} bytes overlap at a stride of {stride}");
            return Err(RigError::invalid("", cause));
        }
        let Some(last) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let end = last.saturating_mul(stride).saturating_add(offset).saturating_add(size);
        let bytes = bytes.get(offset..end).ok_or_else(|| {
            let has = bytes.len();
            RigError::invalid("", format_args!("{count} elements need {end} bytes, but have {has}"))
        })?;
        let number = |bytes: &[u8]| T::from_f64(component.read(bytes, normalized));
        let element =
            |bytes: &[u8]| std::array::from_fn(|i| number(&bytes[i * component.size()..]));
        Ok(bytes.chunks(stride).map(element).collect())
    }
}

impl Data<'_> {
    pub fn accessor(&self, index: usize) -> Result<&Accessor, RigError> {
        item(&self.document.accessors, "accessor", index)
    }

    /// Reads an accessor that must have `count` elements of `N` components. The caller has checked
    /// `count` against the limits, since an accessor without a view can claim any.
    pub fn read<T: Number, const N: usize>(
        &self,
        index: usize,
        count: usize,
    ) -> Result<Vec<[T; N]>, RigError> {
        let has = self.accessor(index)?.count;
        if has > count {
            return Err(wrong_count(has, count).inside(format_args!("accessor {index}")));
        }
        self.read_first(index, count)
    }

    /// As [`read`](Self::read), but the accessor may have more elements.
    pub fn read_first<T: Number, const N: usize>(
        &self,
        index: usize,
        count: usize,
    ) -> Result<Vec<[T; N]>, RigError> {
        self.read_checked(self.accessor(index)?, count)
            .map_err(|error| error.inside(format_args!("accessor {index}")))
    }

    fn read_checked<T: Number, const N: usize>(
        &self,
        accessor: &Accessor,
        count: usize,
    ) -> Result<Vec<[T; N]>, RigError> {
        let shape = match N {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        if accessor.shape != shape {
            let cause = format_args!("its type is {:?} where {shape:?} belongs", accessor.shape);
            return Err(RigError::invalid("", cause));
        }
        if accessor.count < count {
            return Err(wrong_count(accessor.count, count));
        }
        let layout = Elements {
            bytes: &[],
            offset: accessor.byte_offset,
            stride: None,
            count,
            component: Component::from_code(accessor.component_type)?,
            normalized: accessor.normalized,
        };
        let mut values = match accessor.buffer_view.map(|view| self.view(view)).transpose()? {
            Some((bytes, stride)) => Elements { bytes, stride, ..layout }.read()?,
            None => vec![[T::default(); N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(sparse, layout, &mut values).map_err(|e| e.inside("sparse part"))?;
        }
        Ok(values)
    }

    fn substitute<T: Number, const N: usize>(
        &self,
        Sparse { count, indices, values }: &Sparse,
        layout: Elements,
        into: &mut [[T; N]],
    ) -> Result<(), RigError> {
        let total = into.len();
        let past_end = |n| RigError::invalid("", format_args!("it sets element {n} of {total}"));
        if *count > total {
            return Err(past_end(*count));
        }
        let layout = Elements { count: *count, ..layout };
        let indices = Elements {
            bytes: self.view(indices.buffer_view)?.0,
            offset: indices.byte_offset,
            component: Component::from_code(indices.component_type)?,
            normalized: false,
            ..layout
        };
        let values = Elements {
            bytes: self.view(values.buffer_view)?.0,
            offset: values.byte_offset,
            ..layout
        };
        for ([index], value) in indices.read::<u32, 1>()?.into_iter().zip(values.read()?) {
            *into.get_mut(index as usize).ok_or_else(|| past_end(index as usize))? = value;
        }
        Ok(())
    }
}

fn wrong_count(has: usize, needs: usize) -> RigError {
    RigError::invalid("", format_args!("it has {has} elements where {needs} belong"))
}
