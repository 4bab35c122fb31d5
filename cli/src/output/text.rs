//! Printing safely, whatever names are in it.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;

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
