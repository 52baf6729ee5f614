//! Needs the catalogue of `vault`, and its simulator's path in `PQS_VAULT`.

use pqsilicon::{Device, Error, KeyFlags, ML_DSA_44, ML_KEM_512, ML_KEM_768};

#[test]
#[ignore = "it needs a core with key slots"]
fn keys_stay_in_their_slots() -> Result<(), Error> {
    let path = std::env::var_os("PQS_VAULT").expect("a simulator's path");
    let device = &mut Device::simulator(path)?;
    let (kem, signer) = (ML_KEM_512.slot(1), ML_DSA_44.slot(8));
    assert!(matches!(kem.public_key(device), Err(Error::SlotEmpty)));
    assert!(matches!(
        kem.load(device, KeyFlags::NONE),
        Err(Error::PortAbsent)
    ));
    device.self_test()?;

    kem.import(device, &[7; 64], KeyFlags::NONE)?;
    let verifier = signer.generate(device, KeyFlags::NO_PUBLIC | KeyFlags::PURE_ONLY)?;
    let public = kem.public_key(device)?;
    let (ciphertext, secret) = ML_KEM_512.encapsulate(device, &public)?;
    assert_eq!(kem.decapsulate(device, &ciphertext)?, secret);
    let signature = signer.sign(device, b"challenge", b"app", KeyFlags::NONE)?;
    ML_DSA_44.verify(device, &verifier, b"challenge", b"app", &signature)?;

    assert!(matches!(
        kem.decapsulate_to_port(device, &ciphertext),
        Err(Error::PortAbsent)
    ));
    assert!(matches!(
        signer.public_key(device),
        Err(Error::SlotForbidden)
    ));
    assert!(matches!(
        ML_KEM_768.slot(1).public_key(device),
        Err(Error::SlotMismatch)
    ));
    device.lock_slot(1)?;
    assert!(matches!(device.erase_slot(1), Err(Error::SlotLocked)));
    device.erase_slot(8)?;
    assert!(matches!(signer.public_key(device), Err(Error::SlotEmpty)));
    Ok(())
}
