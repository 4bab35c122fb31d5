//! SPIR-V to DXIL, by Mesa's translator. It turns sets into spaces and bindings into registers, which
//! is where SDL binds them.

use std::path::Path;

use anyhow::{Result, ensure};
use shaderc::{OptimizationLevel, ShaderKind};

use crate::variants::Variant;
use crate::{compile, reflect};

pub fn translate(folder: &Path, variant: &Variant) -> Result<Vec<u8>> {
    let stage = compile::stage(variant)?;
    let mut source = std::fs::read_to_string(folder.join(&variant.file))?;
    if stage == ShaderKind::Fragment {
        let plain = compile::spirv(folder, variant, OptimizationLevel::Zero)?;
        source = reading_all(&reflect::input_names(&plain)?, &source)?;
    }
    mesa(&compile::spirv_from(&source, folder, variant, OptimizationLevel::Performance)?, stage)
}

/// Direct3D links stages by register, and Mesa numbers only the inputs that a shader reads. So this
/// reads them all, in a branch that Mesa finds to be dead only after it has numbered them.
fn reading_all(inputs: &[String], source: &str) -> Result<String> {
    const MAIN: &str = "void main() {";
    ensure!(source.contains(MAIN), "it has no `{MAIN}`");
    let sum: String = inputs.iter().map(|name| format!(" + float({name})")).collect();
    let never = "layout(constant_id = 0) const bool NEVER = false;";
    let reading = format!("{never} {MAIN} if (NEVER) {{ if (0.0{sum} < 0.0) discard; }}");
    Ok(source.replace(MAIN, &reading))
}

#[cfg(feature = "dxil")]
fn mesa(spirv: &[u32], stage: ShaderKind) -> Result<Vec<u8>> {
    use spirv_to_dxil::{RuntimeConfig, ShaderModel, ShaderStage, ValidatorVersion};

    let stage = match stage {
        ShaderKind::Vertex => ShaderStage::Vertex,
        ShaderKind::Fragment => ShaderStage::Fragment,
        _ => ShaderStage::Compute,
    };
    // By default neither Y nor depth is flipped, which is right: SDL's conventions are Direct3D's.
    let config = RuntimeConfig {
        shader_model_max: ShaderModel::ShaderModel6_0,
        zero_based_vertex_instance_id: true,
        zero_based_compute_workgroup_id: true,
        ..RuntimeConfig::default()
    };
    // Later layouts record which components of an input are read, and Mesa reports only the first.
    let layout = ValidatorVersion::Validator1_4;
    let dxil = spirv_to_dxil::spirv_to_dxil(spirv, None, "main", stage, layout, &config)?;
    ensure!(!dxil.requires_runtime_data(), "it needs a built-in value that Direct3D lacks");
    // Direct3D refuses a container without the checksum that Microsoft's validator would add.
    let mut container = dxil.to_vec();
    mach_siegbert_vogt_dxcsa::sign_in_place(&mut container);
    Ok(container)
}

#[cfg(not(feature = "dxil"))]
fn mesa(_: &[u32], _: ShaderKind) -> Result<Vec<u8>> {
    anyhow::bail!("DXIL needs the `dxil` feature: run `cargo shaders`")
}
