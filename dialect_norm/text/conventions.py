"""The marks of transcription conventions, as one table. Every repetition is bounded or possessive."""

from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    """Where a mark is looked for, and what becomes of it."""

    LINE = auto()  # opens a line that is not speech
    ASIDE = auto()  # is not speech, and may hold spaces
    ADDRESS = auto()  # is not speech, and neither is the rest of its chunk
    CODE = auto()  # is no word, or no part of the word that it touches
    NOISE = auto()  # is spelled like a word, and is none
    HUM = auto()  # is a word, which only a model that knows it may change
    INSIDE = auto()  # stands inside a word, which is read without it
    STRESS = auto()  # capitals that go over to the standard form, and are not counted
    SOUND = auto()  # capitals that are counted, and do not go over
    TIME = auto()  # may stand before or after a speaker
    SPEAKER = auto()  # names a speaker wherever it opens a line
    NAME = auto()  # names one in a file that uses it so
    HANDLE = auto()  # names one only where it comes back, in a file whose every turn has a speaker


class Mark(NamedTuple):
    """`signs` are characters of which a line with this mark has one, so that most lines need no search."""

    kind: Kind
    name: str
    example: str
    pattern: str
    signs: str = ""


VOWELS = "AEIOUYÀÁÂÃÄÅÆÈÉÊËÌÍÎÏÒÓÔÕÖØÙÚÛÜÝĀĒĪŌŪĄĘĚŐŰŮŒƏƐƆẼАЕЁИОУЫЭЮЯІЇЄΑΕΗΙΟΥΩ"
SIGN_LETTERS = "ˆˇ"  # Unicode has GAT's pitch accents among the letters
CLITIC_SIGNS = ("_", "=", "‿")
# The other reading of a capital that stands for a sound: Norwegian's thick l is written L or R.
SOUND_LETTERS = {"R": "l"}
# What stands for a name in an anonymized transcript: M1, F12s.
PSEUDONYM = r"\p{Lu}{1,2}\d{1,4}\p{Ll}{0,4}"

_START, _END = r"(?<![\p{L}\p{M}\p{N}])", r"(?![\p{L}\p{M}\p{N}])"
_CLOCK = r"(?:\d\d?:\d\d?:\d\d?\.\d{1,3}|\d{1,3}:\d\d(?::\d\d)?(?:[.,\-]\d{1,3})?)"
_NAME = r"\p{Lu}[\w\-'’.]{0,30}+"

