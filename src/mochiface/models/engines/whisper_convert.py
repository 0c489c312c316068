"""Converts a Whisper model from safetensors to CTranslate2's 8-bit form, without torch."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

from mochiface.models.engines.tensors import Tensors, read_json


def convert(source: Path, result: Path) -> None:
    config = read_json(source / "config.json")
    tensors = Tensors(source)
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _set_linear(spec.encoder.conv1, tensors, "model.encoder.conv1")
    _set_linear(spec.encoder.conv2, tensors, "model.encoder.conv2")
    for half, prefix in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        half.position_encodings.encodings = tensors[f"{prefix}.embed_positions.weight"]
        _set_norm(half.layer_norm, tensors, f"{prefix}.layer_norm")
        for number, layer in enumerate(half.layer):
            _set_layer(layer, tensors, f"{prefix}.layers.{number}")
    spec.decoder.embeddings.weight = tensors["model.decoder.embed_tokens.weight"]
    # Quantising may work in place, so tied weights are two arrays. They are saved as one.
    spec.decoder.projection.weight = spec.decoder.embeddings.weight.copy()

    generation = read_json(source / "generation_config.json")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.register_vocabulary(_vocabulary(source, config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(result))
    shutil.copyfile(source / "tokenizer.json", result / "tokenizer.json")


def _set_layer(layer: Any, tensors: Tensors, prefix: str) -> None:
    own, across = f"{prefix}.self_attn", f"{prefix}.encoder_attn"
    _set_linear(layer.self_attention.linear[0], tensors, *(f"{own}.{x}_proj" for x in "qkv"))
    _set_linear(layer.self_attention.linear[1], tensors, f"{own}.out_proj")
    _set_norm(layer.self_attention.layer_norm, tensors, f"{own}_layer_norm")
    if f"{across}.q_proj.weight" in tensors.shapes:
        _set_linear(layer.attention.linear[0], tensors, f"{across}.q_proj")
        _set_linear(layer.attention.linear[1], tensors, f"{across}.k_proj", f"{across}.v_proj")
        _set_linear(layer.attention.linear[2], tensors, f"{across}.out_proj")
        _set_norm(layer.attention.layer_norm, tensors, f"{across}_layer_norm")
    _set_linear(layer.ffn.linear_0, tensors, f"{prefix}.fc1")
    _set_linear(layer.ffn.linear_1, tensors, f"{prefix}.fc2")
    _set_norm(layer.ffn.layer_norm, tensors, f"{prefix}.final_layer_norm")


def _set_linear(spec: Any, tensors: Tensors, *names: str) -> None:
    """Several projections are stacked into one. Whisper's keys have no bias, so theirs is zero."""
    spec.weight = np.concatenate([tensors[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate(
        [
            tensors[f"{name}.bias"]
            if f"{name}.bias" in tensors.shapes
            else np.zeros(tensors.shapes[f"{name}.weight"][0], np.float32)
            for name in names
        ]
    )


def _set_norm(spec: Any, tensors: Tensors, name: str) -> None:
    spec.gamma, spec.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]


def _vocabulary(source: Path, size: int) -> list[str]:
    tokenizer = read_json(source / "tokenizer.json")
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    tokens |= {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    # Older tokenizers leave out the timestamps, which come last and are 20 ms apart.
    # The one empty token must stay empty: CTranslate2 knows a multilingual model by it.
    return [tokens.get(n, f"<|{(n - len(tokens)) * 0.02:.2f}|>") for n in range(size)]
