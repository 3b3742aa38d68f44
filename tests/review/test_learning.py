"""The bundled `fin` meets a project whose standard differs from its own."""

from copy import deepcopy
from random import Random

import pytest

from dialect_norm import Annotator, Corpus, DialectNormError, Normalizer, Utterance, train
from dialect_norm.core.corpus import Asked
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.tagger.corrections import Answer, Corrections
from dialect_norm.models.tagger.rewrites import changed, changes_between
from dialect_norm.review import apply_sheet, find_questions, find_word_questions, write_sheet
from dialect_norm.review.confirmed import read_confirmed
from dialect_norm.training.preparation.holdout import hold_out
from dialect_norm.training.tagger.corrections import learn_corrections

PLACES = "talos kaupas koulus metäs kirkos saunas pihas tuvas kyläs autos veneesä pellos".split()  # noqa: SIM905
LINES = [f"mää oon {place} ja se on hyvä" for place in PLACES] + [
    "eilen me mentiin kotiin kun satoi vettä",
    "äiti leipoi pullaa aamulla sekä keitti kahvia meille",
    "isä hakkasi puita ulkona koko pitkän päivän",
    "lapset juoksivat rantaan uimaan vaikka vesi oli kylmää",
    "hevonen veti rekeä jäällä talvella hitaasti mutta varmasti",
    "naapuri tuli kylään illalla kertomaan uudet kuulumiset",
]


def own_standard(form):
    """This project writes `mä`, and the inessive with one s."""
    return "mä" if form == "minä" else form[:-2] + form[-1] if form.endswith(("ssa", "ssä")) else form


@pytest.fixture(scope="module")
def fin():
    return Normalizer.from_pretrained("fin")


def layered(folder, fin, lines=LINES):
    (folder / "raw.csv").write_text("utterance\n" + "\n".join(lines) + "\n", "utf-8")
    Annotator(fin).annotate(folder / "raw.csv", folder / "talk.csv")
    return folder / "talk.csv"


