"""Key files, both ways against OpenSSL 3.5."""

import base64
import gzip
import os
import stat
import subprocess

import pytest
from cryptography.hazmat import asn1
from hypothesis import given, settings
from hypothesis import strategies as st

from pqsilicon import InputError
from pqsilicon.host import KeyFiles, keys, outputs
from pqsilicon.io import guard
from pqsilicon.model import Job
from pqsilicon.schemes import slhdsa
from pqsilicon.schemes.mldsa import reference as mldsa_reference
from pqsilicon.schemes.mlkem import suite as mlkem
from pqsilicon.schemes.slhdsa import reference as slhdsa_reference
from pqsilicon.tools import install
from support import cli, extending

FORMS = ("seed-only", "priv-only", "bare-seed", "bare-priv", "oqskeypair", "seed-priv")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def openssl(command):
    done = subprocess.run(
        [install.openssl().path, *command.split()], capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def their_keys(name):
    """Writes pub.pem and pub.der, and gives the private key's files in every form."""
    openssl(f"genpkey -algorithm {name} -out key.pem")
    for kind in ("pem", "der"):
        openssl(f"pkey -in key.pem -pubout -outform {kind} -out pub.{kind}")
        for form in FORMS:
            choice = f"-provparam {name[:6].lower()}.output_formats={form}"
            openssl(f"pkey -in key.pem {choice} -outform {kind} -out {form}.{kind}")
    return [f"{form}.{kind}" for form in FORMS for kind in ("pem", "der")]


def ours(command, status=0):
    done = cli(*command.split())
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("name", ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"])
def test_secrets_agree_with_openssl(name, here):
    files, private = KeyFiles(force=True), their_keys(name)
    openssl("pkeyutl -encap -pubin -inkey pub.pem -out ct -secret theirs")
    for key in private:
        files.decaps(here / key, here / "ct", here / "ours")
        assert (here / "ours").read_bytes() == (here / "theirs").read_bytes()
    files.keygen(name, here / "key.der", here / "pub.der")
    files.encaps(here / "pub.der", here / "ct", here / "ours")
    openssl("pkeyutl -decap -inkey key.der -in ct -secret theirs")
    assert (here / "ours").read_bytes() == (here / "theirs").read_bytes()
    assert openssl("pkey -in key.der -pubout -outform der") == (here / "pub.der").read_bytes()


@pytest.mark.parametrize("name", ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"])
def test_signatures_agree_with_openssl(name, here):
    files, private = KeyFiles(force=True), their_keys(name)
    message, signature = here / "msg", here / "sig"
    message.write_bytes(gzip.compress(b"signed as it is\r\n" * 50))
    for key in private[::2] if name == "ML-DSA-44" else private[-1:]:
        files.sign(here / key, message, signature, b"app")
        openssl(
            "pkeyutl -verify -pubin -inkey pub.pem -in msg -sigfile sig -pkeyopt context-string:app"
        )
    files.keygen(name, here / "key.pem", here / "pub.pem")
    assert openssl("pkey -in key.pem -pubout") == (here / "pub.pem").read_bytes()
    openssl("pkeyutl -sign -inkey key.pem -in msg -out sig")
    assert files.verify(here / "pub.pem", message, signature)
    assert not files.verify(here / "pub.der", message, signature)


@pytest.mark.parametrize("name", [chosen.name for chosen in slhdsa.SETS])
def test_slh_dsa_files_are_written_back_as_openssl_has_them(name, here):
    openssl(f"genpkey -algorithm {name} -out key.pem -outpubkey pub.pem")
    private, public = keys.read_private(here / "key.pem"), keys.read_public(here / "pub.pem")
    assert private.set == public.set == name and private.expanded.endswith(public.key)
    assert keys.encode_private(private) == (here / "key.pem").read_bytes()
    assert keys.encode_public(public) == (here / "pub.pem").read_bytes()


@pytest.mark.full
@pytest.mark.parametrize("size", ["SHAKE-128f", "SHAKE-192f", "SHA2-128f"])
def test_slh_dsa_signatures_agree_with_openssl(size, here):
    name, context = f"SLH-DSA-{size}", "-pkeyopt context-string:app"
    (here / "msg").write_bytes(b"signed as it is\r\n" * 50)
    openssl(f"genpkey -algorithm {name} -out theirs.pem -outpubkey theirs.pub")
    ours("sign --key theirs.pem --in msg --out sig --context app")
    openssl(f"pkeyutl -verify -pubin -inkey theirs.pub -in msg -sigfile sig {context}")
    ours(f"keygen --set {name} --out key.pem --pubout pub.pem")
    assert openssl("pkey -in key.pem -check -pubout").endswith((here / "pub.pem").read_bytes())
    openssl(f"pkeyutl -sign -inkey key.pem -in msg -out sig {context}")
    ours("verify --pub pub.pem --in msg --sig sig --context app")
    ours("verify --pub pub.pem --in msg --sig sig", status=1)


def test_a_key_exchange_on_the_command_line_loses_nothing(here):
    ours("keygen --set ml-kem-512 --out key.pem --pubout pub.pem")
    key = (here / "key.pem").read_bytes()
    assert key == openssl("pkey -in key.pem -provparam ml-kem.output_formats=seed-only")
    ours("encaps --pub pub.pem --out ct --secret a")
    ours("decaps --key key.pem --in ct --secret b")
    assert (here / "a").read_bytes() == (here / "b").read_bytes()
    assert [mode(here / name) for name in ("key.pem", "a", "b")] == [0o600] * 3

    before = {path: path.read_bytes() for path in here.iterdir()}
    for command, cause in (
        ("keygen --set ML-KEM-512 --out key.pem --pubout new", "key.pem: it is there already"),
        ("keygen --set ML-KEM-512 --out new --pubout pub.pem", "pub.pem: it is there already"),
        ("keygen --set ML-KEM-512 --out new --pubout ./new --force", "writes that file too"),
        ("keygen --set Kyber512 --out new --pubout other", "no key file format"),
        ("encaps --pub pub.pem --out key.pem --secret new", "key.pem: it holds a key"),
        ("decaps --key key.pem --in ct --secret key.pem --force", "reads that file too"),
        ("decaps --key key.pem --in a --secret new", "a: the ciphertext has 32 bytes"),
        ("sign --key key.pem --in a --out new", "key.pem: a key of ML-KEM-512 is not for sign"),
    ):
        assert cause in ours(command, 2)
    assert before == {path: path.read_bytes() for path in here.iterdir()}
    (here / "b").chmod(0o644)
    ours("decaps --key key.pem --in ct --secret b --force")
    assert mode(here / "b") == 0o600


def test_signing_on_the_command_line(here):
    (here / "msg").touch()
    ours("keygen --set ML-DSA-44 --out key.der --pubout pub.pem")
    ours("sign --key key.der --in msg --out sig --context é")
    assert "Accepted" in ours("verify --pub pub.pem --in msg --sig sig --context-hex C3A9")
    assert "Rejected" in ours("verify --pub pub.pem --in msg --sig sig", 1)


def test_a_file_that_appears_during_the_work_is_kept(here):
    files = [guard.Output(here / name, guard.Kind.SECRET) for name in "ab"]
    guard.check(files, [], force=False)
    (here / "b").write_text("someone's")
    with pytest.raises(InputError, match="b: it is there already"):
        outputs.write(files, [b"1", b"2"], force=False)
    assert os.listdir(here) == ["b"] and (here / "b").read_text() == "someone's"  # noqa: PTH208


def test_keys_that_the_core_finds_wrong(here):
    their_keys("ML-KEM-512")
    (here / "ct").write_bytes(bytes(768))
    for name, cause in (
        ("seed-priv", "not the one that its seed gives"),
        ("priv-only", "fails the"),
    ):
        data = bytearray((here / f"{name}.der").read_bytes())
        data[-40] ^= 1
        (here / "bad.der").write_bytes(data)
        with pytest.raises(InputError, match=rf"bad\.der: .*{cause}"):
            KeyFiles().decaps(here / "bad.der", here / "ct", here / "ss")
    (here / "bad.der").write_bytes((here / "pub.der").read_bytes()[:22] + b"\xff" * 800)
    with pytest.raises(InputError, match=r"bad\.der: the public key fails"):
        KeyFiles().encaps(here / "bad.der", here / "ct", here / "ss")


KEY = keys.PrivateKey("ML-DSA-44", seed=bytes(range(200, 232)))
PEM = keys.encode_private(KEY).decode()
PUBLIC = keys.encode_public(keys.PublicKey("ML-DSA-44", bytes(1312))).decode()


@pytest.mark.parametrize(
    "saved",
    [
        PEM.replace("\n", "\r\n").encode("utf-8-sig"),
        PEM.replace("\n", "\r\n").encode("utf-16"),
        PEM.replace("\n", "\r").encode(),
        PEM.replace("\n", " ").encode(),
        PEM.replace("\n", "\\n").encode(),
        PEM.replace("\n", " \xa0\n\n\t").encode(),
        f"0 Bag Attributes\n  name: clé\n{PUBLIC}{PEM}priv:\n  00:01".encode("cp1252"),
        gzip.compress(PEM.encode(), mtime=0),
        keys.encode_private(KEY, der=True) + b"\r\n",
    ],
    ids=range(9),
)
def test_a_key_as_people_save_it(saved, here):
    (here / "key").write_bytes(saved)
    assert keys.read_private(here / "key") == KEY


def test_files_that_are_not_the_key_say_why(here):
    (here / "ours.pem").write_text(PEM)
    locked = "pkcs8 -topk8 -in ours.pem -passout pass:word"
    other = keys.encode_private(keys.PrivateKey("ML-DSA-44", seed=bytes(32)))
    for content, cause in (
        (b"", "it is empty"),
        (b"hello", "neither PEM"),
        (PUBLIC.encode(), "it is a public key"),
        (base64.b64decode("".join(PUBLIC.splitlines()[1:-1])), "it is a public key"),
        (openssl(locked), "it is encrypted"),
        (openssl(f"{locked} -outform der"), "it is encrypted"),
        (openssl("genpkey -algorithm EC -pkeyopt group:P-256"), "1.2.840.10045.2.1, is not ML-KEM"),
        (b"\n" + PEM[:-30].encode(), "line 2: the block has no -----END"),
        (PEM.replace("M", "!", 1).encode(), "not base64"),
        (PEM.encode() + other, "holds 2 keys"),
        (keys.encode_private(KEY, der=True)[:-1], "cut short"),
        (keys.encode_private(keys.PrivateKey("ML-DSA-44", seed=bytes(31))), "seed has 31 bytes"),
        (keys.encode_private(keys.PrivateKey("ML-KEM-512", expanded=b"1")), "key has 1 bytes"),
    ):
        (here / "key").write_bytes(content)
        with pytest.raises(InputError, match=f"key: .*{cause}"):
            keys.read_private(here / "key")


def wrapped(name, inner, public=None):
    """PKCS #8 around any bytes."""
    public = public and asn1.BitString(public, 0)
    algorithm, version = keys._algorithm(name), int(bool(public))
    info = keys._PrivateInfo(
        version=version, algorithm=algorithm, key=inner, attributes=None, public=public
    )
    return asn1.encode_der(info)


SLH = "SLH-DSA-SHAKE-128f"
PAIRS = {
    "ML-KEM-512": mlkem.reference(Job("ML-KEM-512", "keygen", {"d": bytes(32), "z": bytes(32)})),
    "ML-DSA-44": mldsa_reference.keys("ML-DSA-44", bytes(32)),
    SLH: slhdsa_reference.keys(SLH, b"\4" * 16, bytes(16), bytes(16)),
}


@pytest.mark.parametrize("first", [0x80, 0x04, 0x30])
@pytest.mark.parametrize(("name", "size"), [("ML-KEM-512", 64), ("ML-DSA-44", 32)])
def test_a_bare_seed_may_start_like_a_tagged_one(name, size, first, here):
    seed = bytes([first, size - 2]) + bytes(size - 2)
    (here / "key").write_bytes(wrapped(name, seed))
    assert keys.read_private(here / "key") == keys.PrivateKey(name, seed)


@pytest.mark.parametrize("name", PAIRS)
def test_an_expanded_key_bare_or_tagged_and_with_its_public_key(name, here):
    def read(inner, public=None):
        (here / "key").write_bytes(wrapped(name, inner, public))
        return keys.read_private(here / "key")

    pk, sk = PAIRS[name].values()
    for form in ([sk], [sk + pk], [asn1.encode_der(sk)], [asn1.encode_der(sk + pk)], [sk, pk]):
        assert read(*form) == keys.PrivateKey(name, None, sk)
    for form in ([asn1.encode_der(sk + pk[::-1])], [sk, pk[::-1]]):
        with pytest.raises(InputError, match=r"inconsistent: .*another key's"):
            read(*form)


@pytest.mark.parametrize(
    ("name", "at", "new", "cause"),
    [
        ("ML-DSA-44", 0, b"?", "t0 is not"),
        ("ML-DSA-44", 127, b"?", "tr is not"),
        ("ML-DSA-44", 128, b"\xff", "out of range"),
        ("ML-DSA-44", 800, b"\0\0", "t0 is not"),
        ("ML-DSA-44", 2559, b"?", "t0 is not"),
        ("ML-KEM-512", 765, bytes(3), "its secret vector"),
        ("ML-KEM-512", 0, b"\xff\xff", "out of range"),
        ("ML-KEM-512", 800, b"?", "hash"),
        (SLH, 0, b"?", "its root"),
        (SLH, 63, b"?", "its root"),
    ],
)
def test_a_key_whose_parts_disagree_is_refused(name, at, new, cause, here):
    _, sk = PAIRS[name].values()
    damaged = keys.PrivateKey(name, None, sk[:at] + new + sk[at + len(new) :])
    (here / "key").write_bytes(keys.encode_private(damaged))
    use = KeyFiles().decaps if name == "ML-KEM-512" else KeyFiles().sign
    with pytest.raises(InputError, match=f"key: the key is inconsistent: .*{cause}"):
        use(here / "key", here / "key", here / "out")


@pytest.mark.parametrize(
    ("arc", "cause"),
    [
        (32, "of HashML-DSA-44; sign and verify have no pre-hash form"),
        (34, "of HashML-DSA-87"),
        (35, "of HashSLH-DSA-SHA2-128s; sign and verify have no pre-hash form"),
        (46, "of HashSLH-DSA-SHAKE-256f; sign and verify have no pre-hash form"),
    ],
)
def test_a_sister_algorithm_is_named(arc, cause, here):
    ours = keys.encode_private(KEY, der=True)
    (here / "key").write_bytes(ours.replace(bytes([4, 3, 17]), bytes([4, 3, arc])))
    with pytest.raises(InputError, match=cause):
        keys.read_private(here / "key")


def test_certificates_and_bundles_are_named(here):
    (here / "ours.pem").write_text(PEM)
    request = "req -new -config /dev/null -key ours.pem -subj /CN=x"
    for command, cause in (
        *((f"{request} -x509 -outform {form}", "it is a certificate;") for form in ("pem", "der")),
        *((f"{request} -outform {form}", "certificate request") for form in ("pem", "der")),
        ("pkcs12 -export -nocerts -inkey ours.pem -passout pass:word", "PKCS #12"),
    ):
        (here / "key").write_bytes(openssl(command))
        with pytest.raises(InputError, match=cause):
            keys.read_public(here / "key")


def test_no_output_replaces_a_secret_or_the_design(here):
    (here / "pub").write_bytes(keys.encode_public(keys.PublicKey("ML-KEM-512", bytes(800))))
    (here / "ss").write_bytes(bytes(range(200, 232)))
    with pytest.raises(InputError, match=r"ss: .*shared secret"):
        KeyFiles().encaps(here / "pub", here / "ss", here / "new")
    manifest = extending(here, "mlkem-compact")
    with pytest.raises(InputError, match="reads that file too"):
        KeyFiles(manifest, force=True).encaps(here / "pub", manifest, here / "new")


def test_a_changed_byte_gives_an_error_or_another_key(here):
    good = keys.encode_private(KEY, der=True)

    @settings(derandomize=True, max_examples=300, deadline=None)
    @given(st.integers(0, len(good) - 1), st.integers(1, 255))
    def check(at, change):
        (here / "key").write_bytes(good[:at] + bytes([good[at] ^ change]) + good[at + 1 :])
        try:
            assert keys.read_private(here / "key") != KEY or at == 4  # the version, 0 or 1
        except InputError as error:
            assert str(error).startswith(str(here / "key"))

    check()
