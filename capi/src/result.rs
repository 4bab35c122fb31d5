//! Results

/// How a call went. Later releases may add errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub enum throng_result {
    THRONG_OK = 0,
    /// A null pointer, a wrong length or index, or another value that cannot be right.
    THRONG_ERROR_ARGUMENT,
    /// A handle is zero or stale.
    THRONG_ERROR_HANDLE,
    /// The call came before one that it depends on, or came twice.
    THRONG_ERROR_ORDER,
    /// Another call is using the object. Nothing was done.
    THRONG_ERROR_BUSY,
    /// Nothing has that name.
    THRONG_ERROR_NOT_FOUND,
    /// A file cannot be read or written, or what is in it is wrong.
    THRONG_ERROR_FILE,
    /// Something is past a stated limit.
    THRONG_ERROR_LIMIT,
    /// SDL failed, as when memory runs out or the device is lost.
    THRONG_ERROR_GPU,
    /// The header or a recording is newer than the library.
    THRONG_ERROR_VERSION,
    /// A bug in throng. Destroy the objects that the call was changing.
    THRONG_ERROR_INTERNAL,
}
