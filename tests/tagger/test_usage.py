import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.models.ranking.lexicon import TrainingLexicon, numbers_of
from dialect_norm.models.tagger.usage import Usage
from dialect_norm.training.settings.tagger import TaggerSettings
from dialect_norm.training.tagger.train import train_tagger


def usage_of(said):
    lexicon = TrainingLexicon().extended((word, form) for word, form, _ in Counter(said).elements())
    return Usage.count(lexicon, np.eye(4, 16, dtype=np.float32), Counter(said))


@pytest.fixture(scope="module")
def usage():
    return usage_of(
        {("mie", "minä", 1): 900, ("mää", "minä", 2): 900, ("työ", "te", 1): 90, ("työ", "työ", 2): 90}
    )


def test_an_utterance_sounds_like_the_speaker_of_its_words(usage):
    words = numbers_of(["mie", "mie", "mie", "mää", "mää", "mää", "outo"], usage.lexicon.words)
    speakers = usage.recognize(words, np.array([3, 3, 1]), [()] * 3)
    assert [Counter(row).most_common(1)[0][0] for row in speakers.members[:2].tolist()] == [1, 2]
    assert Counter(speakers.members[2].tolist()) == {0: 1, 1: 3, 2: 4}
    assert speakers.fit[2] == 0 < speakers.fit[0]


def test_speakers_prefer_their_own_reading(usage):
    word = usage.lexicon.words["työ"]
    pair = list(usage.lexicon.all_pairs()).index(("työ", "te"))
    words, pairs, members = np.array([word, -1]), np.array([pair, -1]), np.array([[1], [2], [1]])
    found = usage.preferences(words, pairs, np.array([0, 0, 1]), np.ones(3, int), members).T
    assert found[0, 1] > 0 > found[1, 1] and not found[2].any()


@given(
    st.dictionaries(
        st.tuples(*[st.text("ab", max_size=2)] * 2, st.integers(0, 3)), st.integers(1, 600), min_size=1
    )
)
def test_the_counts_come_back_whole(said):
    assert usage_of(said).said() == said


def test_a_word_is_read_by_the_dialect_that_its_utterance_shows():
    speakers = {"east": ("mie", "te"), "west": ("mää", "työ")}
    chance, utterances = random.Random(0), []
    for name, (i, reading) in list(speakers.items()) * 150:
        pairs = (
            [(i, "minä")] * 3 + [("työ", reading)] + [(f"sana{chance.randrange(200)}",) * 2 for _ in range(4)]
        )
        utterances.append(Utterance(*map(list, zip(*chance.sample(pairs, 8), strict=True)), speaker=name))
    settings = TaggerSettings(rounds=1, tagger_epochs=1, context_epochs=2, speller=False)
    normalizer = Normalizer(train_tagger(Corpus(utterances), settings))
    assert [normalizer("työ" + word * 4).tokens[0].standard for word in (" mie", " mää")] == ["te", "työ"]
    assert [normalizer("työ", label).text for label in speakers] == ["te", "työ"]
