import asyncio
import json
import os
import socket
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

import pcqpr
from pcqpr.errors import PcqprError
from pcqpr.experiments.running import cluster
from tests.fakes import scripted_toolkit

distributed = pytest.importorskip("distributed")
CASES = [(f"how was day {n}?", "pizza") for n in range(8)]


@asynccontextmanager
async def two_workers(folder):
    async with distributed.Scheduler(
        host="127.0.0.1", port=0, dashboard_address="127.0.0.1:0"
    ) as s:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", s.address, "--no-nanny"]
        command += ["--nthreads=1", "--no-dashboard", "--host=127.0.0.1"]
        env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
        workers = [
            await asyncio.create_subprocess_exec(*command, env=env, cwd=folder) for _ in range(2)
        ]
        try:
            async with distributed.Client(s.address, asynchronous=True) as client:
                await client.wait_for_workers(2, timeout=120)
            yield s.address, workers
        finally:
            for worker in workers:
                if worker.returncode is None:
                    worker.kill()
                await worker.wait()


async def test_a_worker_killed_in_the_middle_of_a_case_loses_nothing(tmp_path):
    stuck = asyncio.Event()
    server = await asyncio.start_server(lambda _, __: stuck.set(), "127.0.0.1", 0)
    address, victim = server.sockets[0].getsockname(), None

    class StallsOnTheVictim:
        async def plan(self, turn):
            if os.getpid() == victim:
                with socket.create_connection(address):
                    await asyncio.Event().wait()
            return pcqpr.Move(turn.speaker, f"{turn.seed()} pizzas")

    def run(name, **options):
        options |= {"planner": StallsOnTheVictim, "tools": scripted_toolkit()}
        return pcqpr.selfplay_async(CASES, tmp_path / name, **options)

    def plans(name):
        lines = (tmp_path / name).read_text().splitlines()
        return sorted(json.loads(line)["conversation_plan"] for line in lines)

    async with asyncio.timeout(180), two_workers(tmp_path) as (scheduler, workers):
        victim = workers[0].pid
        running = asyncio.create_task(run("there", cluster=scheduler, sessions=tmp_path / "kept"))
        await stuck.wait()
        workers[0].kill()
        tally = await running
    server.close()
    await run("here")
    assert (tally.achieved, tally.failed) == (8, 0)
    assert plans("there") == plans("here")
    assert len(list((tmp_path / "kept").glob("*.toml"))) == 8


async def test_a_scheduler_that_is_down_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(PcqprError, match=f"no Dask scheduler answers at {address}"):
            await pcqpr.selfplay_async(CASES, tmp_path / "out.jsonl", cluster=address)
    assert not (tmp_path / "out.jsonl").exists()
