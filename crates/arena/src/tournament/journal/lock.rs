//! A lock that keeps a second writer away from a file, and lets anyone read it.

use std::fs::{File, TryLockError};

#[cfg(not(windows))]
pub(super) fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Windows lets nobody else read the bytes that are locked, so this locks one far beyond the file's end.
#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library locks only whole files")]
pub(super) fn try_lock(file: &File) -> Result<(), TryLockError> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::LockFile;

    let [offset_low, offset_high, length_low, length_high] = [0, u32::MAX / 2, 1, 0];
    // SAFETY: the handle is open for as long as `file` is borrowed, and the other arguments are only numbers.
    if unsafe { LockFile(file.as_raw_handle(), offset_low, offset_high, length_low, length_high) } != 0 {
        return Ok(());
    }
    let error = std::io::Error::last_os_error();
    let is_held = error.raw_os_error() == Some(ERROR_LOCK_VIOLATION.cast_signed());
    Err(if is_held { TryLockError::WouldBlock } else { TryLockError::Error(error) })
}
