"""The user's config.toml: defaults for the settings, and the theme."""

from dataclasses import dataclass, field, fields
from pathlib import Path

import tomli

from pcqpr.core.errors import InputError, PcqprError
from pcqpr.core.redaction import public_address
from pcqpr.core.settings import Settings
from pcqpr.files.locations import config_file
from pcqpr.files.safe_writing import replacing
from pcqpr.files.text import read_text
from pcqpr.files.toml_tables import blaming, build, check_keys
from pcqpr.goals.planners import check_planner
from pcqpr.models.address import Address

MAX_CONFIG_BYTES = 1_000_000
KEYS = [*(setting.name for setting in fields(Settings)), "theme"]
SWITCHES = [setting.name for setting in fields(Settings) if setting.type in (bool, bool | None)]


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
            raise InputError("keys belong in the environment, as in PCQPR_API_KEY, not in a file")
        check_keys(table, KEYS)
        for key, value in table.items():
            if isinstance(value, bool) and key not in SWITCHES:  # it would pass for 1 or 0
                raise InputError(f"{key} cannot be true or false")
        theme = table.pop("theme", None)
        if not isinstance(theme, str | None):
            raise InputError("theme should be a valid string")
        # Validating imports pydantic, which a file with only a theme need not wait for.
        settings = build(Settings, table) if table else Settings()
        check_planner(settings.planner)
        for address in filter(None, (settings.api_base, settings.partner_api_base)):
            Address.parse(address)
        return Config(settings, theme)


def set_in_config(key: str, name: str) -> None:
    """Change one key alone, leaving the file's comments and order as they are."""
    _save(key, {key: name})


def remember_server(model: str, api_base: str) -> None:
    """Make this the usual model. A password or a query in the address is not saved."""
    _save("server", {"model": model, "api_base": public_address(api_base)})


def _save(what: str, values: dict[str, str]) -> None:
    import tomlkit

    path = config_file()
    text = _text(path)
    with blaming(path):
        if values.items() <= tomli.loads(text).items():
            return
    document = tomlkit.parse(text)
    document.update(values)
    try:
        with replacing(path) as draft:
            draft.write_text(document.as_string(), encoding="utf-8")
    except OSError as error:
        raise PcqprError(f"cannot save the {what} in {path}: {error.strerror}") from None


def _text(path: Path) -> str:
    return read_text(path, max_bytes=MAX_CONFIG_BYTES) if path.exists() else ""
