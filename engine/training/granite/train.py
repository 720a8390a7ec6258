"""Teach Granite the guide's notation: `python -m granite.train CHATS OUT`, in engine/training.

If OUT holds an adapter already, training goes on from it.

The frozen weights are rounded as the runtime rounds them, so that the adapter suits what will run,
and are multiplied in int8, which is twice as fast as bfloat16 on a processor with VNNI.
"""

import json
import random
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy.linalg import hadamard
from transformers import AutoModelForCausalLM, AutoTokenizer

from granite.chats import DECISION_WEIGHT, Tree, read_chats
from pcqpr.core.progress import quiet
from pcqpr.goals.listening.notation import DECLINED
from pcqpr.models.local.chat_template import ChatTemplate
from pcqpr.models.local.conversion.decoder import COARSE
from pcqpr.models.local.conversion.writer import quantized
from pcqpr.models.local.download import fetch
from pcqpr.models.local.sources import GRANITE

RANK, ALPHA, FIRST_LAYER = 8, 16, 12
ADAPTED = ("q_proj", "v_proj", "o_proj", "down_proj")
LEARNING_RATE, WARM_UP_STEPS, TOKENS_A_STEP = 6e-4, 6, 340
ADAPTER_FILE, PEFT_PREFIX = "adapter_model.safetensors", "base_model.model."
SPREAD = torch.tensor(hadamard(64) / 8).bfloat16()


def spread(x: Any) -> Any:
    """A rotation that is its own inverse. It evens out the outliers that would ruin int8."""
    return (x.reshape(-1, len(SPREAD)) @ SPREAD).view(x.shape)


def as_int8(x: Any) -> tuple[Any, Any]:
    scale = x.abs().amax(-1, keepdim=True).float().clamp_min(1e-20) / 127
    return (x / scale).round_().to(torch.int8), scale


class Packed:
    """An int8 matrix in the layout that oneDNN multiplies fastest."""

    def __init__(self, levels: Any, scales: Any) -> None:
        packed = torch.ops.onednn.qlinear_prepack(levels.contiguous(), None)
        self._weight = packed, scales, torch.zeros(len(scales), dtype=torch.long)

    def times(self, x: Any) -> Any:
        levels, scale = as_int8(x)
        unsigned = levels.view(torch.uint8).bitwise_xor_(128)
        return torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, *self._weight, None, 1.0, 0, torch.bfloat16, "none", [], ""
        ).mul_(scale.bfloat16())


class Product(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, x: Any, frozen: "Frozen") -> Any:
        context.frozen = frozen
        return frozen.onward.times(spread(x))

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        frozen = context.frozen
        return spread(frozen.back.times(gradient * frozen.scales)), None


class Frozen(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, linear: Any, adapted: bool) -> None:
        super().__init__()
        codes, scales = quantized(linear.weight.float().numpy(), COARSE)
        levels = torch.from_numpy(np.stack([codes & 15, codes >> 4], -1)).flatten(-2).bfloat16() - 8
        rounded = (levels * torch.from_numpy(scales)[..., None].bfloat16()).flatten(1)
        levels, scale = as_int8(spread(rounded))
        self.scales, self.adapted = scale.T.bfloat16(), adapted
        self.onward = Packed(levels, scale[:, 0])
        self.back = Packed(levels.T, torch.ones(linear.in_features))
        if adapted:
            self.lora_A = torch.nn.Linear(linear.in_features, RANK, bias=False)
            self.lora_B = torch.nn.Linear(RANK, linear.out_features, bias=False)
            torch.nn.init.zeros_(self.lora_B.weight)

    def forward(self, x: Any) -> Any:
        y = Product.apply(x[0], self)[None]
        return (
            y + (self.lora_B(self.lora_A(x.float()) * ALPHA / RANK)).bfloat16()
            if self.adapted
            else y
        )


