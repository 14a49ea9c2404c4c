"""Writes a SmolLM3 checkpoint as GGUF, since conda-forge's llama.cpp ships no converter.

Usage: python to_gguf.py CHECKPOINT_FOLDER OUT.gguf   (needs the gguf and numpy packages)
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np

folder, out = Path(sys.argv[1]), sys.argv[2]
config = json.loads((folder / "config.json").read_text())
tokenizer = json.loads((folder / "tokenizer.json").read_text())
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

writer = gguf.GGUFWriter(out, "smollm3")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

added = tokenizer["added_tokens"]
vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
# A control token is left out of a reply's text, so <tool_call> and <think> must not be among them.
types = {t["content"]: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for t in added}
tokens = sorted(vocabulary, key=vocabulary.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smaug-bpe")
writer.add_token_list(tokens)
writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)


def read_tensors():
    for path in sorted(folder.glob("*.safetensors")):
        weights = np.memmap(path, mode="r")
        header_end = 8 + int.from_bytes(weights[:8].tobytes(), "little")
        header = json.loads(weights[8:header_end].tobytes())
        header.pop("__metadata__", None)
        for name, entry in header.items():
            assert entry["dtype"] == "BF16", entry
            start, end = (header_end + offset for offset in entry["data_offsets"])
            yield name, weights[start:end].view(np.uint16).reshape(entry["shape"])


names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])

for name, tensor in read_tensors():
    if "q_proj" in name or "k_proj" in name:
        # llama.cpp rotates neighbouring pairs, where the checkpoint rotates the two halves of a head.
        count = heads if "q_proj" in name else kv_heads
        tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    stored_name = names.get_name(name, try_suffixes=(".weight",))
    if tensor.ndim == 2:
        writer.add_tensor(stored_name, np.asarray(tensor).view(np.uint8), raw_dtype=gguf.GGMLQuantizationType.BF16)
    else:
        writer.add_tensor(stored_name, np.asarray(tensor.astype(np.uint32) << 16).view(np.float32))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
