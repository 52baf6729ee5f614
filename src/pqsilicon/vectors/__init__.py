"""Test vectors: ACVP and .rsp readers and writers, the NIST DRBG, and built-in known answers."""
