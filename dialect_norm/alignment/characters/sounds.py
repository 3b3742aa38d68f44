"""Which letters are vowels and which consonants, in the Latin, Greek and Cyrillic alphabets and the IPA."""

import unicodedata

import numpy as np

VOWEL, NEITHER, CONSONANT = 1, 0, -1

# Liquids, nasals, glides and h often answer to vowels, so they are in neither list.
_VOWELS = "aeiouyæøœıɐɑɒɔəɘɛɜɞɤɨɪɯɵɶʉʊʌʏᴀᴁᴇᴏᴜᵻαεηιουωаеиоуыэюяіє"
_CONSONANTS = "bcdfgkpqstvxzßðþđŧɓɕɖɗɟɠɡɢɣɸʂʃʈʐʑʒʙʝʦʧʣʤᴄᴅᴋᴘᴛᴠᴢꜱβγδζθκξπσςτφχψбвгґдђжзкпстћфхцчџшщ"


def sound_class(character: str) -> int:
    """VOWEL, CONSONANT or NEITHER, whatever the letter's case and accents."""
    if character in "йЙўЎ":  # glides, though they decompose into vowels
        return NEITHER
    letter = unicodedata.normalize("NFKD", character)[0].lower()[0]
    return VOWEL if letter in _VOWELS else CONSONANT if letter in _CONSONANTS else NEITHER


def sound_classes(alphabet: str) -> np.ndarray:
    """The class of each character id."""
    return np.array([NEITHER, *map(sound_class, alphabet)], np.int8)


def vowel_with_consonant(alphabet: str) -> np.ndarray:
    """For each two character ids, whether one is a vowel and the other a consonant."""
    classes = sound_classes(alphabet)
    return classes[:, None] * classes < 0
