//! What a recording keeps with each frame besides its characters.

use glam::{Quat, Vec3};

use super::bytes::{Cursor, Parsed, Put, finite_time};
use super::error::{Brief, within};
use super::{ReplayFault, limits};

/// When a frame was, and what came with it.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// Seconds on the game's clock. It never decreases from frame to frame.
    pub time: f64,
    /// The game's own number for the frame.
    pub tick: u64,
    /// Where the player was looking from.
    pub camera: Option<Camera>,
    /// What happened since the frame before. If this frame is left out, the next takes them over:
    /// the newest 16 MiB of them.
    pub events: Vec<Event>,
    /// The game's own bytes, such as its inputs. They are left out with their frame.
    pub data: Vec<u8>,
    /// How many frames were lost just before this one.
    pub dropped: u32,
}

/// Something that happened, shown as a mark on the timeline.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What the game calls it.
    pub name: String,
    /// Seconds on the game's clock.
    pub time: f64,
    /// The character that it happened to.
    pub character: Option<u64>,
    /// The game's own bytes.
    pub data: Vec<u8>,
}

/// A point of view. It looks along its own -Z, with its own +Y up.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub position: Vec3,
    /// From its own space to the world.
    pub rotation: Quat,
    /// How much it sees.
    pub lens: Lens,
    /// Says that it jumped here, so nothing interpolates from the frame before.
    pub cut: bool,
}

/// A camera's projection. Its width and clipping planes are the viewer's to choose.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// With this vertical field of view, in radians.
    Perspective(f32),
    /// Seeing this many metres from top to bottom.
    Orthographic(f32),
}

impl Event {
    /// An event at `time` on the game's clock.
    pub fn new(name: impl Into<String>, time: f64) -> Self {
        Self { name: name.into(), time, character: None, data: Vec::new() }
    }

    /// Happening to the character with this id.
    #[must_use]
    pub fn with_character(self, id: u64) -> Self {
        Self { character: Some(id), ..self }
    }

    /// Carrying the game's own bytes.
    #[must_use]
    pub fn with_data(self, data: impl Into<Vec<u8>>) -> Self {
        Self { data: data.into(), ..self }
    }

    /// No less than it takes with its lengths, time and character.
    fn bytes(&self) -> usize {
        32 + self.name.len() + self.data.len()
    }

    fn put(&self, out: &mut Vec<u8>) {
        out.put_bytes(&self.name);
        out.put_f64(self.time);
        out.push(self.character.is_some().into());
        self.character.into_iter().for_each(|id| out.put_uint(id));
        out.put_bytes(&self.data);
    }

    fn parse(bytes: &mut Cursor<&[u8]>) -> Parsed<Self> {
        Ok(Self {
            name: bytes.string()?,
            time: bytes.seconds()?,
            character: if bytes.flags(1)? == 0 { None } else { Some(bytes.uint()?) },
            data: bytes.bytes()?.to_vec(),
        })
    }
}

impl Camera {
    const PRESENT: u8 = 1;
    const ORTHOGRAPHIC: u8 = 2;
    const CUT: u8 = 4;

    /// A camera that moved here smoothly.
    pub const fn new(position: Vec3, rotation: Quat, lens: Lens) -> Self {
        Self { position, rotation, lens, cut: false }
    }

    pub(super) fn towards(self, next: Self, fraction: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * fraction;
        let lens = match (self.lens, next.lens) {
            _ if next.cut => return self,
            (Lens::Perspective(a), Lens::Perspective(b)) => Lens::Perspective(mix(a, b)),
            (Lens::Orthographic(a), Lens::Orthographic(b)) => Lens::Orthographic(mix(a, b)),
            _ => return self,
        };
        let rotation = self.rotation.normalize().slerp(next.rotation.normalize(), fraction);
        Self::new(self.position.lerp(next.position, fraction), rotation, lens)
    }

    fn put(camera: Option<Self>, out: &mut Vec<u8>) {
        let Some(camera) = camera else { return out.push(0) };
        let (kind, size) = match camera.lens {
            Lens::Perspective(size) => (0, size),
            Lens::Orthographic(size) => (Self::ORTHOGRAPHIC, size),
        };
        out.push(Self::PRESENT | kind | if camera.cut { Self::CUT } else { 0 });
        let numbers = camera.position.to_array().into_iter().chain(camera.rotation.to_array());
        out.extend(numbers.chain([size]).flat_map(f32::to_le_bytes));
    }

