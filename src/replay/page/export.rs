//! From recordings to one page that plays them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::{PageContents, PageRecording, PageRig};
use super::html;
use crate::animation::Frame;
use crate::cook::without_clips;
use crate::replay::binding::change_warning;
use crate::replay::bytes::Parsed;
use crate::replay::convert::{Input, no_frames};
use crate::replay::declaration::{Names, declared_index};
use crate::replay::error::within;
use crate::replay::file::{ChunkWriter, FileWriter};
use crate::replay::header::Header;
use crate::replay::resolve::{BUILT_IN, Resolver, tails};
use crate::replay::{Converted, Precision, ReplayError, RigDeclaration, RigSearch, Sink};
use crate::rig::remap::Remap;
use crate::rig::{Rig, Rigs, Warning};

/// A seek decodes a chunk from its start, so this many characters' states bound its time.
const STATES_PER_CHUNK: usize = 400_000;
/// In base64 this is about the longest string that a browser can hold.
const CONTENTS_BYTES: usize = 384_000_000;

/// What [`write_page`] puts into a page. By default, all of one recording.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct PageOptions {
    /// Only these frames. In the page they count from 0.
    pub frames: Option<RangeInclusive<usize>>,
    /// Other recordings to lay over it, translucent.
    pub ghosts: Vec<PathBuf>,
    /// Where else to look for rigs, and how to load them.
    pub search: RigSearch,
    /// What the page opens at when its address has no fragment, such as `frame=120&camera=fit`.
    pub fragment: String,
}

/// Writes one web page that plays the recording in the file `input`, and loads nothing else.
///
/// It holds the rigs that the frames use, without the clips that they do not. Damaged chunks
/// leave a gap and a warning, and so does a rig that is not found, unless none is.
pub fn write_page(
    input: impl AsRef<Path>,
    mut output: impl Write,
    options: &PageOptions,
) -> Result<Converted, ReplayError> {
    let mut page = PageWriter { options, rigs: Vec::new(), warnings: Vec::new() };
    let mut contents = PageContents { fragment: options.fragment.clone(), ..Default::default() };
    let mut add = |path: &Path, frames: &RangeInclusive<usize>, beside: Option<Span>| {
        let told = page.warnings.len();
        let copy = page.copy(path, frames, beside).map_err(|error| error.in_file(Some(path)))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        for warning in page.warnings[told..].iter_mut().filter(|_| beside.is_some()) {
            warning.place = format!("ghost {name}, {}", warning.place);
        }
        contents.recordings.push(PageRecording { name, origin: copy.origin, bytes: copy.bytes });
        Ok::<_, ReplayError>((copy.frames, copy.span))
    };
    let all = 0..=usize::MAX;
    let (frames, span) = add(input.as_ref(), options.frames.as_ref().unwrap_or(&all), None)?;
    options.ghosts.iter().try_for_each(|ghost| add(ghost, &all, Some(span)).map(drop))?;

    contents.rigs = page.cook_rigs()?;
    let contents = contents.to_bytes();
    within("bytes in a page", contents.len() as u64, CONTENTS_BYTES)?;
    html::write(&mut output, Some(&contents))?;
    Ok(Converted { frames, warnings: page.warnings })
}

struct PageWriter<'a> {
    options: &'a PageOptions,
    rigs: Vec<UsedRig>,
    warnings: Vec<Warning>,
}

struct UsedRig {
    file_name: String,
    rig: Arc<Rig>,
    /// By name, since a rig that has changed plays by those.
    clips: BTreeSet<String>,
}

struct RecordingCopy {
    bytes: Vec<u8>,
    frames: usize,
    /// The time of the original's first frame.
    origin: f64,
    span: Span,
}

/// When the first and last frames that are kept fall, in seconds after the original's first.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

