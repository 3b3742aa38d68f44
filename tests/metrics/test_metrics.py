import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import DialectNormError
from dialect_norm.metrics import CER, WER, Accuracy, CharBLEU, ChrF, ErrorReduction, ngrams
from dialect_norm.metrics.calibration import errors_in_least_confident, expected_calibration_error

SOURCES = [["dasch", "es", "huus"], ["ja"]]
REFERENCES = [["das ist", "ein", "haus"], ["ja"]]


@pytest.mark.parametrize(
    ("predictions", "accuracy", "reduction", "cer", "wer"),
    [
        (REFERENCES, 100, 100, 0, 0),
        (["das ist ein haus", "ja"], 100, 100, 0, 0),
        (SOURCES, 25, 0, 7 / 18 * 100, 80),
        (["das ist es haus", "ja"], 75, 200 / 3, 2 / 18 * 100, 20),
        (["das ist ein Haus", "ja"], 75, 200 / 3, 1 / 18 * 100, 20),
        (["dasist ein haus", "ja"], 75, 200 / 3, 1 / 18 * 100, 40),
        (["", ""], 0, -100 / 3, 100, 100),
    ],
)
def test_values(predictions, accuracy, reduction, cer, wer):
    metrics = (Accuracy(), ErrorReduction(), CER(), WER())
    values = [metric.corpus_score(predictions, REFERENCES, SOURCES).value for metric in metrics]
    assert values == pytest.approx([accuracy, reduction, cer, wer])


def test_accents_and_spacing_that_look_alike_are_alike():
    assert Accuracy().corpus_score([["mina\u0308  olen "]], [["minä olen"]], [["moon"]]).value == 100


def test_a_right_sentence_is_right_however_the_reference_is_cut():
    assert Accuracy().corpus_score(["a b c"], [["", "a b", "c"]], [["a", "b", "c"]]).value == 100


def test_a_script_without_spaces_is_scored_by_character():
    layers = (["雨やよ"], ["雨だよ"], ["雨やで"])
    assert Accuracy().corpus_score(*layers).value == pytest.approx(200 / 3)
    assert CER().corpus_score(*layers).value == WER().corpus_score(*layers).value == pytest.approx(100 / 3)


def test_error_reduction_is_undefined_where_nothing_needs_changing():
    score = ErrorReduction().corpus_score(["a"], ["a"], ["a"])
    assert (score.value, str(score)) == (None, "ERR = undefined")


@given(st.lists(st.tuples(*[st.text("aab ä😀", max_size=30)] * 2), min_size=1, max_size=8))
def test_chrf_and_bleu_equal_sacrebleus(pairs):
    predictions, references = map(list, zip(*pairs, strict=True))
    for ours, theirs in (ChrF(), sacrebleu.CHRF()), (CharBLEU(), sacrebleu.BLEU(tokenize="char")):
        score = ours.corpus_score(predictions, references)
        assert score.value == pytest.approx(theirs.corpus_score(predictions, [references]).score)
        assert score.signature.startswith(str(theirs.get_signature()))


def test_ngram_counts_do_not_depend_on_the_batch(monkeypatch):
    layers = (["abab", "same", "bcd", "x", "aaaa"], ["baba", "same", "abcd", "y", "aa"])
    whole = ngrams.count_ngrams(*layers)
    monkeypatch.setattr(ngrams, "BATCH", 3)
    assert ngrams.count_ngrams(*layers).tolist() == whole.tolist()


def test_the_interval_is_the_binomial_one_for_independent_words():
    score = Accuracy().corpus_score(["a"] * 320 + ["b"] * 80, ["a"] * 400, ["c"] * 400, resamples=2000)
    assert score.interval == pytest.approx((80 - 3.92, 80 + 3.92), abs=0.4)
    assert "|bs:2000|seed:" in score.signature


def test_whole_utterances_are_resampled():
    predictions = [["a"] * 20] * 16 + [["b"] * 20] * 4
    low, high = (
        Accuracy().corpus_score(predictions, [["a"] * 20] * 20, [["c"] * 20] * 20, resamples=500).interval
    )
    assert high - low > 25


def test_a_few_utterances_get_no_interval():
    assert CER().corpus_score(["a"] * 3, ["b"] * 3, resamples=100).interval is None


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ((["a"], ["a"]), "needs the sources"),
        ((["a"], ["a", "b"], ["a", "b"]), "1 predictions for 2 utterances"),
        (([["a", "b"]], [["a"]], [["a"]]), "utterance 1: has 1 tokens, but 2 predictions"),
        (("ab", "ab", "ab"), "lists of utterances"),
    ],
)
def test_layers_that_do_not_fit_are_refused(layers, message):
    with pytest.raises(DialectNormError, match=message):
        Accuracy().corpus_score(*layers)


@pytest.mark.parametrize(
    ("confidences", "correct", "ece"),
    [([0.75] * 4, [1, 1, 1, 0], 0), ([1, 1, 0, 0], [1, 0, 1, 0], 0.5), ([0.9, 0.9, 0.2], [1, 1, 0], 0.4 / 3)],
)
def test_expected_calibration_error(confidences, correct, ece):
    assert expected_calibration_error(np.array(confidences), np.array(correct, bool)) == pytest.approx(ece)


def test_errors_in_the_least_confident_words():
    correct = np.arange(20) >= 4
    assert errors_in_least_confident(np.linspace(0, 1, 20), correct) == pytest.approx(75)
    assert errors_in_least_confident(np.linspace(1, 0, 20), correct) == 0
    assert errors_in_least_confident(np.ones(20), correct) == pytest.approx(15)
    assert errors_in_least_confident(np.ones(20), np.ones(20, bool)) is None
