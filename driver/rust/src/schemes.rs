use std::ffi::CStr;

use crate::error::{check, Error};
use crate::ffi::{self, Role};
use crate::{Device, Secret, Slot};

/// The bytes of a shared secret.
pub const SECRET_BYTES: usize = 32;

/// A key-encapsulation set, with the bytes of its public key, private key and ciphertext.
#[derive(Clone, Copy, Debug)]
pub struct Kem<const PK: usize, const SK: usize, const CT: usize>(&'static CStr);

/// A signature set, with the bytes of its public key, private key and signature. A size is
/// 0 if it varies or the set has no such field, and then only `verify` works.
#[derive(Clone, Copy, Debug)]
pub struct Dsa<const PK: usize, const SK: usize, const SIG: usize>(&'static CStr);

// A constant for each set, which `pqsilicon export` writes.
include!("sets.rs");

fn keypair<const PK: usize, const SK: usize>(
    device: &mut Device,
    set: &CStr,
) -> Result<([u8; PK], Secret<SK>), Error> {
    let raw = device.sized(set, &[(Role::PublicKey, PK), (Role::PrivateKey, SK)])?;
    let (mut public, mut private) = ([0; PK], Secret::zeroed());
    // SAFETY: both buffers have the sizes that the driver has just given.
    check(unsafe {
        ffi::pqs_keypair(raw, set.as_ptr(), public.as_mut_ptr(), private.as_mut_ptr())
    })?;
    Ok((public, private))
}

impl<const PK: usize, const SK: usize, const CT: usize> Kem<PK, SK, CT> {
    /// Any set of the driver's catalogue. With the wrong sizes, every call is unsupported.
    #[must_use]
    pub const fn named(set: &'static CStr) -> Self {
        Self(set)
    }

    /// A new public key and its private key.
    ///
    /// # Errors
    /// If the device lacks the operation, or fails.
    pub fn keypair(self, device: &mut Device) -> Result<([u8; PK], Secret<SK>), Error> {
        keypair(device, self.0)
    }

    /// The key slot with that number, from 1, for a key of this set.
    #[must_use]
    pub const fn slot(self, number: u8) -> Slot<Self, PK> {
        Slot::new(self.0, number)
    }

    /// A ciphertext and its new shared secret. A key of zeros passes the standard's check, and
    /// anyone can then read the secret.
    ///
    /// # Errors
    /// Also [`Error::BadKey`].
    pub fn encapsulate(
        self,
        device: &mut Device,
        public: &[u8; PK],
    ) -> Result<([u8; CT], Secret<SECRET_BYTES>), Error> {
        let raw = self.sized(device, Role::PublicKey, PK)?;
        let (mut ciphertext, mut secret) = ([0; CT], Secret::zeroed());
        let (ct, ss) = (ciphertext.as_mut_ptr(), secret.as_mut_ptr());
        // SAFETY: all three buffers have the sizes that the driver has just given.
        check(unsafe { ffi::pqs_encaps(raw, self.0.as_ptr(), ct, ss, public.as_ptr()) })?;
        Ok((ciphertext, secret))
    }

    /// The shared secret. As the standard demands, a forged ciphertext gives a random one.
    ///
    /// # Errors
    /// Also [`Error::BadKey`].
    pub fn decapsulate(
        self,
        device: &mut Device,
        private: &Secret<SK>,
        ciphertext: &[u8; CT],
    ) -> Result<Secret<SECRET_BYTES>, Error> {
        let raw = self.sized(device, Role::PrivateKey, SK)?;
        let mut secret = Secret::zeroed();
        let (ct, sk) = (ciphertext.as_ptr(), private.expose().as_ptr());
        // SAFETY: all three buffers have the sizes that the driver has just given.
        check(unsafe { ffi::pqs_decaps(raw, self.0.as_ptr(), secret.as_mut_ptr(), ct, sk) })?;
        Ok(secret)
    }

    fn sized(self, device: &mut Device, key: Role, size: usize) -> Result<*mut ffi::Device, Error> {
        device.sized(
            self.0,
            &[
                (key, size),
                (Role::Ciphertext, CT),
                (Role::SharedSecret, SECRET_BYTES),
            ],
        )
    }
}

impl<const PK: usize, const SK: usize, const SIG: usize> Dsa<PK, SK, SIG> {
    /// Any set of the driver's catalogue. With the wrong sizes, every call is unsupported.
    #[must_use]
    pub const fn named(set: &'static CStr) -> Self {
        Self(set)
    }

    /// A new public key and its private key.
    ///
    /// # Errors
    /// If the device lacks the operation, or fails.
    pub fn keypair(self, device: &mut Device) -> Result<([u8; PK], Secret<SK>), Error> {
        keypair(device, self.0)
    }

    /// The key slot with that number, from 1, for a key of this set.
    #[must_use]
    pub const fn slot(self, number: u8) -> Slot<Self, PK> {
        Slot::new(self.0, number)
    }

    /// A detached signature, hedged where the scheme takes randomness.
    ///
    /// # Errors
    /// Also if the context has more than 255 bytes, or the set has none.
    pub fn sign(
        self,
        device: &mut Device,
        private: &Secret<SK>,
        message: &[u8],
        context: &[u8],
    ) -> Result<[u8; SIG], Error> {
        let raw = device.sized(self.0, &[(Role::PrivateKey, SK), (Role::Signature, SIG)])?;
        let mut signature = [0; SIG];
        let (set, sig, sk) = (
            self.0.as_ptr(),
            signature.as_mut_ptr(),
            private.expose().as_ptr(),
        );
        let (m, ctx) = (message.as_ptr(), context.as_ptr());
        // SAFETY: the slices go with their lengths, and the arrays have the driver's sizes.
        check(unsafe { ffi::pqs_sign(raw, set, sig, m, message.len(), ctx, context.len(), sk) })?;
        Ok(signature)
    }

    /// `Ok` only if the core accepts the signature, which may have any length. Anyone can sign
    /// for a blank key, such as one from erased flash.
    ///
    /// # Errors
    /// [`Error::Rejected`], or that of a device that could give no verdict.
    pub fn verify(
        self,
        device: &mut Device,
        public: &[u8; PK],
        message: &[u8],
        context: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        let raw = device.sized(self.0, &[(Role::PublicKey, PK)])?;
        let (set, sig, pk) = (self.0.as_ptr(), signature.as_ptr(), public.as_ptr());
        let (m, ctx) = (message.as_ptr(), context.as_ptr());
        // SAFETY: the slices go with their lengths, and the key has the driver's size.
        match unsafe {
            ffi::pqs_verify(
                raw,
                set,
                sig,
                signature.len(),
                m,
                message.len(),
                ctx,
                context.len(),
                pk,
            )
        } {
            ffi::INPUT_SHORT | ffi::INPUT_LONG => Err(Error::Rejected),
            code => check(code),
        }
    }
}
