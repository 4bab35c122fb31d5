//! Rigs and clips, as the command line names them.

use std::path::Path;

use anyhow::{Result, bail};
use throng::{ClipId, LoadOptions, Rig, RigBuilder};

use crate::output::warn;

/// Loads a rig, or without a path the mannequin, and prints its warnings.
pub fn load(path: Option<&Path>, options: &LoadOptions) -> Result<Rig> {
    let rig = match path {
        // A builder would copy a cooked rig's parts, which takes a third as long as opening it.
        Some(path) if *options == LoadOptions::default() => Rig::load(path)?,
        Some(path) => RigBuilder::load(path, options)?.build()?,
        None => build(RigBuilder::mannequin(), options.levels_of_detail)?,
    };
    for warning in rig.warnings() {
        warn(format_args!("{}: {warning}", rig.name()));
    }
    Ok(rig)
}

pub fn build(mut builder: RigBuilder, levels_of_detail: bool) -> Result<Rig> {
    builder.options_mut().levels_of_detail = levels_of_detail;
    Ok(builder.build()?)
}

/// Whether its characters can differ in appearance.
pub fn has_choices(rig: &Rig) -> bool {
    !(rig.slots().is_empty() && rig.colors().is_empty() && rig.texture_sets().is_empty())
}

/// A clip by name, or else by index. A rig without clips stands still as clip 0.
pub fn clip(rig: &Rig, wanted: &str) -> Result<Option<ClipId>> {
    match (rig.clip(wanted), wanted.parse::<usize>()) {
        (Ok(clip), _) => Ok(Some(clip)),
        (_, Ok(index)) if index < rig.clips().len() => Ok(Some(ClipId::new(index))),
        (_, Ok(0)) => Ok(None),
        (Err(unknown), _) => {
            bail!("{}: {unknown}", rig.path().unwrap_or(Path::new(rig.name())).display())
        }
    }
}
