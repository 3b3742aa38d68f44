import pytest
from huggingface_hub import ModelCard

from dialect_norm import Normalizer
from dialect_norm.core.corpus import Origin
from dialect_norm.metrics import score_normalizer
from dialect_norm.models.cards import model_card, model_license
from dialect_norm.models.folder import ModelInfo

ARCHIMOB = Origin("archimob1a train", "archimob", "archimob1a", "train", True, "cc-by-nc-sa-4.0")
SKN = Origin("skn1a train", "skn", "skn1a", "train", False, "cc-by-4.0")


def test_the_card_tells_what_was_measured(lookup_folder, toy_corpus):
    report = score_normalizer(
        Normalizer.from_pretrained(lookup_folder), toy_corpus, toy_corpus, allow_seen=True
    )
    training = {"cpu_minutes": 12.34, "resources": [{"name": "wordfreq", "license": "CC BY-SA 4.0"}]}
    info = ModelInfo(
        "tagger", trained_on=[ARCHIMOB], training=training, scores=[report.to_dict(breakdown=False)]
    )
    card, accuracy = ModelCard(model_card(info, "me/gsw")), report.scores["accuracy"].value
    assert (card.data.license, card.data.language) == ("cc-by-nc-sa-4.0", ["gsw"])
    assert card.data.eval_results[0].metric_value == round(accuracy, 2)
    facts = [f"{accuracy:.2f} [", "Leave as is", "12.3 CPU minutes", "wordfreq, CC BY-SA 4.0", "Kuparinen"]
    for fact in [*facts, "non-commercial", "close to Standard German, but not the same"]:
        assert fact in card.text
    assert "rebuilt" not in card.text


def test_the_card_owns_up_to_a_rebuilt_file_and_no_score():
    card = model_card(ModelInfo("lookup", trained_on=[SKN]), "fin")
    assert "skn1a train is a rebuilt one" in card and "has not been scored" in card
    assert "non-commercial" not in card and "Standard German" not in card


@pytest.mark.parametrize(
    ("origins", "expected"),
    [
        ([SKN], "cc-by-4.0"),
        ([SKN, ARCHIMOB], "cc-by-nc-sa-4.0"),
        ([SKN, Origin("mine.csv")], None),
        ([], None),
    ],
)
def test_the_strictest_licence_holds(origins, expected):
    assert model_license(ModelInfo("tagger", trained_on=origins)) == expected
