use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;
use std::time::Duration;

use crate::error::{check, Error};
use crate::ffi::{self, Role};

const SIMULATED_MEMORY: usize = 1 << 28;

/// An open element, cluster or register port. Dropping it wipes the hardware, but for its key slots.
///
/// No back end lets the hardware reach a buffer itself, so it never holds an address of Rust's memory.
#[derive(Debug)]
pub struct Device(*mut ffi::Device);

// SAFETY: the driver keeps all its state in the device, and `&mut self` serialises the calls.
unsafe impl Send for Device {}

fn c_path(path: &Path) -> Result<CString, Error> {
    CString::new(path.as_os_str().as_bytes()).map_err(|_| Error::Driver(ffi::ERROR_ARGUMENT))
}

impl Device {
    /// Opens a Linux UIO device, such as `/dev/uio0`.
    ///
    /// # Errors
    /// If it cannot be opened, is in use, or holds no design of the catalogue.
    pub fn uio(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, mut raw) = (c_path(path.as_ref())?, ptr::null_mut());
        // SAFETY: `path` is a C string that outlives the call.
        check(unsafe { ffi::pqs_uio_open(&raw mut raw, path.as_ptr(), 1) })?;
        Ok(Self(raw))
    }

    /// Opens a board's serial port, such as `/dev/ttyUSB0`, or `/dev/ttyUSB0@115200` with a rate.
    ///
    /// # Errors
    /// If it cannot be opened, is in use, gets no answer, or holds no design of the catalogue.
    pub fn serial(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, mut raw) = (c_path(path.as_ref())?, ptr::null_mut());
        // SAFETY: `path` is a C string that outlives the call.
        check(unsafe { ffi::pqs_tty_open(&raw mut raw, path.as_ptr(), 1) })?;
        Ok(Self(raw))
    }

    /// Starts the program that `pqsilicon simulator` names. It is for development, not for
    /// guarding keys.
    ///
    /// # Errors
    /// If it cannot be started, or holds no design of the catalogue.
    pub fn simulator(program: impl AsRef<Path>) -> Result<Self, Error> {
        let (program, mut raw) = (c_path(program.as_ref())?, ptr::null_mut());
        let command = [program.as_ptr(), ptr::null()];
        // SAFETY: `command` is a null-terminated list of C strings that outlive the call.
        check(unsafe { ffi::pqs_sim_open(&raw mut raw, command.as_ptr(), SIMULATED_MEMORY, 1) })?;
        Ok(Self(raw))
    }

    /// How long a job may take: 5 s at first, and 71 minutes at most.
    pub fn set_timeout(&mut self, timeout: Duration) {
        // SAFETY: the device is open, and `pqs.h` lets its user change this field.
        unsafe { (*self.0).timeout_us = timeout.as_micros().try_into().unwrap_or(u32::MAX) };
    }

    /// Wipes the cores and the driver's memory, as every call with a secret does by itself. It
    /// also empties the key slots, and brings a device back whose wipe timed out.
    ///
    /// # Errors
    /// If the hardware does not finish the wipe.
    pub fn zeroize(&mut self) -> Result<(), Error> {
        // SAFETY: the device is open.
        check(unsafe { ffi::pqs_zeroize(self.0) })
    }

    /// Until a reset, the key slot can then be used, but neither filled nor erased.
    ///
    /// # Errors
    /// If the device has no such slot.
    pub fn lock_slot(&mut self, number: u8) -> Result<(), Error> {
        // SAFETY: the device is open.
        check(unsafe { ffi::pqs_key_lock(self.0, number.into()) })
    }

    /// Empties the key slot.
    ///
    /// # Errors
    /// Also [`Error::SlotLocked`].
    pub fn erase_slot(&mut self, number: u8) -> Result<(), Error> {
        // SAFETY: the device is open.
        check(unsafe { ffi::pqs_key_erase(self.0, number.into()) })
    }

    /// Has the core run its own known answers.
    ///
    /// # Errors
    /// Also [`Error::SelfTestFailed`].
    pub fn self_test(&mut self) -> Result<(), Error> {
        // SAFETY: the device is open.
        check(unsafe { ffi::pqs_self_test(self.0) })
    }

    /// Adds to the seed of each masked core, which opening the device has given a first one.
    ///
    /// # Errors
    /// Also [`Error::Unsupported`], if no core is masked.
    pub fn seed_masks(&mut self, seed: &[u8; 32]) -> Result<(), Error> {
        // SAFETY: the device is open, and the driver reads 32 bytes.
        check(unsafe { ffi::pqs_seed_masks(self.0, seed.as_ptr()) })
    }

    /// The driver's handle, if the set's fields have these sizes. The calls rely on that.
    pub(crate) fn sized(
        &mut self,
        set: &CStr,
        sizes: &[(Role, usize)],
    ) -> Result<*mut ffi::Device, Error> {
        for &(role, size) in sizes {
            // SAFETY: the device is open, and `set` is a C string.
            if unsafe { ffi::pqs_size(self.0, set.as_ptr(), role) } != size {
                return Err(Error::Unsupported);
            }
        }
        Ok(self.0)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the device is open, and nothing uses it after this.
        unsafe { ffi::pqs_close(self.0) };
    }
}
