//! Populations

use throng::{MAX_LAYERS, Member, Motion, Population};

use crate::appearance::throng_appearance;
use crate::character::{THRONG_MAX_CHARACTERS, THRONG_MAX_LAYERS, throng_character};
use crate::error::{Result, answer, call};
use crate::ffi::*;
use crate::frame::{FRAMES, throng_frame};
use crate::handles::{Table, stale};
use crate::result::throng_result;
use crate::rig_set::rigs;

pub(crate) static POPULATIONS: Table<Population> = Table::new("throng_population");

/// Characters that go on walking, turning, looping and fading by themselves. A crowd keeps them on the
/// GPU, so a member costs you nothing until you set it again. Members have no extras.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_population {
    pub id: u64,
}

/// A character in a population. It means something only to the population that spawned it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct throng_member {
    pub id: u64,
}

/// How a member goes on. Numbers are taken as they are, so all zero holds still.
#[repr(C)]
pub struct throng_motion {
    /// Metres a second, in the world.
    pub velocity: [f32; 3],
    /// Radians a second about Y. The velocity turns too, so the path is an arc.
    pub turn: f32,
    /// For each layer, 1 plays its clip at its own speed.
    pub rates: [f32; THRONG_MAX_LAYERS],
    /// For each layer, the change of weight a second, until that is 0 or 1.
    pub fades: [f32; THRONG_MAX_LAYERS],
    pub reserved: [u64; 2],
}
growable!(throng_motion);

/// Makes a population with nobody in it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_population_create(
    population: Option<&mut throng_population>,
) -> throng_result {
    answer(population, || Ok(throng_population { id: POPULATIONS.add(Population::new()) }))
}

/// Destroys a population with its members.
#[unsafe(no_mangle)]
pub extern "C" fn throng_population_destroy(population: throng_population) -> throng_result {
    call(|| POPULATIONS.remove(population.id).map(drop))
}

/// Changes its clock, forwards or back, and visits nobody. Motion vectors span the latest step, so
/// take one in every frame: of zero, while paused.
#[unsafe(no_mangle)]
pub extern "C" fn throng_population_advance(
    population: throng_population,
    seconds: f64,
) -> throng_result {
    call(|| {
        finite("seconds", [seconds])?;
        POPULATIONS.change(population.id).map(|mut all| all.advance(seconds))
    })
}

/// Changes it to have `count` more members, up to THRONG_MAX_CHARACTERS, and writes their handles to
/// `members`. With null `motions`, each stays in its place and plays its layers. On failure nobody is
/// spawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_population_spawn(
    population: throng_population,
    characters: *const throng_character,
    motions: *const throng_motion,
    count: usize,
    members: *mut throng_member,
) -> throng_result {
    call(|| {
        let mut all = POPULATIONS.change(population.id)?;
        within("members", all.len().saturating_add(count), THRONG_MAX_CHARACTERS)?;
        // SAFETY: the caller's promise.
        let ((characters, motions), members) =
            unsafe { (states(characters, motions, count)?, array_mut("members", members, count)?) };
        for (index, (member, character)) in members.iter_mut().zip(characters).enumerate() {
            let motion = motions.get(index).map_or(Motion::playing(), throng_motion::to_rust);
            member.id = all.spawn(character.state(), motion).to_bits();
        }
        Ok(())
    })
}

/// Changes `count` members from now on; they keep their appearances. With null `motions`, each goes on
/// as it was going. This and the next two fail with THRONG_ERROR_HANDLE if a member is stale, but still
/// change all the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_population_set(
    population: throng_population,
    members: *const throng_member,
    characters: *const throng_character,
    motions: *const throng_motion,
    count: usize,
) -> throng_result {
    call(|| {
        let (mut all, rigs) = (POPULATIONS.change(population.id)?, rigs());
        // SAFETY: the caller's promise.
        let (members, (characters, motions)) =
            unsafe { (array("members", members, count)?, states(characters, motions, count)?) };
        for_each(members, |index, member| {
            let motion = motions.get(index).map(throng_motion::to_rust);
            let motion = motion.or_else(|| Some(all.get(&rigs, member)?.1));
            motion.is_some_and(|motion| all.set(member, characters[index].state(), motion))
        })
    })
}

