//! A character's appearance. It is kept apart from the shape, which changes with every clip.

use crate::replay::ReplayFault;
use crate::replay::bytes::{Cursor, Parsed, Put};
use crate::rig::{Appearance, TextureSetId};

pub(super) fn put(appearance: Option<Appearance>, out: &mut Vec<u8>) {
    let Some(appearance) = appearance else { return out.push(0) };
    out.put_len(appearance.texture_set().index() + 1);
    out.put_uint(appearance.parts());
    out.extend(appearance.colors.as_flattened());
}

pub(super) fn parse(bytes: &mut Cursor<Vec<u8>>) -> Parsed<Option<Appearance>> {
    let set = bytes.count("texture sets", Appearance::MAX_TEXTURE_SETS)?;
    let Some(set) = set.checked_sub(1).map(TextureSetId::new) else { return Ok(None) };
    let parts = bytes.uint()?;
    if parts > Appearance::PART_BITS {
        return Err(ReplayFault::invalid("an appearance shows a part that no rig can have"));
    }
    let colors = bytemuck::cast::<[u8; 3 * Appearance::MAX_COLORS], _>(bytes.array()?);
    Ok(Some(Appearance { colors, ..Appearance::BARE }.with_parts(parts).with_texture_set(set)))
}
