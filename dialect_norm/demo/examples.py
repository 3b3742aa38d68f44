"""What each bundled language opens with. The sentences are made up, in the spelling of each corpus."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Examples:
    dialect: Sequence[str] = ()
    standard: Sequence[str] = ()
    places: Sequence[str] = ()  # far apart, so that their speech differs
    features: Sequence[str] = ()
    words: Sequence[str] = ()


EXAMPLES = {
    "fin": Examples(
        dialect=(
            "Myö lähettiin uamulla kallaan ja suatiin paljo muikkuja.",
            "Me lährettihin aamulla kirkkohon ja tultihin ehtoolla kotia.",
            "Mie en tiijä, mitä hyö siel tekkööt.",
            "Meillä oli kahleksan lehmää, ja ne tuatiin mettästä kotio.",
        ),
        standard=("Minä en tiedä, mitä he siellä metsässä tekevät.", "Meidän talossa oli kahdeksan lehmää."),
        places=("Lapinlahti", "Eurajoki", "Jurva", "Ikaalinen", "Kurkijoki", "Suomussalmi"),
        features=("d", "ts", "aa", "ie", "uo", "n / _#"),
        words=("minä", "me", "metsä", "kahdeksan", "meidän", "sitten"),
    ),
    "nor": Examples(
        dialect=(
            "Æ veit ikkje ka dæmm gjør på skoLn i dag.",
            "Eg he budd her heila live, å me lige åkke gått.",
            "Je veit itte å dømm driv me om sommarn.",
            "I veit ikkje koffår dåkk kjæm så seint.",
        ),
        standard=("Jeg vet ikke hva de gjør på skolen.", "Vi har ikke vært hjemme så mye i sommer."),
        places=("Ål", "Bergen", "Tromsø", "Trysil", "Time", "Selbu"),
        features=("hv / #_", "rn", "nn", "ll", "k / V_V", "e / _#"),
        words=("jeg", "ikke", "vi", "de", "hva", "mye"),
    ),
    "nno": Examples(
        dialect=(
            "Æ veit ikkje ka dæmm gjør på skoLn i dag.",
            "Me hadde kjyr å saue, å dei jikk på støLn omm såmmarn.",
            "Eg huksa kje kor lænnge han budde dær.",
            "Je veit itte å dømm driv me.",
        ),
        standard=("Eg veit ikkje kva dei gjer på skulen.", "Vi har ikkje vore heime så mykje i sommar."),
        places=("Ål", "Bergen", "Hammerfest", "Trysil", "Valle", "Oppdal"),
        features=("kv / #_", "rn", "nn", "ll", "ei", "a / _#"),
        words=("eg", "ikkje", "vi", "dei", "kva", "mykje"),
    ),
    "gsw": Examples(
        dialect=(
            "Mer händ geschter es chliises huus gchauft.",
            "Ich wäiss nöd, öb si hüt zaabig no chunt.",
            "Mir hend im summer uf der alp gschaffet.",
            "Mir hei aus ching nid viu gäud gha.",
        ),
        standard=(
            "Wir haben als Kinder nicht viel Geld gehabt.",
            "Am Abend sind wir in die Kirche gegangen.",
        ),
        places=("Bern", "Zürich", "Basel", "Stans", "Ennenda"),
        features=("l / _C", "k / #_", "ck", "nd", "au", "ll"),
        words=("nicht", "haben", "kinder", "etwas", "viel", "auch"),
    ),
    "slv": Examples(
        dialect=(
            "Jst sm biv včeri doma pa nism nč delov.",
            "Ka te ti znaš, gda je toti človek prišo?",
            "Sm šla u trhovino, ma ni blo neč.",
        ),
        standard=("Jaz sem bil včeraj doma in nisem nič delal.", "Zdaj pa ne vem, kaj je tako rekel."),
        places=("Ljubljana", "Maribor", "Ajdovščina", "Sele-Kot", "Monošter"),
        features=("g", "l / _#", "aj", "o / _#", "v / #_"),
        words=("jaz", "kaj", "tako", "zdaj", "tudi", "sem"),
    ),
}
