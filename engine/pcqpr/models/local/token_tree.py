"""The key-value cache, as a tree of tokens.

All the prompts and samples of a batch live in one sequence, where a mask lets each token see only
its own ancestors. A shared prefix is therefore computed and stored once, with nothing copied,
prompts of any lengths run together, and a finished sample costs nothing more.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnxruntime import OrtValue

from pcqpr.models.local.architecture import CAPACITY, Architecture

CHUNK = 64  # tokens in one pass, which bounds the wait for a cancellation
HIDDEN = np.float32(-1e30)
# The attention operator ignores given positions when its cache is empty, so slot 0 is kept
# filled with zeros that no token sees.
ROOT = 0
MARK = 2**24  # more than any vocabulary has

Floats = NDArray[np.float32]


class Step(NamedTuple):
    """What the model gives after a token."""

    logprobs: Floats
    state: Floats


def adapted_from(token: int, strength: float) -> int:
    """Stands for a token, and runs the model's adapter at this strength from there on. What follows
    shares no slot with a reading of the same words at another strength."""
    return token % MARK + MARK * round(100 * strength)


class TokenTree:
    def __init__(self, session: Any, shape: Architecture, vocabulary: int) -> None:
        self._session = session
        self._outputs = {"logprobs": vocabulary, "state": shape.width}
        self._cache = np.zeros(
            (shape.layers, 2, 1, shape.shared_heads, CAPACITY, shape.head_size), np.float32
        )
        self._binding = session.io_binding()
        for layer, part in np.ndindex(shape.layers, 2):
            buffer = OrtValue.ortvalue_from_numpy(self._cache[layer, part])
            self._binding.bind_ortvalue_input(f"past.{layer}.{part}", buffer)
            self._binding.bind_ortvalue_output(f"present.{layer}.{part}", buffer)
        self._sees = np.zeros((CAPACITY, CAPACITY), np.bool_)
        self._adapted = np.zeros(CAPACITY, np.float32)
        self._tokens = [0]
        self._positions = [-1]
        self._children: dict[tuple[int, int], int] = {}
        self._computed = 1

    def _cached(self, tokens: Sequence[int]) -> list[int]:
        """The slots of the longest start of these tokens that has been computed."""
        slots = [ROOT]
        for token in tokens:
            slot = self._children.get((slots[-1], token), CAPACITY)
            if slot >= self._computed:
                break
            slots.append(slot)
        return slots[1:]

    def holds(self, tokens: Sequence[int]) -> bool:
        return len(self._cached(tokens)) == len(tokens)

    def reading_of(self, tokens: Sequence[int]) -> tuple[Sequence[int], Floats]:
        """As many of the tokens as it holds, with their keys and values."""
        slots = self._cached(tokens)
        return tokens[: len(slots)], self._cache.take(slots, axis=-2)

    def restore(self, tokens: Sequence[int], reading: NDArray[Any]) -> None:
        """Take these as the tokens' keys and values. Nothing may be queued."""
        held = self._cached(tokens)
        parent = held[-1] if held else ROOT
        for token in tokens[len(held) :]:
            parent = self._append(parent, token)
        self._computed = len(self._tokens)
        slots = self._cached(tokens)
        for layer, saved in zip(self._cache, reading, strict=True):
            layer[..., slots, :] = saved

    def keep_only(self, prompts: Iterable[Sequence[int]]) -> None:
        """Drop what these prompts cannot reuse, since every slot slows attention down."""
        parents: dict[int, int] = {}
        for prompt in prompts:
            slots = self._cached(prompt[:-1])
            parents.update(zip(slots, [ROOT, *slots], strict=False))
        kept = sorted(parents)
        staying = sum(slot == place for place, slot in enumerate(kept, 1))
        tokens, self._tokens = self._tokens, self._tokens[: staying + 1]
        del self._positions[staying + 1 :]
        self._children = {edge: slot for edge, slot in self._children.items() if slot <= staying}
        moving, moved = kept[staying:], dict[int, int]()
        for slot in moving:
            moved[slot] = self._append(moved.get(parents[slot], parents[slot]), tokens[slot])
        self._computed = len(self._tokens)
        for layer in self._cache if moving else ():
            layer[..., staying + 1 : self._computed, :] = layer[..., moving, :]

    def add(self, parent: int, tokens: Sequence[int]) -> int:
        """Queue tokens below a slot, and return the last one's slot, whose logits can be asked."""
        for count, token in enumerate(tokens, 1):
            slot = self._children.get((parent, token))
            # Logits are not stored, so a last token that was computed before runs again.
            if slot is None or (count == len(tokens) and slot < self._computed):
                slot = self._append(parent, token)
            parent = slot
        return parent

    def add_each(self, parent: int, tokens: Sequence[int]) -> list[int]:
        """The parent's slot and then one for each token, where all their logits can be asked."""
        return list(accumulate(tokens, lambda slot, token: self.add(slot, [token]), initial=parent))

    def _append(self, parent: int, token: int) -> int:
        slot = len(self._tokens)
        self._tokens.append(token)
        self._positions.append(self._positions[parent] + 1)
        self._children[parent, token] = slot
        self._adapted[slot] = token // MARK / 100 or self._adapted[parent]
        self._sees[slot] = self._sees[parent]
        self._sees[slot, slot] = True
        return slot

    def run(self, slots: Iterable[int], check: Callable[[], None]) -> dict[int, Step]:
        """Compute all that is queued, and return what follows these slots.

        `check` may raise, between passes, to abandon the work.
        """
        wanted = sorted(set(slots))
        found: dict[int, Step] = {}
        while self._computed < len(self._tokens):
            check()
            first, end = self._computed, min(self._computed + CHUNK, len(self._tokens))
            here = [slot for slot in wanted if first <= slot < end]
            logprobs, states = self._forward(first, end, here or [first])
            found.update(zip(here, map(Step, logprobs, states), strict=False))
            self._computed = end
        return found

    def _forward(self, first: int, end: int, wanted: list[int]) -> list[Floats]:
        tokens = np.array([self._tokens[first:end]], np.int64)
        inputs = {
            "input_ids": tokens % MARK,
            "adapted": self._adapted[None, first:end, None],
            "position_ids": np.array([self._positions[first:end]], np.int64),
            "last_slot": np.array([end - 1], np.int32),
            "slots": np.array(end, np.int32),
            "attention_bias": np.where(self._sees[None, None, first:end, :end], 0, HIDDEN),
            "wanted": np.array(wanted, np.int64) - first,
        }
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        outputs = [np.empty((len(wanted), size), np.float32) for size in self._outputs.values()]
        for name, output in zip(self._outputs, outputs, strict=True):
            self._binding.bind_ortvalue_output(name, OrtValue.ortvalue_from_numpy(output[None]))
        self._session.run_with_iobinding(self._binding)
        return outputs
