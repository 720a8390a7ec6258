"""One sample of one request, a token at a time, within the request's constraints."""

import math
import re
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pcqpr.core.words import inflections, mentions
from pcqpr.models.base import Reply, Request
from pcqpr.models.local.codec import Codec
from pcqpr.models.local.critic import Critic, features
from pcqpr.models.local.token_tree import Floats, Step

REACH = -math.log(0.04)  # tokens under 4% of the likeliest one's probability are never drawn
# The required word's tokens get a bonus, in nats, that grows until the word is said.
PULL_FROM_STEP = 6
PULLS_FOR_EACH_STEP = (0.35, 0.8)  # samples take turns: an unwilling word needs the harder pull
PULL_WITHIN_WORD = 4.0
ROOM_AFTER_WORD = 5
MAX_SPAN_CHARS = 160

Tokens = tuple[int, ...]


class _Choice(NamedTuple):
    """What was on offer at one token, kept so that it can be drawn again."""

    state: Floats
    logprobs: dict[int, float]
    untried: dict[int, float]
    """Scores, which include the pull toward a required word."""


@lru_cache(maxsize=1024)
def _spellings(codec: Codec, phrase: str) -> tuple[Tokens, ...]:
    *before, last = phrase.lower().split()
    forms = {phrase, *(" ".join([*before, form]) for form in inflections(last))}
    capitals = {form.upper() for form in forms if len(phrase) <= 4}  # as in "USA"
    cased = capitals | {case(form) for form in forms for case in (str, str.capitalize, str.title)}
    return tuple(codec.encode(" " + form) for form in sorted(cased, key=lambda f: (f != phrase, f)))


@lru_cache(maxsize=64)
def _spans(codec: Codec, text: str) -> list[tuple[str, Tokens]]:
    """The text from the start of each word on."""
    starts = [match.start() for match in re.finditer(r"(?<![\w'’.,-])[\w$£€]", text)] or [0]
    tails = [" " + text[start : start + MAX_SPAN_CHARS] for start in starts]
    return [(tail, codec.encode(tail)) for tail in tails]


