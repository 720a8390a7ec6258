"""Comparing answers by their words."""

import re
from difflib import SequenceMatcher

from wordfreq import zipf_frequency

from pcqpr.text.words import content_words, lemma, words_of

_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty""".split()
_DIGITS = {word: str(value) for value, word in enumerate(_NUMBERS)} | {
    word: str(value)
    for value, word in zip(
        range(30, 100, 10), "thirty forty fifty sixty seventy eighty ninety".split(), strict=True
    )
}
_EVASIVE = re.compile(
    r"(?i)\b(do ?n['’]?t (know|remember|recall)|do not (know|remember)|no (idea|clue)|not sure"
    r"|idk|dunno|can['’]?t (remember|say|tell)|forg[eo]t|give up|tell me|hint)\b"
    r"|^\W*(pass|skip|help|next|what|huh|um+|hm+|whatever)?\W*$"
)
_YES = frozenset(["yes", "yeah", "yep", "true", "correct", "right", "sure"])
_NO = frozenset(["no", "nope", "not", "never", "false"])
NO_ANSWER = ("unknown", "cannotanswer")
MAX_STRAY_WORDS = 8  # beyond it, a reply that holds the answer is a pasted passage or a list


def key_words(text: str) -> set[str]:
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    words = [w for w in words_of(text) if w in _DIGITS] + content_words(text)
    return {_DIGITS.get(word) or lemma(word) for word in words or words_of(text)}


def numbers(text: str) -> set[str]:
    return {word for word in key_words(text) if word[0].isdigit()}


def polarity(text: str) -> bool | None:
    """True for a bare yes, False for a bare no."""
    return {"yes": True, "no": False}.get(" ".join(words_of(text)))


def negated(text: str) -> bool:
    return any(word in _NO or word.endswith("n't") for word in words_of(text))


def evasive(text: str) -> bool:
    return bool(_EVASIVE.search(text))


def coverage(wanted: set[str], said: set[str]) -> float:
    """The share of the wanted words that were said, where rare words count for more."""
    weights = {word: 8 - zipf_frequency(word, "en") for word in wanted}
    found = sum(weight for word, weight in weights.items() if _among(word, said))
    return found / sum(weights.values()) if weights else 0.0


def _among(word: str, words: set[str]) -> bool:
    """Allows for a slip of the keys, which a real word or a number is not."""
    return word in words or any(
        len(other) > 4
        and other.isalpha()
        and SequenceMatcher(None, word, other).ratio() >= 0.82
        and zipf_frequency(other, "en") < 2
        for other in words
    )


def matches(question: str, expected: str, given: str) -> bool:
    """Whether a reply gives the expected answer, or a telling part of it and nothing else."""
    if (yes := polarity(expected)) is not None:
        first = next(iter(words_of(given)), "")
        return first in (_YES if yes else _NO) and not evasive(given)
    if " ".join(words_of(expected)) in NO_ANSWER:
        return evasive(given) or bool(re.search(r"(?i)unknown|n['’o]t (say|said|state)", given))
    asked, whole, said = key_words(question), key_words(expected), key_words(given)
    wanted = whole - asked or whole
    stray = {word for word in said - asked - whole if not any(_among(w, {word}) for w in whole)}
    denied = negated(re.sub(r"(?i)not sure|n['’]t know|^no\b[,.]", "", given))
    hedged = "or" in words_of(given) and "or" not in words_of(expected) and bool(stray)
    if hedged or len(stray) > MAX_STRAY_WORDS or (denied and not negated(f"{expected} {question}")):
        return False
    if stray & numbers(given) and numbers(expected) - said:
        return False
    # A long answer is a quoted sentence, of which any substantial part will do.
    part = 0.45 if len(wanted) <= 4 else 0.25
    return coverage(wanted, said) >= (
        max(part, 0.75 if len(wanted) <= 4 else 0.5) if stray else part
    )


def reveals(answer: str, question: str, text: str) -> bool:
    """Whether a text gives away the answer to a question, or much of it."""
    if polarity(answer) is not None:
        return False
    whole, said = key_words(answer), key_words(text)
    wanted = whole - key_words(question) or whole
    return coverage(wanted, said) >= 0.4
