//! Prints `throng.h`, given the folder of the C API's source. `scripts/api` runs it.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};

/// Each file is a section of the header, and may use the types of those before it.
const SECTIONS: &str = "result library rig appearance check character animator extras frame population view \
    query pipeline look stats crowd skinned recorder recording";

const OPENING: &str = r#"
#ifndef THRONG_H
#define THRONG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <SDL3/SDL_gpu.h>
#include <SDL3/SDL_log.h>

#ifdef __cplusplus
extern "C" {
#endif
"#;

const CLOSING: &str = "
#ifdef __cplusplus
}
#endif

#endif";

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: throng-header FOLDER")?);
    for line in module_comment(&fs::read_to_string(folder.join("lib.rs"))?) {
        println!("//{line}");
    }
    print!("//\n// scripts/api generates this file from capi/src.\n{OPENING}");
    for name in SECTIONS.split_whitespace() {
        print!("{}", section(&folder.join(name).with_extension("rs"))?);
    }
    println!("{CLOSING}");
    Ok(())
}

fn module_comment(source: &str) -> impl Iterator<Item = &str> {
    source.lines().map_while(|line| line.strip_prefix("//!"))
}

fn section(file: &Path) -> Result<String, Box<dyn Error>> {
    let source = fs::read_to_string(file)?;
    let mut config = Config::default();
    (config.language, config.style) = (Language::C, Style::Type);
    (config.no_includes, config.usize_is_size_t) = (true, true);
    (config.line_length, config.tab_width) = (104, 4);
    config.documentation_style = DocumentationStyle::C99;
    // cbindgen would leave out a type that only later sections use.
    let words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    config.export.include = words.filter(|it| it.starts_with("throng_")).map(Into::into).collect();

    let mut text = Vec::new();
    Builder::new().with_config(config).with_src(file).generate()?.write(&mut text);
    let title = format!("{} ", module_comment(&source).next().ok_or("a section needs a title")?);
    Ok(format!("\n// ----{title:-<96}\n\n{}\n", String::from_utf8(text)?.trim()))
}
