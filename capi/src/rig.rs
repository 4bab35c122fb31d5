//! Rigs

use std::ffi::{c_char, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::sync::Arc;

use bytemuck::CheckedBitPattern;
use throng::{FileSource, Limits, Rig, RigId, Rigs};

use crate::error::{Result, answer, call};
use crate::ffi::*;
use crate::handles::stale;
use crate::library::throng_mat4;
use crate::result::throng_result::{self, *};
use crate::rig_set::{change_rigs, renumber_rigs, rigs};

/// The parent of a root joint.
pub const THRONG_NO_JOINT: u16 = 0xffff;

/// A skeleton with its meshes, materials and clips.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_rig {
    pub id: u64,
}

/// Your own files, from a pak or a download. Both functions are called on the thread that loads.
#[repr(C)]
pub struct throng_reader {
    /// Gives a whole file and its size, or null if there is none of that name. Names have forward
    /// slashes. SDL_LoadFile would do.
    pub read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            name: *const c_char,
            size: *mut usize,
        ) -> *mut c_void,
    >,
    /// Takes back what `read` gave, once it is copied. May be null.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void, bytes: *mut c_void)>,
    pub user: *mut c_void,
}

/// The rigs that need no file.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(C)]
pub enum throng_built_in {
    THRONG_BUILT_IN_NONE = 0,
    /// Has the clips "idle", "walk", "run" and "wave".
    THRONG_BUILT_IN_MANNEQUIN,
    /// The same, with parts, colours and texture sets.
    THRONG_BUILT_IN_PEDESTRIAN,
}

/// Where a rig comes from: a cooked .rig file, which opens fastest, or glTF, FBX or a manifest.
#[repr(C)]
pub struct throng_rig_desc {
    /// The file, on the disk or in `reader`. With `bytes`, it is only a name and may be null.
    pub path: *const c_char,
    /// A file in memory, which cannot refer to others.
    pub bytes: *const c_void,
    pub size: usize,
    /// With a `read`, it supplies `path` and all that it refers to.
    pub reader: throng_reader,
    /// In place of a file.
    pub built_in: MaybeUninit<throng_built_in>,
    pub reserved: [u64; 8],
}
growable!(throng_rig_desc);

/// What a rig has names for. An index into one of these lists is how the rest of the API names it.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(C)]
pub enum throng_list {
    THRONG_JOINTS = 0,
    THRONG_CLIPS,
    THRONG_MASKS,
    THRONG_MORPHS,
    THRONG_MESHES,
    THRONG_PARTS,
    THRONG_COLORS,
    THRONG_TEXTURE_SETS,
}

/// A joint at rest, relative to its parent.
#[derive(Default)]
#[repr(C)]
pub struct throng_joint {
    /// An earlier joint, or THRONG_NO_JOINT.
    pub parent: u16,
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    /// A palette's matrix is the joint's model-space matrix times this.
    pub inverse_bind: throng_mat4,
    pub reserved: [u64; 2],
}

/// Loads a rig, and logs what it had to repair. A file that is not cooked can take seconds; on
/// another thread it holds up no frame. Every crowd installs it at its next prepare, and holds 4,096.
/// Fails with THRONG_ERROR_FILE or THRONG_ERROR_LIMIT, naming the file and the place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_rig_load(
    desc: Option<&throng_rig_desc>,
    rig: Option<&mut throng_rig>,
) -> throng_result {
    answer(rig, || {
        // SAFETY: the caller's promise.
        let loaded = unsafe { descriptor(desc)?.load() }?;
        Ok(throng_rig::of(change_rigs(|rigs| rigs.add(loaded))))
    })
}

/// Hot reload: loads a rig in the place of `rig`, which is kept if that fails. Animators and
/// populations carry on by names. Find again any index that you keep, and refill your frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_rig_reload(
    rig: throng_rig,
    desc: Option<&throng_rig_desc>,
) -> throng_result {
    call(|| {
        // SAFETY: the caller's promise.
        let loaded = unsafe { descriptor(desc)?.load() }?;
        renumber_rigs(|rigs| {
            rig.within(rigs).map(drop).map(|()| _ = rigs.replace(rig.to_id(), loaded))
        })
    })
}

/// Destroys a rig. Characters that still use it are left out, and counted as invalid.
#[unsafe(no_mangle)]
pub extern "C" fn throng_rig_destroy(rig: throng_rig) -> throng_result {
    call(|| match rig.id {
        0 => Ok(()),
        _ => change_rigs(|rigs| rig.within(rigs).map(drop).map(|()| _ = rigs.remove(rig.to_id()))),
    })
}

/// Gives the length of one of a rig's lists.
#[unsafe(no_mangle)]
pub extern "C" fn throng_rig_count(
    rig: throng_rig,
    list: MaybeUninit<throng_list>,
    count: Option<&mut usize>,
) -> throng_result {
    answer(count, || Ok(names(&*rig.get()?, variant("list", list)?).len()))
}

/// Gives the index of the first in a list with `name`. A joint is found behind a prefix such as
/// "mixamorig:". Fails with THRONG_ERROR_NOT_FOUND, and a message with the names that there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_rig_find(
    rig: throng_rig,
    list: MaybeUninit<throng_list>,
    name: *const c_char,
    index: Option<&mut u16>,
) -> throng_result {
    use throng_list::*;
    answer(index, || {
        // SAFETY: the caller's promise.
        let (rig, name) = (rig.get()?, unsafe { text("name", name) }?);
        Ok(match variant("list", list)? {
            THRONG_JOINTS => rig.joint(name)?.index(),
            THRONG_CLIPS => rig.clip(name)?.index(),
            THRONG_MASKS => rig.mask(name)?.index(),
            THRONG_MORPHS => rig.morph(name)?.index(),
            THRONG_MESHES => rig.meshes_named(name)?[0].index(),
            THRONG_PARTS => rig.part(name)?.index(),
            THRONG_COLORS => rig.color(name)?.index(),
            THRONG_TEXTURE_SETS => rig.texture_set(name)?.index(),
        } as u16)
    })
}

