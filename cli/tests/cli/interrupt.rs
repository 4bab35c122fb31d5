//! What a signal leaves of a command's output.

use std::ffi::c_int;
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};

use crate::recordings::Desk;

/// A command that is writing a successor to `old.throng`, until the test ends.
struct Writer(Option<Child>);

impl Writer {
    /// Starts it with this `action` for `signal`, and waits until it has written `bytes`.
    fn start(desk: &Desk, line: &str, signal: c_int, action: usize, bytes: u64) -> Self {
        desk.write("old.throng", "precious");
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.args(line.split(' ')).current_dir(&desk.0);
        command.stdin(Stdio::piped()).stderr(Stdio::piped());
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(signal, action);
                Ok(())
            })
        };
        let (writer, since) = (Self(Some(command.spawn().unwrap())), Instant::now());
        while !new_files(desk).iter().any(|name| desk.read(name).len() as u64 >= bytes) {
            assert!(since.elapsed() < Duration::from_secs(120), "it writes nothing");
            std::thread::sleep(Duration::from_millis(5));
        }
        writer
    }

    /// Sends it the signal, then all of its input.
    fn end(mut self, signal: c_int, input: Option<&[u8]>) -> Output {
        let mut child = self.0.take().unwrap();
        // SAFETY: it has not been waited for, so the id is still this child's.
        assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
        let _open = child.stdin.take().and_then(|mut pipe| match input {
            Some(input) => pipe.write_all(input).map(|()| None).unwrap(),
            None => Some(pipe),
        });
        child.wait_with_output().unwrap()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

fn new_files(desk: &Desk) -> Vec<String> {
    let files = std::fs::read_dir(&desk.0).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != "a.jsonl" && name != "old.throng").collect()
}

const CONVERT: &str = "convert /dev/stdin old.throng";

#[test]
fn a_signal_leaves_the_old_file_and_no_other() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let desk = Desk::new();
        let ended = Writer::start(&desk, CONVERT, signal, SIG_DFL, 0).end(signal, None);
        assert_eq!((ended.status.signal(), &*ended.stderr), (Some(signal), &b""[..]));
        assert_eq!((desk.read("old.throng"), new_files(&desk)), ("precious".into(), vec![]));
    }
}

#[test]
fn input_that_ends_with_the_signal_replaces_nothing() {
    for _ in 0..5 {
        let desk = Desk::new();
        let mut writer = Writer::start(&desk, CONVERT, SIGINT, SIG_DFL, 0);
        let text = desk.read("a.jsonl");
        let lines = Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n').take(5));
        writer.0.as_mut().unwrap().stdin.as_mut().unwrap().write_all(&lines.concat()).unwrap();
        assert_eq!(writer.end(SIGINT, Some(&[])).status.signal(), Some(SIGINT));
        assert_eq!(desk.read("old.throng"), b"precious");
    }
}

#[test]
fn a_signal_that_is_ignored_stays_so() {
    let desk = Desk::new();
    let writer = Writer::start(&desk, CONVERT, SIGHUP, SIG_IGN, 0);
    assert!(writer.end(SIGHUP, Some(&desk.read("a.jsonl"))).status.success());
    desk.run("diff a.jsonl old.throng", 0);
}

#[test]
fn interrupted_frames_are_kept_beside_the_old_file() {
    let (desk, line) = (Desk::new(), "record --characters 50 --frames 4000000000 --out old.throng");
    let ended = Writer::start(&desk, line, SIGINT, SIG_DFL, 50_000).end(SIGINT, None);
    let [kept] = &new_files(&desk)[..] else { panic!("{:?}", new_files(&desk)) };
    assert!(kept.starts_with("old.") && kept.ends_with(".throng"), "{kept}");
    assert!(String::from_utf8(ended.stderr).unwrap().contains(kept));
    assert!(desk.json(&format!("inspect {kept}"), 0)["frames"].as_u64() > Some(100));
    assert_eq!(desk.read("old.throng"), b"precious");
}
