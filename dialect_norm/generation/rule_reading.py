"""Reading a rule file. Its form is described in docs/dialectalize.md."""

import lzma
import re
import unicodedata
from collections.abc import Callable
from itertools import accumulate, repeat
from pathlib import Path

from dialect_norm.core.bundled import DATA
from dialect_norm.core.corpus import Origin
from dialect_norm.core.errors import DialectNormError, describe_error, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.versions import check_version
from dialect_norm.formats.parsing.decoding import read_text, split_lines
from dialect_norm.formats.parsing.numbers import to_number
from dialect_norm.generation.rule_syntax import Mistake, is_rule, parse_rule, variant_text
from dialect_norm.generation.rules import NOTHING, Atlas, Rule, RuleSet, SoundClass
from dialect_norm.maps import Interpolator, Place, read_atlas
from dialect_norm.models.folder import BUNDLED

FORMAT_VERSION = 2  # 1 has no caution
BUNDLED_RULES = DATA / "rules"
SECTIONS = ("classes", "places", "speakers", "words", "inflection", "sounds")
ORIGIN_SETTINGS = {
    "source": "name",
    "corpus": "corpus",
    "config": "config",
    "split": "split",
    "licence": "license",
}
SETTINGS = (
    "format",
    "language",
    "bandwidth",
    "reach",
    "backoff",
    "caution",
    "respell",
    "sites",
    *ORIGIN_SETTINGS,
)
_ATLAS = re.compile(r"(?i)(atlas|sites)\s*=(?!>)\s*(.+)")


def is_rule_source(model: str | Path) -> bool:
    """Whether this names rules, and not a model's folder or Hub id."""
    path = Path(model).expanduser()
    return (
        model in BUNDLED
        or path.is_file()
        or (path.suffix.lower() in (".rules", ".txt") and not path.is_dir())
    )


def bundled_text(name: str) -> str:
    return _bundled_bytes(name).decode()


def _bundled_bytes(name: str) -> bytes:
    if name not in BUNDLED:
        raise DialectNormError(f"{name}: no such bundled rules. Give one of {', '.join(BUNDLED)}.")
    return lzma.decompress((BUNDLED_RULES / f"{name}.rules.xz").read_bytes())


def read_rules(source: str | Path, encoding: str | None = None) -> RuleSet:
    """The bundled rules of `fin`, `nor`, `nno`, `gsw` or `slv`, or a rule file."""
    if isinstance(source, str) and source in BUNDLED:
        return _bundled_rules(source)
    path = Path(source).expanduser()
    return parse_rules(read_text(path, encoding)[0], str(source), path.parent, encoding)


def parse_rules(
    text: str, name: str = "rules", folder: Path | None = None, encoding: str | None = None
) -> RuleSet:
    """Atlas tables are looked for in `folder`. Without one, the rules cannot make this open any file."""
    reader = _Reader(RuleSet(name=name), folder, encoding)
    reader.read_all(text)
    if not reader.rules.rules:
        raise DialectNormError(
            f"{name}: holds no rule. Under a line [words], write one such as: immer -> gäng"
        )
    return reader.rules


def _bundled_rules(name: str) -> RuleSet:
    """They are known to be faultless, so a rule's variants and counts are parsed only when it comes up."""
    head, *sections = re.split(rb"\n\n\[(words|sounds)\]\n", _bundled_bytes(name).rstrip())
    reader = _Reader(RuleSet(name=name), None, None)
    reader.read_all(head.decode())
    rules, line = reader.rules, head.count(b"\n") + 2
    for section, body in zip(sections[::2], sections[1::2], strict=True):
        texts, line = re.split(rb"\n(?! )", body), line + 2
        starts = list(accumulate((text.count(b"\n") + 1 for text in texts), initial=line))
        if section == b"words":
            rules.words += map(_DeferredWord, texts, starts, repeat(reader))
        else:
            rules.sounds.append(list(map(_DeferredSound, texts, starts, repeat(reader))))
        line = starts[-1]
    return rules


class _DeferredRule(Rule):
    """A learned rule, as `rules_text` writes it. Its text takes a fraction of the memory that its counts would."""

    is_counted = True
    _section: str

    def __init__(self, text: bytes, line: int, reader: "_Reader") -> None:
        self.line, self._text, self._reader = line, text, reader

    def __getattr__(self, name: str) -> object:
        if name not in ("variants", "counts"):
            raise AttributeError(name)
        first, *lines = self._text.decode().split("\n")
        rule = parse_rule(first, self._section, self._reader.classes)
        for line in lines:
            self._reader.counts(rule, line)
        self.variants, self.counts = rule.variants, rule.counts
        return getattr(rule, name)


class _DeferredWord(_DeferredRule):
    final, _section = True, "words"

    def __init__(self, text: bytes, line: int, reader: "_Reader") -> None:
        super().__init__(text, line, reader)
        self.standard = text[: text.index(b" =>")].decode()


