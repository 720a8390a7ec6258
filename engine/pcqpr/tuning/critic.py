"""Fitting a critic to rated lines, by logistic regression."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pcqpr.errors import InputError
from pcqpr.models import script
from pcqpr.models.local.critic import FLUENCY_FEATURES, Critic
from pcqpr.models.local.model import LocalModel
from pcqpr.models.local.token_tree import Floats
from pcqpr.progress import Report
from pcqpr.tuning.examples import read_rows, texts

SENSE = {0: 0.0, 1: 0.25, 2: 1.0}  # nonsense, a little off, sound
MIN_LINES = 100
HELD_OUT = 0.1
STATE_PENALTY = 1000.0
NEWTON_STEPS = 6
BATCH = 256


@dataclass(frozen=True)
class Rated:
    script: str
    text: str
    rating: int


def read_ratings(path: Path) -> list[Rated]:
    lines = [line for row in read_rows(path, _rated) for line in row]
    if len(lines) < MIN_LINES:
        raise InputError(f"{path} rates {len(lines)} lines; a critic needs at least {MIN_LINES}")
    return lines


def _rated(row: Any) -> list[Rated]:
    match row:
        case {"utterances": talk, "target": str(target), "asks": bool(asks), "lines": list(lines)}:
            return [_line(texts(talk), target, asks, line) for line in lines]
    raise ValueError('expected "utterances", "target", "asks" and "lines"')


def _line(utterances: list[str], target: str, asks: bool, line: Any) -> Rated:
    match line:
        case [str(subgoal), str(text), 0 | 1 | 2 as rating]:
            cue = script.steer(target, subgoal, asks=asks) if subgoal else script.clue(target)
            return Rated(script.dialogue(utterances, cue), text, rating)
    raise ValueError('each of "lines" must be [subgoal, text, 0 or 1 or 2]')


def train_critic(adapter: Path, lines: list[Rated], report: Report) -> float:
    """Write a critic into the adapter's folder. Returns its AUC on the last tenth of the lines,
    from a fit that did not see them."""
    model = LocalModel.load(f"local/{adapter.resolve()}", report)
    described: list[Floats] = []
    for first in range(0, len(lines), BATCH):
        report("Reading the rated lines", first, len(lines))
        described += model.describe([(r.script, r.text) for r in lines[first : first + BATCH]])
    inputs, wanted = np.array(described), np.array([SENSE[r.rating] for r in lines], np.float32)
    cut = round(len(lines) * (1 - HELD_OUT))
    trial = fit(inputs[:cut], wanted[:cut])
    scores, sound = np.array([trial.rate(line) for line in inputs[cut:]]), wanted[cut:] == 1
    fit(inputs, wanted).save(adapter)
    ordered = scores[sound, None] > scores[~sound]
    return round(float(ordered.mean()), 3) if ordered.size else 0.5


def fit(inputs: Floats, wanted: Floats) -> Critic:
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    scaled = np.column_stack([(inputs - mean) / spread, np.ones(len(inputs), np.float32)])
    penalty = np.full(scaled.shape[1], STATE_PENALTY, np.float32)
    penalty[-FLUENCY_FEATURES - 1 :] = 1.0
    weights = np.zeros(scaled.shape[1], np.float32)
    for _ in range(NEWTON_STEPS):
        chance = (1 + np.tanh(scaled @ weights / 2)) / 2
        weighted = scaled * np.sqrt(chance * (1 - chance))[:, None]
        gradient = scaled.T @ (chance - wanted) + penalty * weights
        weights -= np.linalg.solve(weighted.T @ weighted + np.diag(penalty), gradient)
    slopes = weights[:-1] / spread
    return Critic(np.append(slopes, weights[-1] - slopes @ mean).astype(np.float32))
