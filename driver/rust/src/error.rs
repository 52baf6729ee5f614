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
}

pub(crate) fn check(code: c_int) -> Result<(), Error> {
    Err(match code {
        0 => return Ok(()),
        ffi::REJECT => Error::Rejected,
        ffi::BAD_PUBLIC_KEY | ffi::BAD_PRIVATE_KEY => Error::BadKey,
        ffi::ERROR_UNSUPPORTED => Error::Unsupported,
        ffi::ERROR_TIMEOUT => Error::Timeout,
        ffi::ERROR_SYSTEM => Error::System(io::Error::last_os_error()),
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
        };
        // SAFETY: for every code, the driver returns a string literal.
        let text = unsafe { CStr::from_ptr(ffi::pqs_describe(code)) };
        f.write_str(&text.to_string_lossy())
    }
}

impl std::error::Error for Error {}
