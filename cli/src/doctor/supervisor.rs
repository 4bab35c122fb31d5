//! Hands jobs to a worker process, since a faulty driver crashes or hangs as readily as it returns an
//! error.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;

use super::context::Findings;
use super::machine::Device;
use super::report::Verdict;
use super::speed::Speed;
use super::worker::{DEVICE, TIMING, attempt};

/// Many times what any job takes, even on a busy machine's software adapter.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Supervisor<'a> {
    /// Kept while its checks pass, so that shaders are compiled once. After a failure its device may
    /// be lost, so the next job gets a new one.
    worker: Option<Worker>,
    pictures: Option<&'a Path>,
}

impl<'a> Supervisor<'a> {
    pub fn new(pictures: Option<&'a Path>) -> Self {
        Self { worker: None, pictures }
    }

    pub fn device(&mut self) -> Result<Device, String> {
        self.delegate(DEVICE)
    }

    pub fn check(&mut self, name: &'static str) -> Verdict {
        let start = Instant::now();
        let findings = self.delegate(name).unwrap_or_else(Findings::of_fault);
        if !findings.faults.is_empty() {
            self.worker = None;
        }
        Verdict::new(name, findings, start.elapsed())
    }

    pub fn time(mut self) -> Result<Speed, String> {
        self.delegate(TIMING)
    }

    fn delegate<T: DeserializeOwned>(&mut self, job: &str) -> Result<T, String> {
        attempt(|| {
            let worker = self.worker.take().map_or_else(|| self.start_worker(), Ok)?;
            self.worker.insert(worker).ask::<Result<T, String>>(job, PATIENCE)
        })?
    }

    fn start_worker(&self) -> Result<Worker> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["doctor", "--worker"]);
        if let Some(folder) = self.pictures {
            command.arg("--pictures").arg(std::path::absolute(folder)?);
        }
        Worker::start(&mut command)
    }
}

struct Worker {
    process: Child,
    lines: Receiver<Vec<u8>>,
}

impl Worker {
    fn start(command: &mut Command) -> Result<Self> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = spawned.context("cannot start its process")?;
        let output = BufReader::new(process.stdout.take().expect("it is piped"));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output.split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Self { process, lines })
    }

    fn ask<T: DeserializeOwned>(&mut self, job: &str, patience: Duration) -> Result<T> {
        // If it has died, its exit status says more than a broken pipe.
        _ = writeln!(self.process.stdin.as_ref().expect("it is piped"), "{job}");
        let start = Instant::now();
        loop {
            match self.lines.recv_timeout(patience.saturating_sub(start.elapsed())) {
                // A driver may print lines of its own.
                Ok(line) => match serde_json::from_slice(&line) {
                    Ok(answer) => return Ok(answer),
                    Err(_) => continue,
                },
                Err(RecvTimeoutError::Timeout) => {
                    bail!("it hung, and was stopped after {} s", patience.as_secs())
                }
                Err(RecvTimeoutError::Disconnected) => {
                    bail!("it crashed ({})", self.process.wait()?)
                }
            }
        }
    }
}

/// It is not waited for: a process that is stuck in the kernel's driver may never end.
impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.process.kill();
    }
}

#[cfg(unix)]
#[test]
fn a_worker_may_chatter_crash_or_hang() {
    let ask = |script: &str, patience| {
        let mut worker = Worker::start(Command::new("sh").args(["-c", script])).unwrap();
        worker.ask::<u32>("7", patience).map_err(|error| error.to_string())
    };
    assert_eq!(ask("read job; echo warning; echo $job", PATIENCE), Ok(7));
    assert_eq!(ask("exit 3", PATIENCE), Err("it crashed (exit status: 3)".into()));
    assert!(ask("read job; read another", Duration::ZERO).unwrap_err().contains("hung"));
}
