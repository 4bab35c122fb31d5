//! What a check found.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};
use std::path::Path;
use std::sync::Arc;

use super::codes::{self, Code, Severity};
use crate::rig::{Rig, RigError, RigFault};

/// A report's text shows this many findings of one code, and counts the rest.
const SHOWN_PER_CODE: usize = 8;

/// One thing wrong with a rig.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for the kind of fault, such as `clip-missing`.
    pub code: &'static str,
    /// How much it matters, after [`Check::set_severity`](super::Check::set_severity).
    pub severity: Severity,
    /// The mesh, joint, clip or material concerned. Empty for the whole rig.
    pub place: String,
    /// What was found, and what to do about it.
    pub message: String,
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: ", self.severity, self.code)?;
        if !self.place.is_empty() {
            write!(f, "{}: ", Printable(&self.place))?;
        }
        Printable(&self.message).fmt(f)
    }
}

/// The outcome of checking one rig. It displays as a verdict, then a line for each finding.
#[derive(Debug, Clone)]
#[must_use = "a rig that fails its check is a report, not an error"]
pub struct Report {
    name: String,
    rig: Option<Arc<Rig>>,
    findings: Vec<Finding>,
}

impl Report {
    /// Whether no finding is an error.
    pub fn passed(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity < Severity::Error)
    }

    /// Errors, then warnings, each by code.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The rig, if it loaded.
    pub fn rig(&self) -> Option<&Arc<Rig>> {
        self.rig.as_ref()
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Printable(&self.name), if self.passed() { "ok" } else { "FAILED" })?;
        if let Some(rig) = &self.rig {
            let (clips, joints) = (rig.clips().len(), rig.joints().len());
            write!(f, " (clips: {clips}, joints: {joints}, triangles: {})", rig.triangle_count())?;
        }
        for alike in self.findings.chunk_by(|a, b| a.code == b.code) {
            let (shown, rest) = alike.split_at(alike.len().min(SHOWN_PER_CODE));
            shown.iter().try_for_each(|finding| write!(f, "\n  {finding}"))?;
            if let Some(Finding { severity, code, .. }) = rest.first() {
                write!(f, "\n  {severity}[{code}]: and {} more", rest.len())?;
            }
        }
        Ok(())
    }
}

/// Text from a user's file, which must not drive a terminal, forge a line or reorder one.
struct Printable<'a>(&'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Unicode's `Bidi_Control`, and its two line breaks that are not controls.
        let is_layout = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        (self.0.chars()).try_for_each(|c| {
            if c.is_control() || is_layout(c) { c.escape_default().fmt(f) } else { f.write_char(c) }
        })
    }
}

/// A report in the making.
pub(super) struct Findings<'a> {
    severities: &'a BTreeMap<&'static str, Severity>,
    list: Vec<Finding>,
}

impl<'a> Findings<'a> {
    pub fn new(severities: &'a BTreeMap<&'static str, Severity>) -> Self {
        Self { severities, list: Vec::new() }
    }

    pub fn add(&mut self, code: Code, place: impl Display, message: impl Display) {
        let for_warnings =
            self.severities.get(codes::WARNINGS).filter(|_| code.severity == Severity::Warning);
        let severity = *self.severities.get(code.name).or(for_warnings).unwrap_or(&code.severity);
        if severity != Severity::Allowed {
            let (place, message) = (place.to_string(), message.to_string());
            self.list.push(Finding { code: code.name, severity, place, message });
        }
    }

    /// Says why the file at `path` did not load.
    pub fn add_refusal(&mut self, error: &RigError, path: &Path) {
        let code = match error.cause() {
            RigFault::Io(_) => codes::FILE_UNREADABLE,
            RigFault::NotARig(_) => codes::NOT_A_RIG,
            RigFault::Invalid(_) => codes::FILE_INVALID,
            RigFault::Unsupported(_) => codes::UNSUPPORTED,
            RigFault::Forbidden(_) => codes::FILE_FORBIDDEN,
            RigFault::OverLimit { .. } => codes::OVER_LIMIT,
        };
        let place = match error.file().filter(|&file| file != path) {
            Some(other) if error.place().is_empty() => format!("file {other:?}"),
            Some(other) => format!("file {other:?}, {}", error.place()),
            None => error.place().to_owned(),
        };
        self.add(code, place, error.cause());
    }

    pub fn into_report(mut self, name: String, rig: Option<Arc<Rig>>) -> Report {
        self.list.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.code));
        // The parts of a mesh with several materials share a name.
        self.list.dedup();
        Report { name, rig, findings: self.list }
    }
}

#[test]
fn no_name_drives_the_terminal_reorders_text_or_starts_a_line() {
    let name = "é\u{1b}\u{61c}\u{200f}\u{2028}\u{202e}\u{2067}\n";
    let shown = r"é\u{1b}\u{61c}\u{200f}\u{2028}\u{202e}\u{2067}\n";
    let severities = BTreeMap::new();
    let mut findings = Findings::new(&severities);
    findings.add(codes::FILE_INVALID, name, name);
    let wanted = format!("{shown}: FAILED\n  error[file-invalid]: {shown}: {shown}");
    assert_eq!(findings.into_report(name.into(), None).to_string(), wanted);
}
