//! The `.rig` file, which `docs/rig-format.md` describes.
//!
//! Its *source* sections are the lasting format. Its *derived* sections can be cooked again from
//! those, which leaves their layout free to change.

mod container;
mod mipmaps;
mod picture;
mod records;
mod wire;

#[cfg(feature = "live")]
pub(crate) use container::DERIVED_VERSION;
pub(crate) use container::MAGIC;
use container::{Sections, Tag, Writer};
use mipmaps::Chain;
use picture::Picture;
use wire::{Wire, write_list};

use super::mipmaps::ImageKey;
use super::table::Table;
use super::texture::is_whole_blocks;
use super::validate::{self, magnitude};
use super::{Limits, Rig, RigError, Warning, skeleton};

const IDENTITY: Tag = Tag(*b"NAME");
const SKELETON: Tag = Tag(*b"SKEL");
const MESHES: Tag = Tag(*b"MESH");
const APPEARANCES: Tag = Tag(*b"APPR");
const MATERIALS: Tag = Tag(*b"MATL");
const PICTURES: Tag = Tag(*b"PICT");
const CLIPS: Tag = Tag(*b"CLIP");
const WARNINGS: Tag = Tag(*b"WARN");

const ROWS: Tag = Tag(*b"rows");
const LEVEL_MATERIALS: Tag = Tag(*b"matl");
const BOUNDS: Tag = Tag(*b"bnds");
const PACKED: Tag = Tag(*b"pack");
const MIPMAPS: Tag = Tag(*b"mips");
const DERIVED: &[Tag] = &[ROWS, LEVEL_MATERIALS, BOUNDS, PACKED, MIPMAPS];

/// A file's rig, checked.
pub(crate) enum Stored {
    Whole(Rig),
    /// Its derived sections are another release's, so it has only its sources until it is cooked.
    Outdated(Rig),
}

impl Rig {
    /// The rig as a cooked `.rig` file, which loads wherever a rig file does, many times faster, and
    /// with the same name and [`hash`](Self::hash). The same rig gives the same bytes.
    ///
    /// ```
    /// # use throng::Rig;
    /// let bytes = Rig::mannequin().to_bytes();
    /// assert_eq!(Rig::from_bytes("mannequin.rig", &bytes)?.hash(), Rig::mannequin().hash());
    /// # Ok::<(), throng::RigError>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let (materials, level_materials) = self.materials.split_at(self.source_materials);
        let mut file = Writer::new();
        file.section(IDENTITY, |out| (self.name.clone(), self.hash).write(out));
        file.section(SKELETON, |out| {
            self.joints.write(out);
            self.morphs.write(out);
            self.masks.write(out);
        });
        file.section(MESHES, |out| {
            self.meshes.write(out);
            self.supplied_levels.write(out);
        });
        file.section(APPEARANCES, |out| self.customization.write(out));
        file.section(MATERIALS, |out| write_list(materials, out));
        file.section(PICTURES, |out| {
            Vec::from_iter(self.textures.iter().map(Picture::encode)).write(out);
        });
        file.section(CLIPS, |out| self.clips.write(out));
        file.section(WARNINGS, |out| stored_warnings(&self.warnings).write(out));

        file.section(ROWS, |out| {
            self.table.values.write(out);
            self.table.timelines.write(out);
        });
        file.section(LEVEL_MATERIALS, |out| write_list(level_materials, out));
        file.section(BOUNDS, |out| self.bounds.write(out));
        file.section(PACKED, |out| self.packed.write(out));
        file.section(MIPMAPS, |out| {
            Vec::from_iter(self.mipmaps.values().map(Chain::encode)).write(out);
        });
        file.finish()
    }
}

