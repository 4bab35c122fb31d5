//! Clearing unfinished files away when Ctrl-C or another signal ends the process.

use std::ffi::c_int;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{fs, io, process, thread};

use super::text::tell;

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 1] = [libc::SIGINT];
/// A handler may do little more than set a flag, so a thread looks at that this often.
const POLL: Duration = Duration::from_millis(20);

static CAUGHT: AtomicI32 = AtomicI32::new(0);
static UNFINISHED: Mutex<Vec<(PathBuf, Leftover)>> = Mutex::new(Vec::new());

/// What becomes of an unfinished file or folder.
pub enum Leftover {
    Remove,
    /// It is of use as far as it goes, and is given a name like this one.
    KeepBeside(PathBuf),
}

/// While it lives, an interruption deals with its file or folder.
pub struct Unfinished(PathBuf);

impl Unfinished {
    /// No interruption falls between making a file and knowing of it.
    pub fn create<T: AsRef<Path>>(
        leftover: Leftover,
        create: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<(Self, T)> {
        static LISTEN: Once = Once::new();
        LISTEN.call_once(listen);
        let mut unfinished = lock();
        let made = create()?;
        unfinished.push((made.as_ref().to_owned(), leftover));
        Ok((Self(made.as_ref().to_owned()), made))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        end_if_caught();
        lock().retain(|(path, _)| *path != self.0);
    }
}

fn lock() -> MutexGuard<'static, Vec<(PathBuf, Leftover)>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn listen() {
    extern "C" fn catch(signal: c_int) {
        CAUGHT.store(signal, Ordering::Relaxed);
    }
    let watch = || loop {
        thread::sleep(POLL);
        end_if_caught();
    };
    if thread::Builder::new().name("throng signals".into()).spawn(watch).is_err() {
        return;
    }
    for signal in SIGNALS {
        // SAFETY: the handler only stores to an atomic, and the other was installed before.
        unsafe {
            let before = libc::signal(signal, catch as extern "C" fn(c_int) as libc::sighandler_t);
            // One that is ignored, as under `nohup`, or that closes a window, stays so.
            if before != libc::SIG_DFL {
                libc::signal(signal, before);
            }
        }
    }
}

/// The same Ctrl-C stops ffmpeg, or whatever feeds a pipe, which must pass neither for the cause of a
/// failure nor for the end of the input.
pub fn end_if_caught() {
    let signal = CAUGHT.load(Ordering::Relaxed);
    if signal == 0 {
        return;
    }
    // Held to the end, so that no other thread starts a file.
    let unfinished = lock();
    // SAFETY: the default action is always valid. A second signal now ends it at once.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
    for (path, leftover) in &*unfinished {
        match leftover {
            Leftover::Remove => _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)),
            Leftover::KeepBeside(output) => keep(path, output),
        }
    }
    // SAFETY: it has no precondition. A shell stops its script only if we die of the signal.
    unsafe { libc::raise(signal) };
    process::exit(128 + signal);
}

/// Renames `throng-XYZ.part` to `NAME.throng-XYZ.throng`, which is as unique.
fn keep(part: &Path, output: &Path) {
    let mut ending = part.file_stem().unwrap_or_default().to_owned();
    ending.extend([".".as_ref(), output.extension().unwrap_or_default()]);
    let kept = output.with_extension(ending);
    if fs::rename(part, &kept).is_ok() {
        let (output, kept) = (output.display(), kept.display());
        tell(format_args!("interrupted: {output} is as it was, and the new frames are in {kept}"));
    }
}
