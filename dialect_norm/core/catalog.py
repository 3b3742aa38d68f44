"""The benchmark's corpora and configs, and those of its outside track. Cards quote them, so it imports little."""

from dataclasses import dataclass

CITATION = (
    "Olli Kuparinen, Aleksandra Miletić and Yves Scherrer (2023). Dialect-to-Standard Normalization: "
    "A Large-Scale Multilingual Evaluation. Findings of EMNLP 2023."
)
URL = "https://github.com/Helsinki-NLP/dialect-to-standard"
ARCHIMOB_FULL = "archimob-full"
UNSTATED = "unknown"  # the Hub's id for a licence that is not stated
LICENSE_NAMES = {
    "cc-by-2.0": "CC BY 2.0 FR",
    "cc-by-4.0": "CC BY 4.0",
    "cc-by-sa-4.0": "CC BY-SA 4.0",
    "cc-by-nc-4.0": "CC BY-NC 4.0",
    "cc-by-nc-sa-4.0": "CC BY-NC-SA 4.0",
    UNSTATED: "licence not stated",
}


@dataclass(frozen=True)
class CorpusFacts:
    name: str  # as in config names
    title: str
    language: str  # ISO 639-3
    language_name: str
    license: str  # a Hub licence id
    credit: str
    url: str
    cuts: str = ""  # upstream's splits: 1 by utterance, 2 by speaker, 3 by location

    @property
    def configs(self) -> list[str]:
        """The official configs: three folds of each cut."""
        return [f"{self.name}{cut}{fold}" for cut in self.cuts for fold in "abc"]

    @property
    def license_name(self) -> str:
        return LICENSE_NAMES[self.license]

    def link(self, text: str) -> str:
        """In Markdown."""
        return f"[{text}]({self.url})" if self.url else text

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

_LANGUAGES = {
    "gsw": "Swiss German",
    "fin": "Finnish",
    "nor": "Norwegian",
    "slv": "Slovene",
    "deu": "German",
    "nob": "Norwegian Bokmål",
    "nno": "Norwegian Nynorsk",
    "eng": "English",
}
_LABELLED = "; the standard forms are model-labelled"
_TEXTLAB = ("cc-by-nc-sa-4.0", "Text Laboratory, University of Oslo", "textlab/spoken_norwegian_resources")
_GOS = ("cc-by-nc-sa-4.0", "Gos 2.1, distributed by CLARIN.SI", "clarinsi/mezzanine_resources")
_NOAH = (UNSTATED, f"NOAH's Corpus, whose texts are their authors'{_LABELLED}", "noe-eva/NOAH-Corpus")
_TWEETS = ("cc-by-nc-4.0", f"NorDial, whose terms exempt trained models{_LABELLED}", "jerbarnes/nordial")
_TATOEBA = (
    "cc-by-2.0",
    "Tatoeba's contributors, from the OPUS-MT test sets",
    "Helsinki-NLP/OPUS-MT-testsets",
)
_NTREX = ("cc-by-sa-4.0", "NTREX-128, Microsoft Translator", "MicrosoftTranslator/NTREX")
_OURS = (
    "cc-by-4.0",
    "Written and labelled by a language model for dialect-norm, and checked by no speaker",
    "",
)
_TREEBANKS = {"deu": "German-GSD", "fin": "Finnish-TDT", "nob": "Norwegian-Bokmaal", "slv": "Slovenian-SSJ"}


def _outside(name: str, title: str, language: str, terms: str, credit: str, repository: str) -> CorpusFacts:
    url = repository and f"https://github.com/{repository}"
    return CorpusFacts(name, title, language, _LANGUAGES[language], terms, credit, url)


# In the outside track, each config is a corpus of its own.
OUTSIDE = {
    corpus.name: corpus
    for corpus in (
        _outside("gos-rest", "Gos, beyond the benchmark", "slv", *_GOS),
        _outside("gos-vl", "Gos VideoLectures", "slv", *_GOS),
        _outside("artur-j", "Artur, public speech", "slv", *_GOS),
        _outside("artur-n", "Artur, private speech", "slv", *_GOS),
        _outside(
            "janes",
            "Slovene social media",
            "slv",
            UNSTATED,
            "Janes-Norm, from MultiLexNorm",
            "WeerayutBu/MultiLexNorm2",
        ),
        _outside("lia", "LIA", "nno", _TEXTLAB[0], f"LIA Norwegian, {_TEXTLAB[1]}", _TEXTLAB[2]),
        _outside("cans", "CANS, American Norwegian", "nor", *_TEXTLAB),
        _outside("nota", "NoTa-Oslo", "nob", *_TEXTLAB),
        _outside("bigbrother", "The BigBrother corpus", "nob", *_TEXTLAB),
        _outside(
            "gsw-news",
            "News in Bernese and Zurich German",
            "gsw",
            UNSTATED,
            f"Aepli et al. (2023){_LABELLED}",
            "textshuttle/dialect_eval",
        ),
        _outside("gsw-blogs", "Swiss German blogs", "gsw", *_NOAH),
        _outside("gsw-wiki", "Alemannic Wikipedia", "gsw", *_NOAH),
        _outside(
            "fin-forum",
            "Finnish forum posts",
            "fin",
            "cc-by-4.0",
            f"Murre24{_LABELLED}",
            "Helsinki-NLP/murre24",
        ),
        _outside("nor-tweets", "Norwegian tweets, to Bokmål", "nor", *_TWEETS),
        _outside("nno-tweets", "Norwegian tweets, to Nynorsk", "nno", *_TWEETS),
        *(
            _outside(f"{code}-everyday", f"Everyday sentences, {_LANGUAGES[code]}", code, *_OURS)
            for code in ("gsw", "fin", "slv", "nor", "nno")
        ),
        *(
            _outside(f"tatoeba-{code}", f"Tatoeba, {_LANGUAGES[code]}", code, *_TATOEBA)
            for code in ("deu", "fin", "nob", "nno", "slv", "eng")
        ),
        *(
            _outside(f"ntrex-{code}", f"NTREX, {_LANGUAGES[code]}", code, *_NTREX)
            for code in ("deu", "fin", "nob", "nno", "slv")
        ),
        *(
            _outside(
                f"ud-{code}",
                f"UD {name}",
                code,
                "cc-by-sa-4.0",
                "Universal Dependencies",
                f"UniversalDependencies/UD_{name}",
            )
            for code, name in _TREEBANKS.items()
        ),
    )
}
ALL_CORPORA = CORPORA | OUTSIDE


@dataclass(frozen=True)
class BundledModel:
    title: str
    standard: str  # the language that it writes
    config: str  # of its main corpus

    @property
    def corpus(self) -> CorpusFacts:
        return (CONFIGS | OUTSIDE)[self.config]


MODELS = {
    "fin": BundledModel("Finnish", "standard Finnish", "skn1a"),
    "nor": BundledModel("Norwegian to Bokmål", "Bokmål", "ndc1a"),
    "nno": BundledModel("Norwegian to Nynorsk", "Nynorsk", "lia"),
    "gsw": BundledModel("Swiss German", "Standard German", "archimob1a"),
    "slv": BundledModel("Slovene", "standard Slovene", "gos1a"),
}
