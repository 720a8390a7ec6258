"""The lines that the guide might try next, before any is written."""

import asyncio
from collections.abc import Sequence

from pcqpr.core.words import content_words, lemma, same_root
from pcqpr.goals.listening.notation import LINK, cue_for
from pcqpr.goals.planner import Turn
from pcqpr.goals.word_list import wording
from pcqpr.goals.word_list.goal import WordList
from pcqpr.goals.word_list.ordering import WordMap
from pcqpr.goals.word_list.progress import Progress
from pcqpr.goals.word_list.sense import Sense
from pcqpr.goals.word_list.steps import Step
from pcqpr.goals.word_list.writing import Brief
from pcqpr.graph.chains import chance_of_coming_up
from pcqpr.graph.phrasebook import look_up

EXPECTED_QUALITY = 0.55
"""Of a line that the model has yet to write. A better line ends the search."""
FAR_FROM_THE_TALK = 0.6
"""The nearness of a question that has nothing to do with the talk, which is still worth asking."""
SAME_SITUATION_AGAIN = 0.5
OFF_THE_TOPIC = 0.5
IN_A_SCENE = 0.85
"""A model that is tied to one of the phrasebook's situations misses the word more often."""
EARLY_CLUE = 0.35
"""The worth of a clue in place of a second question. It wins only if the questions are poor."""


async def question_briefs(
    turn: Turn[WordList],
    progress: Progress,
    words: Sequence[Sense],
    word_map: WordMap,
    last: Sense | None,
    trust: float,
) -> list[Brief]:
    """For each word, the workbook's, one for each situation, one on the list's topic and one left
    to the model. Those nearest the talk and the `last` word promise most."""
    topic = turn.goal.topic
    used = {line.cue for line in progress.current.tries} if progress.current else set()
    pairs = [(s, situation) for s in words for situation in dict.fromkeys([topic, *s.phrases, ""])]
    if turn.profile.prompt_format == "script":  # without a situation, it asks by a definition
        pairs = [
            (s, situation) for s, situation in pairs if situation in s.phrases or not s.phrases
        ]
    asked = " ".join(turn.utterances)
    ways = [(sense, situation, "") for sense, situation in pairs]
    unasked = ((sense, [q for q in sense.questions if q not in asked]) for sense in words)
    ways += [(sense, "", questions[0]) for sense, questions in unasked if questions]
    heard = turn.lines[-1].text if turn.lines else topic
    line, *vectors = await turn.embed(
        [heard, *(f"{situation} {sense.word}" for sense, situation, _ in ways)]
    )
    briefs = []
    for (sense, situation, known), vector in zip(ways, vectors, strict=True):
        to_talk = chance_of_coming_up(float(line @ vector)) if heard else 1.0
        to_last = word_map.nearness(last, sense) if last else to_talk
        nearness = FAR_FROM_THE_TALK + (1 - FAR_FROM_THE_TALK) * (to_talk + to_last) / 2
        nearness *= OFF_THE_TOPIC if topic and situation != topic else 1.0
        nearness *= SAME_SITUATION_AGAIN if situation and cue_for(LINK, situation) in used else 1.0
        fit = EXPECTED_QUALITY * nearness * (IN_A_SCENE if situation in sense.phrases else 1)
        fit *= 1 if known else trust
        aim = f"a question about {situation}" if situation else "a question"
        briefs.append(
            Brief(
                "a question from the workbook" if known else aim,
                sense.word,
                fit,
                sense=sense,
                help="question",
                situation=situation,
                known=known,
                nearness=nearness,
            )
        )
    return briefs


def early_clue(sense: Sense) -> list[Brief]:
    clue = wording.as_clue(sense)
    brief = Brief(
        "a clue already",
        sense.word,
        EARLY_CLUE,
        sense=sense,
        help="clue",
        known=clue,
        nearness=EARLY_CLUE,
    )
    return [brief] if clue else []


async def hint_briefs(step: Step, sense: Sense) -> list[Brief]:
    """What the list or the phrasebook has comes first, and then what a model could write."""
    said = step.miss.said if step.miss else ""
    known = await asyncio.to_thread(_known, step, sense, said)
    name = {"gap": "a sentence with a gap", "difference": "the difference"}.get(step.help, "a clue")

    def brief(aim: str, fit: float, situation: str = "", known: str = "") -> Brief:
        return Brief(
            aim,
            sense.word,
            fit,
            sense=sense,
            help=step.help,
            situation=situation,
            said=said,
            known=known,
        )

    situations = [*sense.phrases, ""] if step.help == "gap" else [""]
    written = [
        brief(f"{name}{situation and f' about {situation}'}", EXPECTED_QUALITY, situation)
        for situation in situations
    ]
    return [*(brief(f"{name}, as listed", 1.0, known=text) for text in known if text), *written]


def _known(step: Step, sense: Sense, said: str) -> list[str]:
    if step.help == "clue":
        return [wording.as_clue(sense)]
    if step.help == "gap":
        return [sense.example]
    if " " not in sense.word and sense.word.lower().startswith(said):
        return [wording.LONGER.format(said)]
    if " " not in sense.word and same_root(said, sense.word):
        return [wording.OTHER_FORM]
    if lemma(said) in map(lemma, sense.word.split()):
        return [wording.PART.format(said.capitalize())]
    theirs = look_up(lemma(said))
    if not (theirs and sense.meaning):
        return []
    if _terms(sense.meaning) <= _terms(f"{said} {theirs.meaning}"):  # no difference to tell
        return [wording.SAME_IDEA.format(said.capitalize())]
    return [wording.as_difference(said, theirs.meaning, sense)]


def _terms(text: str) -> set[str]:
    return set(map(lemma, content_words(text)))