/// Gives the name at `index` in a list. It lasts until this thread's next call that gives a string.
#[unsafe(no_mangle)]
pub extern "C" fn throng_rig_name(
    rig: throng_rig,
    list: MaybeUninit<throng_list>,
    index: u16,
    name: Option<&mut *const c_char>,
) -> throng_result {
    answer(name, || Ok(lend(item("names", &names(&*rig.get()?, variant("list", list)?), index)?)))
}

/// Gives a clip's length in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn throng_rig_clip_duration(
    rig: throng_rig,
    clip: u16,
    seconds: Option<&mut f32>,
) -> throng_result {
    answer(seconds, || Ok(item("clips", rig.get()?.clips(), clip)?.duration()))
}

/// Describes a joint, for an engine that makes its own palettes.
#[unsafe(no_mangle)]
pub extern "C" fn throng_rig_joint(
    rig: throng_rig,
    index: u16,
    joint: Option<&mut throng_joint>,
) -> throng_result {
    answer(joint, || {
        let rig = rig.get()?;
        let joint = item("joints", rig.joints(), index)?;
        Ok(throng_joint {
            parent: joint.parent.map_or(THRONG_NO_JOINT, |parent| parent.index() as u16),
            translation: joint.rest.translation.into(),
            rotation: joint.rest.rotation.into(),
            scale: joint.rest.scale.into(),
            inverse_bind: throng_mat4::of(joint.inverse_bind),
            reserved: [0; 2],
        })
    })
}

pub(crate) fn item<'a, T>(what: &str, list: &'a [T], index: u16) -> Result<&'a T> {
    Ok(&list[range(what, index.into(), 1, list.len())?.start])
}

fn names(rig: &Rig, list: throng_list) -> Vec<&str> {
    use throng_list::*;
    match list {
        THRONG_JOINTS => rig.joints().iter().map(|joint| &*joint.name).collect(),
        THRONG_CLIPS => rig.clips().iter().map(|clip| clip.name()).collect(),
        THRONG_MASKS => rig.masks().iter().map(|mask| &*mask.name).collect(),
        THRONG_MORPHS => rig.morphs().iter().map(|morph| &*morph.name).collect(),
        THRONG_MESHES => rig.meshes().iter().map(|mesh| &*mesh.name).collect(),
        THRONG_PARTS => rig.parts().iter().map(|part| &*part.name).collect(),
        THRONG_COLORS => rig.colors().iter().map(|color| &*color.name).collect(),
        THRONG_TEXTURE_SETS => rig.texture_sets().iter().map(|set| &*set.name).collect(),
    }
}

impl throng_rig_desc {
    /// # Safety
    /// Its pointers are as the header says.
    unsafe fn load(&self) -> Result<Rig> {
        use throng_built_in::*;
        // SAFETY: the caller's promise.
        let (path, bytes) = unsafe {
            (optional_text("path", self.path)?, array("bytes", self.bytes.cast(), self.size)?)
        };
        let (has_bytes, has_reader) = (!self.bytes.is_null(), self.reader.read.is_some());
        let rig = match (variant("built_in", self.built_in)?, path, has_bytes, has_reader) {
            (THRONG_BUILT_IN_MANNEQUIN, None, false, false) => Rig::mannequin(),
            (THRONG_BUILT_IN_PEDESTRIAN, None, false, false) => Rig::pedestrian(),
            (THRONG_BUILT_IN_NONE, Some(path), false, false) => Rig::load(path)?,
            (THRONG_BUILT_IN_NONE, Some(path), false, true) => Rig::load_from(&self.reader, path)?,
            (THRONG_BUILT_IN_NONE, _, true, false) => {
                Rig::from_bytes(path.unwrap_or("rig"), bytes)?
            }
            _ => {
                let why = "a rig needs one of: `path`, `path` and `reader`, `bytes`, or `built_in`";
                return Err(THRONG_ERROR_ARGUMENT.because(why));
            }
        };
        rig.warnings().iter().for_each(|warning| log::warn!("{}: {warning}", rig.name()));
        Ok(rig)
    }
}

impl FileSource for throng_reader {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let (name, mut size) = (c_string(name), 0);
        // SAFETY: only C makes a reader, and the header says how it is called.
        let bytes = self.read.map(|read| unsafe { read(self.user, name.as_ptr(), &mut size) });
        let bytes = bytes.filter(|bytes| !bytes.is_null()).ok_or(io::ErrorKind::NotFound)?;
        let copy = (size <= Limits::default().file_bytes).then(|| {
            // SAFETY: the host has lent this many.
            unsafe { std::slice::from_raw_parts(bytes.cast::<u8>(), size) }.to_vec()
        });
        if let Some(release) = self.release {
            // SAFETY: they came from this reader, and are not used again.
            unsafe { release(self.user, bytes) };
        }
        copy.ok_or(io::ErrorKind::FileTooLarge.into())
    }
}

impl throng_rig {
    pub(crate) fn of(id: RigId) -> Self {
        Self { id: id.to_bits() }
    }

    pub(crate) fn to_id(self) -> RigId {
        RigId::from_bits(self.id)
    }

    pub(crate) fn within(self, rigs: &Rigs) -> Result<&Arc<Rig>> {
        rigs.get(self.to_id()).ok_or_else(|| stale("throng_rig", self.id))
    }

    pub(crate) fn get(self) -> Result<Arc<Rig>> {
        self.within(&rigs()).cloned()
    }
}
