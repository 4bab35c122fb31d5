//! Reads a C caller's arguments, refusing all that can be seen to be wrong.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::error::Result;
use crate::result::throng_result::*;
pub use crate::strings::{c_string, lend};

/// A struct that later releases may give more fields.
pub trait Growable {
    const NAME: &str;

    fn reserved(&self) -> &[u64];

    fn checked(&self) -> Result<&Self> {
        if self.reserved().iter().all(|&word| word == 0) {
            return Ok(self);
        }
        Err(THRONG_ERROR_ARGUMENT.because(format_args!(
            "a {}'s `reserved` is not zero: it was not zeroed, or the header is newer than the library",
            Self::NAME
        )))
    }
}

macro_rules! growable {
    ($($name:ident),+) => {$(
        impl $crate::ffi::Growable for $name {
            const NAME: &str = stringify!($name);

            fn reserved(&self) -> &[u64] {
                &self.reserved
            }
        }
    )+};
}
pub(crate) use growable;

pub fn required<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| THRONG_ERROR_ARGUMENT.because(format_args!("`{name}` is null")))
}

pub fn descriptor<T: Growable>(desc: Option<&T>) -> Result<&T> {
    required(T::NAME, desc)?.checked()
}

/// A field of a descriptor, where zero means the default.
pub fn or_default<T: Default + PartialEq>(field: T, default: T) -> T {
    if field == T::default() { default } else { field }
}

/// C lets an enum hold any number, which Rust does not.
pub fn variant<E>(name: &str, given: MaybeUninit<E>) -> Result<E>
where
    E: CheckedBitPattern<Bits: NoUninit + std::fmt::Display>,
{
    // SAFETY: C has set it, and `Bits` has the enum's layout.
    let bits = unsafe { given.as_ptr().cast::<E::Bits>().read() };
    bytemuck::checked::try_cast(bits)
        .map_err(|_| THRONG_ERROR_ARGUMENT.because(format_args!("`{name}` cannot be {bits}")))
}

pub fn within(what: &str, count: usize, max: usize) -> Result {
    if count <= max {
        return Ok(());
    }
    Err(THRONG_ERROR_LIMIT.because(format_args!("{what}: {count} is over the limit of {max}")))
}

pub fn finite<T: Into<f64>>(name: &str, numbers: impl IntoIterator<Item = T>) -> Result {
    match numbers.into_iter().map(T::into).find(|number| !number.is_finite()) {
        Some(bad) => Err(THRONG_ERROR_ARGUMENT.because(format_args!("`{name}` cannot have {bad}"))),
        None => Ok(()),
    }
}

/// Checks that `first` and `count` lie within `len` of `what`.
pub fn range(what: &str, first: usize, count: usize, len: usize) -> Result<std::ops::Range<usize>> {
    match first.checked_add(count) {
        Some(end) if end <= len => Ok(first..end),
        _ if count == 1 => Err(format!("there are {len} {what}, so none at index {first}")),
        _ => Err(format!("there are {len} {what}, so not {count} from index {first}")),
    }
    .map_err(|why| THRONG_ERROR_ARGUMENT.because(why))
}

fn check_array<T>(name: &str, first: *const T, count: usize) -> Result {
    let why = match () {
        () if first.is_null() => "is null",
        () if !first.is_aligned() => "is not aligned",
        () if count > isize::MAX as usize / size_of::<T>() => "cannot be that long",
        () => return Ok(()),
    };
    Err(THRONG_ERROR_ARGUMENT.because(format_args!("`{name}`, with a count of {count}, {why}")))
}

/// # Safety
/// `first` is null, or starts `count` items that nothing changes during `'a`.
pub unsafe fn array<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, first, count)?;
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// # Safety
/// `first` is null, or starts `count` items that nothing else uses during `'a`.
pub unsafe fn array_mut<'a, T>(name: &str, first: *mut T, count: usize) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(name, first, count)?;
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts_mut(first, count) })
}

/// The count of an array that may be left out.
pub fn unless_null<T>(first: *const T, count: usize) -> usize {
    if first.is_null() { 0 } else { count }
}

/// # Safety
/// `text` is null, or a C string that nothing changes during `'a`.
pub unsafe fn optional_text<'a>(name: &str, text: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str()).transpose();
    text.map_err(|_| THRONG_ERROR_ARGUMENT.because(format_args!("`{name}` is not UTF-8")))
}

/// # Safety
/// As for [`optional_text`].
pub unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    required(name, unsafe { optional_text(name, text) }?)
}

/// # Safety
/// `first` is null, or starts `count` pointers that are each as for [`optional_text`].
pub unsafe fn texts<'a>(
    name: &str,
    first: *const *const c_char,
    count: usize,
) -> Result<Vec<&'a str>> {
    // SAFETY: the caller's promise.
    unsafe { array(name, first, count)?.iter().map(|&each| text(name, each)).collect() }
}
