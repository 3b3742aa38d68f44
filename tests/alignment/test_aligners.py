from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from dialect_norm.alignment.aligners import LONGEST, align_pairs
from dialect_norm.alignment.characters.edit_distance import CharacterAligner
from dialect_norm.alignment.characters.links import Links, encode
from dialect_norm.alignment.characters.neighbours import add_adjacent_identicals
from dialect_norm.alignment.characters.sounds import CONSONANT, NEITHER, VOWEL, sound_class
from dialect_norm.alignment.characters.symmetrize import symmetrize
from dialect_norm.alignment.settings import AlignSettings, Method
from dialect_norm.alignment.views import correspondences
from dialect_norm.core.errors import DialectNormError

OURS = [method for method in Method if method != Method.EFLOMAL]
CYRILLIC = str.maketrans("abdeiklmnoprstu", "абдеиклмнопрсту")
word_pairs = st.lists(st.tuples(st.text("abeä t", max_size=7), st.text("abeo t", max_size=7)), max_size=5)


def made_up_words(count):
    chance = Random(0)
    syllables = [c + v for c in "bdklmnprst" for v in "aeiou"]
    return ["".join(chance.choices(syllables, k=chance.randint(1, 4))) for _ in range(count)]


def pieces(pairs, *settings, **named):
    """The correspondences of the first pair."""
    return correspondences(*pairs[0], align_pairs(pairs, None, AlignSettings(*settings, **named))[0])


@pytest.mark.parametrize("method", OURS)
@given(pairs=word_pairs)
def test_links_lie_inside_their_pairs_and_repeat(method, pairs):
    links, again = (align_pairs(pairs, None, AlignSettings(method)) for _ in range(2))
    assert len(links) == len(pairs)
    for number, (dialect, standard) in enumerate(pairs):
        assert links[number] == sorted(set(links[number])) == again[number]
        assert all(0 <= i < len(dialect) and 0 <= j < len(standard) for i, j in links[number])
        cut = correspondences(dialect, standard, links[number])
        assert ("".join(a for a, _ in cut), "".join(b for _, b in cut)) == (dialect, standard)


@given(pairs=word_pairs)
def test_levenshtein_links_cost_the_levenshtein_distance(pairs):
    links = align_pairs(pairs, None, AlignSettings("levenshtein", symmetrization="forward"))
    for number, (a, b) in enumerate(pairs):
        replaced = sum(a[i] != b[j] for i, j in links[number])
        assert len(a) + len(b) - 2 * len(links[number]) + replaced == Levenshtein.distance(a, b)


@pytest.mark.parametrize("method", OURS)
def test_counts_weigh_as_repeated_pairs_do(method):
    pairs = [(word.replace("a", "ua")[:-1], word) for word in made_up_words(30)]
    counts = [1 + number % 4 for number in range(len(pairs))]
    repeated = pairs + [pair for pair, count in zip(pairs, counts, strict=True) for _ in range(count - 1)]
    weighted, plain = (
        align_pairs(*given, AlignSettings(method)) for given in ((pairs, counts), (repeated, None))
    )
    assert [weighted[n] for n in range(len(pairs))] == [plain[n] for n in range(len(pairs))]


@pytest.mark.parametrize("method", sorted(set(OURS) - {"levenshtein", "levenshtein-vowels"}))
def test_trained_methods_learn_a_disjoint_alphabet(method):
    words = made_up_words(400)
    pairs = [(word.translate(CYRILLIC), "y" * (n % 3 == 0) + word) for n, word in enumerate(words)]
    links = align_pairs(pairs, None, AlignSettings(method))
    right = Counter(a[i] == b[j].translate(CYRILLIC) for n, (a, b) in enumerate(pairs) for i, j in links[n])
    assert right[True] > (0.85 if method == "learned" else 0.97) * sum(map(len, words))
    assert right[False] < 0.15 * right[True]


@pytest.mark.parametrize("method", OURS)
def test_a_line_of_any_length_is_aligned(method):
    standard = " ".join(made_up_words(1500))
    dialect = standard.replace("ka", "k")
    assert len(dialect) > 30 * LONGEST
    links = align_pairs([("ab", "ab"), (dialect, standard), ("b", "b")], None, AlignSettings(method))
    # Position alone cannot tell apart the equal letters of a long line.
    least = 0.7 if method in ("ibm1", "diagonal") else 0.97
    assert len({i for i, j in links[1] if dialect[i] == standard[j]}) > least * len(dialect)
    assert links[2] == [(0, 0)]


