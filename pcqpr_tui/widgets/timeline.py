"""Where a replay is, with a tick for each turn. A click goes there."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from pcqpr_tui.playhead import Playhead


class Timeline(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Timeline { height: 1; margin: 0 2 1 2; pointer: pointer; }"

    @dataclass
    class Sought(Message):
        position: int

    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self._playhead = playhead

    @property
    def _cells_per_event(self) -> float:
        return max(self.size.width - 1, 1) / max(len(self._playhead.events), 1)

    def render(self) -> Content:
        stops, width = self._playhead.stops, self.size.width
        here = round(self._playhead.position * self._cells_per_event)
        ticks = {round(stop * self._cells_per_event) for stop in stops if len(stops) < width / 2}
        behind = "".join("┿" if cell in ticks else "━" for cell in range(here))
        ahead = "".join("┼" if cell in ticks else "─" for cell in range(here + 1, width))
        return Content.assemble((behind, "$primary"), ("●", "$accent"), (ahead, "$border-blurred"))

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Sought(round(event.x / self._cells_per_event)))
