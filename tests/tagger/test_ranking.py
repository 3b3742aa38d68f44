import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from dialect_norm import DialectNormError
from dialect_norm.core.pair_counts import count_pairs
from dialect_norm.models.ranking.candidates import EVIDENCE, find_candidates
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.linear import LEAST_ROWS, Linear
from dialect_norm.models.ranking.pairs import PairTable
from dialect_norm.models.ranking.similarity import SimilarWords
from dialect_norm.models.ranking.spans import HashIndex, Joined, Spans
from dialect_norm.models.ranking.vocabulary import Vocabulary

TEXTS = st.lists(st.text("ab \0𝔸\ud800", max_size=6), max_size=8)


def assert_same(spans, texts):
    assert list(spans) == texts
    assert spans.hashes.tolist() == Spans.of(texts).hashes.tolist()


@given(TEXTS, st.integers(1, 4))
def test_a_part_has_the_hash_of_its_string(texts, n):
    spans = Spans.of(texts)
    assert_same(spans.first(n), [text[:n] for text in texts])
    assert_same(Joined("x", spans.last(n), "\t", spans), [f"x{text[-n:]}\t{text}" for text in texts])
    words, firsts = spans.split(" ")
    assert_same(words, [word for text in texts for word in text.split(" ")])
    assert list(words[firsts]) == [text.split(" ")[0] for text in texts]


def test_a_hash_is_the_same_far_into_a_long_text():
    assert len(set(Spans.of(["talossa"] * 20_000).hashes.tolist())) == 1


@given(TEXTS, TEXTS)
def test_an_index_finds_what_a_dict_would(known, asked):
    known = list(dict.fromkeys(known))
    found = HashIndex(Spans.of(known).hashes).find(Spans.of(known + asked).hashes)
    assert found.tolist() == [known.index(text) if text in known else -1 for text in known + asked]


@given(*[st.lists(st.text("abcä", max_size=7).map(lambda word: word[:1] * 3 + word), max_size=12)] * 2)
def test_no_similar_word_is_ruled_out(known, words):
    expected = [
        (row, column, edits)
        for row, word in enumerate(words)
        for column, other in enumerate(known)
        if word[:1] == other[:1] and (edits := Levenshtein.distance(word, other)) <= 1 + (len(word) > 4)
    ]
    assert sorted(zip(*SimilarWords(known).find(words), strict=True)) == expected


@pytest.mark.parametrize("language", ["nb", "sl"])
def test_word_frequencies_are_wordfreqs(language):
    import wordfreq

    vocabulary, expected = Vocabulary(language, {}), wordfreq.get_frequency_dict(language)
    assert list(vocabulary) == list(expected)
    zipf = vocabulary.zipf(Spans.of(list(expected)).hashes)
    assert np.allclose(zipf, 9 + np.log10(list(expected.values())))


def test_a_word_of_the_users_text_has_the_higher_frequency():
    listed, vocabulary = Vocabulary("sl", {}), Vocabulary("sl", {"je": 1, "hiša": 100_000, "žžž": 1})
    assert [vocabulary[word] for word in ("je", "hiša", "žžž")] == pytest.approx([listed["je"], 8, 3])
    assert len(vocabulary) == len(listed) + 1 and "žžž" not in listed
    assert vocabulary.commonest(2) == ["hiša", "je"]


def test_a_language_without_a_word_list_is_one_message():
    with pytest.raises(DialectNormError, match="wordfreq does not have"):
        _ = TrainingLexicon(language="../xx").vocabulary


@given(st.lists(st.tuples(st.text("ab", max_size=2), st.text("ab", max_size=2))))
def test_a_lexicon_comes_back_whole_from_either_layout(pairs):
    lexicon, counted = TrainingLexicon(text={"a": 2}).extended(pairs), count_pairs(pairs)
    for stored in (lexicon.to_json(), {"pairs": counted, "text": {"a": 2}}):
        loaded = TrainingLexicon.from_json(json.loads(json.dumps(stored)))
        assert loaded == lexicon and loaded.pairs == counted
        assert list(loaded.all_pairs()) == [(word, form) for word in counted for form in counted[word]]


@pytest.mark.parametrize("damage", [{"sizes": [2]}, {"form_numbers": [1]}, {"words": []}, {"counts": [0]}])
def test_columns_that_do_not_match_are_refused(damage):
    with pytest.raises(ValueError, match="do not match"):
        PairTable(**PairTable.of({"mä": {"minä": 1}}).columns() | damage)


class Proposals(dict):
    def propose(self, words, dialects):
        return [self.get(word, {}) for word in words]


def test_candidates_come_from_training_the_tagger_similar_words_and_the_word_itself():
    pairs = [("mä", "minä")] * 3 + [("mä", "me"), ("talos", "talossa"), ("kala", "kala")]
    lexicon, words = TrainingLexicon().extended(pairs), ["mä", "taloos", "talos", "x"]
    tagger = Proposals(taloos={"talos": 0.3, "kalatalossa": 0.6, "t": 0.001, "kala": 0.0001, "": 0.05})
    found = find_candidates(words, np.zeros((4, 1)), lexicon, tagger)
    assert [list(forms) for forms in np.split(np.array(found.forms), found.starts[1:])] == [
        ["minä", "me"],
        ["kalatalossa", "talos", "kala", "talossa", "taloos"],
        ["talossa", "talos"],
        ["x"],
    ]
    compound, voted = (dict(zip(EVIDENCE, found.evidence[n], strict=True)) for n in (2, 5))
    assert [compound[name] for name in ("known_start", "known_end", "compound")] == pytest.approx(
        [4 / 12, 7 / 12, 1]
    )
    assert voted["similar_words"] == pytest.approx(np.log1p(np.log(2))) and not voted["proposed"]
    assert find_candidates(["mä"], np.zeros((1, 1)), lexicon, tagger, may_stay=True).forms[-1] == "mä"


@pytest.mark.parametrize("gelu", [False, True])
def test_a_large_product_is_the_same_in_use_as_in_training(gelu):
    torch.manual_seed(0)
    layer, inputs = Linear(7, 5, gelu), torch.randn(2, LEAST_ROWS, 7)
    with torch.inference_mode():
        used = layer(inputs)
    assert torch.allclose(used, layer(inputs), atol=1e-5)
