import itertools
import json
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.models.ranking.lexicon import numbers_of, vocabulary_language
from dialect_norm.models.tagger.characters import CharacterTagger, _largest
from dialect_norm.models.tagger.context import ContextNetwork
from dialect_norm.models.tagger.features import junction_features
from dialect_norm.models.tagger.packing import pack_rows
from dialect_norm.training.tagger.batches import batches_by_length

TEXTS = ["mä oon talos", "mä ollaan", "kuari piäni nuaris kivi siäni vene", "tuales"]


@pytest.fixture(scope="module")
def normalizer(tagger_folder):
    return Normalizer.from_pretrained(tagger_folder)


def confidences(result):
    return [token.confidence for token in result.tokens]


def test_context_picks_among_a_words_forms(normalizer):
    assert normalizer("mä oon talos").text == "minä olen talossa"
    assert normalizer("mä ollaan talos").text == "me olemme talossa"


def test_an_unseen_word_is_spelled_by_what_was_learned(normalizer):
    assert "tuali" not in normalizer.model.known_words
    assert normalizer("tuali").text == "tuoli"


def test_the_tagger_keeps_a_letter_that_it_never_saw(normalizer):
    (proposals,) = normalizer.model.featurizer.tagger.propose(["kuaþri"], np.zeros((1, 1), np.int64))
    assert proposals and all("þ" in form for form in proposals)


def test_alternatives_are_ranked_probabilities(normalizer):
    tokens = normalizer("mä tuales siämis").tokens
    assert any(token.alternatives for token in tokens)
    for token in tokens:
        shares = [token.confidence, *(alternative.confidence for alternative in token.alternatives)]
        assert shares == sorted(shares, reverse=True)
        assert 0 < sum(shares) <= 1.0001


def test_a_text_is_read_alike_alone_and_in_a_batch(normalizer):
    labels = [None, "s1", "North", "Ala"]
    for text, label, result in zip(TEXTS, labels, normalizer(TEXTS, labels), strict=True):
        alone = normalizer(text, label)
        assert alone.text == result.text
        assert confidences(alone) == pytest.approx(confidences(result), abs=1e-4)


def test_capitals_and_punctuation_do_not_change_the_reading(normalizer):
    plain, cased = normalizer("mä oon tuales"), normalizer('"MÄ, Oon... 12 😀 tuales!"')
    words = [token for token in cased.tokens if token.dialect.isalpha()]
    assert [token.standard.lower() for token in words] == [token.standard for token in plain.tokens]
    assert [token.confidence for token in words] == confidences(plain)


def test_a_label_confines_the_inferred_speaker(normalizer):
    featurizer, members = normalizer.model.featurizer, normalizer.info.labels.members
    north, words = tuple(n + 1 for n in members["area:North"]), ["mä", "oon", "talos"] * 2
    speakers = featurizer.usage.recognize(
        numbers_of(words, featurizer.lexicon.words), np.array([3, 3]), [north, (2,)]
    )
    assert all(label.startswith("speaker:") for label in normalizer.info.labels.trained)
    assert set(speakers.members[0]) == set(north) and set(speakers.members[1]) == {2}


def test_loading_leaves_the_random_numbers_alone(tagger_folder):
    before = torch.get_rng_state()
    Normalizer.from_pretrained(tagger_folder)
    assert torch.equal(torch.get_rng_state(), before)


def test_saving_again_changes_nothing(normalizer, tmp_path):
    normalizer.save_pretrained(tmp_path / "copy")
    copy = Normalizer.from_pretrained(tmp_path / "copy")
    assert confidences(copy(TEXTS[2])) == pytest.approx(confidences(normalizer(TEXTS[2])), abs=1e-5)
    with pytest.raises(DialectNormError, match="already exists"):
        normalizer.save_pretrained(tmp_path / "copy")


def test_saving_never_replaces_a_folder_of_other_files(normalizer, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(DialectNormError, match="holds other files"):
        normalizer.save_pretrained(tmp_path, overwrite=True)
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.parametrize(
    "name", ["model.safetensors", "lexicon.json.gz", "networks.json.gz", "dialect_norm.json"]
)
def test_a_damaged_file_is_one_message(tagger_folder, tmp_path, name):
    folder = shutil.copytree(tagger_folder, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:50])
    with pytest.raises(DialectNormError, match="damaged"):
        Normalizer.from_pretrained(folder)


