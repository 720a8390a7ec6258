"""From requests to tokens, and from tokens to text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pcqpr.models.base import Request
from pcqpr.models.local.chat_template import ChatTemplate
from pcqpr.models.local.facts import Facts
from pcqpr.models.local.token_tree import adapted_from
from pcqpr.models.profile import Profile

IN_PLAIN_TALK, IN_NOTATION, FOR_A_VERDICT = 0.3, 0.7, 1.0
"""The strengths of a guide's adapter. Stronger, it writes the notation better but knows less."""


class Prompt(NamedTuple):
    tokens: list[int]
    fixed: int = 0
    """How many of the first tokens are the same in every conversation."""


class Codec:
    def __init__(self, tokenizer: Any, facts: Facts, profile: Profile, tuned: bool) -> None:
        self._tokenizer = tokenizer
        self._template = ChatTemplate(facts.chat_template, facts.marks)
        self._profile = profile
        self._tuned = tuned
        self._start: list[int] = tokenizer.encode("").ids
        self.encode = lru_cache(maxsize=20_000)(self._encode)
        end_of_turn = tokenizer.token_to_id(facts.marks["eos_token"])
        self.ends = frozenset([*facts.ends, *([] if end_of_turn is None else [end_of_turn])])
        self.newline: int = self.encode("\n")[-1]
        pieces = tokenizer.decode_batch([[i] for i in range(tokenizer.get_vocab_size())])
        self.line_ends = self.ends | {i for i, piece in enumerate(pieces) if "\n" in piece}
        self._brackets = {i for i, piece in enumerate(pieces) if piece.strip() in ("(", "[")}
        self.special = frozenset(tokenizer.get_added_tokens_decoder()) - self.line_ends

    def _encode(self, text: str, special: bool = False) -> tuple[int, ...]:
        """Unless `special`, what looks like a special token is only text."""
        self._tokenizer.encode_special_tokens = not special
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(tokens)
        return text

    def piece(self, token: int) -> str:
        """A token's text within a line; some tokenizers drop the space of a text's first token."""
        return self.decode([self.newline, token]).removeprefix("\n")

    def takes_script(self, request: Request) -> bool:
        scripted = self._profile.prompt_format == "script" and bool(request.script)
        return scripted or not request.messages

    def prompt(self, request: Request, *, scored: bool = False) -> Prompt:
        """A prompt that is too long loses what follows its fixed part."""
        tokens, fixed = self._script(request) if self.takes_script(request) else self._chat(request)
        tokens += self.encode(request.begins)
        room = self._profile.context_tokens
        fixed = min(fixed, room // 2)
        del tokens[fixed : fixed + max(0, len(tokens) - room)]
        return Prompt(self._as_guide(tokens, scored) if request.as_guide else tokens, fixed)

    def _as_guide(self, tokens: list[int], scored: bool) -> list[int]:
        """The adapter is strong from a bracket to the end of its message, and for a verdict."""
        marked, strength = [], 0.0
        for token in tokens:
            wanted = IN_NOTATION if token in self._brackets else strength
            wanted = IN_PLAIN_TALK if token in self.ends else wanted or IN_PLAIN_TALK
            marked.append(token if wanted == strength else adapted_from(token, wanted))
            strength = wanted
        if scored:
            marked[-1] = adapted_from(marked[-1], FOR_A_VERDICT)
        return marked

    def _script(self, request: Request) -> Prompt:
        text = request.script if self._tuned else request.primer + request.script
        lines = text.splitlines(keepends=True)
        return Prompt(self._start + [token for line in lines for token in self.encode(line)])

    def _chat(self, request: Request) -> Prompt:
        """The template's own text may hold special tokens; the messages may not."""
        tokens: list[int] = []
        fixed, last_fixed = 0, request.fixed and request.messages[request.fixed - 1].content
        for i, text in enumerate(self._template.pieces(request.messages)):
            tokens += self.encode(text, i % 2 == 0)
            if i % 2 and i < 2 * request.fixed and text == last_fixed:
                fixed = len(tokens)
        return Prompt(tokens, fixed)
