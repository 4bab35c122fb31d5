//! throng draws crowds of animated characters inside your SDL3 GPU renderer. You own the device, the
//! window, the command buffer and the pass. docs/c.md is the guide.
//!
//! These rules hold for every function, unless its comment says otherwise.
//!
//! Failure    A call returns THRONG_OK or an error, and throng_last_error() says why. Any call
//!            refuses a null pointer, a stale handle or a bad value, such as a NaN. After an error, a
//!            single result is zero, an array is as it was, and the call's objects can still be used.
//! Ownership  throng copies what it is given, and keeps no pointer of yours after the call. What you
//!            create, you destroy; destroying a zero handle does nothing. An array may be null if its
//!            count is zero. What a call writes to must not overlap its other arguments.
//! Threads    Any call may be made on any thread. Calls on different objects may run at once, and so
//!            may calls that only read one. A call that changes an object needs it to itself: any
//!            other call that meets it fails with THRONG_ERROR_BUSY. Rigs are never busy.
//! Structs    Start from zero, with `= {0}` in C or `{}` in C++. In a descriptor, zero means the
//!            default. `reserved` must stay zero: later releases put new fields there.
//! Units      Metres, seconds and radians, right-handed with Y up. Colours are linear, quaternions
//!            are x, y, z, w, and text is UTF-8.
//! Callbacks  Their arguments last until they return. They must not throw or jump out.

#![allow(non_camel_case_types, reason = "the names are the header's")]
#![allow(clippy::missing_safety_doc, reason = "the header's rules are each caller's promise")]
#![allow(missing_docs, reason = "a field whose name says it all has no comment in the header")]
#![allow(dead_code, reason = "only C makes most of the enums' variants")]

mod animator;
mod appearance;
mod character;
mod check;
mod crowd;
mod error;
mod extras;
mod ffi;
mod frame;
mod handles;
mod library;
mod logging;
mod look;
mod pipeline;
mod population;
mod query;
mod recorder;
mod recording;
mod renderer;
mod result;
mod rig;
mod rig_set;
mod skinned;
mod stats;
mod strings;
mod view;
