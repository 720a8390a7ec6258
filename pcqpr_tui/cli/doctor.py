"""`pcqpr doctor`."""

import os
import platform
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pcqpr.config import load_config
from pcqpr.core.errors import InputError, PcqprError
from pcqpr.core.settings import Settings
from pcqpr.core.version import __version__
from pcqpr.files import locations
from pcqpr.models.local.sources import ENTAILMENT_MODEL, Source, locate
from pcqpr.models.profile import is_local
from pcqpr.sessions.catalog import list_sessions
from pcqpr_tui.cli import options
from pcqpr_tui.cli.exits import status_for
from pcqpr_tui.cli.progress import progress_bars
from pcqpr_tui.first_run import spelt_size
from pcqpr_tui.printable import printable

PLACES = {
    "config": locations.config_file,
    "themes": locations.themes_folder,
    "sessions": locations.sessions_folder,
    "graph": locations.graph_folder,
    "cache": locations.cache_folder,
}


def doctor(
    model: options.ModelOption = None,
    api_base: options.ApiBaseOption = None,
    embedding_model: options.EmbeddingModelOption = None,
    load: Annotated[
        bool, typer.Option("--load", help="Run the local models too, downloading them if need be.")
    ] = False,
) -> None:
    """Check the model, graph and config, and say where files live.

    A remote model is sent one short request.
    """
    configured = Settings()
    with suppress(InputError):  # the check of the config says why
        configured = load_config().settings
    settings = options.settings_from(
        configured, model=model, api_base=api_base, embedding_model=embedding_model
    )
    checks: dict[str, Callable[[], str]] = {
        "config": _config,
        "model": partial(_model, settings, load),
        "embedding": partial(_embedding, settings.embedding_model, load),
        "marking": partial(_marking, settings.model, load),
        "graph": _graph,
        "sessions": _sessions,
        "folders": _folders,
    }
    print(f"pcqpr {__version__}, Python {platform.python_version()}, {platform.platform()}\n")
    status = 0
    for name, check in checks.items():
        try:
            mark, finding = "ok", check()
        except (PcqprError, OSError) as error:
            mark, finding, status = "FAIL", str(error), max(status, status_for(error))
        print(printable(f"{mark:5} {name:10} {finding}"), flush=True)
    print("\nFiles")
    for name, place in PLACES.items():
        print(printable(f"      {name:10} {place()}"))
    raise typer.Exit(status)


def _config() -> str:
    load_config()
    return "valid" if locations.config_file().exists() else "no file, so the defaults apply"


def _model(settings: Settings, load: bool) -> str:
    if is_local(settings.model) and not load:
        return f"{settings.model} {_readiness(settings.model, locate(settings.model))}"
    import asyncio

    from pcqpr.models.base import Message, Request
    from pcqpr.toolkit import load_model

    with progress_bars() as report:
        model = load_model(settings.model, settings.api_base, report)
    asyncio.run(model.generate([Request((Message("user", "Say hello."),))]))
    return f"{settings.model} answers"


def _embedding(name: str, load: bool) -> str:
    from pcqpr.models.embedding import load_embedder
    from pcqpr.models.local.sources import embedder_source

    if not load:
        return f"{name} {_readiness(name, embedder_source(name))}"
    with progress_bars() as report:
        load_embedder(name, report).embed(["hello"])
    return f"{name} runs"


def _marking(model: str, load: bool) -> str:
    from pcqpr.models.entailment import load_entailer

    if not is_local(model):
        return f"{model} marks answers itself"
    if not load:
        return f"{ENTAILMENT_MODEL} {_readiness(ENTAILMENT_MODEL, Source(ENTAILMENT_MODEL))}"
    with progress_bars() as report:
        load_entailer(report).infer("It rains.", "It is wet.")
    return f"{ENTAILMENT_MODEL} runs"


def _readiness(name: str, source: Source) -> str:
    from pcqpr.models.local.cache import converted_folder
    from pcqpr.models.local.catalog import pending_download

    if converted_folder(source).exists():
        return "is ready"
    size = pending_download(name)
    download = f" ({spelt_size(size)} to download)" if size else ""
    return f"is not prepared yet{download}; its first use does that, or `pcqpr doctor --load`"


def _graph() -> str:
    from pcqpr.graph.index import Graph

    graph = Graph.open()
    if graph is None:
        return "none, so chains come from embedding neighbours; see `pcqpr graph install`"
    return f"{graph.name}: {graph.term_count:,} terms, {graph.edge_count:,} links"


def _sessions() -> str:
    entries = list_sessions()
    if damaged := sum(entry.error is not None for entry in entries):
        return f"{len(entries)} saved, {damaged} unreadable; see `pcqpr sessions list`"
    return f"{len(entries)} saved"


def _folders() -> str:
    for need, folder in (
        ("no session can be saved", locations.sessions_folder()),
        ("no model can be prepared", locations.cache_folder()),
    ):
        if fault := _write_fault(folder):
            raise PcqprError(f"{need}: {fault}")
    for need, folder in (
        ("no choice is remembered", locations.config_folder()),
        ("no graph can be installed", locations.graph_folder()),
    ):
        if fault := _write_fault(folder):
            return f"sessions can be saved, but {need}: {fault}"
    return "can be written to"


def _write_fault(folder: Path) -> str:
    """Tries a write in the folder, or where it would be made, and leaves nothing behind."""
    nearest = next(filter(os.path.lexists, (folder, *folder.absolute().parents)))
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
            file.write(b"?")
    except OSError as error:
        return f"cannot write in {nearest} ({error.strerror})"
    return ""
