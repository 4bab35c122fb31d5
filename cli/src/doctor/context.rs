//! What a check works with: a device, and somewhere to put what it finds.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use image::ImageFormat;
use serde::{Deserialize, Serialize};
use throng::{Frame, Headless, Offscreen, RenderError, Rigs};

use super::compare;
use super::reference::Reference;
use super::renderer::{Renderer, Setup};
use crate::args::Poses;
use crate::drawer::Drawer;
use crate::output::{warn, write_file};

/// The two renderers, by the names that a report gives them.
pub const RENDERERS: [(&str, Poses); 2] = [("Crowd", Poses::Gpu), ("SkinnedRenderer", Poses::Cpu)];

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub faults: Vec<String>,
    /// What the adapter lacks and need not have.
    pub notes: Vec<String>,
}

impl Findings {
    pub fn of_fault(fault: String) -> Self {
        Self { faults: vec![fault], notes: Vec::new() }
    }
}

pub struct Context {
    /// One of each kind serves every check: a driver may take seconds to compile a crowd's shaders.
    drawers: Vec<(Poses, Rc<RefCell<Drawer>>)>,
    pub gpu: Headless,
    pub findings: Findings,
    /// The one that is running.
    pub check: &'static str,
    pictures: Option<PathBuf>,
}

impl Context {
    pub fn new(pictures: Option<&Path>) -> Result<Self> {
        let pictures = pictures.map(Path::to_owned);
        Ok(Self {
            drawers: Vec::new(),
            gpu: Headless::new()?,
            findings: Findings::default(),
            check: "",
            pictures,
        })
    }

    pub fn renderer(&mut self, poses: Poses, setup: &Setup) -> Result<Renderer> {
        let drawer = match self.drawers.iter().find(|(kind, _)| *kind == poses) {
            Some((_, drawer)) => drawer.clone(),
            None => {
                let drawer = Drawer::new(self.gpu.device(), poses, Default::default())?;
                let drawer = Rc::new(RefCell::new(drawer));
                self.drawers.push((poses, drawer.clone()));
                drawer
            }
        };
        Renderer::new(&self.gpu, drawer, setup)
    }

    pub fn fault(&mut self, case: &str, what: impl Display) {
        self.findings.faults.push(format!("{case}: {what}"));
    }

    pub fn note(&mut self, what: impl Display) {
        self.findings.notes.push(what.to_string());
    }

    /// Whether the adapter has a setup's number of samples. If not, that is noted.
    pub fn can_draw(&mut self, setup: &Setup) -> Result<bool> {
        match Offscreen::new(self.gpu.device(), [1, 1], setup.targets()) {
            Err(RenderError::Targets(_)) if setup.samples > 1 => {
                self.note(format_args!("the adapter lacks {} samples a pixel", setup.samples));
                Ok(false)
            }
            made => Ok(made.map(|_| true)?),
        }
    }

    /// Draws a frame with each renderer, and holds both to the reference.
    pub fn compare_both(
        &mut self,
        case: &str,
        rigs: &Rigs,
        frame: &Frame,
        setup: &Setup,
    ) -> Result<()> {
        let reference = Reference::new(rigs, frame, setup)?;
        for (name, poses) in RENDERERS {
            let mut renderer = self.renderer(poses, setup)?;
            let target = renderer.submit(&self.gpu, rigs, frame.into(), None)?;
            self.compare(&format!("{case}, {name}"), &target, &reference)?;
        }
        Ok(())
    }

    /// Waits for a target, and holds its pixels to the reference.
    pub fn compare(&mut self, case: &str, target: &Offscreen, reference: &Reference) -> Result<()> {
        let drawn = target.read()?.to_linear();
        if let Some(difference) = compare::difference(&drawn, reference) {
            self.fault(case, difference);
        }
        self.keep_picture(case, || compare::side_by_side(&drawn, reference));
        Ok(())
    }

    /// A picture that cannot be written is not the adapter's fault, and its path is not for the report.
    pub fn keep_picture(&self, case: &str, picture: impl FnOnce() -> image::RgbImage) {
        let Some(folder) = &self.pictures else { return };
        let words = case.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let name = format!("{}-{}.png", self.check, Vec::from_iter(words).join("-"));
        let path = folder.join(name.to_lowercase());
        if let Err(error) =
            write_file(&path, |file| Ok(picture().write_to(file, ImageFormat::Png)?))
        {
            warn(format_args!("{error:#}"));
        }
    }
}