@pytest.fixture(scope="module")
def taught(fin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    questions = find_word_questions(layered(folder, fin), fin)
    for question in questions:
        question.correction = own_standard(question.suggestion)
    write_sheet(folder / "sheet.csv", questions)
    reports = train(folder / "sheet.csv", folder / "model", base="fin")
    return folder, reports, Normalizer.from_pretrained(folder / "model")


def test_an_answer_carries_over_to_other_spellings_and_to_the_same_ending(fin, taught):
    text = "mie olin navetas ja minä olin kaupungis"
    assert fin(text).text == "minä olin navetassa ja minä olin kaupungissa"
    assert taught[2](text).text == "mä olin navetasa ja mä olin kaupungisa"


def test_all_else_stays_as_the_base_has_it(fin, taught):
    text = "Hän osti eilen uuden kirjan ja luki sen heti. Ne ei tienny mitää siitä asiast."
    assert taught[2](text).text == fin(text).text


def test_the_score_is_given_before_and_after(taught):
    (report,) = taught[1]
    assert report.scores["accuracy"].value > report.comparison.scores["accuracy"]
    assert "held-out answers of sheet.csv" in report.summary() and "before: fin" in report.summary()


def test_a_second_round_keeps_the_first_and_can_overrule_it(taught, tmp_path):
    first = taught[2]
    questions = find_word_questions(layered(tmp_path, first, ["mää oon nyt"] * 3), first)
    for question in questions:
        question.correction = {"mää": "mää", "oon": "oon"}.get(question.dialect, "")
    write_sheet(tmp_path / "sheet.csv", questions)
    train(tmp_path / "sheet.csv", tmp_path / "second", base=str(taught[0] / "model"))
    assert Normalizer.from_pretrained(tmp_path / "second")("mää oon navetas").text == "mää oon navetasa"


def test_corrections_travel_to_a_worker_process(taught):
    corrections = taught[2].model.corrections
    expected = corrections.revised("mie", [("minä", 1.0)])
    assert deepcopy(corrections).revised("mie", [("minä", 1.0)]) == expected


def test_context_still_decides_between_homographs():
    corrections = Corrections([Answer("e", "jeg", "eg", 40, 0.9, True)], lexicon=TrainingLexicon())
    assert corrections.revised("e", [("jeg", 0.8), ("er", 0.2)])[0][0] == "eg"
    assert corrections.revised("e", [("er", 0.8), ("jeg", 0.2)])[0] == ("er", 0.8)


def test_only_confirmed_words_of_a_models_layer_are_learned(fin, tmp_path):
    talk = layered(tmp_path, fin, [*LINES[:2], "se on pualikannusessa", "sää tuut"])
    with pytest.raises(DialectNormError, match="no person has confirmed any"):
        train(talk, tmp_path / "model", base="fin")
    by_word = [q for q in find_word_questions(talk, fin) if q.dialect == "mää"]
    single = [q for q in find_questions(talk, fin) if q.dialect == "pualikannusessa"]
    by_word[0].correction, single[0].correction = "mä", "puolikannuisessa"
    write_sheet(tmp_path / "sheet.csv", by_word + single)
    apply_sheet(tmp_path / "sheet.csv", talk)
    talk.write_text(talk.read_text("utf-8").replace("tulet", "saavut"), "utf-8")

    corpus = read_confirmed(talk)
    assert sorted(corpus.pairs()) == [
        ("mää", "mä"),
        ("pualikannusessa", "puolikannuisessa"),
        ("tuut", "saavut"),
    ]
    assert {u.dialect[0]: (u.asked.left, u.asked.occurrences) for u in corpus} == {
        "mää": ([], 2),
        "pualikannusessa": (["se", "on"], 0),
        "tuut": (["sää"], 0),
    }
    assert not corpus.layer_models
    train(talk, tmp_path / "model", base="fin")
    learned = Normalizer.from_pretrained(tmp_path / "model").model.corrections.answers
    assert {answer.word for answer in learned} == {"mää", "pualikannusessa", "tuut"}


def test_a_persons_own_layer_is_learned_whole(tmp_path):
    (tmp_path / "own.csv").write_text("dialect,standard\nmää oon,minä olen\n", "utf-8")
    assert list(read_confirmed(tmp_path / "own.csv").pairs()) == [("mää", "minä"), ("oon", "olen")]


@pytest.mark.parametrize("seed", range(3))
def test_the_changes_between_two_spellings_lead_from_one_to_the_other(seed):
    random = Random(seed)
    for _ in range(300):
        source, target = ("".join(random.choices("abä ", k=random.randint(0, 7))) for _ in range(2))
        assert changed(source, changes_between(source, target)) == target


def test_the_bases_own_text_is_not_taken_for_a_persons(fin, tmp_path):
    (tmp_path / "talk.txt").write_text("\n".join(LINES[:3]), "utf-8")
    Annotator(fin).annotate(tmp_path / "talk.txt", tmp_path / "talk.standard.txt")
    with pytest.raises(DialectNormError, match="no person has confirmed any"):
        read_confirmed(tmp_path / "talk.txt", base="fin")


def test_a_merge_takes_no_word_out_elsewhere(fin):
    answers = [("kerros", "kerrostalo", ["talo"]), ("talo", "", ["on"]), ("mää", "mä", ["oon"])]
    corpus = Corpus(
        [Utterance([word], [form], asked=Asked([], right, word, 1)) for word, form, right in answers]
    )
    learned = learn_corrections(fin.model, corpus, fin.model.featurizer.lexicon)
    assert [answer.word for answer in learned.answers] == ["mää"]


def test_the_answers_for_one_word_are_held_out_together():
    answers = [Utterance([f"w{n % 50}"], ["x"], asked=Asked([], [], "", 1)) for n in range(150)]
    kept, held = (
        {utterance.dialect[0] for utterance in part} for part in hold_out(Corpus(answers), 0.2, 100)
    )
    assert len(held) == 10 and kept.isdisjoint(held)
