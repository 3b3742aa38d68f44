"""The `settings:` of a tagger recipe. Reading them needs no torch."""

from dataclasses import asdict, dataclass, field, replace

from dialect_norm.training.settings.loop import require


@dataclass(frozen=True)
class TaggerSettings:
    """None stands for a value that is fitted to the size of the corpus."""

    # The ranker learns from words that the rest of the model has not seen. Each round holds out one of the folds,
    # trains on the others, and notes the evidence for the fold. A last stage then goes on with all the data.
    folds: int | None = None
    rounds: int | None = None

    tagger_epochs: float | None = None  # of each stage
    tagger_width: int | None = None
    grams: int | None = None  # rows of the tagger's table of hashed n-grams
    context_epochs: float | None = None
    context_width: int | None = None
    trait_size: int = 64
    traits: int = 27_500
    dropout: float | None = None
    agreement: float | None = None  # the weight of R-Drop, which doubles the context network's training time
    learning_rate: float = 0.01
    batch: int | None = None  # characters for the tagger, words for the context network
    speller: bool | None = None  # whether the statistical model proposes forms too
    seed: int = 0

    # It serves a model of several sources.
    imitation: float = 1.0  # the weight of standard text that is spelled as dialect, against that text's own

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value is not None and name not in ("dropout", "agreement", "imitation", "seed", "speller"):
                whole = not name.endswith(("epochs", "rate"))
                right = isinstance(value, int if whole else (int, float)) and value > 0
                require(right, name, value, "a whole number above 0" if whole else "a number above 0")
        require(self.dropout is None or 0 <= self.dropout < 1, "dropout", self.dropout, "from 0 to below 1")
        for name, weight in (("agreement", self.agreement or 0), ("imitation", self.imitation)):
            require(isinstance(weight, int | float) and weight >= 0, name, weight, "a number from 0 up")
        require(self.speller in (None, True, False), "speller", self.speller, "true or false")
        require(self.folds != 1, "folds", self.folds, "2 or more")

    def fitted(self, words: int) -> "Hyperparameters":
        """The values for a corpus of so many running words."""
        usual = next(hparams for most, hparams in USUAL if words <= most)
        chosen = {name: value for name, value in asdict(self).items() if value is not None}
        hparams = replace(usual, **chosen)
        return replace(hparams, rounds=min(hparams.rounds, hparams.folds))


@dataclass(frozen=True)
class Hyperparameters:
    """`TaggerSettings` with every value decided."""

    folds: int
    rounds: int
    tagger_epochs: float
    tagger_width: int
    grams: int
    context_epochs: float
    context_width: int
    dropout: float
    batch: int
    agreement: float = 0
    trait_size: int = 0
    traits: int = 0
    learning_rate: float = 0
    seed: int = 0
    speller: bool = field(default=False, repr=False)  # it has no bearing on the networks' checkpoints
    imitation: float = field(default=1.0, repr=False)  # a checkpoint's batches show it

    @property
    def identity(self) -> str:
        """What a checkpoint must match to be resumed. The prefix is part of its stored fingerprint."""
        return "Effort" + repr(self).removeprefix(type(self).__name__)


USUAL = (
    (3_000, Hyperparameters(5, 5, 16, 48, 2039, 8, 128, 0.3, 256, speller=True)),
    (25_000, Hyperparameters(4, 3, 10, 64, 8191, 6, 128, 0.3, 384, speller=True)),
    (150_000, Hyperparameters(4, 3, 8, 64, 16381, 6, 96, 0.22, 512, agreement=1.0)),
    (700_000, Hyperparameters(8, 1, 6.5, 96, 16381, 4, 128, 0.15, 1024)),
    (float("inf"), Hyperparameters(12, 1, 3, 96, 16381, 2.5, 160, 0.1, 1024)),
)
