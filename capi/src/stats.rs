//! Statistics

use throng::FrameStats;

/// What a renderer did for its latest frame, and what it holds.
#[derive(Default)]
#[repr(C)]
pub struct throng_stats {
    /// Wall-clock seconds on the calling thread: posing on the CPU, checking and packing, mapping
    /// transfer buffers, and recording commands. The GPU's work is in none of them.
    pub pose_time: f64,
    pub pack_time: f64,
    pub map_time: f64,
    pub record_time: f64,
    pub upload_bytes: u64,
    pub draw_calls: u64,
    /// Buffers that had to be made or made larger. Zero in a steady frame.
    pub buffer_growths: u64,
    /// Buffers and textures held.
    pub gpu_bytes: u64,
    pub invalid_characters: u64,
    /// Summed over the views. A crowd hears these and the rest from the GPU, a few frames late.
    pub triangles: u64,
    pub drawn: u64,
    pub culled: u64,
    /// Those of `culled` that occluders hide, and that fall between samples.
    pub occluded: u64,
    pub too_small: u64,
    /// Characters that were posed singly, and that could not be for want of `pose_budget`.
    pub own_poses: u64,
    pub over_budget: u64,
    /// Characters left out because their rig does not fit on the device.
    pub uninstalled_characters: u64,
    pub reserved: [u64; 15],
}

impl throng_stats {
    pub(crate) fn of(stats: FrameStats) -> Self {
        Self {
            pose_time: stats.pose_time.as_secs_f64(),
            pack_time: stats.pack_time.as_secs_f64(),
            map_time: stats.map_time.as_secs_f64(),
            record_time: stats.record_time.as_secs_f64(),
            upload_bytes: stats.upload_bytes,
            draw_calls: stats.draw_calls.into(),
            buffer_growths: stats.buffer_growths.into(),
            gpu_bytes: stats.gpu_bytes,
            invalid_characters: stats.invalid_characters as u64,
            triangles: stats.triangles,
            drawn: stats.drawn as u64,
            culled: stats.culled as u64,
            occluded: stats.occluded as u64,
            too_small: stats.too_small as u64,
            own_poses: stats.own_poses as u64,
            ..Self::default()
        }
    }
}