# fmt: off
MARKS = (
    Mark(Kind.LINE, "CHAT dependent tier", "%com:\tpoints", r"%[a-z]{3,8}:(?=\s|$)"),
    Mark(Kind.LINE, "CHAT header", "@Languages:\tfin",
         r"@\p{Lu}[\w ]{0,40}:\t|@(?:UTF8|Begin|End|Blank|New\ Episode)\s*+$"),

    Mark(Kind.ASIDE, "comment", "((nauraa))", r"\(\((?:[^()\n]|\([^()\n]{0,200}\)){0,1000}+\)\)", "("),
    Mark(Kind.ASIDE, "Oslo comment", "{latter}", r"\{[^{}\n]{0,200}\}", "{"),
    Mark(Kind.ASIDE, "GAT manner of speaking", "<<lachend>", r"<<[^<>\n]{0,200}>", "<"),
    # Angle brackets also mark slow speech, so only what can be nothing but a tag counts as one.
    Mark(Kind.ASIDE, "tag", "<i>",
         r"</\w{1,30}>|<\w{1,30}\ ?/>|<(?:[bisup]|em|br|unk|span|strong)>|<\w{1,30}\ \w{1,30}=[^<>\n]{0,500}>", "<"),
    # Square brackets also mark overlap, where no sign and space follow the first.
    Mark(Kind.ASIDE, "CHAT annotation", "[=! laughs]",
         r"\[(?:(?:::?|=[!?]?|[*%+\-^]|%[a-z]{3}:)\ [^\[\]\n]{1,200}|x\ \d{1,3}|\^c)\]", "["),
    Mark(Kind.ASIDE, "CHAT media link", "\x15%snd:talk_0_900\x15", r"\x15[^\x15\n]{0,200}\x15", "\x15"),
    Mark(Kind.ASIDE, "CHAT repeated sound", "↫t-t↫", r"↫[^↫\s]{1,40}↫", "↫"),
    # Only the sign that closes it tells this from @name and #tag.
    Mark(Kind.ASIDE, "Jefferson changed or creaky voice", "@…@",
         r"(?<![\w@\#])(?P<voice>[@\#])(?=[^\s@\#][^@\#\n]{0,300}+(?<=\S)(?P=voice)(?![\w@\#]))", "@#"),

    Mark(Kind.ADDRESS, "web or e-mail address", "www.kotus.fi",
         r"(?i:(?:\b[a-z]{2,10}://|\bwww\.(?=\w)|(?<![\w.+\-])[\w.+\-]{1,64}@[\w\-]{1,63}\.(?=\w))\S+"
         r"|(?<![\w.\-])[\w.\-]{2,253}\.(?:com|org|net|edu|gov|info|io|eu|fi|no|ch|si|de|at|se|uk)\b)"),
    Mark(Kind.ADDRESS, "mention, hashtag or entity", "@mia", r"(?<![\w)])[@\#]\w|&\w++;"),
    # After a letter, a colon and a small letter are an ending or a lengthened sound: EU:n, jo:o.
    Mark(Kind.ADDRESS, "emoticon", ":D",
         r"(?<![\w:])[:;=]['\-^]?(?P<mouth>[DPOSXdposx])(?P=mouth)*+(?!\w)"
         r"|(?<=\p{Ll})[:;=]-?(?:D++|P++)(?!\w)|\b[oO]_[oO]\b"),

    Mark(Kind.CODE, "breath", "°h", rf"(?<=(?<![\p{{L}}\p{{M}}:])[(°.∙·])h{_END}|{_START}h(?=°)"),
    Mark(Kind.CODE, "Jefferson click or sniff", ".mt", rf"(?<![\w.])\.[bcdfghkmnprst]{{2,8}}{_END}"),
    Mark(Kind.CODE, "anonymized name", "e***", rf"{_START}\p{{L}}{{1,2}}\*\*\*|\*\*\*\p{{L}}{{1,2}}{_END}"),
    Mark(Kind.CODE, "Oslo speaker's id", "aal_uio_0501",
         r"(?<!\w)\p{L}[\p{L}\p{N}]{0,30}+(?:_\p{L}{1,30}+){0,5}_\d\w*+"),
    Mark(Kind.CODE, "Oslo noise", "%u", rf"(?<!\d)%[a-z]{{1,4}}{_END}"),
    Mark(Kind.CODE, "Oslo tag on a word or a stretch", "+u", rf"{_START}\+[a-z]{_END}"),
    Mark(Kind.CODE, "CHAT event, filler or fragment", "&=laughs", r"(?<![\w&])&[=\-+~*]?\p{L}[\w:\-]*+"),
    Mark(Kind.CODE, "CHAT letter or word of another language", "dog@s:eng",
         rf"(?<![\w'’+\-])[\w'’+\-]{{1,80}}+@(?:[lk]|s(?::[a-z+&]{{2,11}})?)(?:\$[a-z:]{{1,20}})?{_END}"),
    Mark(Kind.CODE, "CHAT special form or part of speech", "@c",
         rf"(?<=[\p{{L}}\p{{M}}:)])(?:@(?:z:\w{{1,20}}|[a-z]{{1,3}})|\$[a-z:]{{1,20}}){_END}"),
    Mark(Kind.CODE, "GAT second syllable of a response", "ja_a",
         rf"(?i:(?<={_START}(?:j[aoä]{{1,2}}|n[aeiä]{{1,2}}):{{0,3}})(?<=(?P<echo>[aeioä]i?):{{0,3}})[_=](?P=echo)n?)"
         + _END),
    Mark(Kind.CODE, "GAT response of two hums", "hm_hm",
         rf"{_START}(?i:ʔ?h?m{{1,3}}(?:[_=]ʔ?|ʔ)h?m{{1,3}}){_END}"),

    Mark(Kind.NOISE, "breath, click or cough", "hhh", r"hh++|HH++|tsk|tch|kr++h++m++|ʔh?m++(?:ʔh?m++)?"),
    # The vowel is the same throughout, and is no u: Finnish has the words hiha and huhu.
    Mark(Kind.NOISE, "laughter", "heh",
         r"(?i:[aeä]?h(?P<laugh>[aeioäö])(?:(?:(?:h?-h|h{1,3})(?P=laugh)){1,20}+h{0,9}|h{1,9}))|[xX]D++"),
    Mark(Kind.NOISE, "unintelligible or untranscribed speech", "xxx", r"xx++|yyy|www"),

    Mark(Kind.HUM, "hum", "mm-m", r"(?=..)(?:[hm]{0,9}m[\u0300-\u036f]?h?-?){1,4}+"),

    Mark(Kind.INSIDE, "pause or laughter", "ta(h)los", r"\((?:[.\-]{1,3}|\d{1,3}(?:[.,]\d{1,3})?|h{1,4})\)"),
    Mark(Kind.INSIDE, "lengthening, overlap, pace, loudness or pitch", "ta::los",
         rf"[:\[\]()<>°↑↓↗↘´`^¯{SIGN_LETTERS}\#£⌈⌉⌊⌋\u00ad\u2060]"),
    Mark(Kind.INSIDE, "GAT extra strong accent", "ak!ZENT!", r"!(?=\p{Lu}{1,12}:{0,3}!)|(?<=!\p{Lu}{1,12}:{0,3})!"),
    # A clitic with a vowel can be read as a word of its own. A bare consonant needs its host.
    Mark(Kind.INSIDE, "clitic", "gaat_s",
         rf"(?<=(?:[\p{{L}}\p{{M}}]:{{0,3}}){{2}})[{''.join(CLITIC_SIGNS)}]"
         r"(?=(?:[kmnt]?s|[dm]?r|[dlmnt])(?![\w\-/]|:{1,3}\w))"),

    # A last vowel alone is a sound: Finnish dialectology writes a voiceless one so.
    Mark(Kind.STRESS, "stressed syllable", "taLON",
         rf"(?<!\p{{Lu}})(?=\p{{Lu}}{{0,9}}[{VOWELS}])(?:(?<=\p{{Ll}})\p{{Lu}}(?=\p{{Ll}})"
         r"|(?<=\p{Ll})\p{Lu}{2,}+|\p{Lu}{2,}+(?=\p{Ll}))"),
    # After one letter, most capitals are a brand's: iTunes.
    Mark(Kind.SOUND, "thick or retroflex consonant", "fåRke",
         r"(?<=\p{Ll})(?:[LNR][DLNRST]{0,3}|(?<=\p{Ll}{2})[DST][DLNRST]{0,3})(?!\p{Lu})"),

    Mark(Kind.TIME, "time", "[00:01:23]",
         rf"[\[({{\#]?(?P<start>{_CLOCK})(?:\ ?(?:-->|[\-–])\ ?(?P<end>{_CLOCK}))?[\])}}\#]?"),

    Mark(Kind.SPEAKER, "messenger's date and sender", "3.5.2021 klo 12.30 - Mia:",
         r"\u200e?\[?\d{1,4}[./\-]\d\d?[./\-]\d{1,4}\.?,?\ (?:\p{Ll}{2,3}\.?\ )?\d\d?[:.]\d\d(?:[:.]\d\d)?"
         r"(?:\s?(?i:[ap]\.?m\.?))?(?:\]|\ [\-–])\ (?P<speaker>[^:\n]{1,60}+):(?=\s|$)"),
    Mark(Kind.SPEAKER, "sender in a meeting's chat", "From Mia to Everyone:",
         r"From\ {1,2}(?P<speaker>[^:\n]{1,60}?)\ {1,2}[tT]o\ {1,2}\p{Lu}[^:\n]{1,60}+:(?=\s|$)"),
    Mark(Kind.SPEAKER, "name in brackets before a colon", "[SPEAKER_00]:",
         rf"[\[(](?P<speaker>{_NAME}(?:\ (?:{_NAME}|\d{{1,3}})){{0,3}})[\])]:(?=\s|$)"),
    Mark(Kind.SPEAKER, "CHAT speaker", "*CHI:", r"\*(?P<speaker>\p{L}[\w\-]{0,30}+):(?=\s|$)"),
    Mark(Kind.SPEAKER, "initials or a numbered speaker", "S1:",
         r"(?P<speaker>\p{Lu}{1,3}|\p{L}[\w\-]{0,30}\d|\p{Lu}\p{L}{1,30}\ \d{1,3}):(?=\s|$)"),
    Mark(Kind.SPEAKER, "Oslo speaker's id", "aal_01um",
         r"(?P<speaker>\p{L}[\w\-]{0,30}_\d[\w\-]{0,30}):?(?=\s|$)"),
    Mark(Kind.SPEAKER, "HIAT speaker's tier", "MAX [v]", rf"(?P<speaker>{_NAME})\ \[v\]:?(?=\s|$)"),
    Mark(Kind.SPEAKER, "code or name before a tab", "INT\t",
         r"(?P<speaker>\p{Lu}[\p{Lu}\d_\-]{0,10}(?=\t)|\p{Lu}[\w\-]{2,30}(?=\t[^\t]*+$))"
         r"|(?P<speaker>\p{Lu}[\w\-]{0,30}+):(?=\t)"),
    Mark(Kind.NAME, "name", "Mia Koski",
         rf"{_NAME}(?:,?\ (?:(?:v[ao]n|de[nr]?|af)\ ){{0,2}}{_NAME}){{0,3}}(?:\ \d{{1,3}}(?![\d:]\d))?"
         r"|\p{Ll}[\w\-]{0,30}+(?:\ \d{1,3}(?![\d:]\d))?"),
    Mark(Kind.HANDLE, "name in brackets", "[Mia]",
         rf"(?:\[(?P<handle>{_NAME}(?:\ (?:{_NAME}|\d{{1,3}})){{0,3}})\]|<[@+]?(?P<handle>\p{{L}}[\w\-]{{0,30}}+)>)"
         r"(?=\s|$)"),
    Mark(Kind.HANDLE, "user name", "mia koski:",
         r"(?P<handle>\p{L}[^\s:]{0,40}+(?:\ [^\s:]{1,30}+){0,3}):(?=\s|$)"),
)
# fmt: on


def pattern_of(kind: Kind) -> str:
    """A regular expression for any mark of that kind."""
    return "(?:" + "|".join(mark.pattern for mark in MARKS if mark.kind is kind) + ")"
