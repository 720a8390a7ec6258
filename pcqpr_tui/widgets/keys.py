"""The footer."""

from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.screen import Screen
from textual.widgets import Footer


class Keys(Footer):
    """Textual's own misses the first frame, and holds the screen up to rebuild at every move of
    the focus. This one rebuilds only when it has other keys to show."""

    def __init__(self) -> None:
        super().__init__()
        self._bindings_ready = True
        self._shown: list[ActiveBinding] = []

    def _wanted(self) -> list[ActiveBinding]:
        return [active for active in self.screen.active_bindings.values() if active.binding.show]

    def compose(self) -> ComposeResult:
        self._shown = self._wanted()
        return super().compose()

    def bindings_changed(self, screen: Screen[object]) -> None:
        if self.is_attached and self._wanted() != self._shown:
            super().bindings_changed(screen)
