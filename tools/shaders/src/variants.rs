//! Every shader that throng ships.

use std::path::{Path, PathBuf};

use anyhow::Result;

/// Folders whose every `NAME.vert` and `NAME.frag` becomes `compiled/NAME.vert.spv` and so on.
const APPLICATIONS: [&str; 3] = ["cli/shaders", "examples/shaders", FIXTURES];
/// These skip inputs on purpose, which Direct3D does not allow.
const FIXTURES: &str = "tests/host/shaders";

/// Shaders that are compiled into one place.
pub struct Folder {
    pub path: PathBuf,
    pub variants: Vec<Variant>,
    /// Whether it gets Rust source that embeds them.
    pub is_indexed: bool,
}

impl Folder {
    pub fn compiled(&self) -> PathBuf {
        self.path.join("compiled")
    }

    pub fn has_dxil(&self) -> bool {
        !self.path.ends_with(FIXTURES)
    }
}

/// A source file, compiled with some macros defined.
pub struct Variant {
    /// Of its compiled files, such as `character_crowd_wide`.
    pub name: String,
    pub file: String,
    pub defines: Vec<&'static str>,
}

/// A file's variants: one choice of macros from each axis.
type Axes = &'static [&'static [&'static [&'static str]]];

const SURFACES: &[&[&str]] = &[
    &[],
    &["TEXTURED"],
    &["TEXTURED", "MAPPED"],
    &["TEXTURED", "MAPPED", "MASKED"],
    &["TEXTURED", "MAPPED", "TANGENTS"],
    &["TEXTURED", "MAPPED", "MASKED", "TANGENTS"],
];
const HOLES: &[&[&str]] = &[&[], &["TEXTURED", "MASKED"]];
const VERTEX_USES: &[&[&str]] = &[
    &[],
    &["HOST"],
    &["DEPTH"],
    &["TANGENTS"],
    &["TANGENTS", "HOST"],
    &["PLAIN"],
    &["PLAIN", "HOST"],
    &["PLAIN", "DEPTH"],
    &["PLAIN", "TANGENTS"],
    &["PLAIN", "TANGENTS", "HOST"],
    &["READBACK"],
];
const FRAMES: &[&[&str]] = &[&[], &["PLAIN"]];

const FILES: &[(&str, Axes)] = &[
    ("character.vert", &[&[&[], &["CROWD"]], &[&[], &["WIDE"]], VERTEX_USES]),
    ("lit.frag", &[SURFACES, &[&[], &["SHADOWED"]], &[&[], &["FOGGED"]]]),
    ("depth.frag", &[HOLES]),
    ("silhouette.frag", &[HOLES]),
    ("readback.frag", &[]),
    ("patch.comp", &[]),
    ("advance.comp", &[FRAMES]),
    ("reduce.comp", &[&[&[], &["DEPTH"]]]),
    ("clear.comp", &[]),
    ("classify.comp", &[FRAMES]),
    ("sum.comp", &[]),
    ("scan.comp", &[]),
    ("draws.comp", &[]),
    ("scatter.comp", &[FRAMES]),
    ("pose.comp", &[&[&[], &["OVERRIDES"]], &[&[], &["DEEP"]]]),
];

pub fn folders() -> Result<Vec<Folder>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut folders =
        vec![Folder { path: root.join("shaders"), variants: library(), is_indexed: true }];
    for path in APPLICATIONS.map(|name| root.join(name)).into_iter().filter(|path| path.exists()) {
        let variants = (crate::names_in(&path)?.into_iter())
            .filter(|file| file.ends_with(".vert") || file.ends_with(".frag"))
            .map(|file| Variant { name: file.clone(), file, defines: Vec::new() })
            .collect();
        folders.push(Folder { path, variants, is_indexed: false });
    }
    Ok(folders)
}

fn library() -> Vec<Variant> {
    let mut variants = Vec::new();
    for &(file, axes) in FILES {
        let combinations = axes.iter().fold(vec![Vec::new()], |so_far, axis| {
            so_far
                .iter()
                .flat_map(|chosen| axis.iter().map(move |more| [chosen, *more].concat()))
                .collect()
        });
        variants.extend(combinations.into_iter().map(|defines| {
            let parts: Vec<_> = file.split('.').take(1).chain(defines.iter().copied()).collect();
            Variant { name: parts.join("_").to_lowercase(), file: file.into(), defines }
        }));
    }
    variants
}
