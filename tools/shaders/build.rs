//! On Debian 12, libshaderc leaves glslang and SPIRV-Tools for the program to link. Only the static one
//! survives that, so `.cargo/config.toml` keeps pkg-config from adding the shared one.

use std::path::Path;

const ARCHIVES: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let paths = ARCHIVES.map(|name| format!("{folder}/lib{name}.a"));
    let present: Vec<_> = paths.iter().filter(|path| Path::new(path).exists()).collect();
    if std::env::var_os("CARGO_FEATURE_COMPILER").is_some() && !present.is_empty() {
        println!("cargo::rustc-link-arg=-Wl,--start-group");
        present.iter().for_each(|path| println!("cargo::rustc-link-arg={path}"));
        println!("cargo::rustc-link-arg=-Wl,--end-group,-lstdc++,-lm,-lc");
    }
}
