//! Appearances

use throng::{Appearance, PartId};

use crate::error::{Result, answer, call};
use crate::ffi::required;
use crate::result::throng_result::{self, *};
use crate::rig::{item, throng_rig};

/// How one character differs from the others of its rig. Start from one of the next two functions,
/// and change it as you like. What the rig lacks is ignored.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_appearance {
    /// Bit n shows part n. A rig has at most 56.
    pub parts: u64,
    /// Red, green and blue for each named colour, as 255 times the square root of the linear
    /// value. That is close to sRGB.
    pub colors: [[u8; 3]; 4],
    pub texture_set: u8,
    /// Zero stands for the rig's default, whatever the other fields hold.
    pub is_set: u8,
    pub reserved: u16,
}

/// Gives the appearance of a character that has none.
#[unsafe(no_mangle)]
pub extern "C" fn throng_appearance_default(
    rig: throng_rig,
    appearance: Option<&mut throng_appearance>,
) -> throng_result {
    answer(appearance, || Ok(throng_appearance::of(rig.get()?.appearance())))
}

/// Draws an appearance by the rig's weights and colour ranges. A seed gives the same on any machine.
#[unsafe(no_mangle)]
pub extern "C" fn throng_appearance_random(
    rig: throng_rig,
    seed: u64,
    appearance: Option<&mut throng_appearance>,
) -> throng_result {
    answer(appearance, || Ok(throng_appearance::of(rig.get()?.random_appearance(seed))))
}

/// Shows `part` in place of any other of its slot. On failure `appearance` is left as it was.
#[unsafe(no_mangle)]
pub extern "C" fn throng_appearance_equip(
    rig: throng_rig,
    part: u16,
    appearance: Option<&mut throng_appearance>,
) -> throng_result {
    call(|| {
        let (rig, appearance) = (rig.get()?, required("appearance", appearance)?);
        appearance.check()?;
        item("parts", rig.parts(), part)?;
        let before = appearance.to_rust().unwrap_or(rig.appearance());
        *appearance = throng_appearance::of(rig.equip(before, PartId::new(part.into())));
        Ok(())
    })
}

impl throng_appearance {
    pub(crate) fn of(appearance: Appearance) -> Self {
        let [a, b, c, d, e, f, g, texture_set, colors @ ..] = appearance.to_bytes();
        let (parts, colors) =
            (u64::from_le_bytes([a, b, c, d, e, f, g, 0]), bytemuck::cast(colors));
        Self { parts, colors, texture_set, is_set: 1, reserved: 0 }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result {
        match self.reserved {
            0 => Ok(()),
            _ => Err(THRONG_ERROR_ARGUMENT.because("a throng_appearance's `reserved` is not zero")),
        }
    }

    #[inline]
    pub(crate) fn to_rust(self) -> Option<Appearance> {
        let mut bytes = [0; 20];
        bytes[..8].copy_from_slice(&self.parts.to_le_bytes());
        bytes[7] = self.texture_set;
        bytes[8..].copy_from_slice(self.colors.as_flattened());
        (self.is_set != 0).then(|| Appearance::from_bytes(bytes))
    }
}
