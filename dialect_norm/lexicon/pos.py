"""Parts of speech, under the LexInfo names that the Apertium graph and TIAD use."""

import re
from functools import cache

CONTENT = ("noun", "verb", "adjective", "adverb")

# Apertium's tag comes first. The rest are FreeDict's, Wiktionary's and Universal Dependencies'.
_TAGS = {
    "noun": "n s m f mf nm nf subst substantive commonnoun",
    "verb": "vblex v vb vt vi vr vtr vbser vbhaver vbdo vaux aux mainverb",
    "adjective": "adj a",
    "adverb": "adv preadv",
    "properNoun": "np pn prop propn name",
    "preposition": "pr prep adp",
    "postposition": "post postp",
    "pronoun": "prn pron",
    "relativePronoun": "rel",
    "determiner": "det predet",
    "article": "art",
    "numeral": "num number",
    "interjection": "ij int interj intj",
    "coordinatingConjunction": "cnjcoo cconj",
    "subordinatingConjunction": "cnjsub cnjadv sconj",
    "conjunction": "cnj conj",
    "modal": "vbmod",
    "abbreviation": "abbr",
    "comma": "cm",
    "punctuation": "sent punct",
}
_PRONOUNS = ("possessive", "interrogative", "demonstrative", "personal", "reflexivePersonal", "reciprocal")
_TAGS |= {f"{kind}Pronoun": "prn" for kind in _PRONOUNS}
_NAMES = {tag: name for name, tags in reversed(_TAGS.items()) for tag in (name.lower(), *tags.split())}


@cache
def known_pos(tag: str) -> str | None:
    """The name of a tag in any of the usual sets, or of a LexInfo address."""
    return _NAMES.get(re.sub(r"[\W_]", "", tag.rpartition("#")[2].lower()))


@cache
def pos_of(tag: str) -> str:
    """A tag of the user's own stands as it is. No tag is ""."""
    return known_pos(tag) or tag.strip().lower()


def apertium_tag(pos: str) -> str:
    return _TAGS.get(pos, pos).partition(" ")[0]