/// Changes the appearances of `count` members.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_population_set_appearances(
    population: throng_population,
    members: *const throng_member,
    appearances: *const throng_appearance,
    count: usize,
) -> throng_result {
    call(|| {
        let (mut all, rigs) = (POPULATIONS.change(population.id)?, rigs());
        // SAFETY: the caller's promise.
        let (members, appearances) = unsafe {
            (array("members", members, count)?, array("appearances", appearances, count)?)
        };
        appearances.iter().try_for_each(throng_appearance::check)?;
        for_each(members, |index, member| match appearances[index].to_rust() {
            Some(appearance) => all.set_appearance(member, appearance),
            None => all.get(&rigs, member).is_some_and(|(state, _)| {
                rigs.get(state.rig()).is_none_or(|rig| all.set_appearance(member, rig.appearance()))
            }),
        })
    })
}

/// Changes it to be without `count` members.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_population_despawn(
    population: throng_population,
    members: *const throng_member,
    count: usize,
) -> throng_result {
    call(|| {
        let mut all = POPULATIONS.change(population.id)?;
        // SAFETY: the caller's promise.
        let members = unsafe { array("members", members, count) }?;
        for_each(members, |_, member| all.despawn(member))
    })
}

/// Reads what a member is doing now.
#[unsafe(no_mangle)]
pub extern "C" fn throng_population_get(
    population: throng_population,
    member: throng_member,
    character: Option<&mut throng_character>,
) -> throng_result {
    answer(character, || {
        let found = POPULATIONS.read(population.id)?.get(&rigs(), Member::from_bits(member.id));
        let (state, _) = found.ok_or_else(|| stale("throng_member", member.id))?;
        Ok(throng_character::of(&state))
    })
}

/// Reads every member as it is now, and changes `frame` to have them after those that it has: to pick
/// or record them. It visits everybody, so call it only then.
#[unsafe(no_mangle)]
pub extern "C" fn throng_population_write_frame(
    population: throng_population,
    frame: throng_frame,
) -> throng_result {
    call(|| {
        let (all, mut frame) = (POPULATIONS.read(population.id)?, FRAMES.change(frame.id)?);
        within("characters", frame.len() + all.len(), THRONG_MAX_CHARACTERS)?;
        all.write_frame(&rigs(), &mut frame);
        Ok(())
    })
}

/// # Safety
/// Each pointer is null, or starts `count` items that last for `'a`.
unsafe fn states<'a>(
    characters: *const throng_character,
    motions: *const throng_motion,
    count: usize,
) -> Result<(&'a [throng_character], &'a [throng_motion])> {
    // SAFETY: the caller's promise.
    let (characters, motions) = unsafe {
        let motions = array("motions", motions, unless_null(motions, count))?;
        (array("characters", characters, count)?, motions)
    };
    throng_character::check_all(characters)?;
    motions.iter().try_for_each(|motion| motion.checked().map(drop))?;
    Ok((characters, motions))
}

/// Visits them all, and names the first that `visit` did not find.
fn for_each(members: &[throng_member], mut visit: impl FnMut(usize, Member) -> bool) -> Result {
    let lost = (0..members.len()).filter(|&at| !visit(at, Member::from_bits(members[at].id))).min();
    lost.map_or(Ok(()), |at| Err(stale(&format!("throng_member at index {at}"), members[at].id)))
}

impl throng_motion {
    fn to_rust(&self) -> Motion {
        let moving = Motion::default().with_velocity(self.velocity.into()).with_turn(self.turn);
        (0..MAX_LAYERS).fold(moving, |motion, layer| {
            motion.with_rate(layer, self.rates[layer]).with_fade(layer, self.fades[layer])
        })
    }
}
