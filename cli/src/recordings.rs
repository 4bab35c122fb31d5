//! Recordings, as the command line names them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use throng::replay::{
    self, ConvertOptions, Form, Precision, Recording, ReplayError, ReplayFault, RigSearch,
};
use throng::{Rigs, Warning};

use crate::args::{Global, RigFolders, Storage};
use crate::output::{ensure_distinct, warn, write_file};

/// The form that a file's extension asks for.
fn form_of(path: &Path, precision: Precision) -> Result<Form> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("throng") => Ok(Form::Binary(precision)),
        Some("jsonl" | "ndjson") => Ok(Form::Text),
        _ => bail!("{}: a recording's name must end in .throng or .jsonl", path.display()),
    }
}

/// Refuses a name that asks for text, which cannot be written as it happens.
pub fn ensure_binary(path: &Path) -> Result<()> {
    let is_binary = form_of(path, Precision::Compact)? != Form::Text;
    ensure!(is_binary, "{}: write a .throng file, then convert that to text", path.display());
    Ok(())
}

/// Whether a file is named as a recording or starts as one, and so is no rig.
pub fn is_recording(path: &Path) -> bool {
    let starts_as_one = || {
        let mut start = [0; 9];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && (start.starts_with(b"\x89THRNG") || start == *br#"{"throng""#)
    };
    form_of(path, Precision::Compact).is_ok() || path.is_file() && starts_as_one()
}

/// Opens a recording, and prints its warnings.
pub fn open(path: &Path, search: RigSearch) -> Result<Recording> {
    let recording = Recording::open_with(path, search)?;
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
    pub fn open(path: &Path, search: &RigSearch) -> Result<Self> {
        let recording = open(path, search.clone())?;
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

// The flags of a command that makes one recording from another.
#[derive(clap::Args)]
pub struct Conversion {
    #[command(flatten)]
    storage: Storage,
    #[command(flatten)]
    rigs: RigFolders,
}

/// Writes what `options` selects of `input` to `output`, which a failure leaves as it was.
pub fn convert(
    input: &Path,
    output: &Path,
    mut options: ConvertOptions,
    flags: &Conversion,
    global: Global,
) -> Result<()> {
    let form = form_of(output, flags.storage.rounding.precision())?;
    options.embed_rigs = flags.storage.embed_rigs;
    options.rig_folders.clone_from(&flags.rigs.folders);
    options.allow_outside_folder = global.allow_outside_folder;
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
