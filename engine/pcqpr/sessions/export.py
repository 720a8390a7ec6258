"""A session as Markdown, JSON or a web page."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from pcqpr.errors import InputError, PcqprError
from pcqpr.goals import Conclusion
from pcqpr.sessions.outline import Step, describe, describe_goal, outline
from pcqpr.sessions.page import byline, page
from pcqpr.sessions.reader import Session
from pcqpr.tables import Table

_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]|(?<=\d)[.)](?=\s|$)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def export(session: Session, out: Path) -> None:
    """The suffix of `out` picks the format. An earlier export there is replaced."""
    write = WRITERS.get(out.suffix.lower())
    if write is None:
        raise InputError(f"cannot tell the format of {out}; end its name in .md, .html or .json")
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"cannot write {out}: name a file in a folder that exists")
    if out.exists() and session.path.exists() and out.samefile(session.path):
        raise InputError(f"{out} is the session itself; choose another name")
    # Whoever prints the file should get no escape sequences from it.
    text = _CONTROL.sub("\ufffd", write(session))
    try:
        out.write_text(text, encoding="utf-8")
    except OSError as error:
        raise PcqprError(f"cannot write {out}: {error.strerror}") from None


def markdown(session: Session) -> str:
    goal = session.goal
    blocks = [f"# {_literal(describe_goal(goal))}", _literal(byline(session))]
    if isinstance(goal, Conclusion):
        blocks += [f"**Concluding answer:** {_literal(goal.final.answer)}", "## Passage"]
        blocks += [_literal(part) for part in re.split(r"\n\s*\n", goal.passage)]
        blocks += ["## Earlier questions"] * bool(goal.history)
        blocks += [
            f"**Q:** {_literal(p.question)}  \n**A:** {_literal(p.answer)}" for p in goal.history
        ]
        blocks.append("## Conversation")
    for item in outline(session.events):
        if isinstance(item, Step):
            verdict = f" *({item.line.verdict})*" if item.line.verdict else ""
            blocks.append(f"**{item.line.speaker.title()}:** {_literal(item.line.text)}{verdict}")
        else:
            blocks.append(f"*{_literal(describe(item))}*")
    return "\n\n".join(blocks) + "\n"


def _literal(text: str) -> str:
    """Markdown that shows the text as it is, in one paragraph."""
    lines = filter(None, map(str.strip, text.splitlines()))
    return "  \n".join(_MARKUP.sub(r"\\\g<0>", line) for line in lines)


def as_json(session: Session) -> str:
    """The result row, and each utterance with its search."""
    steps = [_step(item) for item in outline(session.events) if isinstance(item, Step)]
    more = {"created": session.created.isoformat(), "notes": session.transcript().notes}
    return json.dumps(session.result() | more | {"steps": steps}, indent=2) + "\n"


def _step(step: Step) -> Table:
    search = step.search
    return asdict(step.line) | {
        "planner": search.planner and search.planner.planner,
        "chain": search.chain and search.chain.words,
        "reflections": search.reflections,
        "candidates": [
            {
                "text": candidate.text,
                "subgoal": candidate.subgoal,
                "answer": candidate.answer,
                "visits": score.visits if score else 0,
                "reward": score and score.reward,
                "ucb": score and score.ucb,
                "chosen": search.chosen is not None and search.chosen.id == candidate.id,
            }
            for candidate, score in search.ranked()
        ],
    }


WRITERS: dict[str, Callable[[Session], str]] = {
    ".md": markdown,
    ".markdown": markdown,
    ".html": page,
    ".htm": page,
    ".json": as_json,
}