class Sample:
    def __init__(self, request: Request, number: int, codec: Codec) -> None:
        self.request = request
        self.tokens: list[int] = []
        self.text = ""
        self.done = False
        self._codec = codec
        self._rng = np.random.default_rng([request.seed, number])
        self._ends = codec.ends if request.multiline else codec.line_ends
        self._scripted = codec.takes_script(request)
        self._give_up = min(self._ends)
        self._logprobs: list[float] = []
        self._choices: list[_Choice] = []
        self._drawn = 0
        self._word = _spellings(codec, request.require) if request.require else ()
        self._spans = _spans(codec, request.span_of) if request.span_of else []
        self._pull = PULLS_FOR_EACH_STEP[number % len(PULLS_FOR_EACH_STEP)]
        self._said = not self._word
        self._surprise = 0.0
        self._ended = False

    def advance(self, step: Step) -> None:
        """Draw the next token. It may replace the last few, where they began a banned word."""
        scores = self._span_options(step.logprobs) or self._options(step.logprobs)
        logprobs = {token: float(step.logprobs[token]) for token in (*scores, self._give_up)}
        self._choices.append(_Choice(step.state, logprobs, scores))
        token, self.text = self._draw()
        self._logprobs.append(self._choices[-1].logprobs[token])
        self._drawn += 1
        if token in self._ends:
            self.done = self._ended = True
            return
        self.tokens.append(token)
        stops = [self.text.index(mark) for mark in self.request.stop if mark in self.text]
        if stops:
            self.text, self._ended = self.text[: min(stops) + 1], True
        self.done = self._ended or self._drawn >= self.request.max_tokens
        count = len(self.tokens)
        self._spans = [span for span in self._spans if span[1][count - 1 : count] == (token,)]
        if self._word:
            was_said, self._said = self._said, mentions(self.request.require, self.text)
            if self._said and not was_said:
                length = max((len(w) for w in self._word if self._ends_with(w)), default=1)
                self._surprise = -sum(self._logprobs[-length:])

    def reply(self, critic: Critic | None) -> Reply:
        text = self.text
        if not (self._ended or self.request.multiline):
            # Out of tokens: fall back to the last whole sentence, or the last whole word of a span.
            whole = re.match(r".*[.!?]" if not self.request.span_of else r".*\w(?=\W)", text)
            if whole and (not self._word or mentions(self.request.require, whole[0])):
                text = whole[0]
        states = [choice.state for choice in self._choices]
        seen = features(states, self._logprobs)
        sense = critic.rate(seen) if critic else None
        return Reply(text.strip(), fmean(self._logprobs), self._surprise, sense, seen)

    @property
    def _last_chance(self) -> bool:
        return self._drawn >= self.request.max_tokens - len(self._word[0]) - ROOM_AFTER_WORD

    def _loses_word(self, text: str) -> bool:
        """This late, the required word must not grow into another, as "cat" may into "catalog"."""
        held = self._word and self._said and self._last_chance
        return bool(held) and not mentions(self.request.require, text)

    def _ends_with(self, tokens: Tokens) -> bool:
        return tuple(self.tokens[len(self.tokens) - len(tokens) :]) == tokens

    def _options(self, logprobs: Floats) -> dict[int, float]:
        may_end = self._said and bool(self.text.strip())
        if self.request.never_begins and not self.tokens:
            logprobs = logprobs.copy()
            logprobs[self._codec.encode(self.request.never_begins)[0]] = -np.inf
        if may_end and self.request.stop and self.text.endswith((".", "!")):
            stop = self._codec.encode(f" {self.request.stop[0]}")[0]
            if np.exp(logprobs[stop]) >= self.request.stops_from:
                return {stop: 0.0}
        # With a constraint in force, the likeliest tokens may all be ruled out.
        reach = REACH if may_end and not self.request.banned else 3 * REACH
        likely = np.flatnonzero(logprobs > logprobs.max() - reach)
        if len(likely) > 64:
            likely = likely[np.argpartition(logprobs[likely], -64)[-64:]]
        options = {
            token: logprob
            for token, logprob in zip(likely.tolist(), logprobs[likely].tolist(), strict=True)
            if token not in self._codec.special and (may_end or token not in self._ends)
        }
        if not self._said:
            return self._pulled(options, logprobs)
        return options

    def _pulled(self, options: dict[int, float], logprobs: Floats) -> dict[int, float]:
        step = len(self.tokens)
        pull = self._pull * max(0, step - PULL_FROM_STEP)
        begun = {
            word[length]: float(logprobs[word[length]]) + pull + PULL_WITHIN_WORD
            for word in self._word
            for length in range(1, len(word))
            if self._ends_with(word[:length])
        }
        starts = {word[0]: float(logprobs[word[0]]) + pull for word in self._word}
        if self._last_chance:
            return begun or starts
        # Pulled again once begun, a first token such as "is" in "isoniazid" would only repeat.
        return options | (begun or starts)

    def _span_options(self, logprobs: Floats) -> dict[int, float]:
        if not self.request.span_of:
            return {}
        step = len(self.tokens)
        allowed = {tokens[step] for _, tokens in self._spans if step < len(tokens)}
        rests = (tail[len(self.text) :] for tail, _ in self._spans)
        if not allowed or (step and any(not re.match(r"[.,-]?\w", rest) for rest in rests)):
            allowed.add(self._codec.newline if self._scripted else min(self._codec.ends))
        return {token: float(logprobs[token]) for token in sorted(allowed)}

    def _draw(self) -> tuple[int, str]:
        """The first token, in a random order weighted by probability, that is allowed."""
        options = self._choices[-1].untried
        for token in self._shuffled(options):
            del options[token]
            text = self._codec.decode([*self.tokens, token])
            if any(mentions(word, text) for word in self.request.banned):
                if self._take_back_word(token):
                    return self._draw()
            elif not self._loses_word(text):
                return token, text
        return self._give_up, self._codec.decode(self.tokens) or "..."  # nothing more may be said

    def _shuffled(self, options: dict[int, float]) -> list[int]:
        tokens, scores = list(options), np.array(list(options.values()))
        noisy = scores + self.request.temperature * self._rng.gumbel(size=len(tokens))
        keys = np.where(scores > scores.max(initial=-np.inf) - REACH, noisy, scores - 1000)
        return [tokens[index] for index in np.argsort(-keys)]

    def _take_back_word(self, ending: int) -> bool:
        """Go back to the start of the word that this token would end, if it has begun. Barred
        from the ending alone, a model finishes "pizzer" as "pizzerie"."""
        pieces = [self._codec.piece(token) for token in (*self.tokens, ending)]
        start = max((i for i, piece in enumerate(pieces) if not piece[:1].isalpha()), default=0)
        if start == len(self.tokens):
            return False
        del self.tokens[start:], self._logprobs[start:], self._choices[start + 1 :]
        return True