def test_long_unrelated_strings_do_not_underflow():
    pairs = [("".join(map(chr, range(0x4E00, 0x4EF0))), "ab" * 2000), *[("abc", "abc")] * 3]
    for method in ("unigram", "bigram", "hmm"):
        assert align_pairs(pairs, None, AlignSettings(method))[1] == [(0, 0), (1, 1), (2, 2)]


def test_vowel_sensitive_methods_never_link_a_vowel_to_a_consonant():
    assert ("a", "t") in pieces([("lam", "ltm")], "levenshtein")
    for method in ("levenshtein-vowels", "pmi-vowels"):
        assert pieces([("lam", "ltm")], method, symmetrization="forward")[1:3] == [("a", ""), ("", "t")]


def test_the_default_links_a_vowel_to_a_consonant_only_where_that_is_usual():
    pairs = [("uas", "vas"), ("lam", "ltm"), *((word, word) for word in made_up_words(30))]
    links = align_pairs(pairs, [20] + [1] * 31)
    assert (0, 0) in links[0] and (1, 1) not in links[1]


def test_the_word_aligners_find_swaps():
    pairs = [("brod", "bord"), *((word, word) for word in made_up_words(100))]
    for method in ("ibm1", "diagonal"):
        assert align_pairs(pairs, None, AlignSettings(method))[0] == [(0, 0), (1, 2), (2, 1), (3, 3)]


def test_the_default_links_doubled_letters_diphthongs_and_habitual_digraphs():
    pairs = [("chuelle", "kulen"), ("chind", "kind"), ("chalt", "kalt"), ("chopf", "kopf"), ("ka", "ka")]
    assert pieces(pairs) == [("ch", "k"), ("ue", "u"), ("ll", "l"), ("e", "e"), ("", "n")]
    assert ("h", "") in pieces(pairs[:1])
    assert pieces([("hoket", "hockt")])[-3:] == [("k", "k"), ("e", ""), ("t", "t")]


def test_adjacent_identicals_stay_inside_a_word():
    pairs = [("al", "al"), ("laa", "a")]
    links = add_adjacent_identicals(Links.from_lists([[(1, 1)], [(2, 0)]]), encode(pairs)[1])
    assert [links[0], links[1]] == [[(1, 1)], [(1, 0), (2, 0)]]


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("intersection", [(0, 0)]),
        ("union", [(0, 0), (1, 1), (1, 2), (4, 0), (4, 4), (5, 6), (6, 6)]),
        ("forward", [(0, 0), (1, 1), (1, 2), (4, 4)]),
        ("reverse", [(0, 0), (4, 0), (5, 6), (6, 6)]),
        # 1-1 and 1-2 grow from 0-0. Of the rest, only links between two unlinked characters are taken.
        ("grow-diag-final-and", [(0, 0), (1, 1), (1, 2), (4, 4), (5, 6)]),
    ],
)
def test_symmetrization(how, expected):
    forward = Links.from_lists([[(0, 0), (1, 1), (1, 2), (4, 4)]])
    reverse = Links.from_lists([[(0, 0), (4, 0), (5, 6), (6, 6)]])
    assert symmetrize(forward, reverse, encode([("abcdefg", "abcdefg")])[1], how)[0] == expected


@pytest.mark.parametrize(
    ("letters", "kind"), [("aÄøɛyᴀюή", VOWEL), ("bŠðχʙж", CONSONANT), ("lmnrwjhŋL й'1語", NEITHER)]
)
def test_sound_classes(letters, kind):
    assert set(map(sound_class, letters)) == {kind}


@given(pairs=word_pairs)
def test_pieces_make_up_the_standard_form(pairs):
    aligned = CharacterAligner.fit(pairs).pieces(pairs)
    assert [(len(cut) - 1, "".join(cut)) for cut in aligned] == [(len(a), b) for a, b in pairs]


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(DialectNormError, match=r'no method "giza".*hmm'):
        AlignSettings("giza")


def test_eflomal_links_equal_letters():
    pytest.importorskip("eflomal", reason="needs the extra: pip install eflomal")
    words = made_up_words(20)
    links = align_pairs([(word, word) for word in words], [3] * len(words), AlignSettings("eflomal"))
    assert sum(i == j for n in range(len(words)) for i, j in links[n]) > 0.8 * sum(map(len, words))
