use std::ffi::{c_int, CStr};
use std::{fmt, io};

use crate::ffi;

/// Why a call failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not valid.
    Rejected,
    /// A key fails the standard's check.
    BadKey,
    /// The device lacks the set or the operation, or the set has other sizes than the type.
    Unsupported,
    /// The hardware did not finish in time.
    Timeout,
    /// The operating system refused.
    System(io::Error),
    /// Any other code of `pqs.h`.
    Driver(i32),
    /// The key slot holds no key.
    SlotEmpty,
    /// The key slot holds a key of another set.
    SlotMismatch,
    /// The key slot is locked until a reset.
    SlotLocked,
    /// The key slot's limits forbid this use.
    SlotForbidden,
    /// A self-test failed, and the core needs a reset.
    SelfTestFailed,
    /// The core found a fault, and needs a reset.
    Fault,
    /// That channel of the private port is not connected.
    PortAbsent,
}

pub(crate) fn check(code: c_int) -> Result<(), Error> {
    Err(match code {
        0 => return Ok(()),
        ffi::REJECT => Error::Rejected,
        ffi::BAD_PUBLIC_KEY | ffi::BAD_PRIVATE_KEY => Error::BadKey,
        ffi::ERROR_UNSUPPORTED => Error::Unsupported,
        ffi::ERROR_TIMEOUT => Error::Timeout,
        ffi::ERROR_SYSTEM => Error::System(io::Error::last_os_error()),
        ffi::SLOT_EMPTY => Error::SlotEmpty,
        ffi::SLOT_MISMATCH => Error::SlotMismatch,
        ffi::SLOT_LOCKED => Error::SlotLocked,
        ffi::SLOT_FORBIDDEN => Error::SlotForbidden,
        ffi::SELF_TEST_FAILED => Error::SelfTestFailed,
        ffi::FAULT => Error::Fault,
        ffi::PORT_ABSENT => Error::PortAbsent,
        other => Error::Driver(other),
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = match self {
            Self::Rejected => ffi::REJECT,
            Self::BadKey => return f.write_str("a key fails the standard's check"),
            Self::Unsupported => ffi::ERROR_UNSUPPORTED,
            Self::Timeout => ffi::ERROR_TIMEOUT,
            Self::System(cause) => return cause.fmt(f),
            Self::Driver(code) => *code,
            Self::SlotEmpty => ffi::SLOT_EMPTY,
            Self::SlotMismatch => ffi::SLOT_MISMATCH,
            Self::SlotLocked => ffi::SLOT_LOCKED,
            Self::SlotForbidden => ffi::SLOT_FORBIDDEN,
            Self::SelfTestFailed => ffi::SELF_TEST_FAILED,
            Self::Fault => ffi::FAULT,
            Self::PortAbsent => ffi::PORT_ABSENT,
        };
        // SAFETY: for every code, the driver returns a string literal.
        let text = unsafe { CStr::from_ptr(ffi::pqs_describe(code)) };
        f.write_str(&text.to_string_lossy())
    }
}

impl std::error::Error for Error {}
