//! GLSL to SPIR-V.

use std::path::Path;

use anyhow::{Result, bail};
use shaderc::{CompileOptions, Compiler, OptimizationLevel, ResolvedInclude, ShaderKind};

use crate::variants::Variant;

pub fn stage(variant: &Variant) -> Result<ShaderKind> {
    Ok(match variant.file.rsplit('.').next() {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        Some("comp") => ShaderKind::Compute,
        _ => bail!("{} is of no known stage", variant.file),
    })
}

/// Without optimisation, the module keeps its names and its unused bindings, for reflection.
pub fn spirv(
    folder: &Path,
    variant: &Variant,
    optimization: OptimizationLevel,
) -> Result<Vec<u32>> {
    spirv_from(&std::fs::read_to_string(folder.join(&variant.file))?, folder, variant, optimization)
}

/// With `source` in place of the variant's file.
pub fn spirv_from(
    source: &str,
    folder: &Path,
    variant: &Variant,
    optimization: OptimizationLevel,
) -> Result<Vec<u32>> {
    let mut options = CompileOptions::new()?;
    options.set_warnings_as_errors();
    options.set_optimization_level(optimization);
    options.set_include_callback(|name, _, includer, _| {
        let path = Path::new(includer).with_file_name(name);
        let content = std::fs::read_to_string(folder.join(&path)).map_err(|e| e.to_string())?;
        Ok(ResolvedInclude { resolved_name: path.display().to_string(), content })
    });
    variant.defines.iter().for_each(|name| options.add_macro_definition(name, None));
    let module = Compiler::new()?.compile_into_spirv(
        source,
        stage(variant)?,
        &variant.file,
        "main",
        Some(&options),
    )?;
    Ok(module.as_binary().to_vec())
}

/// A file's text, followed by that of everything it includes.
pub fn sources(path: &Path) -> Result<String> {
    let text = std::fs::read_to_string(path)?;
    let includes = text.lines().filter_map(|line| line.strip_prefix("#include")?.split('"').nth(1));
    let included: Result<String> =
        includes.map(|name| sources(&path.with_file_name(name))).collect();
    Ok(text + &included?)
}

pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
