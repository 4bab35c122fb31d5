//! The format's primitives: variable-length integers, strings and packed bytes.

use std::io::{self, Read};

use super::error::within;
use super::{ReplayFault, limits};

pub(super) type Parsed<T> = Result<T, ReplayFault>;

/// Appends primitives to a buffer.
pub(super) trait Put {
    fn put_uint(&mut self, value: u64);
    fn put_int(&mut self, value: i64);
    fn put_len(&mut self, len: usize);
    fn put_f64(&mut self, value: f64);
    /// With their length first.
    fn put_bytes(&mut self, bytes: impl AsRef<[u8]>);
}

impl Put for Vec<u8> {
    #[inline]
    fn put_uint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    #[inline]
    fn put_int(&mut self, value: i64) {
        self.put_uint(((value << 1) ^ (value >> 63)) as u64);
    }

    #[inline]
    fn put_len(&mut self, len: usize) {
        self.put_uint(len as u64);
    }

    fn put_f64(&mut self, value: f64) {
        self.extend(value.to_le_bytes());
    }

    fn put_bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.put_len(bytes.as_ref().len());
        self.extend_from_slice(bytes.as_ref());
    }
}

/// Takes primitives from the front of some bytes.
#[derive(Debug, Clone, Default)]
pub(super) struct Cursor<B> {
    bytes: B,
    at: usize,
}

impl<B: AsRef<[u8]>> Cursor<B> {
    pub fn new(bytes: B) -> Self {
        Self { bytes, at: 0 }
    }

    #[inline]
    pub fn rest(&self) -> &[u8] {
        &self.bytes.as_ref()[self.at..]
    }

    #[inline]
    pub fn take(&mut self, len: usize) -> Parsed<&[u8]> {
        if len > self.rest().len() {
            return Err(cut_short());
        }
        self.at += len;
        Ok(&self.bytes.as_ref()[self.at - len..self.at])
    }

    pub fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("it took N bytes"))
    }

    #[inline]
    pub fn byte(&mut self) -> Parsed<u8> {
        Ok(self.take(1)?[0])
    }

    /// A byte with no bit set outside `known`.
    pub fn flags(&mut self, known: u8) -> Parsed<u8> {
        match self.byte()? {
            flags if flags & !known == 0 => Ok(flags),
            flags => Err(ReplayFault::invalid(format_args!("flags {flags:#x} are unknown"))),
        }
    }

    #[inline]
    pub fn uint(&mut self) -> Parsed<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(ReplayFault::invalid("an integer is too long"))
    }

    #[inline]
    pub fn int(&mut self) -> Parsed<i64> {
        self.uint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    pub fn narrow<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        self.uint()?.try_into().map_err(|_| ReplayFault::invalid("an integer is too large"))
    }

    pub fn count(&mut self, what: &'static str, max: usize) -> Parsed<usize> {
        within(what, self.uint()?, max)
    }

    /// A count, then that many items. Memory is spent only as they prove to be there.
    pub fn list<T>(
        &mut self,
        what: &'static str,
        max: usize,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        (0..self.count(what, max)?).map(|_| item(self)).collect()
    }

    pub fn f32(&mut self) -> Parsed<f32> {
        self.array().map(f32::from_le_bytes)
    }

    pub fn seconds(&mut self) -> Parsed<f64> {
        finite_time(f64::from_le_bytes(self.array()?))
    }

    pub fn bytes(&mut self) -> Parsed<&[u8]> {
        let len = self.narrow()?;
        self.take(len)
    }

    pub fn string(&mut self) -> Parsed<String> {
        let text = str::from_utf8(self.bytes()?).map(str::to_owned);
        text.map_err(|_| ReplayFault::invalid("a name is not UTF-8"))
    }
}

#[cold]
fn cut_short() -> ReplayFault {
    ReplayFault::invalid("the data ends too soon")
}

pub(super) fn finite_time(time: f64) -> Parsed<f64> {
    if time.is_finite() { Ok(time) } else { Err(ReplayFault::invalid("a time is not finite")) }
}

const STORED: u8 = 0;
const ZSTD: u8 = 1;

/// Appends `parts`, joined and compressed. Each gets entropy tables of its own.
pub(super) fn pack<'a>(
    parts: impl Iterator<Item = &'a [u8]> + Clone,
    out: &mut Vec<u8>,
) -> Parsed<()> {
    let len = within("bytes", parts.clone().map(|part| part.len() as u64).sum(), limits::BYTES)?;
    out.put_len(len);
    if let Some(compressed) = compress(parts.clone(), len)?.filter(|bytes| bytes.len() < len) {
        out.push(ZSTD);
        out.extend(compressed);
    } else {
        out.push(STORED);
        parts.for_each(|part| out.extend_from_slice(part));
    }
    Ok(())
}

#[cfg(not(target_arch = "wasm32"))]
fn compress<'a>(parts: impl Iterator<Item = &'a [u8]>, len: usize) -> io::Result<Option<Vec<u8>>> {
    use std::io::Write;

    /// A part smaller than this does not repay an entropy table of its own.
    const SMALL_PART: usize = 200;
    let mut encoder = zstd::Encoder::new(Vec::new(), 3)?;
    encoder.set_pledged_src_size(Some(len as u64))?;
    // Short matches among residuals are chance, and cost more than the literals would.
    encoder.set_parameter(zstd::stream::raw::CParameter::MinMatch(7))?;
    for part in parts {
        if part.len() >= SMALL_PART {
            encoder.flush()?;
        }
        encoder.write_all(part)?;
        if part.len() >= SMALL_PART {
            encoder.flush()?;
        }
    }
    encoder.finish().map(Some)
}

/// A browser packs only the text that it opens, and keeps that in memory.
#[cfg(target_arch = "wasm32")]
fn compress<'a>(_: impl Iterator<Item = &'a [u8]>, _: usize) -> io::Result<Option<Vec<u8>>> {
    Ok(None)
}

/// Undoes [`pack`], unless that would take more than `max` bytes.
pub(super) fn unpack(packed: &[u8], max: usize) -> Parsed<Vec<u8>> {
    let mut packed = Cursor::new(packed);
    let len = packed.count("bytes", max)?;
    let mut bytes = Vec::new();
    if packed.flags(ZSTD)? == STORED {
        bytes.extend_from_slice(packed.rest());
    } else {
        #[cfg(not(target_arch = "wasm32"))]
        let decoder = zstd::Decoder::with_buffer(packed.rest())?;
        #[cfg(target_arch = "wasm32")]
        let decoder =
            ruzstd::decoding::StreamingDecoder::new(packed.rest()).map_err(ReplayFault::invalid)?;
        decoder.take(len as u64 + 1).read_to_end(&mut bytes).map_err(ReplayFault::invalid)?;
    }
    if bytes.len() == len { Ok(bytes) } else { Err(ReplayFault::invalid("its size is wrong")) }
}
