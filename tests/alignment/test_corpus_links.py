from dataclasses import astuple
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import Corpus, Utterance
from dialect_norm.alignment.corpus_links import align_corpus
from dialect_norm.alignment.faults import count_faults
from dialect_norm.alignment.settings import AlignSettings
from dialect_norm.alignment.views import pharaoh_lines, view_lines
from dialect_norm.formats import read_corpus

tokens = st.lists(
    st.tuples(st.text("atlk", min_size=1, max_size=4), st.text("etlk", max_size=4)), min_size=1, max_size=4
)


def corpus_of(*utterances):
    return Corpus(
        [Utterance(*map(list, zip(*pairs, strict=True)), speaker=str(len(pairs))) for pairs in utterances]
    )


@pytest.mark.parametrize("unit", ["word", "utterance"])
@given(utterances=st.lists(tokens, min_size=1, max_size=4), train_by=st.sampled_from([None, "speaker"]))
def test_faults_are_those_of_the_pharaoh_lines(unit, utterances, train_by):
    aligned = align_corpus(corpus_of(*utterances), AlignSettings("ibm1", unit=unit), train_by=train_by)
    found, totals = [0] * 4, [0] * 4
    for pairs, (a, b), line in zip(utterances, aligned.texts(), pharaoh_lines(aligned), strict=True):
        assert (a.split(), b.split()) == ([word for word, _ in pairs], [form for _, form in pairs if form])
        links = [tuple(map(int, link.split("-"))) for link in line.split()]
        faults = (
            [all(i != n for i, _ in links) for n in range(len(a))],
            [all(j != n for _, j in links) for n in range(len(b))],
            [a[i] + b[j] in ("at", "ak", "te", "ke") for i, j in links],
            [(i - k) * (j - m) < 0 for (i, j), (k, m) in combinations(links, 2)],
        )
        for kind, fault in enumerate(faults):
            found[kind] += sum(fault)
            totals[kind] += len(fault)
    expected = [100 * n / max(1, total) for n, total in zip(found, totals, strict=True)]
    assert astuple(count_faults(aligned)) == pytest.approx(expected)


def test_a_merged_token_is_aligned_with_the_one_before():
    aligned = align_corpus(corpus_of([("ab", "abcd"), ("cd", ""), ("e", "e")]))
    assert list(aligned.texts()) == [(" ab cd e ", " abcd e ")]
    assert list(pharaoh_lines(aligned)) == ["0-0 1-1 2-2 4-3 5-4 6-5 7-6 8-7"]


def test_the_view_keeps_columns_under_each_other():
    aligned = align_corpus(corpus_of([("guet", "gut"), ("本", "本当")]))
    assert list(view_lines(aligned)) == ["# 1 2", "g ue t   本 ·", "g u  t   本 当", ""]


def test_groups_count_each_speakers_pairs(toy_corpus):
    aligned = align_corpus(toy_corpus, train_by="location")
    for name, numbers, counts in aligned.groups("speaker"):
        spoken = [pair for utterance in toy_corpus if utterance.speaker == name for pair in utterance.pairs()]
        assert {aligned.pairs[n]: c for n, c in zip(numbers, counts, strict=True)} == {
            p: spoken.count(p) for p in spoken
        }


def test_archimob_has_the_published_faults(sources):
    corpus = read_corpus(sources / "Helsinki-NLP/dialect-to-standard/data/archimob1a", split="all")
    levenshtein = astuple(count_faults(align_corpus(corpus, AlignSettings("levenshtein"))))
    assert levenshtein == pytest.approx((4.57, 13.76, 1.37, 0.02), abs=0.5)
    eflomal = (2.33, 9.14, 2.00, 0.12)  # Scherrer (2023)
    default = astuple(count_faults(align_corpus(corpus)))
    assert sum(ours <= theirs for ours, theirs in zip(default, eflomal, strict=True)) >= 3
