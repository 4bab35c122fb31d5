//! Writing results without ever leaving half of one.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::ImageEncoder;
use throng::Picture;

use super::interrupt::{Leftover, Unfinished, end_if_caught};

pub fn ensure_distinct(input: &Path, output: &Path) -> Result<()> {
    let is_same = input.canonicalize().is_ok_and(|input| output.canonicalize().ok() == Some(input));
    ensure!(!is_same, "{}: the output would replace the input", output.display());
    Ok(())
}

/// Refuses an output that is an input, or is named as another kind of file, as after `--out *.glb`.
/// A name such as `/dev/stdout` passes.
pub fn check_name(output: &Path, extension: &str, inputs: &[PathBuf]) -> Result<()> {
    inputs.iter().try_for_each(|input| ensure_distinct(input, output))?;
    let fits = output.extension().is_none_or(|end| end.eq_ignore_ascii_case(extension));
    ensure!(fits, "{}: the name must end in .{extension}", output.display());
    Ok(())
}

/// Writes a file through a temporary one beside it, so that a failure leaves what was there.
pub fn write_file<R>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<R>,
) -> Result<R> {
    replace(path, |_| Leftover::Remove, write)
}

fn replace<R>(
    path: &Path,
    leftover: impl FnOnce(PathBuf) -> Leftover,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<R>,
) -> Result<R> {
    let attempt = || {
        // A device or a pipe cannot be replaced, and a link should stay one.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return write_all(File::create(path)?, write);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let create = |name: &Path| File::create_new(name);
        // Not hidden: a crash leaves it behind, and it may hold a long stream.
        let mut naming = tempfile::Builder::new();
        let make = || naming.prefix("throng-").suffix(".part").make_in(folder, create);
        let (_unfinished, part) = Unfinished::create(leftover(path.clone()), make)?;
        let (file, temporary) = part.into_parts();
        if let Ok(existing) = path.metadata() {
            // Some file systems have no permissions to set.
            _ = file.set_permissions(existing.permissions());
        }
        let written = write_all(file, write);
        end_if_caught();
        let result = written?;
        temporary.persist(&path)?;
        Ok(result)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a new file in place, so that an interruption leaves what there was so far. One that
/// exists is replaced only by a whole successor, and an interrupted one is kept beside it.
pub fn write_growing<R>(path: &Path, write: impl FnOnce(File) -> Result<R>) -> Result<R> {
    match File::create_new(path) {
        Ok(file) => write(file).with_context(|| format!("cannot write {}", path.display())),
        Err(_) => replace(path, Leftover::KeepBeside, |file| write(file.get_ref().try_clone()?)),
    }
}

fn write_all<R>(file: File, write: impl FnOnce(&mut BufWriter<File>) -> Result<R>) -> Result<R> {
    let mut writer = BufWriter::new(file);
    let result = write(&mut writer)?;
    writer.flush()?;
    Ok(result)
}

pub fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    let [width, height] = picture.size();
    write_file(path, |file| {
        let encoder = image::codecs::png::PngEncoder::new(file);
        Ok(encoder.write_image(
            &picture.to_rgba8(),
            width,
            height,
            image::ExtendedColorType::Rgba8,
        )?)
    })
}

pub fn write_qoi(path: &Path, picture: &Picture) -> Result<()> {
    let [width, height] = picture.size();
    write_file(path, |file| {
        Ok(file.write_all(&qoi::encode_to_vec(picture.to_rgba8(), width, height)?)?)
    })
}
