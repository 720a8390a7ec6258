"""LoRA training, on a GPU where there is one."""

import json
import math
import random
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pcqpr.errors import InputError, PcqprError
from pcqpr.models.local.download import fetch
from pcqpr.models.local.sources import BASE_MODEL, TUNING_FILE, locate
from pcqpr.progress import Report, quiet
from pcqpr.tuning.critic import read_ratings, train_critic
from pcqpr.tuning.examples import Example, read_examples

BATCH_SIZE = 8
MAX_TOKENS = 256
MIN_ROWS = 4
IGNORED = -100

Encoded = tuple[list[int], list[int]]


@dataclass(frozen=True)
class Tuning:
    """Losses are in nats for each token of the held-out rows."""

    rows: int
    held_out_rows: int
    loss_before: float
    loss_after_each_epoch: list[float]
    critic_auc: float | None = None


def tune(
    files: Sequence[Path],
    out: Path,
    *,
    model: str = f"local/{BASE_MODEL}",
    ratings: Path | None = None,
    epochs: int = 2,
    rank: int = 8,
    learning_rate: float = 8e-4,
    seed: int = 1,
    report: Report = quiet,
) -> Tuning:
    """Train an adapter on JSONL dialogues and write it to `out`, a new folder.

    With `ratings`, a file of rated lines, also fit a critic for it.
    """
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} already exists; name a new folder")
    rows = [row for path in files for row in read_examples(path)]
    if len(rows) < MIN_ROWS:
        raise InputError(f"tuning needs at least {MIN_ROWS} dialogues, and got {len(rows)}")
    rated = read_ratings(ratings) if ratings else []
    source = locate(model)
    if source.adapter:
        raise InputError(f"{model} is tuned already; name a base model")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        staging = tempfile.TemporaryDirectory(dir=out.parent, prefix=".tuning-")
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None

    with staging:
        rng = random.Random(seed)
        rng.shuffle(rows)
        held = min(100, max(1, len(rows) // 40))
        trainer = _Trainer(fetch(source.base, report), rank, seed)
        held_out = trainer.batches([e for row in rows[:held] for e in row], rng)
        training = [example for row in rows[held:] for example in row]
        losses = [trainer.evaluate(held_out)]
        step = trainer.stepper(learning_rate, epochs * math.ceil(len(training) / BATCH_SIZE))
        for epoch in range(epochs):
            batches = trainer.batches(training, rng)
            label = f"Epoch {epoch + 1} of {epochs} (held-out loss {losses[-1]:.3f})"
            for done, batch in enumerate(batches, 1):
                step(batch)
                report(label, done, len(batches))
            losses.append(trainer.evaluate(held_out))
        tuning = Tuning(len(rows), held, losses[0], losses[1:])
        folder = Path(staging.name) / "adapter"
        trainer.save(folder, source.base)
        _record(tuning, folder)
        if out.exists():
            out.rmdir()
        folder.rename(out)
    if rated:  # last, so that a failure here does not cost the adapter
        tuning = replace(tuning, critic_auc=train_critic(out, rated, report))
        _record(tuning, out)
    return tuning


def _record(tuning: Tuning, folder: Path) -> None:
    (folder / TUNING_FILE).write_text(json.dumps(asdict(tuning), indent=2) + "\n")


class _Trainer:
    def __init__(self, weights: Path, rank: int, seed: int) -> None:
        try:
            import peft
        except ImportError:
            raise PcqprError("tuning needs peft: install pcqpr with the `tune` extra") from None
        import torch
        import transformers

        transformers.utils.logging.disable_progress_bar()
        torch.manual_seed(seed)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # Emulated bfloat16 is several times slower than float32.
        self.half = (
            torch.cuda.is_bf16_supported()
            if self.device == "cuda"
            else torch.cpu._is_avx512_bf16_supported()
        )
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            weights, split_special_tokens=True
        )
        self.base: Any = transformers.AutoModelForCausalLM.from_pretrained(
            weights, dtype=torch.bfloat16 if self.half else torch.float32
        )
        lora = peft.LoraConfig(
            r=rank, lora_alpha=2 * rank, target_modules="all-linear", task_type="CAUSAL_LM"
        )
        self.model: Any = peft.get_peft_model(self.base, lora).to(self.device)
        for module in self.model.modules():
            if isinstance(module, peft.tuners.lora.LoraLayer):
                module.cast_input_dtype_enabled = False  # autocast would only cast it back

    def batches(self, examples: list[Example], rng: random.Random) -> list[list[Encoded]]:
        """Shuffled batches of like length, which need little padding."""
        encoded = sorted((self._encode(e, rng) for e in examples), key=lambda row: len(row[0]))
        batches = [encoded[i : i + BATCH_SIZE] for i in range(0, len(encoded), BATCH_SIZE)]
        rng.shuffle(batches)
        return batches

    def _encode(self, example: Example, rng: random.Random) -> Encoded:
        tokens: list[int] = self.tokenizer.encode("")
        labels = [IGNORED] * len(tokens)
        for text, learned in example.pieces(rng):
            ids = self.tokenizer.encode(text, add_special_tokens=False)
            tokens += ids
            labels += ids if learned else [IGNORED] * len(ids)
        return tokens[-MAX_TOKENS:], labels[-MAX_TOKENS:]

    def _losses(self, batch: list[Encoded]) -> Any:
        import torch
        from torch.nn.utils.rnn import pad_sequence

        tokens = pad_sequence([torch.tensor(t[:-1]) for t, _ in batch], True).to(self.device)
        labels = pad_sequence([torch.tensor(t[1:]) for _, t in batch], True, IGNORED)
        labels = labels.to(self.device)
        learned = labels != IGNORED
        with torch.autocast(self.device, torch.bfloat16, enabled=self.half):
            hidden = self.base.base_model(tokens, use_cache=False).last_hidden_state
            logits = self.base.get_output_embeddings()(hidden[learned])
        return torch.nn.functional.cross_entropy(logits.float(), labels[learned], reduction="none")

    def evaluate(self, batches: list[list[Encoded]]) -> float:
        import torch

        with torch.no_grad():
            return round(float(torch.cat([self._losses(batch) for batch in batches]).mean()), 4)

    def stepper(self, learning_rate: float, steps: int) -> Callable[[list[Encoded]], None]:
        import torch
        import transformers

        weights = [weight for weight in self.model.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(weights, learning_rate, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 30, steps)

        def step(batch: list[Encoded]) -> None:
            self._losses(batch).mean().backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

        return step

    def save(self, folder: Path, base: str) -> None:
        import torch

        self.model.peft_config["default"].base_model_name_or_path = base
        self.model.to(torch.bfloat16).save_pretrained(folder, save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)  # an empty model card
