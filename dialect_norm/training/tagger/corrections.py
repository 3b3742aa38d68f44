"""Learning where a user's standard differs from a base model's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import sqrt
from random import Random

import numpy as np
from scipy.optimize import minimize

from dialect_norm.core.corpus import Asked, Corpus
from dialect_norm.core.folding import fold
from dialect_norm.models.ranking.candidates import FAMILIAR
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.tagger.corrections import PRIOR, Answer, AnswerTables, Corrections
from dialect_norm.models.tagger.model import TaggerModel
from dialect_norm.models.windows import predict_in_windows
from dialect_norm.text.casing import capitals_of
from dialect_norm.text.words import LONGEST_WORD

BY_WORD = 4.0  # what an occurrence counts for, if a person has answered for all of them
SLIP = 0.05  # and if the base knows the word, and may only have misread that one context
SLIPS = 0.02  # the share of errors where a model is sure, in its own standard
EXCESS, RECURRING = 0.05, 3
FITTED = 2000  # answers that the weights are fitted on
LEAST_GAIN = 2  # answers that letter changes must foretell, beyond those that they spoil
PRIOR_STRENGTH = 2.0
BATCH_WORDS = 50_000


def learn_corrections(base: TaggerModel, corpus: Corpus, lexicon: TrainingLexicon) -> Corrections:
    """The base's own corrections with the corpus's laid over them. `lexicon` is the adapted model's."""
    new = _summed(_without_slips(list(_answers(replace(base, corrections=None), corpus))))
    asked = {answer[:2] for answer in new if answer.weight >= 1}
    old = base.corrections.answers if base.corrections else ()
    answers = [*(answer for answer in old if answer[:2] not in asked), *new]
    weights, by_letters = _fit(answers, base.featurizer.lexicon)
    return Corrections(answers, weights, by_letters, lexicon)


def _answers(base: TaggerModel, corpus: Corpus) -> Iterator[Answer]:
    """Each word's form beside the base's reading of it in its context."""
    utterances = [u for u in corpus if u.standard and all(0 < len(w) <= LONGEST_WORD for w in u.dialect)]
    lines = [utterance.in_context() for utterance in utterances]
    folded = [list(map(fold, words)) for words, _ in lines]
    capitals = [capitals_of(words) for words, _ in lines]
    readings = predict_in_windows(base, folded, [None] * len(lines), BATCH_WORDS, capitals)
    dropped = {fold(word) for utterance in utterances for word, form in utterance.pairs() if not form}
    for utterance, words, (_, own) in zip(utterances, folded, lines, strict=True):
        found = [dict(next(readings)) for _ in words][own]
        for place, (right, shares) in enumerate(zip(utterance.standard or (), found, strict=True), own.start):
            # Two words that a person has joined keep their own forms where they stand alone.
            if right and (fold(right) in shares or dropped.isdisjoint(words[place + 1 : place + 2])):
                known = base.featurizer.lexicon.pairs.get(words[place], {})
                yield _answer(words[place], fold(right), shares, known, utterance.asked)


def _answer(
    word: str, right: str, shares: dict[str, float], known: dict[str, int], asked: Asked | None
) -> Answer:
    """`shares` are the base's readings of the word, and `known` its forms in the base's training."""
    form, weight = next(iter(shares)), 1.0
    if asked and asked.occurrences:
        # A row by word is about its suggestion, whichever form its one context calls for.
        form, weight = (
            fold(asked.suggestion) if fold(asked.suggestion) in shares else form,
            BY_WORD * asked.occurrences,
        )
    return Answer(word, form, right, weight, max(shares[form], 0.01), sum(known.values()) >= FAMILIAR)


def _without_slips(answers: list[Answer]) -> Iterator[Answer]:
    """The answers, of which those that may be the base's ordinary errors say nothing of other words.

    They show another standard if there are far more of them than its confidence foretells. A single one does if it
    recurs, or if it is for all occurrences of a word that the base is sure of.
    """
    pairs, forms = Counter(answer[1:3] for answer in answers), Counter(answer.form for answer in answers)
    expected = sum(1 + SLIPS - answer.sure for answer in answers)
    wrong = sum(answer.right != answer.form for answer in answers)
    is_other_standard = wrong > expected + 2 * sqrt(expected) + EXCESS * len(answers)
    for answer in answers:
        count, by_word = pairs[answer[1:3]], answer.weight // BY_WORD
        recurs = count >= RECURRING and count > 0.8 * forms[answer.form]
        is_sure = 1 - answer.sure < SLIPS * min(by_word, 5)
        if answer.right == answer.form or is_other_standard or recurs or is_sure:
            yield answer
        else:
            yield answer._replace(weight=SLIP if answer.familiar and not by_word else answer.weight, sure=0.0)


def _summed(answers: Iterator[Answer]) -> list[Answer]:
    groups: dict[tuple[str, ...], list[Answer]] = defaultdict(list)
    for answer in answers:
        groups[answer[:3]].append(answer)
    return [
        group[0]._replace(
            weight=round(sum(a.weight for a in group), 2), sure=round(max(a.sure for a in group), 2)
        )
        for group in groups.values()
    ]


def _fit(answers: Sequence[Answer], lexicon: TrainingLexicon) -> tuple[list[float], bool]:
    """The weights with which the other answers best foretell each one, and whether letter changes help in that."""
    tables, prior = AnswerTables(answers, lexicon), np.array(list(PRIOR.values()))
    rows, rights, weights = [], [], []
    telling = [answer for answer in answers if answer.sure]
    for answer in Random(0).sample(telling, min(FITTED, len(telling))):
        tables.add(answer, -1)
        forms, features = tables.candidates(answer.word, answer.form)
        tables.add(answer)
        if forms[1:] and answer.right in forms:
            rows.append(features)
            rights.append(forms.index(answer.right))
            weights.append(answer.sure)
    if not rows:
        return prior.tolist(), False
    features, sizes, weight = np.concatenate(rows), np.array(list(map(len, rows))), np.array(weights)
    starts = np.cumsum(sizes) - sizes

    def loss(trial: np.ndarray) -> tuple[float, np.ndarray]:
        scores = features @ trial
        totals = np.logaddexp.reduceat(scores, starts)
        expected = np.exp(scores - np.repeat(totals, sizes)) * np.repeat(weight, sizes)
        value = (
            weight @ (totals - scores[starts + rights]) + PRIOR_STRENGTH / 2 * ((trial - prior) ** 2).sum()
        )
        return value, expected @ features - weight @ features[starts + rights] + PRIOR_STRENGTH * (
            trial - prior
        )

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    changes = list(PRIOR).index("changes")
    chosen = [int((row @ fitted).argmax()) for row in rows]
    gain = sum(
        (pick == right) - (right == 0)
        for row, pick, right in zip(rows, chosen, rights, strict=True)
        if row[pick, changes]
    )
    return fitted.round(3).tolist(), gain >= LEAST_GAIN
