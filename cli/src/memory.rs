//! What the system says of memory. Only Linux says anything.

use std::fs::read_to_string;

/// The most that this process has held.
pub fn peak_rss_mib() -> Option<u64> {
    mib("/proc/self/status", "VmHWM:")
}

/// What can be taken without swapping, or passing a container's limit.
pub fn available_mib() -> Option<u64> {
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limit = |path| Some(read_to_string(path).ok()?.trim().parse::<u64>().ok()? >> 20);
    limits.into_iter().filter_map(limit).chain(mib("/proc/meminfo", "MemAvailable:")).min()
}

fn mib(path: &str, key: &str) -> Option<u64> {
    let text = read_to_string(path).ok()?;
    let kib = text.lines().find_map(|line| line.strip_prefix(key))?.trim().strip_suffix("kB")?;
    Some(kib.trim().parse::<u64>().ok()? / 1024)
}