def test_a_newer_format_is_refused(tagger_folder, tmp_path):
    (tmp_path / "dialect_norm.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(DialectNormError, match="format 99"):
        Normalizer.from_pretrained(tmp_path)


def test_a_mistyped_model_names_the_bundled_ones():
    with pytest.raises(DialectNormError, match="fin, nor, nno, gsw, slv"):
        Normalizer.from_pretrained("finn")


def test_a_wide_beam_equals_trying_every_label_sequence():
    torch.manual_seed(0)
    tagger = CharacterTagger("ab", ["", "a", "xy"], labels=0, width=4, grams=31).eval()
    states = tagger.states(torch.tensor([[1, 2, 3]]), torch.zeros(1, 1, dtype=torch.long))[0]
    expected = {}
    for labels in itertools.product(range(4), repeat=3):
        form = "".join([own, "", "a", "xy"][label] for own, label in zip(["", "a", "b"], labels, strict=True))
        logits = tagger.output(states) + tagger.following(
            tagger.linked(states, torch.tensor([0, *labels[:2]]))
        )
        expected[form] = expected.get(form, 0) + logits.softmax(-1)[range(3), labels].prod().item()
    assert tagger.propose(["ab"], np.zeros((1, 1), np.int64), beam=64)[0] == pytest.approx(expected, rel=1e-4)


def test_padding_changes_no_proposal():
    torch.manual_seed(0)
    tagger = CharacterTagger("ab", ["", "a", "xy"], labels=0, width=4, grams=31).eval()
    words = ["abba", "b", "aþbab", "bab", "", "ababab"]
    for word, together in zip(words, tagger.propose(words, np.zeros((6, 1), np.int64)), strict=True):
        assert together == pytest.approx(tagger.propose([word], np.zeros((1, 1), np.int64))[0], rel=1e-4)


def test_evidence_is_the_same_in_parts_of_any_size(normalizer, monkeypatch):
    featurizer, utterances = normalizer.model.featurizer, [text.split() for text in TEXTS]
    whole = featurizer.extract(utterances, [()] * 4)
    monkeypatch.setattr("dialect_norm.models.tagger.featurizer.PART_ROWS", 2)
    monkeypatch.setattr("dialect_norm.models.tagger.usage.BATCH_WORDS", 5)
    parts = featurizer.extract(utterances, [()] * 4)
    assert parts.forms.tolist() == whole.forms.tolist() and parts.sizes.tolist() == whole.sizes.tolist()
    assert np.allclose(parts.features, whole.features, atol=1e-5)


@given(st.integers(0, 2**32 - 1), st.integers(1, 6))
def test_the_largest_values_are_those_of_topk(seed, count):
    values = np.random.default_rng(seed).permutation(72).astype(np.float32).reshape(3, 4, 6)
    expected = torch.tensor(values).topk(count)
    assert [part.tolist() for part in _largest(values, count)] == [part.tolist() for part in expected]


def test_a_junction_never_reaches_into_the_next_utterance():
    features = junction_features([["miehek", "kanssa"], ["aina"]])
    assert {kind: list(column) for kind, column in features.items()} == {
        "j": ["kk", "a", "a"],
        "k": ["ek\t", "sa", "na"],
    }


@pytest.mark.parametrize(
    ("code", "expected"),
    [("deu", "de"), ("gsw", "de"), ("nor", "nb"), ("FI", "fi"), ("slv", "sl"), ("lij", None)],
)
def test_language_codes(code, expected):
    assert vocabulary_language(code) == expected


@given(st.lists(st.integers(1, 60), min_size=1), st.integers(1, 200))
def test_batches_hold_everything_once_within_their_budget(lengths, budget):
    batches = batches_by_length(np.array(lengths), budget)
    assert sorted(np.concatenate(batches)) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[n] for n in batch) <= budget for batch in batches)


@given(st.lists(st.integers(1, 90), max_size=60), st.integers(1, 400))
def test_packed_rows_hold_everything_once_and_apart(lengths, budget):
    lengths = np.array(lengths, int)
    grids = pack_rows(lengths, budget)
    assert sorted(number for grid in grids for number in grid.sequences) == list(range(len(lengths)))
    assert len({grid.shape for grid in grids}) <= 1
    for grid in grids:
        ends = grid.starts + lengths[grid.sequences]
        assert (ends <= grid.shape[1]).all() and (grid.rows < grid.shape[0]).all()
        assert (np.diff(grid.rows * (grid.shape[1] + 1) + ends) > lengths[grid.sequences[1:]]).all()


def test_an_utterance_that_shares_a_row_is_read_as_in_training():
    torch.manual_seed(0)
    context, lengths = ContextNetwork(["wa"], labels=0, size=4, width=3).eval(), np.array([5, 3, 1, 1])
    torch.nn.init.normal_(context.edges)
    (grid,) = pack_rows(lengths, 100)
    inputs = *torch.randn(3, 10, 4), torch.tensor(lengths), torch.zeros(4, 1, dtype=torch.long)
    assert grid.shape == (1, 13)
    for packed, apart in zip(context.queries(*inputs, grid), context.queries(*inputs), strict=True):
        assert torch.allclose(packed, apart, atol=1e-6)
