import math
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import ByT5Tokenizer

from dialect_norm.core import folding
from dialect_norm.models.seq2seq.standalone.decoding import decode
from dialect_norm.models.seq2seq.standalone.prompts import CONTEXTS, MAX_WORD, Piece, Prompts
from dialect_norm.models.seq2seq.standalone.running_text import find_words, fold, recased, rewrite

FORMS = st.one_of(
    st.text(max_size=8), st.sampled_from(["</s>", "<speaker:s1>", "a_b", "%e4;", "▁", "ﬁʰ", "[x]"])
)
BYTES = ByT5Tokenizer()


@pytest.fixture(scope="module", params=["bytes", "subwords"])
def prompts(request, subwords):
    return Prompts(BYTES if request.param == "bytes" else subwords, "sentence", 200)


def scripted(answer):
    """A network that answers a source's text with bytes, or never ends if the answer is None."""

    def generate(sources):
        texts = [answer(bytes(token - 3 for token in source[:-1]).decode()) for source in sources]
        rows = [[100] * 50 if text is None else [*(byte + 3 for byte in text), 1] for text in texts]
        return [(row, [-0.1] * len(row)) for row in rows]

    return generate


def run(words, context, answer):
    return decode([words], [None], Prompts(BYTES, context, 20), scripted(answer), string.ascii_lowercase)[0]


@given(forms=st.lists(FORMS.map(lambda form: " ".join(form.split())), min_size=1, max_size=4))
def test_any_forms_come_back_and_none_becomes_a_special_token(prompts, forms):
    ids = prompts.target(forms)
    assert not prompts.special.intersection(ids[:-1])
    assert [form for form, _ in prompts.read(ids, [0.0] * len(ids))] == forms


@pytest.mark.parametrize("context", CONTEXTS)
@given(lengths=st.lists(st.sampled_from([1, 4, 9, 30, MAX_WORD + 1]), max_size=30))
def test_pieces_hold_every_word_once(context, lengths):
    words = ["x" * length for length in lengths]
    pieces = list(Prompts(BYTES, context, 20).pieces(words))
    found = [(start + offset, word) for start, piece in pieces for offset, word in enumerate(piece.words)]
    assert found == [(position, word) for position, word in enumerate(words) if len(word) <= MAX_WORD]
    assert all(len(piece.words) == 1 or len(" ".join(piece.words)) <= 20 for _, piece in pieces)


def test_a_window_holds_the_neighbours():
    pieces = [piece for _, piece in Prompts(BYTES, "window", 20).pieces(["a", "b", "c"])]
    assert pieces == [Piece(("a",), "", "b"), Piece(("b",), "a", "c"), Piece(("c",), "b", "")]


@pytest.mark.parametrize(
    "fault",
    [
        lambda text: None,
        lambda text: text.rpartition(" ")[0].encode(),
        lambda text: f"{text} more".encode(),
        lambda text: text.encode() + b"\xc3",
        lambda text: f"{text}lalalala".encode(),
        lambda text: f"{text}%e".encode(),
        lambda text: " ".join("_" for _ in text.split()).encode(),
    ],
    ids=["endless", "dropped", "added", "broken UTF-8", "loop", "broken escape", "all empty"],
)
def test_faulty_output_is_redone_in_smaller_pieces(fault):
    words = ["one", "two", "three", "four", "five", "six", "seven"]
    readings = run(words, "sentence", lambda text: fault(text) if " " in text else f"{text}n".encode())
    assert [form for form, _ in readings] == [word + "n" for word in words]


def test_a_window_falls_back_on_its_word_and_then_leaves_it():
    readings = run(["ab", "cd"], "window", {"[ab]": b"a_b"}.get)
    assert readings == [("a b", pytest.approx(math.exp(-0.4))), ("cd", 0.0)]


def test_a_letter_that_training_never_showed_is_not_lost():
    readings = run(["čas", "žal", "ab"], "word", {"čas": b"as", "žal": "žel".encode(), "ab": b"b"}.get)
    assert [form for form, _ in readings] == ["čas", "žel", "b"]


@given(st.text(st.one_of(st.characters(), st.sampled_from("aAäß İ.,-'’:()[]<>/@1\u0308")), max_size=40))
def test_unchanged_words_give_the_line_back(line):
    words = find_words(line)
    assert rewrite(line, words, [recased(word[0], fold(word[0]), {}) for word in words]) == line
    assert fold(line) == folding.fold(line)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('"Mä  oon", MÄ? 12 🙂', '"Minä  olen", MINÄ? 12 🙂'),
        ("Oon: ma\u0308 stadis", "Oon: minä Helsingissä"),
        ("mä@oon.fi https://oon.fi/mä mä2 ((mä oon)) <oon> </s> mä:oon", None),
        ("mä ni, oon", "minä, olen"),
        ("Ni mä oon. Ni oon", "Minä olen. Olen"),
        ("mä ni ni oon", "minä olen"),
    ],
)
def test_forms_go_back_among_capitals_and_marks(line, expected):
    forms = {"mä": "minä", "oon": "olen", "stadis": "helsingissä", "ni": ""}
    words = find_words(line)
    spellings = {"helsingissä": "Helsingissä"}
    result = rewrite(line, words, [recased(word[0], forms[fold(word[0])], spellings) for word in words])
    assert result == (expected or line)
