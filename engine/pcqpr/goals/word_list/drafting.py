"""Having the candidates for a line written, and judging them."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

from pcqpr.core.events import Help
from pcqpr.core.moves import Move
from pcqpr.core.words import BLANK, words_of
from pcqpr.goals.listening.notation import LINK, STAY, cue_for
from pcqpr.goals.notes import breaks_note
from pcqpr.goals.word.clues import gives_away, misleads
from pcqpr.goals.word_list import wording
from pcqpr.goals.word_list.fitness import manners, plainness
from pcqpr.goals.word_list.line import Line
from pcqpr.goals.word_list.ordering import Route
from pcqpr.goals.word_list.writing import Brief
from pcqpr.graph.offensive import offends

UNTRIED_PULL, READY_PULL = 0.6, 0.8
"""Stand in for how surely a line draws its word out, where that was not tried."""
LAST_RESORT = 0.001
"""The quality of a fixed hint that stands in for lines that were all unfit."""
AGAINST_A_NOTE = 0.02
RECENT_LINES = 8


class Drafting:
    """What the search needs: cheap rollouts over the order of the words, and judged lines."""

    def __init__(self, line: Line, route: Route) -> None:
        self._line, self._route = line, route

    def rollout(self, lead: Brief, rng: random.Random) -> float:
        return self._route.rollout(lead.sense, rng)

    async def draft(self, leads: Sequence[Brief]) -> list[list[Move]]:
        written = iter(await self._line.write([lead for lead in leads if not lead.known]))
        wholes = {lead: lead.known or next(written) for lead in leads}
        shown = {
            lead: lead.sense.target.blanked(text) if lead.help == "gap" else text
            for lead, text in wholes.items()
        }
        fit = [(lead, text) for lead, text in shown.items() if self._is_fit(lead, text)]
        # A small model's guess says less about a ready line than where it came from does.
        cheap = self._line.turn.profile.cheap_batches
        tried = [(lead, text) for lead, text in fit if not (lead.known and cheap)]
        found = await self._line.writer.pulls(tried) if tried else None
        pulls = dict(zip((lead for lead, _ in tried), found or (), strict=False))
        moves = {
            lead: [self._judged(lead, text, wholes[lead], pulls.get(lead))] for lead, text in fit
        }
        return [moves.get(lead) or ([] if moves else [self._last_resort(lead)]) for lead in leads]

    def _is_fit(self, lead: Brief, text: str) -> bool:
        line, word = self._line, lead.sense.word
        # The learner's own word may be built on the target, and saying it back tells them nothing.
        own = " ".join(w for w in text.split() if words_of(w) != [lead.said])
        most_of_it = " ".join(word.split()[:2])  # "get along" gives "get along with" away
        revealing = line.leaks(text) or gives_away(most_of_it, own)
        unfit = not manners(lead.help, text, ()) or (not lead.known and offends(text, line.known))
        return not (revealing or unfit or misleads(word, text))

    def _judged(self, lead: Brief, text: str, whole: str, pull: float | None) -> Move:
        line, turn = self._line, self._line.turn
        earlier = [said.text for said in turn.lines[-RECENT_LINES:] if said.help == lead.help]
        fitting = manners(lead.help, text, earlier) * (
            AGAINST_A_NOTE if breaks_note(turn.notes, text) else 1
        )
        reasons = {"fits": fitting} | ({} if pull is None else {"draws it out": min(1.0, pull)})
        asks = lead.help == "question"
        if asks or not lead.known:
            reasons["level"] = plainness(text.replace(BLANK, ""), turn.goal.level, line.known)
        if asks or lead.nearness < 1:
            reasons["follows"] = lead.nearness
        if not lead.known:
            reasons["trust"] = line.writer.trust_in_questions if asks else line.writer.trust
        untried = READY_PULL if lead.known else UNTRIED_PULL
        # Otherwise the learner takes a second question for a new word.
        lead_in = f"{wording.ONCE_MORE} " if asks and line.step.word else ""
        return replace(
            line.move(lead_in + wording.framed(lead.help, text), lead.sense, lead.help),
            quality=math.prod(reasons.values()) * (untried if pull is None else 1),
            reasons=tuple(reasons.items()),
            answer=whole if lead.help == "gap" else "",
            cue=cue_for(LINK, lead.situation) if lead.situation else STAY,
            chain=self._route.chain(lead.sense),
        )

    def _last_resort(self, lead: Brief) -> Move:
        """The next kind of help that needs no model."""
        sense, line = lead.sense, self._line
        given = [said.help for said in line.turn.lines if said.subgoal == sense.word]
        phrase = next((p for p in sense.phrases.values() if sense.target.is_in(p)), "")
        options: list[tuple[Help, str]] = [
            ("clue", sense.meaning and wording.framed("clue", wording.as_clue(sense))),
            ("gap", phrase and wording.framed("gap", sense.target.blanked(phrase))),
            ("letter", wording.first_letter(sense)),
        ]
        usable = (o for o in options if o[1] and o[0] not in given and not line.leaks(o[1]))
        help, text = next(usable, ("told", wording.told(sense, sense.example)))
        move = line.move(text, sense, help)
        return replace(move, quality=LAST_RESORT, chain=self._route.chain(sense))
