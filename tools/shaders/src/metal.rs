//! SPIR-V to MSL, by the `spirv-cross` program, with each resource where SDL binds it.

use std::collections::HashMap;
use std::io::Write as _;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use shaderc::ShaderKind;

use crate::compile;
use crate::reflect::{Resources, Sets};

/// SDL compiles with fast math and ignores `invariant`, so two variants of a vertex shader could round a
/// position differently. Compilers before Metal 3.2 know only the last of these.
const EXACT_MATH: &str = "\
#pragma clang diagnostic ignored \"-Wunknown-pragmas\"
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
#pragma clang fp contract(off)
";

pub fn translate(spirv: &[u32], stage: ShaderKind, resources: &Resources) -> Result<String> {
    // 2.1 is the first version with invariant positions.
    let mut child = Command::new("spirv-cross")
        .args(["-", "--msl", "--msl-version", "20100", "--msl-decoration-binding"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot run spirv-cross; on Debian or Ubuntu, `apt install spirv-cross`")?;
    let module = compile::to_bytes(&rebound(spirv, stage, resources));
    child.stdin.take().expect("piped").write_all(&module)?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "spirv-cross failed");
    let source = String::from_utf8(output.stdout)?;
    let preamble = if source.contains("invariant]]") { EXACT_MATH } else { "" };
    Ok(format!("{preamble}{}\n", source.trim_end()))
}

/// The module with Metal's indices for its bindings. Metal has no sets, but one list of buffers and
/// one of textures: SDL puts the uniforms first, then what is read, then what is written.
fn rebound(spirv: &[u32], stage: ShaderKind, resources: &Resources) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    const OP_DECORATE: u32 = 4 << 16 | 71;
    const BINDING: u32 = 33;
    const DESCRIPTOR_SET: u32 = 34;

    let (mut set_of, mut bindings) = (HashMap::new(), Vec::new());
    let mut at = HEADER_WORDS;
    while at < spirv.len() {
        match spirv[at..] {
            [OP_DECORATE, id, DESCRIPTOR_SET, set, ..] => _ = set_of.insert(id, set),
            [OP_DECORATE, id, BINDING, ..] => bindings.push((id, at + 3)),
            _ => {}
        }
        at += (spirv[at] >> 16) as usize;
    }

    let (sets, mut module) = (Sets::of(stage), spirv.to_vec());
    let Resources { uniforms, read_buffers, write_textures, .. } = *resources;
    let read_textures = resources.samplers + resources.read_textures;
    for (id, at) in bindings {
        let (binding, is_written) = (module[at], Some(set_of[&id]) == sets.write);
        if set_of[&id] == sets.read && binding >= read_textures {
            module[at] = uniforms + binding - read_textures;
        } else if is_written && binding < write_textures {
            module[at] = read_textures + binding;
        } else if is_written {
            module[at] = uniforms + read_buffers + binding - write_textures;
        }
    }
    module
}
