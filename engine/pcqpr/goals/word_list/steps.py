"""What the guide does next: how it takes the learner's line, and how much help is due."""

import asyncio
from dataclasses import dataclass

from pcqpr.core.events import Help
from pcqpr.core.words import words_of
from pcqpr.goals.planner import Turn
from pcqpr.goals.word_list import wording
from pcqpr.goals.word_list.goal import WordList
from pcqpr.goals.word_list.near_misses import LONGEST_GUESS, NearMiss, near_miss
from pcqpr.goals.word_list.pausing import follows_a_hint, refuses
from pcqpr.goals.word_list.progress import Progress, Standing
from pcqpr.goals.word_list.sense import Sense, sense_of
from pcqpr.goals.word_list.wishes import Wish, asks_something, wish_in

QUESTIONS = 2
"""About the learner's own life, before any hint."""
HINTS: tuple[Help, ...] = ("clue", "gap", "letter")
FEWEST_TURNS_TO_TELL = 2


@dataclass(frozen=True)
class Step:
    help: Help
    reason: str
    """For the panel."""
    word: Sense | None = None
    """The one that is being asked for. Without it, the next is to be chosen."""
    miss: NearMiss | None = None
    opening: str = ""
    """What is said first, where it has to be right: praise, or that a guess was wrong."""
    responds: bool = False
    """Whether the model is to respond to what the learner said."""
    checks: bool = False
    """Whether the learner wrote a sentence that could have a mistake to put right."""


async def next_step(turn: Turn[WordList], progress: Progress) -> Step:
    if not turn.lines:
        return Step("question", "a first question", opening=wording.GREETING)
    text, word = turn.lines[-1].text, progress.current
    asked = turn.lines[-2] if len(turn.lines) > 1 else None
    quizzed = follows_a_hint(turn)
    asks = asks_something(text)
    guess = not asks and ("?" in text or len(words_of(text)) <= LONGEST_GUESS)
    # A clue is about the word and not about the learner, so it also answers a refusal.
    wish = wish_in(text) or ("hint" if word and await refuses(turn) else None)
    # A guess at a hint, such as "I think it is argue", names a word and does not use it.
    names_a_word = quizzed and asked is not None and asked.help not in ("told", "gap")
    checks = turn.settings.corrections and not (wish or names_a_word) and len(words_of(text)) > 2
    last = len(turn.lines) - turn.start - 1
    just_settled = [each for each in progress.words if each.settled_at == last]
    if word is None:
        done = [each for each in just_settled if each.tries]
        opening = wording.closing_of(done[0], guess and "?" in text, turn.rng) if done else ""
        responds = not (opening and (guess or wish or (quizzed and not asks)))
        return Step("question", "on to a new word", None, None, opening, responds, checks)
    embedder = turn.tools.embedder
    sense = await asyncio.to_thread(sense_of, word.listed, embedder)
    miss = None
    if asked and not (wish or just_settled):
        miss = await asyncio.to_thread(near_miss, sense, asked.text, text, embedder)
    help, reason = _help_due(word, wish, miss, _turns_left(turn, word))
    miss = miss if help in ("spelling", "difference") else None
    responds = not (wish or miss) and (asks or not quizzed)
    if just_settled:
        opening = wording.ALSO_LISTED.format(just_settled[0].listed.target.word)
    elif wish:
        opening = "" if asked and asked.text.startswith(wording.NO_PROBLEM) else wording.NO_PROBLEM
    else:
        opening = "" if miss or responds else wording.NOT_THAT
    return Step(help, reason, sense, miss, opening, responds, checks and not miss)


def _turns_left(turn: Turn[WordList], word: Standing) -> int:
    in_all = (
        turn.settings.max_turns * len(turn.goal.words) - (len(turn.lines) - turn.start + 1) // 2
    )
    return min(turn.settings.max_turns - word.turns, in_all)


def _help_due(
    word: Standing, wish: Wish | None, miss: NearMiss | None, turns_left: int
) -> tuple[Help, str]:
    given = word.helps
    if wish == "give up":
        return "told", "the learner gives up"
    if wish == "letter":
        return "letter", "the learner asks for the first letter"
    if turns_left <= 1 and word.turns >= FEWEST_TURNS_TO_TELL:
        return "told", "this is the word's last turn"
    if miss and miss.meant:
        return (
            ("told", "a second misspelling")
            if "spelling" in given
            else ("spelling", "a misspelling")
        )
    if miss and "difference" not in given:
        return "difference", "a near miss"
    if not wish and set(given) == {"question"} and len(given) < QUESTIONS:
        return "question", "another question may bring the word"
    # The difference from a near miss has said what a clue would.
    due = [
        hint
        for hint in HINTS
        if hint not in given and (hint != "clue" or "difference" not in given)
    ]
    if not due:
        return "told", "every hint has been given"
    return due[0], "the learner asks for help" if wish else "the word has not come, so help grows"
