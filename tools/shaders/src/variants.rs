//! Every shader that throng ships.

/// A source file, compiled with some macros defined.
pub struct Variant {
    pub file: &'static str,
    pub defines: Vec<&'static str>,
}

impl Variant {
    /// Such as `character_crowd_wide`.
    pub fn name(&self) -> String {
        let stem = self.file.split('.').take(1);
        stem.chain(self.defines.iter().copied()).collect::<Vec<_>>().join("_").to_lowercase()
    }
}

/// A file's variants: one choice of macros from each axis.
type Axes = &'static [&'static [&'static [&'static str]]];

const SURFACES: &[&[&str]] =
    &[&[], &["TEXTURED"], &["TEXTURED", "MAPPED"], &["TEXTURED", "MAPPED", "MASKED"]];
const HOLES: &[&[&str]] = &[&[], &["TEXTURED", "MASKED"]];

const FILES: &[(&str, Axes)] = &[
    ("character.vert", &[&[&[], &["CROWD"]], &[&[], &["WIDE"]], &[&[], &["HOST"], &["READBACK"]]]),
    ("lit.frag", &[SURFACES, &[&[], &["SHADOWED"]]]),
    ("depth.frag", &[HOLES]),
    ("silhouette.frag", &[HOLES]),
    ("readback.frag", &[]),
    ("clear.comp", &[]),
    ("classify.comp", &[]),
    ("sum.comp", &[]),
    ("draws.comp", &[]),
    ("scatter.comp", &[]),
    ("pose.comp", &[]),
];

pub fn all() -> Vec<Variant> {
    let mut variants = Vec::new();
    for &(file, axes) in FILES {
        let combinations = axes.iter().fold(vec![Vec::new()], |so_far, axis| {
            so_far
                .iter()
                .flat_map(|chosen| axis.iter().map(move |more| [chosen, *more].concat()))
                .collect()
        });
        variants.extend(combinations.into_iter().map(|defines| Variant { file, defines }));
    }
    variants
}
