"""A file of chats as trees of tokens, in which the alternatives of a turn share all before them.

A blank line parts two chats. `P:` is the person and `G:` the guide's reply. `+ cue | question` is
a question for a cue, and the first of a turn is the one that was said. `= cue` is a cue that a
natural question could obey, and `- cue` one that none could.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pcqpr.goals.listening.notation import STAY, Parts, parsed
from pcqpr.models.base import Message

SYSTEM = "Chat as a friendly program with no body or past."  # short, since every step reads it
DECISION_WEIGHT = 3.0  # of the token that gives a reading, or takes up or declines a cue
Encode = Callable[[Sequence[Message], str], list[int]]
"""The tokens of a chat, and of the start of the next reply."""


@dataclass
class Exchange:
    heard: str
    reply: Parts = field(default_factory=Parts)
    questions: list[tuple[str, str]] = field(default_factory=list)
    """Each after its cue."""
    fits: dict[str, bool] = field(default_factory=dict)

    @property
    def said(self) -> Parts:
        cue, question = next(iter(self.questions), ("", ""))
        return self.reply._replace(cue=cue, question=question)


def read_chats(path: Path) -> list[list[Exchange]]:
    chats = []
    for block in path.read_text("utf-8").strip().split("\n\n"):
        chat: list[Exchange] = []
        for line in block.splitlines():
            mark, _, text = line.partition(" ")
            if mark == "P:":
                chat.append(Exchange(text))
            elif mark == "G:":
                chat[-1].reply = parsed(text)
            else:
                cue, _, question = text.partition(" | ")
                chat[-1].questions += [(cue, question)] * (mark == "+")
                if cue != STAY:
                    chat[-1].fits[cue] = mark != "-"
        chats.append(chat)
    return chats


@dataclass
class Tree:
    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    targets: dict[tuple[int, int], float] = field(default_factory=dict)
    """The weight of each token that is to be learnt, by the node before it and the token."""
    fits: dict[int, bool] = field(default_factory=dict)
    """For the last node of a cue, whether it is to be taken up."""
    _nodes: dict[tuple[int, int], int] = field(default_factory=dict)

    def path(self, tokens: Sequence[int]) -> list[int]:
        """Their nodes, which are added if they are new."""
        nodes = [-1]
        for token in tokens:
            if (nodes[-1], token) not in self._nodes:
                self._nodes[nodes[-1], token] = len(self.tokens)
                self.tokens.append(token)
                self.parents.append(nodes[-1])
            nodes.append(self._nodes[nodes[-1], token])
        return nodes[1:]

    def learn(self, tokens: Sequence[int], first: int, first_weight: float = 1.0) -> None:
        """Add a path, whose tokens from `first` on are to be learnt."""
        nodes = self.path(tokens[:-1])
        for place, token in enumerate(tokens[first:], first):
            weight = first_weight if place == first else 1.0
            self.targets.setdefault((nodes[place - 1], token), weight)

    def add(self, chat: Sequence[Exchange], encode: Encode, end: int) -> None:
        talk = [Message("system", SYSTEM)]
        for exchange in chat:
            talk.append(Message("user", exchange.heard))
            reply, said = exchange.reply, exchange.said
            ended = encode(talk, reply.written + " [" * bool(said.cue)) + [end] * (not said.cue)
            self.learn(ended, len(encode(talk, "")), DECISION_WEIGHT if reply.reading else 1.0)
            for cue, question in exchange.questions:
                cued = reply._replace(cue=cue).written
                whole = encode(talk, f"{cued} {question}") + [end] * (question[-1] != "?")
                self.learn(whole, len(encode(talk, cued)))
            for cue, fits in exchange.fits.items():
                self.fits[self.path(encode(talk, reply._replace(cue=cue).written))[-1]] = fits
            talk.append(Message("assistant", said.written))
