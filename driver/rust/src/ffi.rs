//! The calls of `pqs.h` and `linux/pqs_linux.h` that this crate uses.

use std::ffi::{c_char, c_int, c_void};

pub const REJECT: c_int = 1;
pub const INPUT_SHORT: c_int = 3;
pub const INPUT_LONG: c_int = 4;
pub const BAD_PUBLIC_KEY: c_int = 5;
pub const BAD_PRIVATE_KEY: c_int = 6;
pub const SLOT_EMPTY: c_int = 9;
pub const SLOT_MISMATCH: c_int = 10;
pub const SLOT_LOCKED: c_int = 11;
pub const SLOT_FORBIDDEN: c_int = 12;
pub const SELF_TEST_FAILED: c_int = 13;
pub const FAULT: c_int = 14;
pub const PORT_ABSENT: c_int = 15;
pub const ERROR_ARGUMENT: c_int = -2;
pub const ERROR_UNSUPPORTED: c_int = -3;
pub const ERROR_TIMEOUT: c_int = -6;
pub const ERROR_SYSTEM: c_int = -9;

pub const PRIVATE_SECRET: u32 = 0x0020;

/// `pqs_role`.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum Role {
    PublicKey = 2,
    PrivateKey,
    Ciphertext,
    SharedSecret,
    Signature = 8,
}

/// The start of `pqs_device`. Only the driver makes one.
#[repr(C)]
pub struct Device {
    pub timeout_us: u32,
}

extern "C" {
    pub fn pqs_sim_open(
        device: *mut *mut Device,
        command: *const *const c_char,
        memory: usize,
        slots: u32,
    ) -> c_int;
    pub fn pqs_uio_open(device: *mut *mut Device, path: *const c_char, slots: u32) -> c_int;
    pub fn pqs_tty_open(device: *mut *mut Device, path: *const c_char, slots: u32) -> c_int;
    pub fn pqs_close(device: *mut Device);
    pub fn pqs_zeroize(device: *mut Device) -> c_int;
    pub fn pqs_wipe(data: *mut c_void, size: usize);
    pub fn pqs_describe(code: c_int) -> *const c_char;
    pub fn pqs_size(device: *const Device, set: *const c_char, role: Role) -> usize;
    pub fn pqs_keypair(device: *mut Device, set: *const c_char, pk: *mut u8, sk: *mut u8) -> c_int;
    pub fn pqs_encaps(
        device: *mut Device,
        set: *const c_char,
        ct: *mut u8,
        ss: *mut u8,
        pk: *const u8,
    ) -> c_int;
    pub fn pqs_decaps(
        device: *mut Device,
        set: *const c_char,
        ss: *mut u8,
        ct: *const u8,
        sk: *const u8,
    ) -> c_int;
    pub fn pqs_sign(
        device: *mut Device,
        set: *const c_char,
        sig: *mut u8,
        m: *const u8,
        mlen: usize,
        ctx: *const u8,
        ctxlen: usize,
        sk: *const u8,
    ) -> c_int;
    pub fn pqs_verify(
        device: *mut Device,
        set: *const c_char,
        sig: *const u8,
        siglen: usize,
        m: *const u8,
        mlen: usize,
        ctx: *const u8,
        ctxlen: usize,
        pk: *const u8,
    ) -> c_int;
    pub fn pqs_key_generate(
        device: *mut Device,
        set: *const c_char,
        slot: u32,
        flags: u32,
        pk: *mut u8,
    ) -> c_int;
    pub fn pqs_key_import(
        device: *mut Device,
        set: *const c_char,
        slot: u32,
        flags: u32,
        seed: *const u8,
        size: usize,
    ) -> c_int;
    pub fn pqs_key_load(device: *mut Device, set: *const c_char, slot: u32, flags: u32) -> c_int;
    pub fn pqs_key_public(device: *mut Device, set: *const c_char, slot: u32, pk: *mut u8)
        -> c_int;
    pub fn pqs_key_decaps(
        device: *mut Device,
        set: *const c_char,
        slot: u32,
        flags: u32,
        ss: *mut u8,
        ct: *const u8,
    ) -> c_int;
    pub fn pqs_key_sign(
        device: *mut Device,
        set: *const c_char,
        slot: u32,
        flags: u32,
        sig: *mut u8,
        m: *const u8,
        mlen: usize,
        ctx: *const u8,
        ctxlen: usize,
    ) -> c_int;
    pub fn pqs_key_lock(device: *mut Device, slot: u32) -> c_int;
    pub fn pqs_key_erase(device: *mut Device, slot: u32) -> c_int;
    pub fn pqs_self_test(device: *mut Device) -> c_int;
    pub fn pqs_seed_masks(device: *mut Device, seed: *const u8) -> c_int;
}
