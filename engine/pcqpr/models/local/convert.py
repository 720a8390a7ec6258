"""From Hugging Face weights to ONNX. `cache` runs this as a program."""

import json
import runpy
import shutil
import sys
from pathlib import Path
from typing import Any

import onnx
import torch

from pcqpr.models.local.critic import STATE_DEPTH

# Blocks of 64 weights decode about 15% faster than the builder's 32.
BUILDER_OPTIONS = ["hf_token=false", "hf_remote=false", "block_size=64"]
POSITION_INPUT, BIAS_INPUT = 9, 10  # of the GroupQueryAttention operator


def convert_generator(weights: Path, out: Path, adapter: Path | None) -> None:
    work = out / "work"
    if adapter:
        weights = _merge(weights, adapter, work / "merged")
    sys.argv = ["builder", "-i", str(weights), "-o", str(out), "-c", str(work / "cache")]
    sys.argv += ["-p", "int8", "-e", "cpu", "--extra_options", *BUILDER_OPTIONS]
    runpy.run_module("onnxruntime_genai.models.builder", run_name="__main__", alter_sys=True)
    shutil.rmtree(work, ignore_errors=True)
    _allow_trees(out / "model.onnx")


def _merge(weights: Path, adapter: Path, out: Path) -> Path:
    """Adds a LoRA adapter to the weights, so that it costs nothing at run time."""
    from safetensors.torch import load_file
    from transformers import AutoModelForCausalLM, AutoTokenizer

    config = json.loads((adapter / "adapter_config.json").read_bytes())
    factors = load_file(adapter / "adapter_model.safetensors")
    special = ("use_dora", "use_rslora", "rank_pattern", "alpha_pattern")
    if any(config.get(key) for key in special) or any(".lora_" not in key for key in factors):
        sys.exit("only plain LoRA adapters are supported; merge this one with peft first")
    model = AutoModelForCausalLM.from_pretrained(weights)
    for key, down in factors.items():
        if ".lora_A." in key:
            up = factors[key.replace(".lora_A.", ".lora_B.")]
            name = key.removeprefix("base_model.model.").replace(".lora_A.", ".")
            weight = model.get_parameter(name).data
            change = config["lora_alpha"] / config["r"] * up.float() @ down.float()
            weight.copy_(weight.float() + change)
    model.save_pretrained(out)
    AutoTokenizer.from_pretrained(weights).save_pretrained(out)
    return out


def _allow_trees(path: Path) -> None:
    """Gives the graph three more inputs: each token's position, which tokens it may see, and which
    tokens need logits. One sequence can then hold a whole tree of continuations."""
    model = onnx.load(path, load_external_data=False)
    graph = model.graph
    attention = [node for node in graph.node if node.op_type == "GroupQueryAttention"]
    windowed = any(
        a.name == "local_window_size" and a.i > 0 for n in attention for a in n.attribute
    )
    if not attention or windowed:
        sys.exit("its kind of attention is not supported; serve it, and use --api-base")
    declare, types = onnx.helper.make_tensor_value_info, onnx.TensorProto
    if all(value.name != "position_ids" for value in graph.input):
        graph.input.append(declare("position_ids", types.INT64, [1, "new"]))
    graph.input.append(declare("attention_bias", types.FLOAT, [1, 1, "new", "all"]))
    graph.input.append(declare("wanted", types.INT64, ["wanted"]))
    for node in attention:
        node.input.extend([""] * (BIAS_INPUT + 1 - len(node.input)))
        node.input[POSITION_INPUT], node.input[BIAS_INPUT] = "position_ids", "attention_bias"
    place, head = next((i, n) for i, n in enumerate(graph.node) if "lm_head" in n.name)
    gather = onnx.helper.make_node("Gather", [head.input[0], "wanted"], ["kept"], axis=1)
    head.input[0] = "kept"
    graph.node.insert(place, gather)
    inner = f"/model/layers.{round(STATE_DEPTH * len(attention))}/input_layernorm/output_0"
    graph.node.append(onnx.helper.make_node("Gather", [inner, "wanted"], ["state"], axis=1))
    graph.output.append(declare("state", types.FLOAT, [1, "wanted", "width"]))
    del graph.value_info[:]
    graph.output[0].type.tensor_type.shape.dim[1].dim_param = "wanted"
    onnx.save(model, path)


def convert_embedder(weights: Path, out: Path) -> None:
    """Exports a sentence-transformers model whole, with its own pooling."""
    from sentence_transformers import SentenceTransformer

    class Pooled(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = SentenceTransformer(str(weights), device="cpu")

        def forward(self, input_ids: Any, attention_mask: Any) -> Any:
            features = {"input_ids": input_ids, "attention_mask": attention_mask}
            return torch.nn.functional.normalize(self.model(features)["sentence_embedding"])

    pooled = Pooled().eval()
    tokenizer = pooled.model.tokenizer
    sample = tokenizer(["one two three", "four"], padding=True, return_tensors="pt")
    names = ["input_ids", "attention_mask"]
    torch.onnx.export(
        pooled,
        tuple(sample[name] for name in names),
        out / "model.onnx",
        input_names=names,
        dynamic_axes={name: {0: "texts", 1: "tokens"} for name in names},
        dynamo=False,
    )
    tokenizer.backend_tokenizer.enable_truncation(pooled.model.max_seq_length)
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"))


if __name__ == "__main__":
    kind, weights, out, adapter = sys.argv[1:]
    if kind == "generator":
        convert_generator(Path(weights), Path(out), Path(adapter) if adapter else None)
    else:
        convert_embedder(Path(weights), Path(out))
