//! Reads the text form, a line at a time.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, Read};
use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::character::CharacterJson;
use super::lines::{CameraJson, FrameLine, HeaderLine, RigJson, VersionLine};
use super::lookup::Lookup;
use super::values::Reference;
use crate::animation::Frame;
use crate::replay::bytes::Parsed;
use crate::replay::declaration::Names;
use crate::replay::error::within;
use crate::replay::header::{Header, check_version};
use crate::replay::resolve::{BUILT_IN, Resolver};
use crate::replay::{Moment, ReplayError, ReplayFault, RigDeclaration, limits};
use crate::rig::{RigHash, Rigs, Warning};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(in crate::replay) struct TextReader<R> {
    pub header: Header,
    /// Those declared so far.
    pub rigs: Vec<RigDeclaration>,
    pub warnings: Vec<Warning>,
    /// Whether the last line was cut short.
    pub cut: bool,
    input: R,
    resolver: Resolver,
    /// For each rig, whether its names came from its file.
    named_by_file: Vec<bool>,
    /// So that a file which is declared again is not loaded again.
    known: HashMap<RigKey, (RigHash, Arc<Names>)>,
    line: Vec<u8>,
    line_number: u64,
    /// The number and time of the frame before.
    last: Option<(u64, f64)>,
    ids: HashSet<u64>,
}

/// How a declaration says where its rig is.
#[derive(PartialEq, Eq, Hash)]
enum RigKey {
    Path(PathBuf),
    Name(String),
}

impl<R: BufRead> TextReader<R> {
    /// Reads the header.
    pub fn new(mut input: R, resolver: Resolver) -> Result<Self, ReplayError> {
        check_start(input.fill_buf()?)?;
        let mut reader = Self {
            header: Header::default(),
            rigs: Vec::new(),
            warnings: Vec::new(),
            cut: false,
            input,
            resolver: resolver.without_levels(),
            named_by_file: Vec::new(),
            known: HashMap::new(),
            line: Vec::new(),
            line_number: 0,
            last: None,
            ids: HashSet::new(),
        };
        reader.read_header().map_err(|fault| reader.at_line(fault))?;
        Ok(reader)
    }

    /// Fills `frame` with the next frame, whose rigs are declared ids.
    pub fn next(&mut self, frame: &mut Frame) -> Result<Option<Moment>, ReplayError> {
        self.read_frame(frame).map_err(|fault| self.at_line(fault))
    }

    pub fn at_line(&self, fault: ReplayFault) -> ReplayError {
        fault.at(format_args!("line {}", self.line_number))
    }

    fn read_header(&mut self) -> Parsed<()> {
        if !self.next_line()? {
            return Err(ReplayFault::NotARecording("it is empty".into()));
        }
        let no_header = r#"it must start with a header, such as {"throng": 1, "fps": 60}"#;
        let version = self.parse::<VersionLine>().map_err(describe)?.throng;
        check_version(version.ok_or_else(|| ReplayFault::NotARecording(no_header.into()))?)?;
        let line = self.parse::<HeaderLine>().map_err(describe)?;
        self.header = line.header()?;
        self.declare_all(line.rigs)
    }

    fn read_frame(&mut self, frame: &mut Frame) -> Parsed<Option<Moment>> {
        if !self.next_line()? {
            return Ok(None);
        }
        let line: FrameLine = match self.parse() {
            Err(error) if error.is_eof() && !self.line.ends_with(b"\n") => {
                self.warn("recovered", || "it is cut short; recovered the frames before it".into());
                self.cut = true;
                return Ok(None);
            }
            parsed => parsed.map_err(describe)?,
        };
        let number = line.frame.unwrap_or(self.last.map_or(0, |(last, _)| last.wrapping_add(1)));
        if let Some((last, _)) = self.last.filter(|&(last, _)| number <= last) {
            return Err(ReplayFault::invalid(format_args!("frame {number} follows frame {last}")));
        }
        let time = line.time.unwrap_or(number as f64 / self.header.fps);
        let moment = Moment {
            time,
            tick: line.tick.unwrap_or(number),
            camera: line.camera.map(CameraJson::into_camera).transpose()?,
            events: line.events.into_iter().map(|event| event.into_event(time)).collect(),
            data: line.data.unwrap_or_default().0,
            dropped: line.dropped.unwrap_or(0),
        };
        moment.check(self.last.replace((number, time)).map_or(f64::MIN, |(_, time)| time))?;
        self.declare_all(line.rigs)?;

        frame.clear();
        self.ids.clear();
        for json in &line.characters {
            let name_it = |why| ReplayFault::invalid(format_args!("character {}: {why}", json.id));
            self.add_character(json, frame).map_err(name_it)?;
        }
        Ok(Some(moment))
    }