/// Holds a few times the file's size until all but the pictures have been checked.
pub(crate) fn read(file: &[u8], limits: &Limits) -> Result<Stored, RigError> {
    let mut sections = Sections::of(file)?;
    let (name, hash) = sections.read(IDENTITY)?;
    let mut rig = Rig::empty(name, hash);
    (rig.joints, (rig.morphs, rig.masks)) = sections.read(SKELETON)?;
    (rig.meshes, rig.supplied_levels) = sections.read(MESHES)?;
    rig.customization = sections.read(APPEARANCES)?;
    rig.materials = sections.read(MATERIALS)?;
    rig.source_materials = rig.materials.len();
    let pictures: Vec<Picture> = sections.read(PICTURES)?;
    rig.clips = sections.read(CLIPS)?;
    rig.warnings = known_warnings(sections.read(WARNINGS)?);
    sections.finish_sources()?;

    validate::check_texture_sizes(pictures.iter().map(|picture| picture.size), limits)?;
    let counts = validate::sources(&rig, pictures.len(), limits)?;
    let extremes = magnitude::check(&rig)?;

    let is_current = sections.derived_are(DERIVED);
    if is_current {
        read_derived(&mut rig, &mut sections)?;
        validate::derived(&rig, counts, &extremes, limits)?;
        rig.table.index();
        rig.walk = skeleton::plan_walk(&rig.joints);
    }
    let is_sound =
        |own: &Picture| own.is_whole() && (!own.is_compressed || is_whole_blocks(own.size));
    if let Some(index) = pictures.iter().position(|picture| !is_sound(picture)) {
        let cause = "its bands do not hold the pixels that its size says";
        return Err(RigError::invalid(format_args!("texture {index}"), cause));
    }
    if is_current {
        for (key, chain) in read_mipmaps(&rig, &pictures, &mut sections, limits)? {
            let mipmaps = chain.decode().map_err(|error| RigError::invalid(MIPMAPS, error))?;
            rig.mipmaps.insert(key, mipmaps);
        }
    }
    let textures = pictures.into_iter().map(Picture::decode).collect::<Result<_, _>>();
    rig.textures = textures.map_err(|error| RigError::invalid(PICTURES, error))?;
    Ok(if is_current { Stored::Whole(rig) } else { Stored::Outdated(rig) })
}

fn read_derived(rig: &mut Rig, sections: &mut Sections) -> Result<(), RigError> {
    let (values, timelines) = sections.read(ROWS)?;
    rig.table = Table { values, timelines, joint_count: rig.joints.len(), animated: Vec::new() };
    rig.materials.extend(sections.read::<Vec<_>>(LEVEL_MATERIALS)?);
    rig.bounds = sections.read(BOUNDS)?;
    rig.packed = sections.read(PACKED)?;
    Ok(())
}

fn read_mipmaps(
    rig: &Rig,
    pictures: &[Picture],
    sections: &mut Sections,
    limits: &Limits,
) -> Result<Vec<(ImageKey, Chain)>, RigError> {
    let (keys, chains) = (rig.image_keys(), sections.read::<Vec<Chain>>(MIPMAPS)?);
    let sizes = keys.iter().map(|key| key.size(|id| pictures[id.index()].size));
    validate::check_texture_sizes(sizes, limits)?;
    let fit = keys.len() == chains.len()
        && keys.iter().zip(&chains).all(|(&key, chain)| chain.fits(key, pictures));
    validate::require(fit, MIPMAPS, "the mipmaps do not fit the rig's textures")?;
    Ok(keys.into_iter().zip(chains).collect())
}

/// Code, place and message.
type StoredWarning = (String, (String, String));

fn stored_warnings(warnings: &[Warning]) -> Vec<StoredWarning> {
    // That one is about the file that this one replaces.
    let lasting = warnings.iter().filter(|warning| warning.code != Warning::COOKED_AGAIN);
    lasting.map(|w| (w.code.to_owned(), (w.place.clone(), w.message.clone()))).collect()
}

/// A code from a later release is dropped, so that it does not cost a new format version.
fn known_warnings(stored: Vec<StoredWarning>) -> Vec<Warning> {
    let known = |(code, (place, message)): StoredWarning| {
        Some(Warning { code: Warning::CODES.iter().find(|&&known| known == code)?, place, message })
    };
    stored.into_iter().filter_map(known).collect()
}
