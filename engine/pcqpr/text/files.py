"""The one place where a user's file becomes text."""

from pathlib import Path

from pcqpr.errors import InputError


def read_text(path: Path, *, max_bytes: int) -> str:
    """Read a UTF-8 file, with or without a byte order mark, with any line ending."""
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is larger than the limit of {max_bytes / 1e6:g} MB")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
