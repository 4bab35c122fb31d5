//! Any messages from a publisher are refused, or play and are saved as a sound recording.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    throng::replay::live::watch_bytes(bytes);
});
