"""The user's config.toml: defaults for the settings, and the theme."""

import shutil
from dataclasses import dataclass, field, fields
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli

from pcqpr.errors import InputError, PcqprError
from pcqpr.locations import config_file
from pcqpr.settings import Settings
from pcqpr.tables import blaming, build, check_keys
from pcqpr.text.files import read_text

MAX_CONFIG_BYTES = 1_000_000
KEYS = [*(setting.name for setting in fields(Settings)), "theme"]


@dataclass(frozen=True)
class Config:
    settings: Settings = field(default_factory=Settings)
    theme: str | None = None


def load_config() -> Config:
    path = config_file()
    text = _text(path)
    if not text:
        return Config()
    with blaming(path):
        table = tomli.loads(text)
        if any(key.lower().endswith(("key", "token")) for key in table):
            raise InputError("keys belong in the environment, as in OPENAI_API_KEY, not in a file")
        check_keys(table, KEYS)
        theme = table.pop("theme", None)
        return build(Config, {"settings": build(Settings, table), "theme": theme})


def remember_theme(name: str) -> None:
    """Change the theme alone, leaving the file's comments and order as they are."""
    import tomlkit

    path = config_file().resolve()  # it may be a link into a folder of dotfiles
    text = _text(path)
    with blaming(path):
        if tomli.loads(text).get("theme") == name:
            return
    document = tomlkit.parse(text)
    document["theme"] = name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_text(document.as_string(), encoding="utf-8")
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise PcqprError(f"cannot save the theme in {path}: {error.strerror}") from None


def _text(path: Path) -> str:
    return read_text(path, max_bytes=MAX_CONFIG_BYTES) if path.exists() else ""