impl PageWriter<'_> {
    /// A compact copy that names the page's rigs, and none of this machine's folders. A ghost
    /// starts with the recording, so it keeps what plays `beside` that one's span.
    fn copy(
        &mut self,
        path: &Path,
        range: &RangeInclusive<usize>,
        beside: Option<Span>,
    ) -> Result<RecordingCopy, ReplayError> {
        let resolver =
            Resolver { search: self.options.search.clone(), recording: Some(path.into()) };
        let open = || Input::open(path, resolver.clone().without_levels());
        let (mut input, mut frame) = (open()?, Frame::new());
        let survey = Survey::of(&mut input, range, beside)?;

        let header = Header { precision: Precision::Compact, ..input.header().clone() };
        let mut bytes = Vec::new();
        let mut writer = ChunkWriter::new(FileWriter::new(&mut bytes, &header)?, header.precision);
        let (mut missing, mut wanted) = (Vec::new(), 0);
        for index in 0..input.rigs().len() {
            let mut declared = input.rigs()[index].clone();
            let mut file_name = None;
            if let Some(clips) = survey.clips.get(&index) {
                let with_files = input.rig_with_files(index);
                match with_files.and_then(|rig| resolver.find(&rig, &Rigs::new(), None)) {
                    Ok(rig) => {
                        // The exporter hears of a change, and the page's readers do not.
                        let remap = Remap::onto(&declared.names, &Names::of(&rig), &rig);
                        self.warnings.extend(change_warning(&declared, &rig, remap.as_ref()));
                        declared.hash = Some(rig.hash());
                        file_name = Some(self.add_rig(&declared, rig, clips).into());
                    }
                    Err(why) => missing.push((declared.name.clone(), why)),
                }
                wanted += 1;
            }
            (declared.path, declared.files, declared.files_at) = (file_name, Arc::default(), None);
            writer.declare(&declared)?;
        }
        if beside.is_none() && wanted > 0 && missing.len() == wanted {
            return Err(missing.swap_remove(0).1.into());
        }
        let warnings = input.into_warnings();
        // Text has told of a rig that it looked for by itself.
        let is_told = |why: String| warnings.iter().any(|told| told.message.starts_with(&why));
        missing.retain(|(_, why)| !is_told(why.to_string()));
        self.warnings.extend(warnings);
        self.warnings.extend(missing.into_iter().map(|(name, why)| {
            Warning::new("rig-missing", format!("rig {name:?}"), format!("left out: {why}"))
        }));

        let (mut input, mut index, mut frames, mut states) = (open()?, 0, 0, 0);
        while let Some(moment) = input.next(&mut index, &survey.frames, &mut frame)? {
            let number = index - 1 - survey.frames.start();
            if number > frames {
                writer.close_chunk()?;
                writer.store.skip(number - frames);
            }
            writer.push(&frame, &moment)?;
            (frames, states) = (number + 1, states + frame.len());
            if states >= STATES_PER_CHUNK {
                writer.close_chunk()?;
                states = 0;
            }
        }
        writer.finish()?;
        Ok(RecordingCopy { bytes, frames, origin: survey.origin, span: survey.span })
    }

    /// Returns the rig's file name in the page: if it is free, the one that another recording of
    /// this rig would look for.
    fn add_rig(&mut self, declared: &RigDeclaration, rig: Arc<Rig>, clips: &[bool]) -> String {
        let known = self.rigs.iter().position(|used| used.rig.hash() == rig.hash());
        let at = known.unwrap_or_else(|| {
            let is_reserved = |name: &str| name == built_in_file() && rig.path().is_some();
            let is_taken = |name: &str| self.rigs.iter().any(|used| used.file_name == name);
            let is_free = |name: &String| !is_reserved(name) && !is_taken(name);
            let numbered = (0..).map(|number| format!("rig-{number}.rig"));
            let file_name = tails(declared).pop().into_iter().chain(numbered).find(is_free);
            let file_name = file_name.expect("some number is free");
            self.rigs.push(UsedRig { file_name, rig, clips: BTreeSet::new() });
            self.rigs.len() - 1
        });
        let used = &mut self.rigs[at];
        // Text may give clips by their indices alone.
        let own = Names::of(&used.rig).clips;
        let names = if declared.clips().is_empty() { &own } else { declared.clips() };
        let played = names.iter().zip(clips).filter(|(_, is_played)| **is_played);
        used.clips.extend(played.map(|(name, _)| name.clone()));
        used.file_name.clone()
    }

    /// The mannequin is always there and whole, since no recording that is dropped on the page
    /// embeds it.
    fn cook_rigs(&mut self) -> Parsed<Vec<PageRig>> {
        let name = built_in_file();
        if self.rigs.iter().all(|used| used.file_name != name) {
            let (file_name, rig) = (name.clone(), Rig::mannequin().into());
            self.rigs.push(UsedRig { file_name, rig, clips: BTreeSet::new() });
        }
        let cook = |UsedRig { file_name, rig, clips }: &UsedRig| {
            let is_built_in = *file_name == name;
            let is_kept = |clip: &str| is_built_in || clips.contains(clip);
            let cut = Names::of(rig).clips.into_iter().filter(|clip| !is_kept(clip)).collect();
            let rig = without_clips(rig, |index| is_kept(rig.clips()[index].name()))?;
            PageRig::new(file_name.clone(), &rig.to_bytes(), cut)
        };
        self.rigs.iter().map(cook).collect()
    }
}

fn built_in_file() -> String {
    format!("{BUILT_IN}.rig")
}

/// What a first reading of a recording finds.
struct Survey {
    frames: RangeInclusive<usize>,
    origin: f64,
    span: Span,
    /// For each declared rig that is used, whether each of its clips is.
    clips: BTreeMap<usize, Vec<bool>>,
}

impl Survey {
    /// Of the frames in `range`; or for a ghost, of those that cover the span it plays `beside`.
    fn of(
        input: &mut Input,
        range: &RangeInclusive<usize>,
        beside: Option<Span>,
    ) -> Result<Self, ReplayError> {
        let Span { start: lead, end: until } = beside.unwrap_or(Span { start: 0.0, end: f64::MAX });
        let (mut frame, mut index, mut last, mut end) = (Frame::new(), 0, *range.end(), 0.0);
        let (mut clips, mut first) = (BTreeMap::<_, Vec<bool>>::new(), None);
        let mut origin = match input {
            Input::Binary(recording) => Some(recording.start_time()),
            Input::Text(_) => None,
        };
        while let Some(moment) = input.next(&mut index, &(0..=last), &mut frame)? {
            let seconds = moment.time - *origin.get_or_insert(moment.time);
            if index <= *range.start() {
                continue;
            }
            if first.is_none() || (lead > 0.0 && seconds <= lead + 1e-6) {
                // The very first may be damaged, and still counts.
                first = Some((if first.is_none() { *range.start() } else { index - 1 }, seconds));
                clips.clear();
            }
            end = seconds;
            if seconds > until + 1e-6 {
                last = index - 1;
            }
            for run in frame.characters().chunk_by(|a, b| a.rig == b.rig) {
                let Some(rig) = declared_index(run[0].rig) else { continue };
                let played = clips.entry(rig).or_default();
                for clip in run.iter().flat_map(|state| state.layers()).map(|l| l.clip.index()) {
                    played.resize(played.len().max(clip + 1), false);
                    played[clip] = true;
                }
            }
        }
        let (first, start) = first.ok_or_else(|| no_frames(range))?;
        let origin = origin.unwrap_or_default();
        Ok(Self { frames: first..=last, origin, span: Span { start, end }, clips })
    }
}
