"""The benchmark's four corpora and its configs. Cards quote these facts, so it imports little."""

from dataclasses import dataclass

CITATION = (
    "Olli Kuparinen, Aleksandra Miletić and Yves Scherrer (2023). Dialect-to-Standard Normalization: "
    "A Large-Scale Multilingual Evaluation. Findings of EMNLP 2023."
)
URL = "https://github.com/Helsinki-NLP/dialect-to-standard"
ARCHIMOB_FULL = "archimob-full"
LICENSE_NAMES = {"cc-by-4.0": "CC BY 4.0", "cc-by-nc-sa-4.0": "CC BY-NC-SA 4.0"}


@dataclass(frozen=True)
class CorpusFacts:
    name: str  # as in config names
    title: str
    language: str  # ISO 639-3, and the name of the bundled model
    language_name: str
    license: str  # a Hub licence id
    credit: str
    url: str
    cuts: str  # upstream's splits: 1 by utterance, 2 by speaker, 3 by location

    @property
    def configs(self) -> list[str]:
        """The official configs: three folds of each cut."""
        return [f"{self.name}{cut}{fold}" for cut in self.cuts for fold in "abc"]

    @property
    def license_name(self) -> str:
        return LICENSE_NAMES[self.license]

    @property
    def non_commercial(self) -> bool:
        return "-nc" in self.license


CORPORA = {
    corpus.name: corpus
    for corpus in (
        CorpusFacts(
            name="skn",
            title="SKN",
            language="fin",
            language_name="Finnish",
            license="cc-by-4.0",
            credit="Samples of Spoken Finnish, Institute for the Languages of Finland",
            url="https://www.kielipankki.fi/viittaus/?key=skn-vrt&lang=en",
            cuts="123",
        ),
        CorpusFacts(
            name="ndc",
            title="NDC",
            language="nor",
            language_name="Norwegian",
            license="cc-by-nc-sa-4.0",
            credit="The Norwegian part of the Nordic Dialect Corpus, Text Laboratory, University of Oslo",
            url="https://tekstlab.uio.no/nota/NorDiaSyn/english/index.html",
            cuts="123",
        ),
        CorpusFacts(
            name="archimob",
            title="ArchiMob",
            language="gsw",
            language_name="Swiss German",
            license="cc-by-nc-sa-4.0",
            credit="The ArchiMob corpus, University of Zurich, from the Archimob Association's interviews",
            url="https://spur.uzh.ch/en/departments/research/textgroup/ArchiMob.html",
            cuts="1",
        ),
        CorpusFacts(
            name="gos",
            title="GOS",
            language="slv",
            language_name="Slovene",
            license="cc-by-nc-sa-4.0",
            credit="Gos, the reference corpus of spoken Slovene, distributed by CLARIN.SI",
            url="https://www.clarin.si/repository/xmlui/handle/11356/1438",
            cuts="1",
        ),
    )
}
# Every config with its corpus, in the card's order.
CONFIGS = {config: corpus for corpus in CORPORA.values() for config in corpus.configs}
CONFIGS[ARCHIMOB_FULL] = CORPORA["archimob"]
