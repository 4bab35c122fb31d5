//! The rig check

use std::ffi::{c_char, c_void};

use throng::check::{Check, Severity, Subject};

use crate::error::answer;
use crate::ffi::*;
use crate::result::throng_result::{self, *};
use crate::rig::throng_rig;

/// One thing wrong with a rig.
#[repr(C)]
pub struct throng_finding {
    /// A lasting name for the kind of fault, such as "clip-missing". docs/check.md lists them.
    pub code: *const c_char,
    /// The mesh, joint, clip or material; empty for the whole rig.
    pub place: *const c_char,
    pub message: *const c_char,
    /// Whether it fails the check. If not, it is a warning.
    pub is_error: bool,
}

/// What to check, and what you ask of it.
#[repr(C)]
pub struct throng_check_desc {
    /// A file, or else a rig that is loaded.
    pub path: *const c_char,
    pub rig: throng_rig,
    pub required_clips: *const *const c_char,
    pub required_clip_count: usize,
    pub required_joints: *const *const c_char,
    pub required_joint_count: usize,
    /// Budgets. By default there are none.
    pub max_triangles: u32,
    pub max_joints: u32,
    pub max_influences: u32,
    pub max_materials: u32,
    pub max_texture_size: u32,
    pub warnings_are_errors: bool,
    /// Poses the clips on the CPU, and opens no device.
    pub without_gpu: bool,
    /// Called for each finding before the check returns, errors first. May be null.
    pub on_finding: Option<unsafe extern "C" fn(user: *mut c_void, finding: *const throng_finding)>,
    pub user: *mut c_void,
    pub reserved: [u64; 8],
}
growable!(throng_check_desc);

/// Checks a rig as `throng check` does: it draws every clip on a device of its own, and compares the
/// vertices with the file's curves. A bad or missing file has not `passed`; an error means that the
/// check could not run. If SDL's video has not been started, it is started without a display and left
/// so: start yours first, or quit it afterwards. Open or close no other device meanwhile, and on macOS
/// call it on the main thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_rig_check(
    desc: Option<&throng_check_desc>,
    passed: Option<&mut bool>,
) -> throng_result {
    answer(passed, || {
        let desc = descriptor(desc)?;
        // SAFETY: the caller's promise.
        let (path, clips, joints) = unsafe {
            (
                optional_text("path", desc.path)?,
                texts("required_clips", desc.required_clips, desc.required_clip_count)?,
                texts("required_joints", desc.required_joints, desc.required_joint_count)?,
            )
        };
        let subject = match (path, desc.rig.id) {
            (Some(path), 0) => Subject::from(path),
            (None, 1..) => desc.rig.get()?.into(),
            _ => return Err(THRONG_ERROR_ARGUMENT.because("give either `path` or `rig`")),
        };

        let mut check = Check::default();
        check.required_clips = clips.into_iter().map(Into::into).collect();
        check.required_joints = joints.into_iter().map(Into::into).collect();
        let budget = |most: u32| (most > 0).then_some(most as usize);
        check.budgets.triangles = budget(desc.max_triangles);
        check.budgets.joints = budget(desc.max_joints);
        check.budgets.influences = budget(desc.max_influences);
        check.budgets.materials = budget(desc.max_materials);
        check.budgets.texture_size = budget(desc.max_texture_size);
        if desc.warnings_are_errors {
            check.set_severity("warnings", Severity::Error).expect("it is a code");
        }

        let report =
            if desc.without_gpu { check.run_without_gpu(subject) } else { check.run(subject)? };
        for finding in report.findings().iter().filter(|each| each.severity > Severity::Allowed) {
            let texts = [finding.code, &finding.place, &finding.message].map(c_string);
            let [code, place, message] = texts.each_ref().map(|text| text.as_ptr());
            let is_error = finding.severity == Severity::Error;
            if let Some(on_finding) = desc.on_finding {
                // SAFETY: the caller's promise; the strings outlive the call.
                unsafe {
                    on_finding(desc.user, &throng_finding { code, place, message, is_error })
                };
            }
        }
        Ok(report.passed())
    })
}
