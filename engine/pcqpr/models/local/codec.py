"""From requests to tokens, and from tokens to text."""

import json
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from pcqpr.models.base import Message, Request

MAX_PROMPT_TOKENS = 2048


class Codec:
    def __init__(self, tokenizer: Any, folder: Path, config: dict[str, Any], tuned: bool) -> None:
        self._tokenizer = tokenizer
        self._folder = folder
        self._tuned = tuned
        self._start: list[int] = tokenizer.encode("").ids
        self.encode = lru_cache(maxsize=20_000)(self._encode)
        self.ends = frozenset(np.atleast_1d(config["eos_token_id"]).tolist())
        self.newline: int = self.encode("\n")[-1]
        pieces = tokenizer.decode_batch([[i] for i in range(tokenizer.get_vocab_size())])
        self.line_ends = self.ends | {i for i, piece in enumerate(pieces) if "\n" in piece}
        self.special = frozenset(tokenizer.get_added_tokens_decoder()) - self.line_ends

    def _encode(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(tokens)
        return text

    def piece(self, token: int) -> str:
        """A token's text within a line; some tokenizers drop the space of a text's first token."""
        return self.decode([self.newline, token]).removeprefix("\n")

    def prompt(self, request: Request) -> list[int]:
        """A prompt that is too long loses its start."""
        if request.script:
            text = request.script if self._tuned else request.primer + request.script
            lines = text.splitlines(keepends=True)
            tokens = self._start + [token for line in lines for token in self.encode(line)]
        else:
            tokens = self._chat(request.messages)
        return tokens[-MAX_PROMPT_TOKENS:]

    def _chat(self, messages: Sequence[Message]) -> list[int]:
        """The template's own text may hold special tokens; the messages may not."""
        marked = [{"role": m.role, "content": f"\0{i}\0"} for i, m in enumerate(messages)]
        frame = self._template.render(messages=marked, add_generation_prompt=True)
        tokens: list[int] = []
        for i, part in enumerate(re.split(r"\0(\d+)\0", frame)):
            self._tokenizer.encode_special_tokens = i % 2 == 1
            tokens += self._encode(messages[int(part)].content if i % 2 else part)
        self._tokenizer.encode_special_tokens = True
        return tokens

    @cached_property
    def _template(self) -> Any:
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        file = self._folder / "chat_template.jinja"
        plain = "{% for m in messages %}{{ m.content }}\n\n{% endfor %}"  # a base model has none
        names = json.loads((self._folder / "tokenizer_config.json").read_bytes())
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        return environment.from_string(
            file.read_text("utf-8") if file.exists() else plain,
            {key: names.get(key) or "" for key in ("bos_token", "eos_token")},
        )
