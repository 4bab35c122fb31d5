//! Recordings, as the command line names them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use throng::replay::{
    self, ConvertOptions, Form, Precision, Recording, ReplayError, ReplayFault, RigSearch,
};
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

/// Looks for rigs in `folders` too, and loads them as the global flags say.
pub fn search(folders: &[PathBuf]) -> RigSearch {
    let mut search = RigSearch::default();
    (search.folders, search.options) = (folders.to_vec(), crate::rigs::options().clone());
    search
}

/// Opens a recording, and prints its warnings.
pub fn open(path: &Path) -> Result<Recording> {
    let recording = Recording::open_with(path, search(&[]))?;
    print_warnings(path, recording.warnings());
    Ok(recording)
}

/// A recording that has frames, and loads its rigs as they are needed.
pub struct Playable {
    pub path: PathBuf,
    pub recording: Recording,
    /// Whether it is an error that none of its rigs can be loaded. So it is at first.
    pub needs_a_rig: bool,
    /// How many of its warnings have been printed.
    warned: usize,
    missing_rigs: usize,
}

impl Playable {
    pub fn open(path: &Path, rig_folders: &[PathBuf], levels_of_detail: bool) -> Result<Self> {
        let mut search = search(rig_folders);
        search.options.levels_of_detail = levels_of_detail;
        let recording = Recording::open_with(path, search)?;
        print_warnings(path, recording.warnings());
        ensure!(recording.frame_count() > 0, "{}: it has no frames", path.display());
        let warned = recording.warnings().len();
        Ok(Self { path: path.to_owned(), recording, needs_a_rig: true, warned, missing_rigs: 0 })
    }

    /// Loads the rigs of the frame at `index`. It warns of one that is missing. Damage is left for
    /// the read that follows to find.
    pub fn load_rigs_at(&mut self, index: usize, rigs: &mut Rigs) -> Result<()> {
        for error in self.recording.load_rigs_at(index, rigs).unwrap_or_default() {
            let (file, cause) = (self.path.display(), error.cause());
            let is_not_found = matches!(cause, ReplayFault::MissingRig { .. });
            let hint = if is_not_found { "; --rigs DIR says where else to look" } else { "" };
            self.missing_rigs += 1;
            let has_none = self.missing_rigs == self.recording.rigs().len();
            ensure!(!(has_none && self.needs_a_rig), "{file}: {cause}{hint}");
            warn(format_args!("{file}: characters are left out: {cause}{hint} [rig-missing]"));
        }
        print_warnings(&self.path, &self.recording.warnings()[self.warned..]);
        self.warned = self.recording.warnings().len();
        Ok(())
    }
}

pub fn print_warnings(path: &Path, warnings: &[Warning]) {
    for warning in warnings {
        warn(format_args!("{}: {warning}", path.display()));
    }
}

/// Converts one file to another, which a failure leaves as it was.
pub fn convert(input: &Path, output: &Path, form: Form, mut options: ConvertOptions) -> Result<()> {
    options.allow_outside_folder = crate::rigs::options().allow_outside_folder;
    ensure_distinct(input, output)?;
    match write_file(output, |file| Ok(replay::convert(input, file, form, &options)?)) {
        Ok(converted) => print_warnings(input, &converted.warnings),
        // A fault of the input is no failure to write.
        Err(error) if error.downcast_ref().and_then(ReplayError::file).is_some() => {
            return Err(error.downcast::<ReplayError>()?.into());
        }
        Err(error) => return Err(error),
    }
    Ok(())
}
