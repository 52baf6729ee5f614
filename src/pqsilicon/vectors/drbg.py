"""The AES-256 CTR DRBG of NIST's known-answer programs (SP 800-90A, no derivation function)."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

SEED_BYTES = 48


class Drbg:
    """Its output depends on how the draws are split. The default seed gives the records' seeds."""

    def __init__(self, seed: bytes = bytes(range(SEED_BYTES))) -> None:
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def draw(self, size: int) -> bytes:
        data = self._stream(size)
        self._update(bytes(SEED_BYTES))
        return data

    def _stream(self, size: int) -> bytes:
        first = ((self._counter + 1) % (1 << 128)).to_bytes(16, "big")
        self._counter += -(-size // 16)
        return Cipher(algorithms.AES(self._key), modes.CTR(first)).encryptor().update(bytes(size))

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._stream(SEED_BYTES), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:], "big")
