"""Questions and answers from a model that follows instructions.

A question is written from one sentence and the one before it. Given the whole passage and the
conclusion, a model of 2B parameters mixes its facts up, and reading them is most of its time.
"""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pcqpr.core.moves import Move
from pcqpr.core.words import content_words, one_line
from pcqpr.files.documents.layout import BETWEEN_CELLS
from pcqpr.goals.conclusion.answers import key_words
from pcqpr.goals.conclusion.goal import Pair
from pcqpr.goals.conclusion.passage import Passage, Sentence
from pcqpr.goals.conclusion.questions import explains, fits, misattached, pair_of
from pcqpr.goals.notes import avoided_words
from pcqpr.goals.planner import Turn
from pcqpr.models import script
from pcqpr.models.base import Message, Request

MAX_ANSWER_WORDS = 16
BRIEF_ANSWER_WORDS = 8
LONG_ANSWER = 0.93  # for each word past that, since a learner could not be expected to give it all
REWORDED_ANSWER = 0.7  # one that is not copied from its sentence is more often wrong
YES_OR_NO = 0.3  # such a question can be guessed
TOKENS_FOR_EACH_PAIR = 44
TABLE_ROWS_BACK = 30
NOT_TOLD = "not told"

_WRITING = (
    "You write one quiz question on the main fact of each marked sentence. It is short and clear "
    "on its own, and names people and things in place of pronouns. Its answer is at most seven "
    "words, copied from that sentence. "
    "Ask why or how if that sentence itself gives a reason or a way, and otherwise what or who.",
    "(Before: In 1950 a dam was built at Lisle.)\n"
    "[A] It had no fish ladder, so adult salmon could not get past it.",
    "[A] Why could adult salmon not get past the dam? => It had no fish ladder",
    "[A] Salmon lay their eggs in shallow gravel far up the Orne.",
    "[A] Where do salmon lay their eggs? => in shallow gravel",
    "(Before: Mrs Hale ran the only bakery in town.)\n"
    "[A] She kept her prices low by buying flour straight from the mill.\n\n"
    "(Before: The duke wanted the port for himself.)\n"
    "[B] He therefore married his daughter to its governor, Luis Prado, in 1604.",
    "[A] How did Mrs Hale keep her prices low? => by buying flour straight from the mill\n"
    "[B] Whom did the duke's daughter marry? => Luis Prado",
    "(Before: Leaves are green.)\n"
    "[A] The colour comes from chlorophyll, a pigment that absorbs light, and fades in autumn.",
    "[A] What does chlorophyll do? => absorbs light",
    "(Before: Tom crept down the stairs.)\n"
    "[A] He carried his boots so as not to wake his aunt, and slipped out by the back door.",
    "[A] Why did Tom carry his boots? => so as not to wake his aunt",
    "(Before: The band split up in 1989.)\n"
    "[A] Two years later its singer released Low Tide, her first solo album.",
    "[A] What was the singer's first solo album called? => Low Tide",
)
_DAM = "Text: In 1950 a dam was built at Lisle to make electricity. It had no fish ladder.\n"
_ANSWERING = (
    f"Answer with a few words copied from the text. If it does not tell, reply: {NOT_TOLD}",
    f"{_DAM}Question: Why was the dam built?",
    "to make electricity",
    f"{_DAM}Question: Who paid for the dam?",
    NOT_TOLD,
    f"{_DAM}Question: What did the dam lack?",
    "a fish ladder",
)
_REWORDING = (
    "Ask for the same answer in quite different words. Never put the answer in the question.",
    "Why was the dam built? => to make electricity",
    "What purpose was the dam meant to serve?",
    "Where do salmon lay their eggs? => in shallow gravel",
    "What sort of place do salmon choose for their eggs?",
    "Whom did the duke's daughter marry? => Luis Prado",
    "Who became the husband of the duke's daughter?",
)
_REFLECTING = (
    "A student got a question wrong. In one short sentence, say what they have to understand.",
    'Why was the dam built? => to make electricity\nStudent: "to stop floods"',
    "They need to see that the dam was for power, and not for flood control.",
    'Whom did the duke\'s daughter marry? => Luis Prado\nStudent: "the duke of lisle"',
    "They need to tell the duke from the governor, Luis Prado.",
)
_REFERS_BACK = re.compile(
    r"(?i)\b(it|its|he|him|his|she|her|they|them|their|this|these|those|both|there|i|we|you)\b"
    r"|^(the|that|with that|such|so|but|then|as a result)\b"
)
_OPEN_QUESTION = re.compile(r"(?i)\b(?:wh(?:at|y|o|om|ose|ich|ere|en)|how)\b")
_OTHER_OPENINGS = (" What", " Who", " Which")
_PAIR = re.compile(
    r"(?m)^[-*• \t]*(?:\d+[.)]\s*)?(?:\**\[(?P<label>[A-Z])\]\**\s*)?(?:Q(?:uestion)?:\s*)?"
    r"(?P<question>[^\n]+?\?)\**\s*(?:=>|->|→|=|A(?:nswer)?:|-|–|—)?\s*(?P<answer>[^\s\[][^\n]*)"
)


def written(pair: Pair) -> str:
    return f"{one_line(pair.question)} => {one_line(pair.answer)}"


def _label(number: int) -> str:
    return chr(ord("A") + number)


