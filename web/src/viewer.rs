//! The viewer's state, and its answer to each request.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use throng::browser::{Blob, DrawLists, PageContents, Stream, describe_rig};
use throng::glam::Vec2;
use throng_viewer::{CameraController, CameraMode, ShownFrame};

use crate::library::Library;
use crate::live::Live;
use crate::picture;
use crate::replay::{File, Replay};
use crate::request::{Button, CameraAction, Mode, Request};

/// More would bury the picture.
const MOST_NOTICES: usize = 20;

pub struct Viewer {
    subject: Subject,
    library: Library,
    camera: CameraController,
    lists: DrawLists,
}

enum Subject {
    /// An empty scene.
    Nothing(Box<ShownFrame>),
    Replay(Box<Replay>),
    Live(Box<Live>),
}

impl Subject {
    fn shown(&self) -> &ShownFrame {
        match self {
            Self::Nothing(shown) => shown,
            Self::Replay(replay) => &replay.transport.playback.shown,
            Self::Live(live) => &live.shown,
        }
    }
}

impl Default for Viewer {
    fn default() -> Self {
        Self {
            subject: Subject::Nothing(Box::default()),
            library: Library::default(),
            camera: CameraController::new(CameraMode::Recorded, None),
            lists: DrawLists::default(),
        }
    }
}

impl Viewer {
    /// What is shown stays if another thing fails to open.
    pub fn answer(&mut self, request: Request, bytes: Vec<u8>, blob: &mut Blob) -> Result<Value> {
        match (request, &mut self.subject) {
            (Request::OpenPage {}, _) => {
                let page = PageContents::parse(&bytes).context("the page is damaged")?;
                drop(bytes);
                page.rigs.into_iter().for_each(|rig| self.library.add(rig));
                let files = page.recordings.into_iter().map(|own| File {
                    name: own.name,
                    bytes: own.bytes.into(),
                    origin: own.origin,
                });
                let mut summary = self.play(Replay::open(files.collect(), &self.library, false)?);
                summary["fragment"] = page.fragment.into();
                return Ok(summary);
            }
            (Request::Open { name }, _) => {
                let file = File { name, bytes: bytes.into(), origin: 0.0 };
                return Ok(self.play(Replay::open(vec![file], &self.library, true)?));
            }
            (Request::AddRig { name }, _) => self.library.add_file(name, &bytes)?,
            (Request::Reopen {}, Subject::Replay(replay)) => {
                let replay = replay.reopen(&self.library)?;
                return Ok(self.play(replay));
            }
            (Request::Transport { now, control }, Subject::Replay(replay)) => {
                replay.transport.apply(control.into(), duration(now))?;
            }
            (Request::Transport { control: Button::Toggle, .. }, Subject::Live(live)) => {
                live.is_paused ^= true;
            }
            (Request::Reopen {} | Request::Transport { .. }, _) => {}
            (Request::Camera { size, action }, _) => self.steer(action, size),
            (Request::Draw { now, size }, _) => return self.draw(now, size, blob),
            (Request::DescribeRig { number }, _) => {
                let found = self.lists.rigs().find(|&(own, _)| own == number);
                return Ok(describe_rig(found.context("a rig is gone")?.1, blob));
            }
            (Request::Greeting {}, subject) => {
                let stream = Stream::new(&bytes)?;
                let metadata = json!(stream.metadata());
                let is_resumed =
                    matches!(subject, Subject::Live(live) if live.stream.is_same_run(&stream));
                if !is_resumed {
                    *subject = Subject::Live(Live::new(stream).into());
                }
                return Ok(json!({ "isResumed": is_resumed, "metadata": metadata }));
            }
            (Request::Message { split }, Subject::Live(live)) => return live.take(bytes, split),
            (Request::Message { .. }, _) => bail!("no stream is open"),
        }
        Ok(Value::Null)
    }

    fn play(&mut self, replay: Replay) -> Value {
        let summary = replay.summary();
        self.subject = Subject::Replay(replay.into());
        summary
    }

    fn steer(&mut self, action: CameraAction, size: [u32; 2]) {
        let (camera, shown) = (&mut self.camera, self.subject.shown());
        match action {
            CameraAction::Switch(mode) => camera.switch(mode, shown, size),
            CameraAction::Restore { mode, follow, settings } => {
                *camera = CameraController::new(mode, follow.and_then(|id| id.parse().ok()));
                match settings {
                    Some(settings) => camera.restore(settings),
                    // The free camera starts where the fit one is.
                    None if camera.mode() == CameraMode::Free => {
                        camera.switch(CameraMode::Fit, shown, size);
                    }
                    None => {}
                }
                if camera.followed().is_none() {
                    camera.switch(mode, shown, size);
                }
            }
            CameraAction::Pick(pixel) => camera.pick(pixel.into(), shown, size),
            CameraAction::FollowNext => camera.follow_next(shown),
            CameraAction::Turn(drag) => camera.turn(drag.into(), shown, size),
            CameraAction::Pan(pixels) => camera.pan(pixels.map(Vec2::from), shown, size),
            CameraAction::Zoom { notches, at } => camera.zoom(notches, at.into(), shown, size),
        }
    }

    fn draw(&mut self, now: f64, size: [u32; 2], blob: &mut Blob) -> Result<Value> {
        let (mut status, notices): (_, Vec<String>) = match &mut self.subject {
            Subject::Nothing(_) => (Value::Null, Vec::new()),
            Subject::Replay(replay) => {
                let status = replay.show(duration(now))?;
                (status, replay.notices(&self.library).take(MOST_NOTICES).collect())
            }
            Subject::Live(live) => {
                let (status, warnings) = (live.show(now)?, live.stream.warnings().iter());
                (status, warnings.take(MOST_NOTICES).map(ToString::to_string).collect())
            }
        };
        let (camera, shown) = (&self.camera, self.subject.shown());
        if !status.is_null() {
            status["characters"] = shown.own().len().into();
            status["notices"] = notices.into();
            status["camera"] = json!({
                "mode": Mode::serialize(&camera.mode(), serde_json::value::Serializer)?,
                "description": camera.describe(shown),
                "follow": camera.followed().map(|id| id.to_string()),
                "settings": camera.settings(),
                "isRecorded": shown.camera.is_some(),
            });
        }
        let orbit = camera.orbit(shown, size);
        self.lists.set_paused(status["isRunning"] == false);
        let picture = picture::describe(&mut self.lists, (shown, &orbit), size, blob);
        Ok(json!({ "status": status, "picture": picture }))
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
