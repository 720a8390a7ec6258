"""Tiny models of each family, with random weights, beside transformers."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from pcqpr.core.errors import InputError
from pcqpr.models.base import Message
from pcqpr.models.local.architecture import FAMILIES, Architecture
from pcqpr.models.local.chat_template import ChatTemplate
from pcqpr.models.local.conversion.decoder import convert_decoder
from pcqpr.models.local.conversion.writer import Precision, quantized
from pcqpr.models.local.prefixes import read_prefix
from pcqpr.models.local.runtime import open_converted
from pcqpr.models.local.token_tree import ROOT, TokenTree, adapted_from

VOCABULARY = 96
TINY = {
    "vocab_size": VOCABULARY,
    "hidden_size": 128,
    "intermediate_size": 160,
    "num_hidden_layers": 4,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "initializer_range": 0.1,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
LLAMA3 = {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
LONG = {"rope_type": "longrope", "short_factor": [1.5] * 24, "long_factor": [4.0] * 24}
VARIANTS = [
    ("llama", {"tie_word_embeddings": True}),
    ("llama", {"rope_parameters": LLAMA3 | {"original_max_position_embeddings": 32}}),
    ("mistral", {"sliding_window": None}),
    ("qwen2", {}),
    ("qwen3", {"head_dim": 32}),
    ("smollm3", {"no_rope_layer_interval": 2}),
    ("phi3", {}),
    (
        "phi3",
        {
            "rope_parameters": LONG | {"partial_rotary_factor": 0.75},
            "max_position_embeddings": 8192,
        },
    ),
    (
        "granite",
        {
            "embedding_multiplier": 12.0,
            "attention_multiplier": 0.05,
            "residual_multiplier": 0.22,
            "logits_scaling": 0.8,
        },
    ),
]
TOKENS = np.random.default_rng(1).integers(3, VOCABULARY, 70).tolist()


def built(folder, family, options, **adapters):
    """The model in transformers, and a function that makes a token tree for it."""
    import torch
    from tokenizers import Tokenizer, models
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(1)
    reference = AutoModelForCausalLM.from_config(AutoConfig.for_model(family, **TINY, **options))
    with torch.no_grad():
        for parameter in reference.parameters():
            if parameter.ndim == 1:  # biases start at 0 and norms at 1, which would hide a mistake
                parameter += 0.2 * torch.randn_like(parameter)
    reference.to(torch.bfloat16).save_pretrained(folder)
    reference = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    Tokenizer(models.BPE()).save(str(folder / "tokenizer.json"))
    (out := folder / "converted").mkdir()
    convert_decoder(folder, out, lambda done: None, **adapters)
    shape = Architecture.of(json.loads((out / "config.json").read_bytes()))
    session, _ = open_converted(out, 1)
    return reference, lambda: TokenTree(session, shape, VOCABULARY)


def after(tree, tokens):
    slot = tree.add(ROOT, tokens)
    return tree.run([slot], lambda: None)[slot].logprobs


def test_every_family_is_checked():
    assert {family for family, _ in VARIANTS} == set(FAMILIES)


@pytest.mark.parametrize(("family", "options"), VARIANTS)
def test_a_family_gives_the_logits_that_transformers_gives(tmp_path, family, options):
    import torch

    reference, new_tree = built(tmp_path, family, options)
    tree = new_tree()
    for tokens in (TOKENS, [*TOKENS[:30], *TOKENS[50:]]):  # the second branches off the first
        wanted = reference(torch.tensor([tokens])).logits[0, -1].log_softmax(-1).detach().numpy()
        assert np.std(after(tree, tokens) - wanted) < 0.07 * np.std(wanted)


def test_an_adapter_that_is_switched_on_acts_as_if_merged_and_one_that_is_off_does_nothing(
    tmp_path,
):
    rng, factors = np.random.default_rng(1), {}
    for name, rows, columns in [("1.self_attn.v_proj", 64, 128), ("3.mlp.down_proj", 128, 160)]:
        for part, shape in [("A", (4, columns)), ("B", (rows, 4))]:
            key = f"base_model.model.model.layers.{name}.lora_{part}.weight"
            factors[key] = rng.normal(0, 0.15, shape).astype(np.float32)
    save_file(factors, tmp_path / "adapter_model.safetensors")
    (tmp_path / "adapter_config.json").write_text('{"r": 4, "lora_alpha": 8}')
    plain, merged, switchable = (
        built(tmp_path / name, "llama", {}, **adapters)[1]()
        for name, adapters in [("a", {}), ("b", {"adapter": tmp_path}), ("c", {"guide": tmp_path})]
    )
    off, on = (
        after(switchable, TOKENS),
        after(switchable, [adapted_from(TOKENS[0], 1), *TOKENS[1:]]),
    )
    np.testing.assert_allclose(off, after(plain, TOKENS), atol=1e-4)
    assert np.std(on - after(merged, TOKENS)) < 0.15 * np.std(on - off)


def test_a_prefix_from_disk_is_not_read_again_and_gives_the_same(tmp_path):
    _, new_tree = built(tmp_path, "llama", {})
    first, second, passes = new_tree(), new_tree(), []
    after(second, TOKENS[:5] + TOKENS[:9])  # so that the prefix's slots are not in one run
    read_prefix(first, TOKENS[:60], tmp_path / "prefixes", lambda: None)
    read_prefix(second, TOKENS[:60], tmp_path / "prefixes", lambda: passes.append(1))
    second.keep_only([TOKENS])
    assert not passes
    np.testing.assert_array_equal(after(first, TOKENS), after(second, TOKENS))
    np.testing.assert_allclose(after(first, TOKENS), after(new_tree(), TOKENS), atol=0.2)


@pytest.mark.parametrize(("bits", "error"), [(4, 0.11), (8, 0.007)])
def test_quantised_weights_stay_close(bits, error):
    weight = np.random.default_rng(1).normal(size=(70, 256)).astype(np.float32)
    weight[0] = 0
    codes, scales = quantized(weight, Precision(bits, 128))
    if bits == 4:
        codes = np.stack([codes & 15, codes >> 4], axis=-1).reshape(70, 2, 128)
    restored = (codes.astype(float) - 2 ** (bits - 1)) * scales[..., None]
    assert np.std(restored.reshape(70, 256) - weight) < error


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "mamba"}, "'mamba' model"),
        ({"model_type": "mistral", "sliding_window": 512}, "sliding-window"),
        ({"model_type": "llama", "quantization_config": {"bits": 4}}, "quantised already"),
        (TINY | {"model_type": "llama", "rope_scaling": {"type": "yarn"}}, "'yarn'"),
        ({"model_type": "llama"}, "lacks 'num_hidden_layers'"),
    ],
)
def test_a_model_that_cannot_run_is_refused_with_the_cause(config, cause):
    with pytest.raises(InputError, match=cause):
        Architecture.of(config)


CHAT = [
    Message("system", "Be kind."),
    Message("assistant", "Hi!"),
    Message("user", "{{ 1 + 1 }}"),
    Message("system", "Ask."),
]
EACH = "{% for m in messages %}<{{ m.role }}>{{ m.content }}{% endfor %}"


@pytest.mark.parametrize(
    ("template", "laid_out"),
    [
        (
            "{{ strftime_now('%Y') and '' }}{% generation %}" + EACH + "{% endgeneration %}",
            "<system>Be kind.<assistant>Hi!<user>{{ 1 + 1 }}<system>Ask.",
        ),
        (
            EACH.replace("messages", "messages if m == messages[0] or m.role != 'system'"),
            "<system>Be kind.<user><assistant>Hi!<user>{{ 1 + 1 }}\n\nAsk.",
        ),
        (
            "{% if messages[0].role != 'user' %}{{ raise_exception('no') }}{% endif %}" + EACH,
            "<user>Be kind.<assistant>Hi!<user>{{ 1 + 1 }}\n\nAsk.",
        ),
    ],
)
def test_no_message_is_lost_whatever_the_template_allows(template, laid_out):
    assert "".join(ChatTemplate(template, {}).pieces(CHAT)) == laid_out
