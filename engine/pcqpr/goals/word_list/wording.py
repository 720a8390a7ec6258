"""The guide's lines that have to be exactly right, and so are not left to a model."""

import random
import re

from pcqpr.core.events import Help
from pcqpr.goals.word_list.near_misses import NearMiss, spelling_fault
from pcqpr.goals.word_list.progress import Standing
from pcqpr.goals.word_list.sense import Sense
from pcqpr.goals.word_list.workbook import STAND_INS

GREETING = "Hi! Each question is after one word, so be as exact as you can."
NO_PROBLEM = "No problem."
GOODBYE = "Thanks for the chat!"
LONGER = "My word begins with “{}”, but it is longer"
PART = "“{}” is part of it, but I need the whole phrase"
SAME_IDEA = "“{}” is the right idea, but I have another word in mind"
OTHER_FORM = "That word is from the right family, but we need another form of it"
ALSO_LISTED = "Good, “{}” is one of our words too."
ONCE_MORE = "Let me ask another way."
NOT_THAT = "That's not the one I have in mind."
_PRAISE = ("Yes, “{}”!", "That's it: “{}”.", "Right, it's “{}”.", "“{}”, well done.")
_PRAISE_FOR_USING = ("Well done.", "Good, you used it.", "There you go.")
_FRAMES: dict[Help, str] = {
    "clue": "Here's a clue. {} What is it?",
    "gap": "Can you fill the gap? “{}”",
    "difference": "Close! {} Try again?",
}


def closing_of(word: Standing, unsure: bool, rng: random.Random) -> str:
    """What is said of a word that has just been settled. One that came by itself in the talk
    needs nothing, unless the learner was `unsure` of it."""
    if word.outcome == "hinted" or (unsure and word.outcome == "said"):
        praise = rng.choice(_PRAISE).format(word.listed.target.word)
        return praise[:2].upper() + praise[2:] if praise.startswith("“") else praise
    if word.outcome == "said":
        return ""
    return rng.choice(_PRAISE_FOR_USING) if word.sentence else "We'll leave that word for now."


def framed(help: Help, text: str) -> str:
    """A question, clue, sentence with a gap or difference, as the guide says it."""
    if help in ("clue", "difference"):
        text = re.sub(r"(?<![.!?…])$", ".", text.strip())
    if help == "clue" and text.endswith("?"):
        return f"Here's a clue. {text}"
    return _FRAMES.get(help, "{}").format(text)


def as_clue(sense: Sense) -> str:
    return sense.meaning and f"It means “{sense.meaning.rstrip('.')}”"


def as_difference(said: str, its_meaning: str, sense: Sense) -> str:
    theirs = "is related" if sense.target.is_in(its_meaning) else f"means “{its_meaning}”"
    return f"“{said.capitalize()}” {theirs}, but my word means “{sense.meaning.rstrip('.')}”"


def spelling(miss: NearMiss) -> str:
    fault = spelling_fault(miss.said, miss.meant)
    return f"Nearly! You have the word, but in “{miss.said}” {fault}. Try again?"


def first_letter(sense: Sense) -> str:
    words = [word for word in sense.word.split() if word not in STAND_INS]
    if len(sense.word) == 1:
        return "It has only one letter. Can you guess it?"
    shape = "  ".join(
        " ".join([word[0] * (len(word) > 1) or "_", *"_" * (len(word) - 1)]) for word in words
    )
    size = f"{len(words)} words" if len(words) > 1 else f"{len(words[0])} letters"
    return f"It starts with “{words[0][0]}” and has {size}: {shape}. Can you guess it?"


def told(sense: Sense, example: str) -> str:
    meaning = sense.meaning and f", which means “{sense.meaning.rstrip('.')}”"
    shown = example and f" For example: “{example}”"
    return f"It's “{sense.word}”{meaning}.{shown} Can you use it in a sentence of your own?"
