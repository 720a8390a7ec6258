"""The guide's turn with a word list: respond, put a mistake right, and draw out the next word."""

import asyncio
from dataclasses import replace

from pcqpr.core.events import PlannerChosen
from pcqpr.core.moves import Move
from pcqpr.goals.planner import Turn
from pcqpr.goals.word_list import wording
from pcqpr.goals.word_list.briefing import early_clue, hint_briefs, question_briefs
from pcqpr.goals.word_list.drafting import Drafting
from pcqpr.goals.word_list.fitness import plainness
from pcqpr.goals.word_list.goal import ListedWord, WordList
from pcqpr.goals.word_list.line import Line
from pcqpr.goals.word_list.ordering import WORDS_IN_VIEW, Route, WordMap
from pcqpr.goals.word_list.pausing import pause
from pcqpr.goals.word_list.progress import Progress
from pcqpr.goals.word_list.sense import Sense, sense_of
from pcqpr.goals.word_list.steps import Step, next_step
from pcqpr.search.leads import Allowance, choose_lead

ROLLOUTS = 48
DRAFTS = 3


def progress_of(turn: Turn[WordList]) -> Progress:
    return Progress.of(turn.goal, turn.lines[turn.start :], turn.settings.max_turns)


class Guide:
    def __init__(self) -> None:
        self._senses: dict[ListedWord, Sense] = {}
        self._map: WordMap | None = None

    async def plan(self, turn: Turn[WordList]) -> Move:
        if move := await pause(turn):
            return move
        progress = progress_of(turn)
        step = await next_step(turn, progress)
        line = Line(turn, progress, step)
        turn.emit(PlannerChosen("elicit", step.reason))
        word_map = await asyncio.to_thread(self._word_map, turn, progress)
        route = Route(turn.goal, progress, self._senses, word_map)
        if step.word and step.help in ("spelling", "letter", "told"):
            turn.emit(route.chain(step.word))
            return await line.fixed(_fixed_text(step, step.word, progress), step.word)
        if step.word and step.help != "question":
            briefs = await hint_briefs(step, step.word)
        else:
            words = [step.word] if step.word else route.choices
            last = route.behind[-1] if route.behind and not step.word else None
            trust = line.writer.trust_in_questions
            briefs = await question_briefs(turn, progress, words, word_map, last, trust)
            briefs += early_clue(step.word) if step.word else []
            briefs.sort(key=lambda brief: -brief.fit)
        briefs = [replace(brief, route=route.words_from(brief.sense)) for brief in briefs]
        drafts = 1 if briefs[0].known and turn.profile.cheap_batches else DRAFTS
        allowance = Allowance(ROLLOUTS, drafts).scaled(turn.settings)
        return await choose_lead(turn, Drafting(line, route), briefs, allowance, turn.rng)

    def _word_map(self, turn: Turn[WordList], progress: Progress) -> WordMap:
        tools, current = turn.tools, [progress.current] if progress.current else []
        in_view = [*progress.settled[-WORDS_IN_VIEW:], *current, *progress.open[:WORDS_IN_VIEW]]
        new = [word.listed for word in in_view if word.listed not in self._senses]
        self._senses |= {listed: sense_of(listed, tools.embedder) for listed in new}
        plainness("a", turn.goal.level, set())  # loads its tables here, off the interface's thread
        if new or self._map is None or self._map.graph is not tools.graph:
            self._map = WordMap(list(self._senses.values()), tools.embedder, tools.graph)
        return self._map


async def farewell(turn: Turn[WordList]) -> Move:
    """The guide's line once the talk has ended, which asks for no word."""
    progress = progress_of(turn)
    ended = Progress([word for word in progress.words if word.settled_at is not None])
    last = len(turn.lines) - turn.start - 1
    just_now = len(ended.words) > 1 and any(word.settled_at == last for word in ended.words)
    line = Line(turn, ended, await next_step(turn, ended))
    return await line.fixed(wording.GOODBYE if just_now else "")


def _fixed_text(step: Step, sense: Sense, progress: Progress) -> str:
    if step.miss:
        return wording.spelling(step.miss)
    if step.help == "letter":
        return wording.first_letter(sense)
    tries = progress.current.tries if progress.current else []
    return wording.told(sense, next((line.answer for line in tries if line.answer), sense.example))
