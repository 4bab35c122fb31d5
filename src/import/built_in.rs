//! The rigs that are part of the library.

use std::sync::OnceLock;

use super::load::Loaded;
use crate::cook::{self, RigBuilder};
use crate::rig::{LoadOptions, Rig, RigHash};

/// A manifest and the files that it names. Recordings know it by its hash, so none may change.
pub(crate) struct BuiltIn {
    files: &'static [(&'static str, &'static [u8])],
    hash: OnceLock<RigHash>,
}

macro_rules! asset {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../../assets/rigs/", $name)))
    };
}

const MANNEQUIN_MODEL: (&str, &[u8]) = asset!("mannequin.glb");

pub(crate) static MANNEQUIN: BuiltIn = BuiltIn::new(&[
    ("mannequin.toml", b"model = 'mannequin.glb'\nmaterials.skin.tinting = 'none'\n"),
    MANNEQUIN_MODEL,
]);

static PEDESTRIAN: BuiltIn = BuiltIn::new(&[
    asset!("pedestrian.toml"),
    asset!("pedestrian.glb"),
    asset!("pedestrian_check.png"),
    asset!("pedestrian_dots.png"),
    asset!("pedestrian_stripes.png"),
    MANNEQUIN_MODEL,
]);

impl BuiltIn {
    const fn new(files: &'static [(&str, &[u8])]) -> Self {
        Self { files, hash: OnceLock::new() }
    }

    /// Cooks nothing.
    pub fn with_hash(hash: RigHash) -> Option<&'static Self> {
        let has_it = |rig: &&Self| *rig.hash.get_or_init(|| cook::hash::of(&rig.builder())) == hash;
        [&MANNEQUIN, &PEDESTRIAN].into_iter().find(has_it)
    }

    pub fn builder(&self) -> RigBuilder {
        let options = &LoadOptions::default();
        let files = self.files.iter().map(|&(name, bytes)| (name.to_owned(), bytes.to_vec()));
        let loaded = Loaded::from_memory(files.collect(), options);
        loaded.expect("a built-in rig is sound").into_builder(options)
    }
}

impl Rig {
    /// The built-in humanoid, with the clips `idle`, `walk`, `run` and `wave`.
    pub fn mannequin() -> Self {
        RigBuilder::mannequin().build().expect("a built-in rig is sound")
    }

    /// The [`mannequin`](Self::mannequin)'s skeleton and clips, with a choice of hair, hats, clothes,
    /// things to carry, colours and patterns: see [`random_appearance`](Self::random_appearance).
    pub fn pedestrian() -> Self {
        RigBuilder::pedestrian().build().expect("a built-in rig is sound")
    }
}

impl RigBuilder {
    /// What [`Rig::mannequin`] is made of.
    pub fn mannequin() -> Self {
        MANNEQUIN.builder()
    }

    /// What [`Rig::pedestrian`] is made of.
    pub fn pedestrian() -> Self {
        PEDESTRIAN.builder()
    }
}
