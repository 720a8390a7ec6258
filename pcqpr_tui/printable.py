"""Text from users and models, made safe to send to a terminal."""

_CONTROLS = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"}
_UNPRINTABLE = [
    *range(0x80, 0xA0),  # one-character forms of the escape sequences
    *range(0x202A, 0x202F),  # these two runs reverse the text that follows them
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),  # halves of a pair, which cannot be encoded
]
_STAND_INS = _CONTROLS | {0x7F: 0x2421} | dict.fromkeys(_UNPRINTABLE, 0xFFFD)


def printable(text: str) -> str:
    """Show each control character but newline and tab as a symbol, such as ␛ for escape.

    The length never changes, so spans of the text stay valid.
    """
    return text.replace("\r\n", " \n").translate(_STAND_INS)
