//! The shaders' constants, which Rust code takes from them so that the two cannot drift.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

pub type Constants = BTreeMap<String, u32>;

/// Notes each line of the form `const uint NAME = VALUE;`, where the value is a number or a shifted one.
pub fn collect(source: &str, constants: &mut Constants) -> Result<()> {
    for line in source.lines().filter_map(|line| line.strip_prefix("const uint ")) {
        let (name, value) = parse(line).with_context(|| format!("cannot read `{line}`"))?;
        let earlier = *constants.entry(name.into()).or_insert(value);
        ensure!(earlier == value, "{name} is both {earlier} and {value}");
    }
    Ok(())
}

fn parse(declaration: &str) -> Option<(&str, u32)> {
    let (name, value) = declaration.split_once(';')?.0.split_once(" = ")?;
    let (base, shift) = value.split_once(" << ").unwrap_or((value, "0"));
    Some((name, number(base)?.checked_shl(number(shift)?)?))
}

fn number(literal: &str) -> Option<u32> {
    let digits = literal.trim_end_matches('u');
    digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16))
        .ok()
}
