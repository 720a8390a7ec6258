"""Places to type. Their cursors do not blink, so an idle app runs no timer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from textual import events
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.message import Message
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Label, Select, TextArea

from pcqpr.errors import InputError
from pcqpr_tui.printable import printable

Options = Sequence[tuple[str | Content, str]]


class Composer(TextArea):
    """Enter sends. Pasted lines stay one message."""

    DEFAULT_CSS = """
    Composer {
        height: auto;
        max-height: 8;
        margin: 0 1;
        background: transparent;
        border: round $border-blurred;
        &:focus { border: round $primary; }
        &:ansi { border: round $border-blurred; &:focus { border: round $primary; } }
    }
    """

    @dataclass
    class Sent(Message):
        text: str

    def __init__(self) -> None:
        super().__init__(highlight_cursor_line=False, placeholder="Enter sends, Ctrl+J adds a line")
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        # Not bindings: those could overtake letters that are still on their way here.
        if event.key == "enter":
            self.post_message(self.Sent(self.text))
            self.clear()
        elif event.key in ("ctrl+j", "shift+enter"):
            self.replace("\n", *self.selection, maintain_selection_offset=False)
        else:
            return
        event.stop()
        event.prevent_default()

    def _on_paste(self, event: events.Paste) -> None:  # type: ignore[override]
        # Terminals paste a line break as a carriage return.
        event.text = printable("\n".join(event.text.splitlines()))

    def put_back(self, text: str) -> None:
        """Put a message before whatever has been typed since."""
        self.text = "\n".join(filter(None, (printable(text), self.text)))
        self.move_cursor(self.document.end)


class Field(Input):
    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(printable(value), placeholder, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False

    def _on_paste(self, event: events.Paste) -> None:
        event.text = printable(" ".join(event.text.splitlines()))


def typed_path(text: str) -> Path:
    """A path as people type it, or as a terminal quotes a file that is dropped on it."""
    name = text.strip().strip("'\"")
    if not name:
        raise InputError("the file name is empty")
    try:
        return Path(name).expanduser()
    except RuntimeError:
        raise InputError(f"cannot find the home folder in {name}") from None


class PathSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        try:
            path = typed_path(value)
            if path.exists() or not value.endswith(path.name):
                return None
            names = [each.name for each in path.parent.iterdir() if each.name.startswith(path.name)]
        except (InputError, OSError, ValueError):
            return None
        return value + printable(min(names).removeprefix(path.name)) if names else None


class PathField(Field):
    """The right arrow completes a file's name."""

    def on_mount(self) -> None:
        self.suggester = PathSuggester(use_cache=False, case_sensitive=True)


class Choice(Select[str]):
    def __init__(self, options: Options, value: str, *, id: str) -> None:
        super().__init__(options, value=value, allow_blank=False, compact=True, id=id)

    def refill(self, options: Options) -> None:
        """The value stays if it is still on offer."""
        kept = self.value
        self.set_options(options)
        if any(value == kept for _, value in options):
            self.value = kept
        # The same value may have a new label.
        self.mutate_reactive(Select.value)  # type: ignore[misc]


class Row(HorizontalGroup):
    """A labelled line of a form."""

    DEFAULT_CSS = """
    Row {
        & > Label { width: 11; color: $text-muted; }
        &:focus-within > Label { color: $primary; text-style: bold; }
        & > Input { width: 1fr; }
    }
    """

    def __init__(self, label: str, field: Widget, classes: str | None = None) -> None:
        super().__init__(Label(label), field, classes=classes)
