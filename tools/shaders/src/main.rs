//! Compiles `shaders/` into `shaders/compiled/`: run `cargo shaders`.

mod compile;
mod reflect;
mod variants;

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shaderc::OptimizationLevel;

const INDEX: &str = "index.rs";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders")
}

fn main() -> Result<()> {
    let (sources, out) = (folder(), folder().join("compiled"));
    let mut files = Vec::new();
    for variant in variants::all() {
        let words = compile::spirv(&sources, &variant, OptimizationLevel::Performance)?;
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        files.push((format!("{}.spv", variant.name()), bytes));
    }
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    fs::create_dir(&out)?;
    files.iter().try_for_each(|(name, bytes)| fs::write(out.join(name), bytes))?;
    Ok(fs::write(out.join(INDEX), index(&sources)?)?)
}

/// Rust source that embeds each shader with its resource counts, and gives each struct's layout.
///
/// Versions of shaderc differ in the bytes they emit, so freshness rests on a digest of the sources
/// and the output together.
fn index(sources: &Path) -> Result<String> {
    let mut text = format!("// Written by `cargo shaders`. Digest: {}\n\n", digest(sources)?);
    let mut layouts = reflect::Layouts::new();
    for variant in variants::all() {
        let name = variant.name();
        let module = compile::spirv(sources, &variant, OptimizationLevel::Zero)?;
        let resources = reflect::inspect(&module, compile::stage(&variant)?, &mut layouts)
            .with_context(|| name.clone())?;
        writeln!(
            text,
            "pub static {}: Code = Code {{\n    name: {name:?},\n    spirv: include_bytes!(\"{name}.spv\"),\n    \
             resources: {resources:?},\n}};",
            name.to_uppercase(),
        )?;
    }
    text += "\n#[allow(dead_code, non_snake_case, non_upper_case_globals)]\npub mod layout {\n";
    for (name, members) in layouts {
        writeln!(text, "    pub mod {name} {{")?;
        for (member, offset) in members {
            writeln!(text, "        pub const {member}: usize = {offset};")?;
        }
        text += "    }\n";
    }
    Ok(text + "}\n")
}

fn digest(folder: &Path) -> Result<blake3::Hash> {
    let mut entries =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    entries.sort();
    let mut hasher = blake3::Hasher::new();
    for path in entries.iter().filter(|path| !path.ends_with(INDEX)) {
        let contents = if path.is_dir() { digest(path)? } else { blake3::hash(&fs::read(path)?) };
        hasher.update(contents.as_bytes());
    }
    Ok(hasher.finalize())
}

#[test]
fn compiled_shaders_are_fresh() {
    let committed = fs::read_to_string(folder().join("compiled").join(INDEX)).unwrap();
    assert!(
        committed == index(&folder()).unwrap(),
        "shaders/compiled is stale: run `cargo shaders`"
    );
}
