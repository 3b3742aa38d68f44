"""The `settings:` of a seq2seq recipe. Reading them needs no torch."""

from dataclasses import dataclass

from dialect_norm.models.seq2seq.standalone.prompts import CONTEXTS
from dialect_norm.training.settings.loop import LoopSettings, require

SHAPE = ("width", "feed_forward", "encoder_layers", "decoder_layers", "heads")


@dataclass(frozen=True)
class Seq2SeqSettings:
    """None stands for a default that depends on the base model."""

    context: str | None = None  # sentence, window or word; by default a trained base's, or else window
    max_characters: int = 200  # of a piece of a sentence
    labels: bool = True
    label_dropout: float = 0.3
    downsample: float = 0.5  # an epoch shows a word that occurs n times about n ** (1 - downsample) times

    epochs: float = 20
    learning_rate: float | None = None
    batch_tokens: int = 2048  # source and target together
    accumulation: int = 1
    warmup: float = 0.05
    weight_decay: float = 0.01
    dropout: float = 0.1
    seed: int = 0

    check_every: float = 1.0  # epochs between dev scores
    patience: int | None = 5
    dev_words: int = 5000  # the most that a dev score reads

    lora: bool = False
    lora_rank: int = 16
    merge: bool = True  # False keeps the adapter apart from its base

    # The shape of a model that is trained from scratch.
    width: int = 128
    feed_forward: int = 256
    encoder_layers: int = 3
    decoder_layers: int = 2
    heads: int = 4

    def __post_init__(self) -> None:
        require(self.context in (None, *CONTEXTS), "context", self.context, "sentence, window or word")
        for name in ("max_characters", "batch_tokens", "accumulation", "dev_words", "lora_rank", *SHAPE):
            value = getattr(self, name)
            require(isinstance(value, int) and value > 0, name, value, "a whole number above 0")
        for name in ("label_dropout", "dropout"):
            require(0 <= getattr(self, name) < 1, name, getattr(self, name), "from 0 to below 1")
        require(0 <= self.downsample <= 1, "downsample", self.downsample, "from 0 to 1")
        require(self.width % self.heads == 0, "width", self.width, f"a multiple of heads ({self.heads})")
        require(self.merge or self.lora, "merge", self.merge, "true unless lora is")
        self.loop(pretrained=True)

    def loop(self, pretrained: bool) -> LoopSettings:
        # Adam's steps add up over a layer's inputs, so a wider network needs a lower rate.
        usual = 1e-3 if self.lora else 3e-4 if pretrained else 0.384 / self.width
        return LoopSettings(
            epochs=self.epochs,
            learning_rate=usual if self.learning_rate is None else self.learning_rate,
            weight_decay=self.weight_decay,
            warmup=self.warmup,
            seed=self.seed,
            accumulation=self.accumulation,
            check_every=self.check_every,
            patience=self.patience,
        )
