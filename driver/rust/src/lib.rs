//! Post-quantum cryptography on a pqsilicon element or cluster, with key sizes in the types.
//!
//! ```no_run
//! use pqsilicon::{Device, ML_KEM_768};
//!
//! let mut device = Device::uio("/dev/uio0")?;
//! let (public, private) = ML_KEM_768.keypair(&mut device)?;
//! let (ciphertext, secret) = ML_KEM_768.encapsulate(&mut device, &public)?;
//! assert_eq!(ML_KEM_768.decapsulate(&mut device, &private, &ciphertext)?, secret);
//! # Ok::<(), pqsilicon::Error>(())
//! ```
//!
//! A key of another size does not compile:
//!
//! ```compile_fail
//! use pqsilicon::{Device, ML_KEM_512, ML_KEM_768};
//!
//! let mut device = Device::uio("/dev/uio0")?;
//! let (public, _) = ML_KEM_512.keypair(&mut device)?;
//! ML_KEM_768.encapsulate(&mut device, &public)?;
//! # Ok::<(), pqsilicon::Error>(())
//! ```

mod device;
mod error;
mod ffi;
mod schemes;
mod secret;
mod slots;

pub use device::Device;
pub use error::Error;
pub use schemes::*;
pub use secret::Secret;
pub use slots::{KeyFlags, Slot};