class _DeferredSound(_DeferredRule):
    _section = "sounds"

    def __init__(self, text: bytes, line: int, reader: "_Reader") -> None:
        super().__init__(text, line, reader)
        rule = parse_rule(text[: text.index(b"\n")].decode(), self._section, reader.classes)
        self.standard, self.left, self.right, self.tags = rule.standard, rule.left, rule.right, rule.tags


class _Entries(dict[str, tuple[int, float]]):
    """`Bern 12` as a survey point and a count. Entries repeat so often that each is parsed only once."""

    def __init__(self, points: dict[str, int]) -> None:
        self._points = points

    def __missing__(self, entry: str) -> tuple[int, float]:
        whole = fold(" ".join(entry.split()))
        name, _, number = whole.rpartition(" ")
        count = to_number(number)
        if count is None or name not in self._points:
            if whole not in self._points:
                shown = entry.strip() if count is None or not name else entry.rsplit(None, 1)[0].strip()
                raise Mistake(
                    f'there is no place "{shown}" under [places] above. Write counts as: gäng: Bern 12, Thun 3'
                )
            name, count = whole, 1
        if count < 0:
            raise Mistake(f'the count in "{entry.strip()}" is negative.')
        self[entry] = self._points[name], count
        return self[entry]


class _Reader:
    def __init__(self, rules: RuleSet, folder: Path | None, encoding: str | None) -> None:
        self.rules, self._folder, self._encoding = rules, folder, encoding
        self.line, self._section = 0, ""
        self._settings: dict[str, str] = {}
        self.classes: dict[str, SoundClass] = {}
        self._points: dict[str, int] = {}
        self._entries = _Entries(self._points)
        self._rule: Rule | None = None
        self._tables: dict[str, tuple[str, int]] = {}  # the open rule's atlas and sites, each with its line
        self._atlases: dict[tuple[Path, Path | None], Atlas] = {}
        self._seen: dict[tuple[object, ...], int] = {}
        self._target: list[Rule] = []

    def read_all(self, text: str) -> None:
        try:
            for self.line, line in enumerate(split_lines(unicodedata.normalize("NFC", text)), 1):
                if (line := line.strip()) and not line.startswith("#"):
                    self._read(line)
            self.finish_rule()
        except (Mistake, DialectNormError, OSError) as error:
            raise DialectNormError(f"{self.rules.name}, line {self.line}: {describe_error(error)}") from None

    def _read(self, line: str) -> None:
        if line[0] == "[" and line[-1] == "]":
            self._open(line[1:-1].strip().lower())
        elif self._section not in SECTIONS[3:]:
            name, sign, value = (part.strip() for part in line.partition("="))
            if not sign or not name or is_rule(line):
                hint = "A rule stands under [words], [inflection] or [sounds]."
                raise Mistake(f"a line here has the form: name = value. {hint}")
            readers: dict[str, Callable[[str, str], None]] = {
                "": self._setting,
                "classes": self._class,
                "places": self._place,
                "speakers": self._speaker,
            }
            readers[self._section](name, value)
        elif self._rule and ": " in line and ">" not in line and "→" not in line:
            self.counts(self._rule, line)
        elif self._rule and (table := _ATLAS.fullmatch(line)):
            self._tables[table[1].lower()] = table[2], self.line
        elif self._rule and ":" in line and not is_rule(line):
            self.counts(self._rule, ": ".join(line.rsplit(":", 1)))
        else:
            self._start_rule(line)

    def _open(self, section: str) -> None:
        self.finish_rule()
        if section not in SECTIONS:
            raise Mistake(f"there is no section [{section}]. The sections are: {', '.join(SECTIONS)}.")
        self._section = section
        if section == "sounds":
            self.rules.sounds.append([])
        self._target = self.rules.sounds[-1] if section == "sounds" else getattr(self.rules, section, [])

    def _setting(self, name: str, value: str) -> None:
        name = name.lower()
        if name not in SETTINGS:
            raise Mistake(f'there is no setting "{name}". The settings are: {", ".join(SETTINGS)}.')
        self._settings[name] = value
        if name in ("format", "bandwidth", "reach", "backoff"):
            number = to_number(value.removesuffix("km"))
            if number is None or number < 0 or (number == 0 and name != "backoff"):
                raise Mistake(f'{name} takes a positive number, and not "{value}".')
            if name == "format":
                check_version("the rules", number, FORMAT_VERSION)
            else:
                setattr(self.rules if name == "backoff" else self.rules.survey, name, number)
        elif name == "caution":
            if (share := to_number(value)) is None or not 0 <= share <= 1:
                raise Mistake(f'caution takes a number from 0 to 1, and not "{value}".')
            self.rules.caution = share
        elif name == "respell":
            pairs = [fold(pair).split() for pair in value.split(",")]
            if not all(len(pair) == 2 and len(pair[0]) == 1 for pair in pairs):
                raise Mistake("respell takes letters, each with its spelling in the rules, as in: ß ss, é e")
            self.rules.respell.update(dict(map(tuple, pairs)))  # type: ignore[arg-type]
        elif name == "language":
            self.rules.language = value
        elif name in ORIGIN_SETTINGS:
            given = {field: self._settings.get(setting) for setting, field in ORIGIN_SETTINGS.items()}
            self.rules.origin = Origin(**(given | {"name": given["name"] or self.rules.name}))  # type: ignore[arg-type]

    def _class(self, name: str, value: str) -> None:
        if not (name.isalnum() and name[0].isupper()) or name in self.classes or not value:
            raise Mistake(
                "a class has a new name that starts with a capital, and its sounds, as in: V = a e i"
            )
        members: list[str] = []
        for member in value.replace(",", " ").split():
            members += self.classes[member].members if member in self.classes else [fold(member)]
        self.classes[name] = SoundClass(name, tuple(dict.fromkeys(members)))
        self.rules.classes.append(self.classes[name])

    def _place(self, name: str, value: str) -> None:
        name = " ".join(name.split())
        degrees = [to_number(part) for part in re.split(r"[,;]\s+|\s+|;|,(?=.*\.)", value)]
        if value != "?" and (len(degrees) != 2 or None in degrees):
            raise Mistake(f'a place has a latitude and a longitude, or "?", as in: {name} = 46.95 7.45')
        if fold(name) in self._points or re.search("[,:]", name):
            raise Mistake(f'"{name}" stands twice, or has a comma or a colon. Give the place another name.')
        self._points[fold(name)] = len(self._points)
        self.rules.survey.places.append(Place(name, degrees[0], degrees[-1]))

    def _speaker(self, name: str, place: str) -> None:
        if fold(place) not in self._points:
            raise Mistake(f'there is no place "{place}" under [places] above.')
        self.rules.survey.speakers[name] = self.rules.survey.places[self._points[fold(place)]].name

    def _start_rule(self, line: str) -> None:
        rule = parse_rule(line, self._section, self.classes)
        self.finish_rule()
        rule.line = self.line
        key = id(self._target), rule.standard, rule.left, rule.right, frozenset(rule.tags)
        if self._seen.setdefault(key, self.line) != self.line:
            raise Mistake(f"line {self._seen[key]} has a rule for the same thing already. Join the two.")
        self._target.append(rule)
        self._rule = rule

    def counts(self, rule: Rule, line: str) -> None:
        variant, _, places = line.rpartition(": ")
        variant, entries = variant_text(variant, self._section), places.rstrip(",").split(",")
        if rule.variants and variant not in rule.variants:
            raise Mistake(
                f'the rule in line {rule.line} has no variant "{variant or NOTHING}". Add it there.'
            )
        counts = rule.counts.setdefault(variant, {})
        expected = len(counts) + len(entries)
        counts.update(map(self._entries.__getitem__, entries))
        if len(counts) != expected:
            raise Mistake(f'a place stands twice for "{variant or NOTHING}". Add its counts up.')

    def finish_rule(self) -> None:
        """Check the open rule, now that its map is complete."""
        rule, tables, line = self._rule, self._tables, self.line
        self._rule, self._tables = None, {}
        if rule is None:
            return
        self.line = tables["atlas"][1] if "atlas" in tables else rule.line or line
        if tables and (rule.counts or "atlas" not in tables):
            raise Mistake("a rule has either counts or an atlas, and sites go with an atlas.")
        if tables:
            sites = tables["sites"][0] if "sites" in tables else self._settings.get("sites")
            rule.atlas = self._atlas(tables["atlas"][0], sites)
            missing = [v or NOTHING for v in rule.atlas.interpolator.layer.variants if v not in rule.variants]
            if rule.variants and missing:
                raise Mistake(
                    f"the atlas also has {listing(missing)}. Add them to the rule, or list no variants."
                )
        elif not rule.counts and not rule.variants:
            raise Mistake(
                f"the rule has no variants. Write them after the arrow, with {NOTHING} for nothing."
            )
        if (rule.counts or rule.atlas) and len(set(rule.variants.values())) > 1:
            raise Mistake("the rule has both percentages and a map. Keep one of the two.")
        self.line = line

    def _atlas(self, table: str, sites: str | None) -> Atlas:
        if self._folder is None:
            raise Mistake("only rules that are read from a file can name an atlas.")
        paths = (self._folder / table).resolve(), (self._folder / sites).resolve() if sites else None
        if paths not in self._atlases:
            survey = self.rules.survey
            fitted = Interpolator.fit(read_atlas(*paths, self._encoding), survey.bandwidth, survey.reach)
            self._atlases[paths] = Atlas(*paths, fitted)
        return self._atlases[paths]
