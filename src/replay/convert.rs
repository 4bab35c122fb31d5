//! From either form to either form, whole or in part.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::declaration::{absolute, declared_id, declared_index};
use super::embed::Embedder;
use super::file::{self, ChunkWriter, FileWriter};
use super::header::Header;
use super::loader::Catalog;
use super::resolve::Resolver;
use super::text::{TextReader, TextWriter};
use super::{
    Moment, Precision, Recording, ReplayError, ReplayFault, RigDeclaration, RigSearch, Sink,
};
use crate::animation::Frame;
use crate::rig::{Rigs, Warning};

/// How a recording is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A `.throng` file.
    Binary(Precision),
    /// JSON Lines, which keep every number as it is.
    Text,
}

/// What [`convert`] keeps. By default, everything.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// Only these frames, counted from the input's first. They keep their times and ticks.
    pub frames: Option<RangeInclusive<usize>>,
    /// Only the character with this id, its rigs and the events that are not about another.
    pub character: Option<u64>,
    /// Whether to put the rigs' files into the output, for sharing. One that is not found is left
    /// out with a warning, unless none is found.
    pub embed_rigs: bool,
    /// Where else to look for rigs.
    pub rig_folders: Vec<PathBuf>,
    /// Whether a rig may refer to files [outside its folder](crate::LoadOptions::allow_outside_folder).
    pub allow_outside_folder: bool,
}

/// What [`convert`] did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Converted {
    /// How many frames it wrote.
    pub frames: usize,
    /// What was wrong with the input.
    pub warnings: Vec<Warning>,
}

/// Copies the recording in the file `input` to `output`, a frame at a time.
///
/// It leaves out damaged chunks, with a warning. After an error, `output` holds nothing of use.
pub fn convert(
    input: impl AsRef<Path>,
    output: impl Write,
    form: Form,
    options: &ConvertOptions,
) -> Result<Converted, ReplayError> {
    let path = input.as_ref();
    let in_input = |error: ReplayError| error.in_file(Some(path));
    let range = options.frames.clone().unwrap_or(0..=usize::MAX);
    let mut search = RigSearch { folders: options.rig_folders.clone(), ..RigSearch::default() };
    search.options.allow_outside_folder = options.allow_outside_folder;
    let resolver = Resolver { search, recording: Some(path.to_owned()) }.without_levels();
    let mut input = Input::open(path, resolver.clone()).map_err(in_input)?;
    let mut sink = open_sink(input.header().clone(), output, form)?;
    let mut rigs = Declarer::new(path, options, resolver);

    let (mut whole, mut part, mut index) = (Frame::new(), Frame::new(), 0);
    let (mut frames, mut found) = (0, false);
    while let Some(mut moment) = input.next(&mut index, &range, &mut whole).map_err(in_input)? {
        let frame = match options.character {
            Some(id) => isolate(id, &whole, &mut part, &mut moment),
            None => &mut whole,
        };
        rigs.declare(&mut input, frame, &mut *sink)?;
        sink.push(frame, &moment)?;
        (frames, found) = (frames + 1, found || !frame.is_empty());
    }
    if options.frames.is_some() && frames == 0 {
        return Err(in_input(no_frames(&range).into()));
    }
    if let Some(id) = options.character.filter(|_| !found) {
        return Err(in_input(
            ReplayFault::invalid(format_args!("it has no character {id}")).into(),
        ));
    }
    rigs.declare(&mut input, &mut Frame::new(), &mut *sink)?;
    let left_out = rigs.finish().map_err(|fault| in_input(fault.into()))?;
    sink.finish()?;
    Ok(Converted { frames, warnings: [input.into_warnings(), left_out].concat() })
}

pub(super) fn no_frames(range: &RangeInclusive<usize>) -> ReplayFault {
    match range.is_empty() {
        true => ReplayFault::invalid("the range of frames ends before it starts"),
        false => {
            ReplayFault::Invalid(format!("it has no readable frame from {} on", range.start()))
        }
    }
}

fn open_sink<'a>(
    mut header: Header,
    output: impl Write + 'a,
    form: Form,
) -> Result<Box<dyn Sink + 'a>, ReplayFault> {
    let Form::Binary(precision) = form else {
        return Ok(Box::new(TextWriter::new(BufWriter::new(output), header)));
    };
    if precision == Precision::Compact {
        header.precision = precision;
    }
    Ok(Box::new(ChunkWriter::new(FileWriter::new(output, &header)?, precision)))
}

fn isolate<'a>(id: u64, whole: &Frame, part: &'a mut Frame, moment: &mut Moment) -> &'a mut Frame {
    moment.events.retain(|event| event.character.is_none_or(|subject| subject == id));
    part.clear();
    for (index, &state) in whole.characters().iter().enumerate().filter(|(_, s)| s.id == id) {
        let at = part.push(state);
        whole.appearance(index).into_iter().for_each(|own| part.set_appearance(at, own));
        whole.extras(index).into_iter().for_each(|extras| part.extras_mut(at).clone_from(extras));
    }
    part
}

pub(super) enum Input {
    Binary(Box<Recording>),
    Text(Box<TextReader<BufReader<File>>>),
}