    fn add_character(&mut self, json: &CharacterJson, frame: &mut Frame) -> Parsed<()> {
        let rig = json.rig.as_ref().map(|rig| self.find_rig(rig)).transpose()?;
        let lookup = match rig {
            Some(rig) => Lookup { names: &self.rigs[rig].names, strict: self.named_by_file[rig] },
            None => Lookup { names: &Names::default(), strict: false },
        };
        json.push_to(frame, rig, &lookup)?;
        let (id, state) = (json.id, frame.characters()[frame.len() - 1]);
        if !self.ids.insert(id) {
            self.warn("duplicate-id", || format!("more than one character has the id {id}"));
        }
        if !(state.position.is_finite() && state.rotation.length_squared().is_normal()) {
            let why = "has no usable position or rotation, and will not be drawn";
            self.warn("invalid-character", || format!("character {id} {why}"));
        }
        Ok(())
    }

    fn find_rig(&mut self, rig: &Reference) -> Parsed<usize> {
        if self.rigs.is_empty() && matches!(rig, Reference::Index(0)) {
            self.declare(RigDeclaration { name: BUILT_IN.into(), ..RigDeclaration::default() })?;
        }
        match rig {
            &Reference::Index(index) if index < self.rigs.len() => Ok(index),
            Reference::Index(index) => Err(format!("rig {index} is not declared")),
            Reference::Name(name) => (self.rigs.iter().position(|rig| rig.name == *name))
                .ok_or_else(|| format!("rig {name:?} is not declared")),
        }
        .map_err(ReplayFault::Invalid)
    }

    fn declare_all(&mut self, rigs: Vec<RigJson>) -> Parsed<()> {
        rigs.into_iter().try_for_each(|rig| self.declare(rig.into_declaration()?))
    }

    /// A rig that comes without a hash or names takes those of its file, if that is found.
    fn declare(&mut self, mut rig: RigDeclaration) -> Parsed<()> {
        within("rigs", self.rigs.len() as u64 + 1, limits::RIGS)?;
        let mut named_by_file = false;
        if rig.hash.is_none() && *rig.names == Names::default() {
            match self.look_up(&rig) {
                Ok((hash, names)) => {
                    (rig.hash, rig.names, named_by_file) = (Some(hash), names, true);
                }
                Err(why) => {
                    let place = format_args!("line {}", self.line_number);
                    let message = format_args!("{why}; its clips are known only by their indices");
                    self.warnings.push(Warning::new("rig-missing", place, message));
                }
            }
        }
        self.named_by_file.push(named_by_file);
        self.rigs.push(rig);
        Ok(())
    }

    /// Keeps only a rig's hash and names, so that many rigs take little memory.
    fn look_up(&mut self, rig: &RigDeclaration) -> Parsed<(RigHash, Arc<Names>)> {
        let name = || RigKey::Name(rig.name.clone());
        let key = rig.path.clone().map_or_else(name, RigKey::Path);
        if let Some(known) = self.known.get(&key).filter(|_| !rig.is_embedded()) {
            return Ok(known.clone());
        }
        let found = self.resolver.find(rig, &Rigs::new(), None)?;
        let known = (found.hash(), Arc::new(Names::of(&found)));
        self.known.entry(RigKey::Name(found.name().to_owned())).or_insert_with(|| known.clone());
        if !rig.is_embedded() {
            self.known.insert(key, known.clone());
        }
        Ok(known)
    }

    /// Says a kind of thing only once.
    fn warn(&mut self, code: &'static str, message: impl FnOnce() -> String) {
        if self.warnings.iter().all(|warning| warning.code != code) {
            self.warnings.push(Warning::new(code, format!("line {}", self.line_number), message()));
        }
    }

    /// Moves to the next line that is not blank.
    fn next_line(&mut self) -> Parsed<bool> {
        loop {
            self.line.clear();
            self.line_number += 1;
            let mut bounded = self.input.by_ref().take(limits::BYTES as u64 + 1);
            let len = bounded.read_until(b'\n', &mut self.line)?;
            if within("bytes in a line", len as u64, limits::BYTES)? == 0 {
                return Ok(false);
            }
            if !without_mark(&self.line).trim_ascii().is_empty() {
                return Ok(true);
            }
        }
    }

    fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_slice(without_mark(&self.line).trim_ascii_end())
    }
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// Refuses other kinds of file before reading much of them.
fn check_start(start: &[u8]) -> Parsed<()> {
    let why = match without_mark(start).trim_ascii_start() {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..] => {
            "it is in UTF-16; save it as UTF-8"
        }
        [] | [b'{', ..] => return Ok(()),
        [b'[', ..] => "it is a JSON array; write one object to a line",
        _ => "it is neither a .throng file nor JSON Lines",
    };
    Err(ReplayFault::NotARecording(why.into()))
}

/// The parser sees one line at a time, so only its column means anything.
fn describe(error: serde_json::Error) -> ReplayFault {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let cause = match cause.rsplit_once("expected ") {
        _ if error.is_eof() => "the line ends before its object does".into(),
        _ if cause == "trailing characters" => {
            "more follows the object; write one to a line".into()
        }
        Some(("", "value")) => "expected a JSON value; NaN and Infinity need quotes".into(),
        Some((found, "f64")) => format!("{found}expected a number"),
        _ => cause.to_owned(),
    };
    let cause = cause.replace(char::is_control, "\u{fffd}");
    ReplayFault::invalid(format_args!("column {}: {cause}", error.column()))
}
