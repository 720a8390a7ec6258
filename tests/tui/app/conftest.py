import pytest
from textual.app import App

from pcqpr_tui.screens import chat


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    """Nothing waits for a reader, and no notice expires before a slow machine has looked at it."""
    monkeypatch.setattr(chat, "READING_SECONDS", 0)
    monkeypatch.setattr(chat, "SECONDS_TO_READ_A_LETTER", 0)
    monkeypatch.setattr(App, "NOTIFICATION_TIMEOUT", 3_600)
