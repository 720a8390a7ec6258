import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from pcqpr_tui.printable import printable


def test_escapes_are_shown_and_ordinary_text_is_left_alone():
    assert printable("\x1b[2J\x07\r\nnext") == "␛[2J␇ \nnext"
    assert printable("[bold] 👩‍🔬 שלום\tç") == "[bold] 👩‍🔬 שלום\tç"


@given(st.text(st.characters(max_codepoint=0xA0) | st.characters()))
def test_no_control_is_left_and_spans_stay_valid(text):
    shown = printable(text)
    assert len(shown) == len(text)
    assert {c for c in shown if unicodedata.category(c) in ("Cc", "Cs")} <= {"\n", "\t"}
