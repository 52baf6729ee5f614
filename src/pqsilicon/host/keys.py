"""Key files as OpenSSL 3.5 has them: SubjectPublicKeyInfo and PKCS #8, in PEM or DER (RFC 9881)."""

import base64
import binascii
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypeVar

from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from ..errors import InputError
from ..files import MAX_SMALL_BYTES, read_bytes, read_text
from ..schemes import known_sets, match_name
from .roles import Role, size_of


@dataclass(frozen=True)
class _Kind:
    oid: str
    seed_size: int | None
    """None where a private key is its bytes alone, with no choice of forms."""


_NIST = "2.16.840.1.101.3.4"
_KINDS = {
    **{f"ML-KEM-{n}": _Kind(f"{_NIST}.4.{i}", 64) for i, n in enumerate((512, 768, 1024), 1)},
    **{f"ML-DSA-{n}": _Kind(f"{_NIST}.3.{i}", 32) for i, n in enumerate((44, 65, 87), 17)},
    **{
        f"SLH-DSA-SHAKE-{n}": _Kind(f"{_NIST}.3.{i}", None)
        for i, n in enumerate(("128s", "128f", "192s", "192f", "256s", "256f"), 26)
    },
}
_PUBLIC, _PRIVATE = "PUBLIC KEY", "PRIVATE KEY"
_ADVICE = {
    "ENCRYPTED PRIVATE KEY": "it is encrypted; decrypt it with openssl pkey -in FILE -out KEY",
    "CERTIFICATE": "it is a certificate; get its key with openssl x509 -in FILE -pubkey -noout",
    _PRIVATE: "it is a private key; get its public key with openssl pkey -in FILE -pubout",
    _PUBLIC: "it is a public key, and this needs the private one",
}
_ARMOUR = re.compile(r"-----(BEGIN|END) ([A-Z0-9 ]{1,40})-----")

T = TypeVar("T")


@asn1.sequence
class _Algorithm:
    oid: ObjectIdentifier
    parameters: asn1.Null | ObjectIdentifier | None  # only other algorithms have any


@asn1.sequence
class _PublicInfo:
    algorithm: _Algorithm
    key: asn1.BitString


@asn1.sequence
class _Attribute:
    oid: ObjectIdentifier
    values: asn1.TLV


@asn1.sequence
class _PrivateInfo:
    version: int
    algorithm: _Algorithm
    key: bytes
    attributes: Annotated[asn1.SetOf[_Attribute] | None, asn1.Implicit(0)]
    public: Annotated[asn1.BitString | None, asn1.Implicit(1)]


@asn1.sequence
class _Encrypted:
    algorithm: asn1.TLV
    data: bytes


@asn1.sequence
class _Both:
    seed: bytes
    expanded: bytes


@dataclass(frozen=True)
class PublicKey:
    set: str
    key: bytes


@dataclass(frozen=True)
class PrivateKey:
    """It has a seed, the expanded key, or both."""

    set: str
    seed: bytes | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)


def keyed_set(name: str) -> str:
    """The set's standard name, if its keys have a file format."""
    if found := match_name(name, _KINDS):
        return found
    choice = ", ".join(name for name in _KINDS if name in known_sets())
    raise InputError(f"there is no key file format for {name!r}; there is for {choice}")


def encode_public(key: PublicKey, *, der: bool = False) -> bytes:
    info = _PublicInfo(algorithm=_algorithm(key.set), key=asn1.BitString(key.key, 0))
    return _armoured(asn1.encode_der(info), _PUBLIC, der)


def encode_private(key: PrivateKey, *, der: bool = False) -> bytes:
    """The seed form where the key has a seed and the scheme has that form."""
    if _KINDS[keyed_set(key.set)].seed_size is None:
        inner = key.expanded or b""
    elif key.seed is not None:
        inner = b"\x80" + asn1.encode_der(key.seed)[1:]
    else:
        inner = asn1.encode_der(key.expanded)
    algorithm = _algorithm(key.set)
    info = _PrivateInfo(version=0, algorithm=algorithm, key=inner, attributes=None, public=None)
    return _armoured(asn1.encode_der(info), _PRIVATE, der)


def read_public(path: Path) -> PublicKey:
    info = _decode(path, _PublicInfo, _der(path, _PUBLIC), "SubjectPublicKeyInfo")
    name = _set_of(path, info.algorithm)
    if info.key.padding_bits():
        raise InputError(f"{path}: the public key is not whole bytes")
    return PublicKey(name, _sized(path, name, Role.PUBLIC_KEY, info.key.as_bytes()))