impl Input {
    pub fn open(path: &Path, resolver: Resolver) -> Result<Self, ReplayError> {
        let mut reader = BufReader::new(File::open(path)?);
        Ok(if file::is_binary(reader.fill_buf()?) {
            Self::Binary(Recording::new(reader, resolver)?.into())
        } else {
            Self::Text(TextReader::new(reader, resolver)?.into())
        })
    }

    pub fn header(&self) -> &Header {
        match self {
            Self::Binary(recording) => &recording.player.contents.header,
            Self::Text(text) => &text.header,
        }
    }

    pub fn rigs(&self) -> &[RigDeclaration] {
        match self {
            Self::Binary(recording) => recording.rigs(),
            Self::Text(text) => &text.rigs,
        }
    }

    pub fn rig_with_files(&mut self, index: usize) -> Result<RigDeclaration, ReplayFault> {
        match self {
            Self::Binary(recording) => recording.player.fetch(index)(),
            Self::Text(text) => Ok(text.rigs[index].clone()),
        }
    }

    pub fn into_warnings(self) -> Vec<Warning> {
        match self {
            Self::Binary(recording) => recording.player.contents.warnings,
            Self::Text(text) => text.warnings,
        }
    }

    /// Reads the first frame in `range` that is at or after `index`, and moves `index` past it.
    pub fn next(
        &mut self,
        index: &mut usize,
        range: &RangeInclusive<usize>,
        frame: &mut Frame,
    ) -> Result<Option<Moment>, ReplayError> {
        let recording = match self {
            Self::Binary(recording) => recording,
            Self::Text(text) => {
                while *index <= *range.end() {
                    let moment = text.next(frame)?;
                    *index += 1;
                    if moment.is_none() || *index > *range.start() {
                        return Ok(moment);
                    }
                }
                return Ok(None);
            }
        };
        let first = (*index).max(*range.start());
        *index = first;
        while *index <= *range.end() && *index < recording.frame_count() {
            match recording.read(*index, frame) {
                Ok(mut moment) => {
                    moment.dropped = moment.dropped.saturating_add((*index - first) as u32);
                    *index += 1;
                    return Ok(Some(moment));
                }
                Err(error) => {
                    let ReplayFault::Damaged { frames, .. } = error.cause() else {
                        return Err(error);
                    };
                    *index = frames.end;
                    let warning = Warning::new("damaged", error.place(), error.cause());
                    recording.player.contents.warnings.push(warning);
                }
            }
        }
        Ok(None)
    }
}

/// Passes the input's rigs on to the output.
struct Declarer<'a> {
    path: &'a Path,
    options: &'a ConvertOptions,
    resolver: Resolver,
    embedder: Embedder,
    /// For each of the input's rigs, its number in the output once it has one.
    numbers: Vec<Option<usize>>,
    declared: usize,
    /// The rigs that it could not embed, by name.
    left_out: Vec<(String, ReplayFault)>,
}

impl<'a> Declarer<'a> {
    fn new(path: &'a Path, options: &'a ConvertOptions, resolver: Resolver) -> Self {
        let (embedder, numbers, left_out) = Default::default();
        Self { path, options, resolver, embedder, numbers, declared: 0, left_out }
    }

    /// Declares what `frame` needs, and renumbers its rigs.
    fn declare(
        &mut self,
        input: &mut Input,
        frame: &mut Frame,
        sink: &mut dyn Sink,
    ) -> Result<(), ReplayError> {
        let count = input.rigs().len();
        for index in self.numbers.len()..count {
            self.numbers.push(None);
            if self.options.character.is_none() {
                self.number(index, input, sink)?;
            }
        }
        for state in frame.characters_mut() {
            let index = declared_index(state.rig).filter(|&index| index < count);
            state.rig = declared_id(index.map(|i| self.number(i, input, sink)).transpose()?);
        }
        Ok(())
    }

    fn number(
        &mut self,
        index: usize,
        input: &mut Input,
        sink: &mut dyn Sink,
    ) -> Result<usize, ReplayError> {
        if let Some(number) = self.numbers[index] {
            return Ok(number);
        }
        let in_input = |fault| ReplayError::from(fault).in_file(Some(self.path));
        let mut rig = input.rig_with_files(index).map_err(in_input)?;
        if self.options.embed_rigs && !rig.is_embedded() {
            let found = self.resolver.find(&rig, &Rigs::new(), None);
            if let Err(why) = found.and_then(|found| self.embedder.embed(&found, &mut rig)) {
                self.left_out.push((rig.name.clone(), why));
            }
        }
        // The output may be in another folder.
        rig.path = rig.path.map(|path| absolute(&self.path.with_file_name("").join(path)));
        sink.declare(&rig)?;
        self.declared += 1;
        Ok(*self.numbers[index].insert(self.declared - 1))
    }

    /// Warns of each rig that it could not embed. If that is all of them, it fails.
    fn finish(mut self) -> Result<Vec<Warning>, ReplayFault> {
        if self.declared > 0 && self.left_out.len() == self.declared {
            return Err(self.left_out.swap_remove(0).1);
        }
        let warning = |(name, why)| {
            Warning::new("rig-missing", format!("rig {name:?}"), format!("not embedded: {why}"))
        };
        Ok(self.left_out.into_iter().map(warning).collect())
    }
}
