use std::ffi::CStr;
use std::marker::PhantomData;
use std::ops::BitOr;
use std::ptr;

use crate::error::{check, Error};
use crate::ffi::{self, Role};
use crate::{Device, Dsa, Kem, Secret, SECRET_BYTES};

/// Options of a job on a key slot, joined with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeyFlags(u32);

impl KeyFlags {
    /// No option and no limit.
    pub const NONE: Self = Self(0);
    /// The job's randomness comes from the private port.
    pub const PRIVATE_RANDOM: Self = Self(0x0010);
    /// A limit: [`Slot::public_key`] is refused.
    pub const NO_PUBLIC: Self = Self(0x0100);
    /// A limit: a shared secret leaves only through the private port, and signing needs
    /// [`Self::PRIVATE_RANDOM`].
    pub const PRIVATE_ONLY: Self = Self(0x0200);
    /// A limit: the key signs whole messages only.
    pub const PURE_ONLY: Self = Self(0x0400);
}

impl BitOr for KeyFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A key of the set `Set` that stays in the core. Filling the slot replaces what it holds, unless
/// it is locked.
#[derive(Clone, Copy, Debug)]
pub struct Slot<Set, const PK: usize> {
    name: &'static CStr,
    number: u32,
    set: PhantomData<Set>,
}

impl<Set, const PK: usize> Slot<Set, PK> {
    pub(crate) const fn new(name: &'static CStr, number: u8) -> Self {
        Self {
            name,
            number: number as u32,
            set: PhantomData,
        }
    }

    /// Fills the slot with a new key, and gives its public key.
    ///
    /// # Errors
    /// Also [`Error::SlotLocked`] and [`Error::PortAbsent`].
    pub fn generate(self, device: &mut Device, flags: KeyFlags) -> Result<[u8; PK], Error> {
        let raw = device.sized(self.name, &[(Role::PublicKey, PK)])?;
        let (set, mut public) = (self.name.as_ptr(), [0; PK]);
        let pk = public.as_mut_ptr();
        // SAFETY: the buffer has the size that the driver has just given.
        check(unsafe { ffi::pqs_key_generate(raw, set, self.number, flags.0, pk) })?;
        Ok(public)
    }

    /// Fills the slot with a seed. ML-KEM's is d and then z.
    ///
    /// # Errors
    /// Also [`Error::SlotLocked`], and if the seed has another size than the set's.
    pub fn import(self, device: &mut Device, seed: &[u8], flags: KeyFlags) -> Result<(), Error> {
        let (raw, set) = (device.sized(self.name, &[])?, self.name.as_ptr());
        let (data, size) = (seed.as_ptr(), seed.len());
        // SAFETY: the slice goes with its length.
        check(unsafe { ffi::pqs_key_import(raw, set, self.number, flags.0, data, size) })
    }

    /// Fills the slot with a seed from the private port.
    ///
    /// # Errors
    /// Also [`Error::SlotLocked`] and [`Error::PortAbsent`].
    pub fn load(self, device: &mut Device, flags: KeyFlags) -> Result<(), Error> {
        let (raw, set) = (device.sized(self.name, &[])?, self.name.as_ptr());
        // SAFETY: the device is open, and `set` is a C string.
        check(unsafe { ffi::pqs_key_load(raw, set, self.number, flags.0) })
    }

    /// The public key.
    ///
    /// # Errors
    /// Also [`Error::SlotEmpty`], [`Error::SlotMismatch`] and [`Error::SlotForbidden`].
    pub fn public_key(self, device: &mut Device) -> Result<[u8; PK], Error> {
        let raw = device.sized(self.name, &[(Role::PublicKey, PK)])?;
        let (set, mut public) = (self.name.as_ptr(), [0; PK]);
        // SAFETY: the buffer has the size that the driver has just given.
        check(unsafe { ffi::pqs_key_public(raw, set, self.number, public.as_mut_ptr()) })?;
        Ok(public)
    }
}

impl<const PK: usize, const SK: usize, const CT: usize> Slot<Kem<PK, SK, CT>, PK> {
    /// The shared secret.
    ///
    /// # Errors
    /// Those of [`Self::public_key`].
    pub fn decapsulate(
        self,
        device: &mut Device,
        ciphertext: &[u8; CT],
    ) -> Result<Secret<SECRET_BYTES>, Error> {
        let sizes = [(Role::Ciphertext, CT), (Role::SharedSecret, SECRET_BYTES)];
        let (raw, set) = (device.sized(self.name, &sizes)?, self.name.as_ptr());
        let mut secret = Secret::zeroed();
        let (ss, ct) = (secret.as_mut_ptr(), ciphertext.as_ptr());
        // SAFETY: both buffers have the sizes that the driver has just given.
        check(unsafe { ffi::pqs_key_decaps(raw, set, self.number, 0, ss, ct) })?;
        Ok(secret)
    }

    /// Sends the shared secret through the private port.
    ///
    /// # Errors
    /// Also [`Error::PortAbsent`].
    pub fn decapsulate_to_port(
        self,
        device: &mut Device,
        ciphertext: &[u8; CT],
    ) -> Result<(), Error> {
        let raw = device.sized(self.name, &[(Role::Ciphertext, CT)])?;
        let (set, ss, ct) = (self.name.as_ptr(), ptr::null_mut(), ciphertext.as_ptr());
        // SAFETY: the ciphertext has the driver's size, and with this flag `ss` is not used.
        check(unsafe { ffi::pqs_key_decaps(raw, set, self.number, ffi::PRIVATE_SECRET, ss, ct) })
    }
}

impl<const PK: usize, const SK: usize, const SIG: usize> Slot<Dsa<PK, SK, SIG>, PK> {
    /// A detached signature.
    ///
    /// # Errors
    /// Those of [`Self::public_key`], and [`Error::PortAbsent`].
    pub fn sign(
        self,
        device: &mut Device,
        message: &[u8],
        context: &[u8],
        flags: KeyFlags,
    ) -> Result<[u8; SIG], Error> {
        let raw = device.sized(self.name, &[(Role::Signature, SIG)])?;
        let mut signature = [0; SIG];
        let (set, slot, sig) = (self.name.as_ptr(), self.number, signature.as_mut_ptr());
        let (m, mlen) = (message.as_ptr(), message.len());
        let (ctx, ctxlen) = (context.as_ptr(), context.len());
        // SAFETY: the slices go with their lengths, and the signature has the driver's size.
        check(unsafe { ffi::pqs_key_sign(raw, set, slot, flags.0, sig, m, mlen, ctx, ctxlen) })?;
        Ok(signature)
    }
}
