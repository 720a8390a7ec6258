"""A model with a LoRA adapter that is being trained, on a GPU where there is one."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import peft
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from pcqpr.tuning.examples import Example

BATCH_SIZE = 8
MAX_TOKENS = 256
IGNORED = -100
FROZEN = 0.375  # the lowest layers get no adapter, which cuts the backward pass short

Encoded = tuple[list[int], list[int]]
T = TypeVar("T")


def batched(
    items: list[T], length: Callable[[T], int], size: int, rng: random.Random
) -> list[list[T]]:
    """Shuffled batches of like length, which need little padding."""
    ordered = sorted(items, key=length)
    batches = [ordered[i : i + size] for i in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches


class Trainer:
    def __init__(self, weights: Path, rank: int, seed: int) -> None:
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
        upper = range(round(FROZEN * (depth := self.base.config.num_hidden_layers)), depth)
        linear = rf".*\.({'|'.join(map(str, upper))})\..*_proj"
        lora = peft.LoraConfig(
            r=rank, lora_alpha=2 * rank, target_modules=linear, task_type="CAUSAL_LM"
        )
        self.model: Any = peft.get_peft_model(self.base, lora).to(self.device)
        for module in self.model.modules():
            if isinstance(module, peft.tuners.lora.LoraLayer):
                module.cast_input_dtype_enabled = False  # autocast would only cast it back

    def batches(self, examples: list[Example], rng: random.Random) -> list[list[Encoded]]:
        encoded = [self._encode(example, rng) for example in examples]
        return batched(encoded, lambda row: len(row[0]), BATCH_SIZE, rng)

    def _encode(self, example: Example, rng: random.Random) -> Encoded:
        tokens: list[int] = self.tokenizer.encode("")
        labels = [IGNORED] * len(tokens)
        for text, learned in example.pieces(rng):
            ids = self.tokenizer.encode(text, add_special_tokens=False)
            tokens += ids
            labels += ids if learned else [IGNORED] * len(ids)
        return tokens[-MAX_TOKENS:], labels[-MAX_TOKENS:]

    def autocast(self) -> Any:
        return torch.autocast(self.device, torch.bfloat16, enabled=self.half)

    def losses(self, batch: list[Encoded]) -> Any:
        tokens = pad_sequence([torch.tensor(t[:-1]) for t, _ in batch], True).to(self.device)
        labels = pad_sequence([torch.tensor(t[1:]) for _, t in batch], True, IGNORED)
        labels = labels.to(self.device)
        learned = labels != IGNORED
        with self.autocast():
            hidden = self.base.base_model(tokens, use_cache=False).last_hidden_state
            logits = self.base.get_output_embeddings()(hidden[learned])
        return torch.nn.functional.cross_entropy(logits.float(), labels[learned], reduction="none")

    def evaluate(self, batches: list[list[Encoded]]) -> float:
        with torch.no_grad():
            return round(float(torch.cat([self.losses(batch) for batch in batches]).mean()), 4)

    def stepper(self, learning_rate: float, steps: int, *more: Any) -> Callable[[Any], None]:
        """Gives a function that lowers a loss, by the adapter's weights and any `more`."""
        weights = [*(weight for weight in self.model.parameters() if weight.requires_grad), *more]
        optimizer = torch.optim.AdamW(weights, learning_rate, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 30, steps)

        def step(loss: Any) -> None:
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

        return step

    def save(self, folder: Path, base: str) -> None:
        self.model.peft_config["default"].base_model_name_or_path = base
        adapter = ((name, w) for name, w in self.model.named_parameters() if w.requires_grad)
        weights = {name: weight.detach().bfloat16() for name, weight in adapter}
        self.model.save_pretrained(folder, state_dict=weights, save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)  # an empty model card
