"""Noticing that a learner nearly had the word: a misspelling, or a word that is often mixed up."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from pcqpr.core.phrases import PARTICLES, PREPOSITIONS, parts_of_speech
from pcqpr.core.words import content_words, forms_of, lemma, same_root, words_of
from pcqpr.goals.word_list.sense import Sense
from pcqpr.models.base import Embedder

LOOKS_ALIKE = 0.78
"""The share of letters that a misspelling has in common with its word."""
COMMON_ZIPF = 2.7
"""A string that is written this often is a word or a name, though the dictionary may lack it."""
MIXED_UP = 0.75
"""The cosine of two words from which one is taken for a try at the other."""
MIXED_UP_AS_A_GUESS = 0.43
"""The same, where the word is given as a guess and not in passing."""
LONGEST_GUESS = 4
WORDS_READ = 60


@dataclass(frozen=True)
class NearMiss:
    said: str
    meant: str = ""
    """For a misspelling, the form that was meant."""


def near_miss(sense: Sense, asked: str, text: str, embedder: Embedder) -> NearMiss | None:
    """In the reply `text` to the line `asked`. It blocks."""
    words = words_of(text)[:WORDS_READ]
    if found := _misspelling(sense, words) or _other_particle(sense, words):
        return found
    echoed = set(map(lemma, words_of(asked)))
    own = [word for word in content_words(text)[:WORDS_READ] if lemma(word) not in echoed]
    own = [word for word in own if parts_of_speech(word)]
    guess = len(words) <= LONGEST_GUESS
    for word in own if " " not in sense.word else ():
        if same_root(word, sense.word) or (guess and _likeness(word, sense.word) >= LOOKS_ALIKE):
            return NearMiss(word)
    parts = parts_of_speech(words_of(sense.word)[0])
    rivals = [lemma(word) for word in own if parts & parts_of_speech(word)]
    if not rivals:
        return None
    target, *vectors = embedder.embed([sense.word, *rivals])
    cosine, nearest = max(zip((float(v @ target) for v in vectors), rivals, strict=True))
    return NearMiss(nearest) if cosine >= (MIXED_UP_AS_A_GUESS if guess else MIXED_UP) else None


def _likeness(word: str, other: str) -> float:
    swapped = len(word) > 3 and word[0] == other[0] and sorted(word) == sorted(other)
    return max(SequenceMatcher(None, word, other).ratio(), swapped * LOOKS_ALIKE)


def _misspelling(sense: Sense, words: list[str]) -> NearMiss | None:
    from wordfreq import zipf_frequency

    forms = sorted(form for form in sense.target.forms if len(form) > 3)
    for first, second in pairwise(words):
        if first + second in forms and min(len(first), len(second)) > 2:
            return NearMiss(f"{first} {second}", first + second)
    for word in words:
        if word.isalpha() and not parts_of_speech(word) and word not in sense.target.forms:
            likeness, meant = max(((_likeness(word, f), f) for f in forms), default=(0, ""))
            if likeness >= LOOKS_ALIKE and zipf_frequency(word, "en") < COMMON_ZIPF:
                return NearMiss(word, meant)
    return None


def _other_particle(sense: Sense, words: list[str]) -> NearMiss | None:
    """Such as "look for" for "look after"."""
    verb, *rest = words_of(sense.word)
    particles = PARTICLES | PREPOSITIONS - {"to"}
    if not (rest and rest[0] in particles):
        return None
    words = [word for word in words if word not in ("it", "them", "him", "her")]
    for word, following in pairwise(words):
        if word in forms_of(verb) and following in particles:
            return NearMiss(f"{verb} {following}")
    return None


def spelling_fault(said: str, meant: str) -> str:
    """What is wrong with a misspelling, without spelling the word out."""
    if said.replace(" ", "") == meant:
        return "there should be no space"
    if sorted(said) == sorted(meant):
        return "the letters are right, but not their order"
    edits = [op for op in SequenceMatcher(None, said, meant).get_opcodes() if op[0] != "equal"]
    kind, start, end, _, _ = edits[0]
    if len(edits) > 1:
        return f"check the spelling {f'after “{said[:start]}”' if start else 'from the start'}"
    if kind == "insert":
        return f"something is missing {f'after “{said[:start]}”' if start else 'at the start'}"
    if kind == "delete":
        return f"there is one “{said[start:end]}” too many"
    return f"the “{said[start:end]}” should be something else"
