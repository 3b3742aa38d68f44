import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm.benchmark.sources.skn import match_key
from dialect_norm.benchmark.speakers import recover_speakers, unshuffle


def recovered(clues):
    """A letter is a speaker, and spaces separate the clues. A dot is no clue, or an undecided speaker."""
    recovery = recover_speakers([set(clue) - {"."} for clue in clues.split()])
    return "".join(speaker or "." for speaker in recovery.speakers)


@pytest.mark.parametrize(
    ("clues", "speakers"),
    [
        ("a . ab a b . b", "aaaabbb"),
        ("a a . ab b b", "aa..bb"),
        ("a a . ac ab bc . b b", "aaaa.bbbb"),
        ("a a bc ac b b", "aa..bb"),
        (". a a b b .", "aaabbb"),
        (". . . a a b b", "...aabb"),
        ("a a a a a b a a a a a b b b b", "aaaaaaaaaaabbbb"),
        ("a a a a a z a a a a a", "aaaaaaaaaaa"),
        (". .", ".."),
        ("", ""),
    ],
)
def test_recovery(clues, speakers):
    assert recovered(clues) == speakers


def test_a_lone_anchor_can_be_distrusted():
    clues = [{name} for name in "aaaaaazbbbbbb"]
    assert [recover_speakers(clues, min_anchors).speakers[6] for min_anchors in (1, 2)] == ["z", None]


def test_a_list_in_another_order_keeps_only_its_anchors():
    clues = [{"a"}, set(), {"b"}, {"a", "b"}] * 20
    recovery = recover_speakers(clues)
    assert not recovery.order_recovered
    assert recovery.speakers == ["a", None, "b", None] * 20


@given(st.lists(st.lists(st.sampled_from("an?"), max_size=8), min_size=1, max_size=8), st.randoms())
def test_true_clues_never_give_a_wrong_speaker(stretches, rng):
    truth, clues = [], []
    for number, kinds in enumerate(stretches):
        kinds.insert(rng.randint(0, len(kinds)), "a")
        for kind in kinds:
            other = f"s{rng.randrange(len(stretches))}"
            truth.append(f"s{number}")
            clues.append({"a": {truth[-1]}, "n": set(), "?": {truth[-1], other}}[kind])
    speakers = recover_speakers(clues).speakers
    for speaker, true, clue in zip(speakers, truth, clues, strict=True):
        assert speaker == true or (speaker is None and len(clue) != 1)


@given(st.lists(st.integers()), st.integers())
def test_unshuffle_undoes_a_shuffle(items, seed):
    shuffled = list(items)
    random.Random(seed).shuffle(shuffled)
    assert unshuffle(shuffled, seed) == items


def test_both_finnish_transcriptions_have_one_key():
    assert match_key("Sᵉ ‿oĺ , keŋ- keŋkä ja , keŋŋät ᴊᴀ .") == match_key("sə ol kenkä ja kengät ja")
    assert match_key("se ol kenkä") != match_key("se on kenkä")
