//! Copying finished poses out while the next ones are computed.

use glam::Vec4;

use super::Row;

/// A copy that is made a little at a time, so that memory and arithmetic work at once. Dropping it
/// copies the rest.
///
/// It writes past the cache where the CPU can. A crowd's palettes are larger than the cache, and an
/// ordinary store would first read each line that it is about to replace.
pub(in crate::animation) struct Outflow<'a> {
    from: &'a [Vec4],
    to: &'a mut [Row],
}

impl<'a> Outflow<'a> {
    /// Will fill `to` from the start of `from`.
    pub fn new(from: &'a [Vec4], to: &'a mut [Row]) -> Self {
        Self { from: &from[..to.len()], to }
    }

    /// Copies the next `N` rows, if so many are left.
    #[inline(always)]
    pub(super) fn advance<const N: usize>(&mut self) {
        if let (Some(from), Some(to)) = (self.from.split_off(..N), self.to.split_off_mut(..N)) {
            stream(from, to);
        }
    }
}

impl Drop for Outflow<'_> {
    fn drop(&mut self) {
        stream(self.from, self.to);
        // SAFETY: every x86-64 CPU has SSE.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}

#[inline(always)]
fn stream(from: &[Vec4], to: &mut [Row]) {
    #[cfg(target_arch = "x86_64")]
    if let Ok(to) = bytemuck::try_cast_slice_mut::<Row, Vec4>(to) {
        for (to, &from) in to.iter_mut().zip(from) {
            // SAFETY: `to` is 16 writable, aligned bytes, which stay borrowed until the fence in `drop`.
            unsafe { std::arch::x86_64::_mm_stream_ps(std::ptr::from_mut(to).cast(), from.into()) };
        }
        return;
    }
    to.copy_from_slice(bytemuck::cast_slice(from));
}
