"""Whether a rewritten sentence puts a mistake right, or only says the same in another way."""

import re
from difflib import SequenceMatcher

from pcqpr.core.words import american, sentences_of, words_of

MOST_CHARS_CHECKED = 300
LEAST_KEPT = 0.65
"""The share of letters that a correction has in common with its sentence. With fewer, it is a
rewrite."""

_PERSONS = frozenset(["i", "me", "you", "we"])
_IN_FULL = {
    r"\bcan'?t\b|\bcannot\b": "can not",
    r"\bwon'?t\b": "will not",
    r"\b(do|does|did|is|are|was|were|have|has|had|would|could|should)n'?t\b": r"\1 not",
    r"\bi'?m\b": "i am",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"'d\b": " would",
    r"\b(it|he|she|that|there|what)'s\b": r"\1 is",
    r"\bu\b": "you",
    r"\b(?:yeah|yep)\b": "yes",
    r"\bokay\b": "ok",
    r"\b(?:ha(?:ha)+|lol|hm+|um+|oh|well)\b": "",
}


def checked_part(message: str) -> str:
    """As many of the first sentences as are worth a model's time."""
    kept = ""
    for sentence in sentences_of(message):
        if len(kept) + len(sentence) > MOST_CHARS_CHECKED:
            break
        kept = f"{kept} {sentence}".strip()
    return kept


def _gist(text: str) -> list[str]:
    """The words, without what a chat leaves open: capitals, punctuation, short forms, spelling."""
    text = text.lower().replace("’", "'")
    for short, full in _IN_FULL.items():
        text = re.sub(short, full, text)
    return [american(word) for word in words_of(text.replace("'s", " s"))]


def put_right(message: str, rewritten: str) -> tuple[str, str] | None:
    """The first sentence that was changed for a mistake, and what it became."""
    old, new = sentences_of(message), sentences_of(rewritten)
    pairs = zip(old, new, strict=True) if len(old) == len(new) else [(message, rewritten)]
    for mistake, correction in pairs:
        before, after = _gist(mistake), _gist(correction)
        changes = [
            op for op in SequenceMatcher(None, before, after).get_opcodes() if op[0] != "equal"
        ]
        # A short answer that is only made into a whole sentence was no mistake.
        filled_out = all(op == "insert" and at in (0, len(before)) for op, at, *_ in changes)
        added = {word for _, _, _, start, end in changes for word in after[start:end]}
        # Nor is a correction about somebody else, as when the model answers a question.
        repersoned = bool((added - set(before)) & _PERSONS)
        alike = SequenceMatcher(None, " ".join(before), " ".join(after)).ratio()
        if changes and not (filled_out or repersoned) and alike >= LEAST_KEPT:
            return mistake, correction
    return None
