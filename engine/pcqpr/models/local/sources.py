"""From a model's name to its files."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pcqpr.errors import InputError, ModelError
from pcqpr.progress import Report

BASE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
EMBEDDED = Path(__file__).parents[2] / "embedded"
TUNING_FILE = "tuning.json"
_WANTED = ["*.json", "*.txt", "*.jinja", "*.model", "model*.safetensors", "*/model.safetensors"]


@dataclass(frozen=True)
class Source:
    base: str
    """A Hugging Face name, or an absolute folder."""
    adapter: Path | None = None

    @property
    def tuned(self) -> bool:
        return self.adapter is not None and (self.adapter / TUNING_FILE).exists()


def locate(model: str) -> Source:
    """Resolve `local/NAME`, without touching the network."""
    name = model.removeprefix("local/")
    if name == model or not name:
        raise InputError(f"{model!r} is not a local model: write local/ and a name or a folder")
    folder = EMBEDDED / "adapter" if name == "embedded" else Path(name).expanduser()
    config = folder / "adapter_config.json"
    if config.is_file():
        try:
            base = json.loads(config.read_bytes())["base_model_name_or_path"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{config} is damaged: it names no base model") from None
        return Source(base, folder.resolve())
    if (folder / "config.json").is_file():
        return Source(str(folder.resolve()))
    if folder.exists() or folder.is_absolute() or name.startswith("."):
        raise InputError(f"unknown model {model!r}: there is no model in the folder {folder}")
    return Source(f"HuggingFaceTB/{name}" if name.startswith("SmolLM") else name)


def fetch(name: str, report: Report) -> Path:
    """The folder that holds a model's weights. An interrupted download is never taken as whole."""
    if Path(name).is_absolute():
        return Path(name)
    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    try:
        bar = _reporting_bar(f"Downloading {name}", report)
        folder = Path(snapshot_download(name, allow_patterns=_WANTED, tqdm_class=bar))
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise InputError(f"unknown model {name!r}: Hugging Face has no such public model") from None
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        kind = InputError if status in (401, 403, 404) else ModelError
        raise kind(f"cannot get the model {name!r}: Hugging Face answered {status}") from None
    except (OSError, httpx.HTTPError) as error:
        raise ModelError(
            f"cannot download {name} from huggingface.co ({type(error).__name__}); "
            "its first use needs a connection and disk space"
        ) from None
    if not any(folder.glob("*.safetensors")):
        raise InputError(f"the model {name!r} has no safetensors weights")
    return folder


def _reporting_bar(step: str, report: Report) -> Any:
    import threading

    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *args: Any, **options: Any) -> None:
            if self.unit == "B":
                report(step, self.n, self.total or None)

    Bar.set_lock(threading.RLock())  # the default, a process lock, cannot be made under Textual
    return Bar
