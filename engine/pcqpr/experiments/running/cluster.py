"""Lanes on a Dask cluster. Workers need no shared disk: rows and events come back to be written."""

from collections.abc import AsyncIterator
from concurrent.futures import CancelledError
from contextlib import asynccontextmanager

from pcqpr.errors import InputError, PcqprError
from pcqpr.experiments.cases import Case
from pcqpr.experiments.running.lanes import Lane
from pcqpr.experiments.running.player import Played, Player
from pcqpr.progress import Report
from pcqpr.results import public_address

CONNECT_SECONDS = 15
LEAST_LANES = 16
"""Enough queued to feed workers that join later."""


@asynccontextmanager
async def lanes_on(
    address: str, player: Player, jobs: int | None, report: Report
) -> AsyncIterator[list[Lane]]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "a cluster needs Dask: run pip install '.[cluster]' in a clone of pcqpr"
        ) from None
    name = public_address(address)
    try:
        client = await distributed.Client(
            address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS
        )
    except ValueError:
        raise InputError(f"{name!r} is not a scheduler's address, like tcp://host:8786") from None
    except OSError:
        raise PcqprError(f"no Dask scheduler answers at {name}") from None

    async def lane(case: Case) -> Played:
        try:
            played: Played = await client.submit(_play, player, case, pure=False)
        except distributed.KilledWorker:
            # Dask has already tried it on several workers.
            return player.failed(case, PcqprError("each worker that ran this case died")), []
        except (CancelledError, OSError) as error:
            raise PcqprError(f"the cluster at {name} failed: {error}") from None
        return played

    try:
        report("Waiting for a Dask worker", 0, None)
        await client.wait_for_workers(1)
        threads = sum((await client.nthreads()).values())
        yield [lane] * (jobs or max(LEAST_LANES, 2 * threads))
    finally:
        await client.close()


def _play(player: Player, case: Case) -> Played:
    import distributed

    return player.play_elsewhere(case, distributed.get_worker().state.nthreads)