def read_private(path: Path) -> PrivateKey:
    info = _decode(path, _PrivateInfo, _der(path, _PRIVATE), "PKCS #8")
    if info.version not in (0, 1):
        raise InputError(f"{path}: its PKCS #8 version is neither 0 nor 1")
    name, inner = _set_of(path, info.algorithm), info.key
    seed_size = _KINDS[name].seed_size
    seed: bytes | None = None
    expanded: bytes | None = None
    if seed_size is None:
        expanded = inner
    elif inner.startswith(b"\x80"):
        seed = _decode(path, bytes, b"\x04" + inner[1:], "a seed")
    elif inner.startswith(b"\x04"):
        expanded = _decode(path, bytes, inner, "an expanded key")
    else:
        both = _decode(path, _Both, inner, "a seed, an expanded key or both")
        seed, expanded = both.seed, both.expanded
    if seed is not None and len(seed) != seed_size:
        raise InputError(f"{path}: the seed has {len(seed)} bytes, and {name}'s has {seed_size}")
    if expanded is not None:
        _sized(path, name, Role.PRIVATE_KEY, expanded)
    return PrivateKey(name, seed, expanded)


def holds_key(path: Path) -> bool:
    """Whether the file looks like a key, of any algorithm."""
    try:
        data = read_bytes(path, MAX_SMALL_BYTES)
    except InputError:
        return False
    return b"KEY-----" in data.replace(b"\0", b"") or _der_label(data) is not None


def _algorithm(name: str) -> _Algorithm:
    return _Algorithm(oid=ObjectIdentifier(_KINDS[keyed_set(name)].oid), parameters=None)


def _armoured(data: bytes, label: str, der: bool) -> bytes:
    body = textwrap.fill(base64.b64encode(data).decode(), 64)
    return data if der else f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()


def _der_label(data: bytes) -> str | None:
    shapes = {_PUBLIC: _PublicInfo, _PRIVATE: _PrivateInfo, "ENCRYPTED PRIVATE KEY": _Encrypted}
    for label, shape in shapes.items():
        try:
            asn1.decode_der(shape, data)
        except ValueError:
            continue
        return label
    return None


def _der(path: Path, wanted: str) -> bytes:
    """The file's DER, or that of its one PEM block with the label. Other text is passed over."""
    data = read_bytes(path, MAX_SMALL_BYTES)
    if b"-----BEGIN " not in data.replace(b"\0", b""):
        if not data.startswith(b"\x30"):
            cause = "it is neither PEM, with a -----BEGIN line, nor DER" if data else "it is empty"
            raise InputError(f"{path}: {cause}")
        if (label := _der_label(data)) not in (wanted, None):
            raise InputError(f"{path}: {_ADVICE[label]}")
        return data

    # As in a JSON string or an environment variable, line ends may be spelt out.
    text = re.sub(r"\\r|\\n", " ", read_text(path)).replace("\\/", "/")
    marks = list(_ARMOUR.finditer(text))
    blocks = []
    for begin, end in zip(marks, [*marks[1:], None], strict=False):
        if begin.groups() == ("BEGIN", wanted):
            place = f"{path}: line {text.count(chr(10), 0, begin.start()) + 1}"
            if end is None or end.groups() != ("END", wanted):
                raise InputError(f"{place}: the block has no -----END {wanted}----- line")
            try:
                body = "".join(text[begin.end() : end.start()].split())
                blocks.append(base64.b64decode(body, validate=True))
            except (binascii.Error, ValueError):
                raise InputError(f"{place}: the block is damaged: it is not base64") from None
    if len(set(blocks)) > 1:
        raise InputError(f"{path}: it holds {len(blocks)} keys; keep one")
    if not blocks:
        advice = (_ADVICE[mark[2]] for mark in marks if mark[2] in _ADVICE and mark[2] != wanted)
        raise InputError(f"{path}: {next(advice, f'it has no -----BEGIN {wanted}----- line')}")
    return blocks[0]


def _decode(path: Path, shape: type[T], data: bytes, what: str) -> T:
    try:
        return asn1.decode_der(shape, data)
    except ValueError:
        raise InputError(f"{path}: the key is damaged or cut short: expected {what}") from None


def _set_of(path: Path, algorithm: _Algorithm) -> str:
    oid = algorithm.oid.dotted_string
    name = next((name for name, kind in _KINDS.items() if kind.oid == oid), None)
    if name is None:
        raise InputError(f"{path}: its algorithm, {oid}, is not ML-KEM, ML-DSA or SLH-DSA-SHAKE")
    if algorithm.parameters is not None:
        raise InputError(f"{path}: its algorithm has parameters, which {name} forbids")
    return name


def _sized(path: Path, name: str, role: Role, key: bytes) -> bytes:
    size = size_of(known_sets()[name], role) if name in known_sets() else None
    if size not in (None, len(key)):
        raise InputError(f"{path}: the key has {len(key):,} bytes, and {name}'s has {size:,}")
    return key