def load(folder: Path) -> Any:
    model = AutoModelForCausalLM.from_pretrained(
        folder, dtype=torch.bfloat16, attn_implementation="eager"
    ).requires_grad_(False)
    for number, layer in enumerate(model.model.layers):
        for part in (layer.self_attn, layer.mlp):
            for name, child in list(part.named_children()):
                if isinstance(child, torch.nn.Linear):
                    setattr(part, name, Frozen(child, number >= FIRST_LAYER and name in ADAPTED))
    return model


def batches(tokenizer: Any, file: Path) -> list[Tree]:
    template = ChatTemplate(tokenizer.chat_template, {})

    def encode(talk: Any, begins: str) -> list[int]:
        pieces = [*template.pieces(talk), begins]
        return [t for piece in pieces for t in tokenizer.encode(piece, add_special_tokens=False)]

    chats = read_chats(file)
    random.Random(1).shuffle(chats)
    trees = [Tree()]
    for chat in chats:
        if len(trees[-1].tokens) >= TOKENS_A_STEP:
            trees.append(Tree())
        trees[-1].add(chat, encode, tokenizer.eos_token_id)
    return trees


def losses_of(model: Any, tree: Tree, declining: int) -> tuple[Any, Any]:
    """The weighted sums for the words, and for taking cues up."""
    sees = torch.eye(len(tree.tokens), dtype=torch.bool)
    for node, parent in enumerate(tree.parents):
        if parent >= 0:
            sees[node] |= sees[parent]
    states = model.model(
        torch.tensor([tree.tokens]),
        attention_mask=torch.where(sees, 0, -1e30).bfloat16()[None, None],
        position_ids=sees.sum(1)[None] - 1,
        use_cache=False,
    ).last_hidden_state[0]
    nodes, tokens = torch.tensor(list(tree.targets)).T
    logits = model.lm_head(states[[*nodes.tolist(), *tree.fits]]).float()
    words, cues = (logits / model.config.logits_scaling).log_softmax(-1).tensor_split([len(nodes)])
    for_words = -words[range(len(nodes)), tokens] @ torch.tensor(list(tree.targets.values()))
    declined = cues[:, declining]
    taken = torch.log1p(-declined.exp().clamp(max=1 - 1e-6))
    fits = torch.tensor(list(tree.fits.values()), dtype=torch.bool)
    return for_words, -torch.where(fits, taken, declined).sum()


def save(factors: dict[str, Any], out: Path) -> None:
    """In peft's format."""
    out.mkdir(parents=True, exist_ok=True)
    saved = {PEFT_PREFIX + name: factor.data.half() for name, factor in factors.items()}
    save_file(saved, out / ADAPTER_FILE)
    config = {"peft_type": "LORA", "base_model_name_or_path": GRANITE, "r": RANK}
    config |= {"lora_alpha": ALPHA, "target_modules": ADAPTED}
    (out / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")


def main(chats: Path, out: Path) -> None:
    torch.manual_seed(1)
    folder = fetch(GRANITE, quiet)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    trees, (declining,) = batches(tokenizer, chats), tokenizer.encode(DECLINED)
    print(f"{len(trees)} steps, {sum(len(tree.tokens) for tree in trees):,} tokens", flush=True)
    model = load(folder)
    factors = {name: factor for name, factor in model.named_parameters() if factor.requires_grad}
    if (out / ADAPTER_FILE).exists():
        for name, learnt in load_file(out / ADAPTER_FILE).items():
            factors[name.removeprefix(PEFT_PREFIX)].data.copy_(learnt)
    optimizer = torch.optim.AdamW(factors.values(), LEARNING_RATE, (0.9, 0.98), weight_decay=0)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1, 1.5 * (1 - step / len(trees)))
    )
    began = time.monotonic()
    for step, tree in enumerate(trees, 1):
        words, cues = losses_of(model, tree, declining)
        ((words + DECISION_WEIGHT * cues) / len(tree.targets)).backward()
        torch.nn.utils.clip_grad_norm_(factors.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        save(factors, out)
        # Each chat is seen once, so these are losses on unseen chats.
        each = words.item() / len(tree.targets), cues.item() / max(len(tree.fits), 1)
        seconds = time.monotonic() - began
        print(f"step {step}: words {each[0]:.3f}, cues {each[1]:.3f}, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
