//! Compiles each folder of shaders into its `compiled/`, as SPIR-V, MSL and DXIL: run `cargo shaders`.

mod compile;
mod constants;
mod direct3d;
mod metal;
mod reflect;
#[cfg(test)]
mod tests;
mod variants;

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use shaderc::OptimizationLevel;

use variants::{Folder, Variant};

const INDEX: &str = "index.rs";

/// One shader, for each back end.
struct Compiled {
    spirv: Vec<u8>,
    msl: String,
    dxil: Option<Vec<u8>>,
}

fn main() -> Result<()> {
    for folder in variants::folders()? {
        let mut files = BTreeMap::new();
        for variant in &folder.variants {
            let name = &variant.name;
            let compiled = build(&folder, variant).context(name.clone())?;
            let heading = heading(&folder.path, variant, &compiled)?;
            files.insert(format!("{name}.spv"), compiled.spirv);
            files.insert(format!("{name}.metal"), (heading + &compiled.msl).into());
            files.extend(compiled.dxil.map(|dxil| (format!("{name}.dxil"), dxil)));
        }
        if folder.is_indexed {
            files.insert(INDEX.into(), index(&folder)?.into());
        }
        replace(&folder.compiled(), &files)?;
    }
    Ok(())
}

fn build(folder: &Folder, variant: &Variant) -> Result<Compiled> {
    let optimized = compile::spirv(&folder.path, variant, OptimizationLevel::Performance)?;
    // Metal's compiler does its own optimising, and this way the MSL can be read.
    let plain = compile::spirv(&folder.path, variant, OptimizationLevel::Zero)?;
    let stage = compile::stage(variant)?;
    let resources = reflect::inspect(&plain, stage, &mut reflect::Layouts::new())?;
    Ok(Compiled {
        spirv: compile::to_bytes(&optimized),
        msl: metal::translate(&plain, stage, &resources)?,
        dxil: folder.has_dxil().then(|| direct3d::translate(&folder.path, variant)).transpose()?,
    })
}

/// The first line of a shader's MSL. Versions of the compilers differ in the bytes they emit, so
/// freshness rests on a digest of the sources and all outputs together.
fn heading(folder: &Path, variant: &Variant, compiled: &Compiled) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(compile::sources(&folder.join(&variant.file))?.as_bytes());
    hasher.update(&compiled.spirv).update(compiled.msl.as_bytes());
    hasher.update(compiled.dxil.as_deref().unwrap_or_default());
    Ok(format!("// Written by `cargo shaders`. Digest: {}\n", hasher.finalize()))
}

/// Rust source that embeds each shader with its resource counts, and gives each constant's value and
/// each struct's layout.
fn index(folder: &Folder) -> Result<String> {
    let mut text = String::from("// Written by `cargo shaders`.\n\n");
    let (mut layouts, mut constants) = (reflect::Layouts::new(), constants::Constants::new());
    for variant in &folder.variants {
        let name = &variant.name;
        let module = compile::spirv(&folder.path, variant, OptimizationLevel::Zero)?;
        let resources = reflect::inspect(&module, compile::stage(variant)?, &mut layouts)?;
        constants::collect(&compile::sources(&folder.path.join(&variant.file))?, &mut constants)?;
        writeln!(
            text,
            "pub static {}: Code = Code {{\n    name: {name:?},\n    spirv: include_bytes!(\"{name}.spv\"),\n    \
             msl: Some(include_str!(\"{name}.metal\")),\n    \
             dxil: Some(include_bytes!(\"{name}.dxil\")),\n    resources: {resources:?},\n}};",
            name.to_uppercase(),
        )?;
    }
    text += "\n#[allow(dead_code)]\npub mod constants {\n";
    for (name, value) in constants {
        writeln!(text, "    pub const {name}: u32 = {value};")?;
    }
    text += "}\n\n#[allow(dead_code, non_snake_case, non_upper_case_globals)]\npub mod layout {\n";
    for (name, members) in layouts {
        writeln!(text, "    pub mod {name} {{")?;
        for (member, offset) in members {
            writeln!(text, "        pub const {member}: usize = {offset};")?;
        }
        text += "    }\n";
    }
    Ok(text + "}\n")
}

/// Leaves `folder` with exactly these files. Unchanged ones are not touched, so nothing is rebuilt.
fn replace(folder: &Path, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    fs::create_dir_all(folder)?;
    for name in names_in(folder)?.iter().filter(|&name| !files.contains_key(name)) {
        fs::remove_file(folder.join(name))?;
    }
    for (name, bytes) in files {
        let path = folder.join(name);
        if fs::read(&path).ok().as_ref() != Some(bytes) {
            fs::write(path, bytes)?;
        }
    }
    Ok(())
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names: Vec<_> = fs::read_dir(folder)?.map(|e| e.map(name)).collect::<Result<_, _>>()?;
    names.sort();
    Ok(names)
}