@dataclass
class Writer:
    turn: Turn[Any]
    passage: Passage
    secret: Pair | None = None
    """A pair whose answer must not be given away."""

    def _request(self, lesson: Sequence[str], case: str, **options: Any) -> Request:
        """`lesson` is an instruction, and then examples: a case and its reply in turn."""
        instruction, *examples = lesson
        fixed = [Message("system", instruction)]
        fixed += [
            Message("assistant" if i % 2 else "user", text) for i, text in enumerate(examples)
        ]
        request = Request((*fixed, Message("user", case)), temperature=0.3, fixed=len(fixed))
        return replace(request, seed=self.turn.seed(), **options)

    async def _reply(self, lesson: Sequence[str], case: str, **options: Any) -> str:
        ((reply, *_),) = await self.turn.generate([self._request(lesson, case, **options)])
        return reply.text

    async def ask(
        self,
        sentences: Sequence[Sentence],
        earlier: Sequence[Pair],
        advice: Sequence[str] = (),
        tried: Sequence[Sentence] = (),
    ) -> list[Move]:
        """A question from each sentence that gives a fit one. They are not checked yet.

        A sentence that was `tried` before would give the same question, so that starts otherwise.
        """
        turn, notes = self.turn, script.notes(advice)
        batches = [[s] for s in sentences] if turn.profile.cheap_batches else [list(sentences)]
        requests = []
        for batch in batches:
            cases = notes + "\n\n".join(self._case(i, sentence) for i, sentence in enumerate(batch))
            request = self._request(_WRITING, cases, max_tokens=TOKENS_FOR_EACH_PAIR * len(batch))
            again = tried.count(batch[0])
            if turn.profile.scores_texts:
                opening = _OTHER_OPENINGS[(again - 1) % len(_OTHER_OPENINGS)] if again else ""
                request = replace(request, begins=f"[A]{opening}", banned=avoided_words(turn.notes))
            else:
                request = replace(request, multiline=True)
            requests.append(replace(request, temperature=0.7) if again else request)
        # The drafts hold their answers, so they are not shown as they are written.
        replies = await turn.generate(requests)
        return [
            replace(move, quality=move.quality * math.exp(reply.logprob or 0.0))
            for batch, request, (reply, *_) in zip(batches, requests, replies, strict=True)
            for move in self._moves(f"{request.begins} {reply.text}", batch)
            if fits(pair_of(move), earlier, self.secret, turn.notes)
        ]

    def _case(self, number: int, sentence: Sentence) -> str:
        """A model may ask about the sentence before, so it gets that only where it needs it."""
        stands_alone = sentence.text.endswith(".") and not _REFERS_BACK.search(sentence.text)
        before = "" if stands_alone else context_of(self.passage, sentence)
        return f"(Before: {before})\n" * bool(before) + f"[{_label(number)}] {sentence.text}"

    def _moves(self, reply: str, sentences: Sequence[Sentence]) -> list[Move]:
        """The pairs in a reply whose answers are in the sentences, however they were labelled."""
        moves = []
        for found in _PAIR.finditer(reply):
            pair = Pair(
                found["question"].strip(" *"), found["answer"].strip(" *.").replace('"', "")
            )
            words = len(pair.answer.split())
            named = sorted(enumerate(sentences), key=lambda s: _label(s[0]) != found["label"])
            places = ((s, self.passage.place_of(pair.answer, s)) for _, s in named)
            sentence, span = next((place for place in places if place[1]), (None, None))
            sized = content_words(pair.answer) and words <= MAX_ANSWER_WORDS
            if sentence and sized and self._belongs(pair, sentence):
                worth = LONG_ANSWER ** max(0, words - BRIEF_ANSWER_WORDS)
                worth *= 1 if self.passage.locate(pair.answer, sentence) else REWORDED_ANSWER
                worth *= 1 if _OPEN_QUESTION.search(pair.question) else YES_OR_NO
                moves.append(
                    Move("guide", pair.question, answer=pair.answer, evidence=span, quality=worth)
                )
        return moves

    def _belongs(self, pair: Pair, sentence: Sentence) -> bool:
        """A model may ask about the sentence before, and give this one as the answer. That is
        sound only where this one tells of its result."""
        asked, answer = key_words(pair.question), key_words(pair.answer)
        here = asked & key_words(sentence.text) - answer
        before = asked & key_words(context_of(self.passage, sentence))
        stray = not here and len(before) > 1 and sentence.text.endswith(".")
        return not misattached(pair, sentence.text) and (not stray or explains(sentence.text))

    async def answers(self, asked: Sequence[tuple[str, str]]) -> list[str]:
        """For each question and text. An answer is empty if the text does not tell."""
        cases = (f"Text: {text}\nQuestion: {one_line(question)}" for question, text in asked)
        requests = [self._request(_ANSWERING, case, temperature=0, max_tokens=32) for case in cases]
        return [
            "" if NOT_TOLD in reply.text.lower() else reply.text.strip(' ."“”')
            for reply, *_ in await self.turn.generate(requests)
        ]

    async def reworded(self, pair: Pair) -> str:
        return await self._reply(_REWORDING, written(pair))

    async def misunderstanding(self, missed: Pair, given: str) -> str:
        said = json.dumps(one_line(given)[:200], ensure_ascii=False)
        return await self._reply(_REFLECTING, f"{written(missed)}\nStudent: {said}", max_tokens=32)


def context_of(passage: Passage, sentence: Sentence) -> str:
    """What makes a sentence clear: the one before it, or its table's first row."""
    before = passage.around(sentence, TABLE_ROWS_BACK, 0)[:-1]
    while len(before) > 1 and all(BETWEEN_CELLS in s.text for s in (*before[-2:], sentence)):
        before.pop()
    return before[-1].text if before else ""
