"""Getting a model's weights from Hugging Face."""

import io
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from pcqpr.errors import InputError, ModelError
from pcqpr.progress import POLL_SECONDS, Report

_WANTED = ["*.json", "*.txt", "*.jinja", "*.model", "model*.safetensors", "*/model.safetensors"]


def fetch(name: str, report: Report) -> Path:
    """The folder that holds a model's weights. An interrupted download is never taken as whole."""
    if Path(name).is_absolute():
        return Path(name)
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    try:
        folder = _download(name, report)
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise InputError(f"unknown model {name!r}: Hugging Face has no such public model") from None
    except (OSError, httpx.HTTPError) as error:
        # With nothing cached, the client reports the hub's answer as the cause of another error.
        if isinstance(answer := error.__cause__ or error, errors.HfHubHTTPError):
            status = answer.response.status_code
            kind = InputError if status in (401, 403, 404) else ModelError
            raise kind(f"cannot get the model {name!r}: Hugging Face answered {status}") from None
        raise ModelError(
            f"cannot download {name} from huggingface.co ({type(error).__name__}); "
            "its first use needs a connection and disk space"
        ) from None
    if not any(folder.glob("*.safetensors")):
        raise InputError(f"the model {name!r} has no safetensors weights")
    return folder


def _download(name: str, report: Report) -> Path:
    """On another thread, because the client finishes a file before it lets Ctrl+C through."""
    from huggingface_hub import snapshot_download
    from tqdm import tqdm

    bars: list[Any] = []
    abandoned = threading.Event()

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})
            if self.unit == "B":
                bars.append(self)

        def update(self, n: float = 1) -> None:
            if abandoned.is_set():
                raise CancelledError
            super().update(n)

    Bar.set_lock(threading.RLock())  # the default, a process lock, cannot be made under Textual
    worker = ThreadPoolExecutor(1)
    job = worker.submit(lambda: snapshot_download(name, allow_patterns=_WANTED, tqdm_class=Bar))
    try:
        while wait([job], POLL_SECONDS).not_done:
            # The client keeps two bars of bytes: those received, and those written.
            done, total = max(((bar.n, bar.total or 0) for bar in bars), default=(0, 0))
            report(f"Downloading {name}", done, total or None)
    finally:
        abandoned.set()
        worker.shutdown(wait=False)
    return Path(job.result())
