import threading
from concurrent.futures import CancelledError

import huggingface_hub
import pytest
from huggingface_hub.utils import httpx

from pcqpr.errors import InputError, ModelError
from pcqpr.models.local.download import fetch
from pcqpr.progress import quiet


def test_progress_is_reported_and_an_interruption_stops_the_download(monkeypatch):
    interrupted, stopped = threading.Event(), threading.Event()

    def stalling(name, allow_patterns, tqdm_class):
        bar = tqdm_class(total=100, unit="B")
        bar.update(40)
        interrupted.wait()
        with pytest.raises(CancelledError):
            bar.update(1)
        stopped.set()

    def report(step, done, total):
        if (done, total) == (40, 100):
            raise KeyboardInterrupt

    monkeypatch.setattr(huggingface_hub, "snapshot_download", stalling)
    with pytest.raises(KeyboardInterrupt):
        fetch("owner/model", report)
    interrupted.set()
    assert stopped.wait(60)


def test_no_connection_is_one_clear_line(monkeypatch):
    def offline(*args, **options):
        raise huggingface_hub.errors.LocalEntryNotFoundError("a long story")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    with pytest.raises(ModelError, match="first use needs a connection"):
        fetch("owner/model", quiet)


def test_a_model_that_the_hub_refuses_is_bad_input(monkeypatch):
    def refusing(*args, **options):
        response = httpx.Response(403, request=httpx.Request("GET", "http://127.0.0.1/"))
        cause = huggingface_hub.errors.HfHubHTTPError("no", response=response)
        raise huggingface_hub.errors.LocalEntryNotFoundError("a long story") from cause

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refusing)
    with pytest.raises(InputError, match="answered 403"):
        fetch("owner/model", quiet)
