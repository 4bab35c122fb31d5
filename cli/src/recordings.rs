//! Recordings, as the command line names them.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use throng::replay::{self, ConvertOptions, Form, Precision, Recording, ReplayError, ReplayFault};
use throng::{Rigs, Warning};

use crate::output::{ensure_distinct, warn, write_file};

/// The form that a file's extension asks for.
pub fn form_of(path: &Path, lossless: bool) -> Result<Form> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("throng") => Ok(Form::Binary(precision(lossless))),
        Some("jsonl" | "ndjson") => Ok(Form::Text),
        _ => bail!("{}: a recording's name must end in .throng or .jsonl", path.display()),
    }
}

pub fn precision(lossless: bool) -> Precision {
    if lossless { Precision::Lossless } else { Precision::Compact }
}

/// Whether a file is named as a recording or starts as one, and so is no rig.
pub fn is_recording(path: &Path) -> bool {
    let starts_as_one = || {
        let mut start = [0; 9];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && (start.starts_with(b"\x89THRNG") || start == *br#"{"throng""#)
    };
    form_of(path, false).is_ok() || path.is_file() && starts_as_one()
}

/// Opens a recording, and prints its warnings.
pub fn open(path: &Path) -> Result<Recording> {
    let recording = Recording::open(path)?;
    print_warnings(path, recording.warnings());
    Ok(recording)
}

/// Opens a recording that has frames, adds its rigs to `rigs`, and prints its warnings.
pub fn open_with_rigs(path: &Path, rigs: &mut Rigs, folders: &[PathBuf]) -> Result<Recording> {
    let mut folders = folders.to_vec();
    let is_text = form_of(path, false).is_ok_and(|form| form == Form::Text);
    let mut recording = if is_text && !folders.is_empty() {
        // Text may give clips by name, so its rigs have to be found while it is read.
        let (mut options, mut bytes) = (ConvertOptions::default(), Vec::new());
        options.rig_folders.clone_from(&folders);
        let read = replay::convert(path, &mut bytes, Form::Binary(Precision::Lossless), &options);
        print_warnings(path, &read?.warnings);
        folders.extend(path.parent().map(Path::to_owned));
        Recording::from_reader(Cursor::new(bytes))?
    } else {
        Recording::open(path)?
    };
    if crate::rigs::options().allow_outside_folder {
        preload_rigs(&recording, path, rigs);
    }
    recording.load_rigs(rigs, &folders).map_err(|error| match error.cause() {
        cause @ ReplayFault::MissingRig { .. } => {
            anyhow!("{}: {cause}; --rigs DIR says where else to look", path.display())
        }
        _ => error.into(),
    })?;
    print_warnings(path, recording.warnings());
    ensure!(recording.frame_count() > 0, "{}: it has no frames", path.display());
    Ok(recording)
}

/// `load_rigs` reads files with the default options, but takes the rigs that are loaded already.
fn preload_rigs(recording: &Recording, path: &Path, rigs: &mut Rigs) {
    let declared = recording.rigs().iter().filter(|rig| !rig.is_embedded());
    for file in declared.filter_map(|rig| Some(path.parent()?.join(rig.path()?))) {
        // It looks further for one that is not there, and reports what it cannot load.
        if let Ok(rig) = crate::rigs::load_quietly(Some(&file), true) {
            rigs.add(rig);
        }
    }
}

pub fn print_warnings(path: &Path, warnings: &[Warning]) {
    for warning in warnings {
        warn(format_args!("{}: {warning}", path.display()));
    }
}

/// Converts one file to another, which a failure leaves as it was.
pub fn convert(input: &Path, output: &Path, form: Form, options: &ConvertOptions) -> Result<()> {
    ensure_distinct(input, output)?;
    match write_file(output, |file| Ok(replay::convert(input, file, form, options)?)) {
        Ok(converted) => print_warnings(input, &converted.warnings),
        // A fault of the input is no failure to write.
        Err(error) if error.downcast_ref().and_then(ReplayError::file).is_some() => {
            return Err(error.downcast::<ReplayError>()?.into());
        }
        Err(error) => return Err(error),
    }
    Ok(())
}
