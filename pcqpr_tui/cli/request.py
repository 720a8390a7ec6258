"""The arguments that `chat` and `plan` share, checked before any model loads."""

import inspect
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pcqpr.core.errors import InputError
from pcqpr.core.goal import Goal, checked
from pcqpr.core.settings import Settings
from pcqpr.goals.conclusion.goal import Conclusion, Pair
from pcqpr.goals.conclusion.lessons import read_history, read_passage
from pcqpr.goals.lessons import read_any_lesson
from pcqpr.goals.planners import planner_factory, planner_path
from pcqpr.goals.registry import kind_of
from pcqpr.goals.study.goal import Study
from pcqpr.goals.word.retrieval import corpus_of
from pcqpr.goals.word_list.goal import WordList
from pcqpr.goals.word_list.typed import typed_goal
from pcqpr.models.address import Address
from pcqpr.models.local.sources import locate
from pcqpr_tui.cli import options
from pcqpr_tui.cli.progress import progress_bars


def _about_passage(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel="Passage")


def _about_words(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel="Word list")


PASSAGE = _about_passage("--passage", "FILE", "PDF, Word, HTML, Markdown, subtitles or text.")
QUESTION = _about_passage("--question", "TEXT", "The concluding question.")
ANSWER = _about_passage("--answer", "TEXT", "The concluding answer, which `chat` can find itself.")
STUDY = Option("--study", help="Go through all of the passage.", rich_help_panel="Passage")
HISTORY = _about_passage("--history", "FILE", "Earlier pairs, as alternating Q: and A: lines.")
WORDS = _about_words("--words", "FILE", "Words to practise: one a line, CSV, Anki or Quizlet.")
LEVEL = _about_words("--level", "LEVEL", "The learner's level: A2, B1 (the default), B2 or C1.")
TOPIC = _about_words("--topic", "TEXT", "What the talk should be about.")
LESSON = _about_passage("--lesson", "FILE", "A lesson or word list that `pcqpr lesson` saved.")


@dataclass(frozen=True)
class BarePassage:
    """One that has no conclusion yet."""

    text: str
    history: tuple[Pair, ...]
    question: str = ""
    """One whose answer is to be found."""

    def toward(self, final: Pair) -> Conclusion:
        return Conclusion(self.text, final, self.history)

    @classmethod
    def read(cls, passage: Path, history: Path | None) -> "BarePassage":
        with progress_bars() as report:
            text = read_passage(passage, report)
        return cls(text, read_history(history) if history else ())


@dataclass(frozen=True)
class TalkRequest:
    target: Annotated[
        str | None, Argument(help="A word or phrase to reach, or several with commas.")
    ] = None
    opener: Annotated[str | None, Option(help="The partner's first line.", metavar="TEXT")] = None
    alone: Annotated[bool, Option("--self", help="The model writes both sides.")] = False
    elicit: Annotated[bool, Option("--elicit", help="The partner has to say the word.")] = False
    save: Annotated[Path | None, Option(help="Name the session file.", metavar="FILE")] = None
    passage: Annotated[Path | None, PASSAGE] = None
    question: Annotated[str | None, QUESTION] = None
    answer: Annotated[str | None, ANSWER] = None
    history: Annotated[Path | None, HISTORY] = None
    study: Annotated[bool, STUDY] = False
    lesson: Annotated[Path | None, LESSON] = None
    words: Annotated[Path | None, WORDS] = None
    level: Annotated[str | None, LEVEL] = None
    topic: Annotated[str | None, TOPIC] = None
    show_answers: options.ShowAnswersOption = False

    def resolve(self, given: options.Given) -> tuple[Goal | BarePassage, Settings]:
        goal = self._goal()
        if isinstance(goal, WordList):
            goal = goal.pitched(self.level, self.topic)
        elif self.level is not None or self.topic is not None:
            raise InputError("--level and --topic go with a word list")
        settings = options.settings_from(**given)
        settings = options.settings_from(settings, partner=self._partner(given, settings))
        check_settings(
            settings, goal.toward(Pair("?", "?")) if isinstance(goal, BarePassage) else goal
        )
        if isinstance(goal, WordList):
            from pcqpr.sessions.attempts import sitting_for

            return sitting_for(goal, settings, self.save), settings
        return goal, settings

    def _goal(self) -> Goal | BarePassage:
        parts = [self.passage, self.question, self.answer, self.history]
        about_passage = any(part is not None for part in parts)
        if about_passage + sum(x is not None for x in (self.target, self.words, self.lesson)) != 1:
            raise InputError(
                "give one goal: a TARGET word, --words FILE, --passage FILE, or --lesson FILE"
            )
        if self.study and (self.passage is None or any(part is not None for part in parts[1:])):
            raise InputError("--study goes with --passage FILE alone, and finds its own questions")
        if self.opener is not None:
            checked(self.opener, "opener")
        if self.target is not None:
            return typed_goal(self.target, self.elicit)
        if self.words:
            from pcqpr.goals.word_list.list_files import read_word_list

            return read_word_list(self.words)
        lesson = self.lesson and read_any_lesson(self.lesson)
        if (self.elicit or self.opener is not None) and not (lesson and kind_of(lesson).chats):
            raise InputError("--elicit and --opener go with a target word, not with a passage")
        if lesson:
            return lesson
        if self.passage is None:
            raise InputError("--question, --answer and --history need --passage FILE")
        passage = BarePassage.read(self.passage, self.history)
        if self.study:
            return Study(passage.text)
        if self.question is None and self.answer is None:
            return passage
        if self.question is None:
            raise InputError("--answer needs its --question")
        if self.answer is None:
            return replace(passage, question=checked(self.question, "concluding question"))
        return passage.toward(Pair(self.question.strip(), self.answer.strip()))

    def _partner(self, given: options.Given, settings: Settings) -> str:
        partner: str | None = given.get("partner")
        if self.alone and partner == "person":
            raise InputError("a self-conversation has no person in it; choose self or blind")
        if partner or not self.alone:
            return partner or "person"
        return "blind" if "partner_model" in given or settings.partner == "blind" else "self"


def check_settings(settings: Settings, goal: Goal) -> None:
    """Refuse a planner, corpus or local model that is not there, and an address that is none."""
    if planner_path(settings.planner, goal) == settings.planner:
        planner_factory(settings.planner, goal)  # the user's own, which only importing can check
    corpus_of(settings)
    for model in (settings.model, settings.partner_model):
        if model and model.startswith("local/"):
            locate(model)
    for address in filter(None, (settings.api_base, settings.partner_api_base)):
        Address.parse(address)


def takes_request(command: options.Command) -> options.Command:
    """Show Typer the fields of `TalkRequest` in place of the command's parameter `request`."""
    fields = inspect.signature(TalkRequest).parameters.values()
    return options.spread(command, "request", fields, TalkRequest)
