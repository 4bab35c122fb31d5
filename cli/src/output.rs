//! Writing results without ever leaving half of one, and printing them safely.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::ImageEncoder;
use throng::Picture;

use crate::interrupt::{Leftover, Unfinished, end_if_caught};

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

/// Prints one line, [`printable`] whatever names are in it.
pub fn print(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(&line.to_string()))
}

/// Prints text that is laid out already, so a line break in a name must have been escaped.
pub fn print_lines(text: impl Display) -> io::Result<()> {
    text.to_string().lines().try_for_each(print)
}

/// Prints one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    Ok(print(json_text(value)?)?)
}

/// One line that is [`printable`] as it stands, and reads back to the same names.
pub fn json_text(value: &impl serde::Serialize) -> Result<String> {
    Ok(escaped(&serde_json::to_string(value)?, |c| format!("\\u{:04x}", u32::from(c))))
}

/// For JSON: through its shortest decimal, so that 0.1 does not print as 0.10000000149.
pub fn short(value: f32) -> Option<f64> {
    value.to_string().parse().ok()
}

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if nobody reads that.
pub fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "throng: {}", printable(&message.to_string()));
}

pub fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}

/// Whether whoever was reading our output has stopped, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let is_bare = error.chain().count() == 1;
    is_bare
        && error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Text from a user's file, escaped so that it cannot drive a terminal, start a line, or reorder
/// what stands beside it.
pub fn printable(text: &str) -> String {
    escaped(text, |c| c.escape_default().to_string())
}

fn escaped(text: &str, escape: impl Fn(char) -> String) -> String {
    let is_layout = |c: char| {
        // Unicode's `Bidi_Control`, and its two line breaks that are not controls.
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .map(|c| if c.is_control() || is_layout(c) { escape(c) } else { c.into() })
        .collect()
}

/// With a comma between thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A time from a user's file, which without an exponent could take hundreds of digits.
pub fn seconds(time: f64, decimals: usize) -> String {
    if time.abs() < 1e15 { format!("{time:.decimals$} s") } else { format!("{time:.decimals$e} s") }
}

/// In the unit that suits it.
pub fn byte_size(bytes: u64) -> String {
    match bytes.checked_ilog2().unwrap_or(0) {
        ..10 => format!("{bytes} B"),
        10..20 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1024.0 / 1024.0),
    }
}