    fn parse(bytes: &mut Cursor<&[u8]>) -> Parsed<Option<Self>> {
        let flags = bytes.flags(Self::PRESENT | Self::ORTHOGRAPHIC | Self::CUT)?;
        if flags & Self::PRESENT == 0 {
            return Ok(None);
        }
        let lens =
            if flags & Self::ORTHOGRAPHIC == 0 { Lens::Perspective } else { Lens::Orthographic };
        Ok(Some(Self {
            position: Vec3::new(bytes.f32()?, bytes.f32()?, bytes.f32()?),
            rotation: Quat::from_xyzw(bytes.f32()?, bytes.f32()?, bytes.f32()?, bytes.f32()?),
            lens: lens(bytes.f32()?),
            cut: flags & Self::CUT != 0,
        }))
    }
}

impl Moment {
    /// A moment with nothing but a time and a tick.
    pub fn new(time: f64, tick: u64) -> Self {
        Self { time, tick, ..Self::default() }
    }

    /// Refuses a moment that cannot be recorded after one at the time `before`.
    pub(super) fn check(&self, before: f64) -> Parsed<()> {
        self.events.iter().try_for_each(|event| finite_time(event.time).map(drop))?;
        if finite_time(self.time)? < before {
            let why = format_args!("time goes back from {} to {}", Brief(before), Brief(self.time));
            return Err(ReplayFault::invalid(why));
        }
        within("bytes of events and data", self.bytes() as u64, limits::MOMENT_BYTES).map(drop)
    }

    fn bytes(&self) -> usize {
        self.events.iter().map(Event::bytes).sum::<usize>() + self.data.len()
    }

    /// Takes over what must outlive an earlier frame that is left out.
    pub(super) fn inherit(&mut self, earlier: Self) {
        let own = std::mem::replace(&mut self.events, earlier.events);
        self.events.extend(own);
        self.shed_oldest_events();
        self.dropped = self.dropped.saturating_add(earlier.dropped);
        if let Some(camera) = &mut self.camera {
            camera.cut |= earlier.camera.is_some_and(|camera| camera.cut);
        }
    }

    /// Events pile up while a disk stalls. Past the limit, they would end the recording.
    fn shed_oldest_events(&mut self) {
        let (mut bytes, mut shed) = (self.bytes(), 0);
        while let Some(event) = self.events.get(shed).filter(|_| bytes > limits::MOMENT_BYTES) {
            (bytes, shed) = (bytes - event.bytes(), shed + 1);
        }
        if shed > 0 {
            log::warn!("lost {shed} events of frames that were left out: no frame holds so many");
            self.events.drain(..shed);
        }
    }
}

/// Stores a run of moments, each relative to those before it.
#[derive(Debug, Default)]
pub(super) struct Timeline {
    /// The last time's bits, and how they had changed.
    time: i64,
    step: i64,
    tick: u64,
}

impl Timeline {
    pub fn put(&mut self, moment: &Moment, out: &mut Vec<u8>) {
        let time = moment.time.to_bits() as i64;
        let step = time.wrapping_sub(self.time);
        out.put_int(step.wrapping_sub(self.step));
        out.put_int(moment.tick.wrapping_sub(self.tick) as i64);
        *self = Self { time, step, tick: moment.tick };
        out.put_uint(moment.dropped.into());
        Camera::put(moment.camera, out);
        out.put_len(moment.events.len());
        moment.events.iter().for_each(|event| event.put(out));
        out.put_bytes(&moment.data);
    }

    pub fn parse(&mut self, bytes: &mut Cursor<&[u8]>) -> Parsed<Moment> {
        self.step = self.step.wrapping_add(bytes.int()?);
        self.time = self.time.wrapping_add(self.step);
        self.tick = self.tick.wrapping_add_signed(bytes.int()?);
        Ok(Moment {
            time: f64::from_bits(self.time as u64),
            tick: self.tick,
            dropped: bytes.narrow()?,
            camera: Camera::parse(bytes)?,
            events: bytes.list("events", limits::MOMENT_BYTES, Event::parse)?,
            data: bytes.bytes()?.to_vec(),
        })
    }
}
