//! The report, as text and as JSON.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::context::Findings;
use super::machine::{Device, Machine};
use super::speed::Speed;
use super::worker::{DEVICE, TIMING};
use crate::output::{grouped, printable};
use crate::timing::rounded;

#[derive(Serialize)]
pub struct Report {
    pub passed: bool,
    #[serde(flatten)]
    machine: Machine,
    checks: Vec<Verdict>,
    timing: Option<Speed>,
}

#[derive(Serialize)]
pub struct Verdict {
    name: &'static str,
    passed: bool,
    seconds: f64,
    #[serde(flatten)]
    findings: Findings,
}

impl Verdict {
    pub fn new(name: &'static str, findings: Findings, time: Duration) -> Self {
        let seconds = rounded(time.as_secs_f64());
        Self { name, passed: findings.faults.is_empty(), seconds, findings }
    }
}

impl Report {
    /// A standard scene that could not be drawn counts as one more check, failed.
    pub fn new(
        device: Device,
        mut checks: Vec<Verdict>,
        timing: Option<Result<Speed, String>>,
    ) -> Self {
        let timing = timing.transpose().unwrap_or_else(|fault| {
            checks.push(Verdict::new(TIMING, Findings::of_fault(fault), Duration::ZERO));
            None
        });
        let machine = Machine::with(Some(device));
        Self { passed: checks.iter().all(|check| check.passed), machine, checks, timing }
    }

    pub fn without_device(fault: String) -> Self {
        let checks = vec![Verdict::new(DEVICE, Findings::of_fault(fault), Duration::ZERO)];
        Self { passed: false, machine: Machine::with(None), checks, timing: None }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Machine { version, sdl, system, threads, device } = &self.machine;
        writeln!(f, "throng:  {version}, with SDL {sdl}")?;
        writeln!(f, "system:  {system}, {threads} threads")?;
        if let Some(Device { adapter, software, backend, driver }) = device {
            writeln!(f, "adapter: {adapter}{}", if *software { ", in software" } else { "" })?;
            writeln!(f, "driver:  {backend}: {driver}")?;
        }
        writeln!(f)?;
        for Verdict { name, passed, seconds, findings } in &self.checks {
            writeln!(f, "{name:<20} {:<6} {seconds:5.1} s", if *passed { "ok" } else { "FAILED" })?;
            for (kind, lines) in [("fault", &findings.faults), ("note", &findings.notes)] {
                lines.iter().try_for_each(|line| writeln!(f, "  {kind}: {}", printable(line)))?;
            }
        }
        writeln!(f)?;
        if let Some(Speed { characters, size, frames, frame_ms_median, frame_ms_p95 }) = self.timing
        {
            let (characters, [width, height]) = (grouped(characters as u64), size);
            writeln!(
                f,
                "{characters} characters at {width}x{height}: {frame_ms_median:.2} ms a frame \
                 (95th percentile {frame_ms_p95:.2}, over {frames} frames)"
            )?;
        }
        let passed = self.checks.iter().filter(|check| check.passed).count();
        writeln!(f, "{passed} passed, {} failed", self.checks.len() - passed)
    }
}
