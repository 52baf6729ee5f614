"""The decoders at and past the most errors that they correct. Known answers have almost none."""

import pytest

from pqsilicon.schemes.hqc import code
from pqsilicon.schemes.hqc.errors import with_errors
from pqsilicon.schemes.hqc.reference import Hqc
from rtl.hqc.cases import BY_NAME, DESIGN, agrees, exchange, run_bench, words_of

each_set = pytest.mark.parametrize("name", BY_NAME)


@pytest.mark.parametrize("tries", [1, pytest.param(10, marks=pytest.mark.full)])
@each_set
def test_the_core_corrects_t_errors_and_rejects_one_more(cores, random, name, tries):
    core, hqc = cores(DESIGN), Hqc(name)
    most, clean = (hqc.n1 - hqc.k) // 2, agrees(core, name, "decaps", exchange(name))
    for errors in (most, most + 1) * tries:
        values = with_errors(BY_NAME[name], exchange(name), errors, random)
        outcome = agrees(core, name, "decaps", values)
        assert (outcome.outputs["ss"] == values["ss"]) == (errors == most)
        assert (outcome.cycles, outcome.trace.timing) == (clean.cycles, clean.trace.timing)


def decoded(name, vectors):
    """The symbols and the message of each. All must take the same cycles."""
    hqc = Hqc(name)
    words = [word for vector in vectors for word in words_of(vector, hqc.n1 * hqc.n2)]
    printed = run_bench("decoder_bench", name, words)
    assert printed["cycles"] == printed["cycles"][:1] * len(vectors)
    symbols = bytes(symbol for [symbol] in printed["symbol"])
    messages = b"".join(word.to_bytes(8, "little") for [word] in printed["message"])
    return [
        (symbols[n * hqc.n1 :][: hqc.n1], messages[n * hqc.k :][: hqc.k])
        for n in range(len(vectors))
    ]


@pytest.mark.parametrize("tries", [1, pytest.param(30, marks=pytest.mark.full)])
@each_set
def test_every_number_of_wrong_symbols(random, name, tries):
    hqc = Hqc(name)
    places, most = range(hqc.n1), (hqc.n1 - hqc.k) // 2
    patterns = [random.sample(places, count) for count in range(most + 1) for _ in range(tries)]
    patterns += [places[:most], places[-most:], places[2 * most :][:most], [2 * most], places[-1:]]
    patterns += [places[-most - 1 :], [*random.sample(places[:-1], most), places[-1]]]
    messages = [bytes(hqc.k), *(random.randbytes(hqc.k) for _ in patterns[1:])]
    words = [bytearray(code.outer_encode(message, hqc.n1)) for message in messages]
    for word, pattern in zip(words, patterns, strict=True):
        for at in pattern:
            word[at] ^= random.randrange(1, 256)
    results = decoded(name, [code.inner_encode(word, hqc.n2) for word in words])
    for word, pattern, message, result in zip(words, patterns, messages, results, strict=True):
        assert result[0] == word
        assert (result[1] == message) == (len(pattern) <= most), pattern
        assert (code.outer_decode(word, hqc.k) == message) == (len(pattern) <= most)


@each_set
def test_errors_that_hide_from_the_first_syndromes(name):
    """Their first discrepancies are zero, so the locator's degree jumps, up to t at once."""
    hqc = Hqc(name)
    most = (hqc.n1 - hqc.k) // 2
    # The generator of a code with so many parities is zero at that many of the roots.
    words = [code.outer_encode(b"\1", 1 + zeros).rjust(hqc.n1, b"\0") for zeros in range(1, most)]
    results = decoded(name, [code.inner_encode(word, hqc.n2) for word in words])
    assert results == [(word, bytes(hqc.k)) for word in words]


@each_set
def test_every_symbol_through_the_most_wrong_bits_and_one_more(random, name):
    """The bits go towards another word, and with one more the two tie. Random words tie too."""
    hqc, vectors, wanted = Hqc(name), [], []
    symbols = bytes(n % 256 for n in range(-(-256 // hqc.n1) * hqc.n1))

    def moved(symbol, count):
        word, other = (
            code.inner_encode([s], hqc.n2) for s in (symbol, symbol ^ random.randrange(1, 128))
        )
        apart = [bit for bit in range(hqc.n2) if (word ^ other) >> bit & 1]
        return word ^ sum(1 << bit for bit in random.sample(apart, count))

    for count in (hqc.n2 // 4 - 1, hqc.n2 // 4):
        for start in range(0, len(symbols), hqc.n1):
            wanted.append(symbols[start:][: hqc.n1])
            vectors.append(sum(moved(s, count) << hqc.n2 * n for n, s in enumerate(wanted[-1])))
    vectors += [random.getrandbits(hqc.n1 * hqc.n2) for _ in range(3)]
    found, half = [result[0] for result in decoded(name, vectors)], len(wanted) // 2
    assert found == [code.inner_decode(vector, hqc.n1, hqc.n2) for vector in vectors]
    assert found[:half] == wanted[:half] and found[half] != wanted[half]
