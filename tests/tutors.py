"""Models that fill in the word-list guide's requests, with no sense but in the right form."""

import re

from pcqpr.core.events import Usage
from tests.fakes import ScriptedModel


def _line(task, word, rng):
    if "question" in task:
        return "What do you do at {}, {} or {}?".format(*rng.sample(range(1000), 3))
    return f"We all know the {word} well." if word else "It is a thing that people know."


def tutor(request, rng):
    """As a large model answers the labelled form."""
    last = request.messages[-1].content
    rows = []
    for label, task in re.findall(r"(?m)^(Correction|Reply|Line \d+): <(.*)>$", last):
        if label == "Correction":
            said = re.search(r'"(.*?)"', task)[1]
            rows.append(
                f"**{label}:** {said.replace('go to', 'goes to') if 'go to' in said else 'none'}"
            )
        elif label == "Reply":
            rows.append(f"{label}: I see.")
        else:
            word = re.search(r"does use «(.*?)(?: \(|»)", task)
            rows.append(f"{label}: {_line(task, word and word[1], rng)}")
    return "\n".join(rows) or "1. Nothing comes to mind."


class ScoringTutor(ScriptedModel):
    """As a small chat model answers each narrow request."""

    @staticmethod
    def _stock(request, rng):
        task, given = request.messages[0].content, request.messages[-1].content
        if task.startswith("Copy"):
            return given.rpartition("Learner: ")[2].replace("go to", "goes to")
        return _line(task, request.require, rng) if "Secret answer" in given else "I see."

    async def score(self, questions):
        return [
            [-5.0 * place - 1 for place in range(len(texts))] for _, texts in questions
        ], Usage()

    def forget(self):
        pass
