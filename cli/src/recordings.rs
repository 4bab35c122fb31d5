//! Recordings, as the command line names them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use throng::Warning;
use throng::replay::{self, ConvertOptions, Form, Precision, Recording, ReplayError};

use crate::output::{printable, write_file};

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

pub fn print_warnings(path: &Path, warnings: &[Warning]) {
    for warning in warnings {
        eprintln!("throng: warning: {}", printable(&format!("{}: {warning}", path.display())));
    }
}

pub fn ensure_distinct(input: &Path, output: &Path) -> Result<()> {
    let is_same = input.canonicalize().is_ok_and(|input| output.canonicalize().ok() == Some(input));
    ensure!(!is_same, "{}: the output would replace the input", output.display());
    Ok(())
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
