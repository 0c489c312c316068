"""Converts a SmolLM model from safetensors to the 8-bit GGUF file that llama.cpp runs."""

from pathlib import Path
from typing import Any

import gguf
import numpy as np

from mochiface.models.engines.tensors import Tensors, read_json

_EIGHT_BIT = gguf.GGMLQuantizationType.Q8_0
_ROWS_AT_ONCE = 1024


def convert(source: Path, result: Path) -> None:
    """It holds one tensor at a time, so it needs less memory than running the model does."""
    config, tokenizer = read_json(source / "config.json"), read_json(source / "tokenizer.json")
    writer = gguf.GGUFWriter(result / "model.gguf", "llama")
    _describe(writer, config)
    _add_vocabulary(writer, config, tokenizer)
    writer.add_chat_template(read_json(source / "tokenizer_config.json")["chat_template"])

    tensors = Tensors(source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, shape in tensors.shapes.items():
        new_name = names.get_name(name, (".weight",)) or name
        if len(shape) == 1:
            writer.add_tensor_info(new_name, shape, np.dtype(np.float32), 4 * shape[0])
        else:
            rows, row_bytes = gguf.quant_shape_to_byte_shape(shape, _EIGHT_BIT)
            writer.add_tensor_info(
                new_name, (rows, row_bytes), np.dtype(np.uint8), rows * row_bytes, _EIGHT_BIT
            )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, shape in tensors.shapes.items():
        values: Any = tensors[name]
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where transformers pairs the halves of a head.
            values = values.reshape(count, 2, -1, shape[1]).swapaxes(1, 2).reshape(shape)
        if len(shape) > 1:
            blocks = np.split(values, range(_ROWS_AT_ONCE, shape[0], _ROWS_AT_ONCE))
            values = np.concatenate([gguf.quantize(block, _EIGHT_BIT) for block in blocks])
        writer.write_tensor_data(values)
    writer.close()


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_vocabulary(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]
) -> None:
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()} | added
    numbers, kinds = range(config["vocab_size"]), gguf.TokenType
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens.get(number, f"[PAD{number}]") for number in numbers])
    writer.add_token_types([kinds.CONTROL if n in added else kinds.NORMAL for n in numbers])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
