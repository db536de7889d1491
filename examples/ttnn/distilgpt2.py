#!/usr/bin/env python3
"""Generates text with distilgpt2 in plain ttnn, and compares each step with torch.

    pip install transformers
    ttgrid-run python examples/ttnn/distilgpt2.py "The capital of France is"

The prompt goes through in one pass, which fills a key-value cache. Each further token is one replay of a trace.
Nothing here knows of ttgrid, so on a machine with a card it runs without ttgrid-run.
"""

import argparse
import sys
from collections.abc import Callable, Iterator

import torch
import transformers
import ttnn

TILE = 32
TOLERANCE = 0.05  # of the relative error of a step's logits
MATH = ttnn.WormholeComputeKernelConfig(
    math_fidelity=ttnn.MathFidelity.HiFi3, math_approx_mode=False, fp32_dest_acc_en=True
)

Cache = tuple[ttnn.Tensor, ttnn.Tensor]
Attention = Callable[[ttnn.Tensor, Cache], ttnn.Tensor]


def whole_tiles(count: int) -> int:
    return -(-count // TILE) * TILE


def integers(values: list[int] | list[list[int]], dtype: ttnn.DataType, device: ttnn.Device | None) -> ttnn.Tensor:
    return ttnn.from_torch(torch.tensor(values, dtype=torch.int32), dtype, device=device)


class Model:
    """GPT-2 for one sequence of at most `length` tokens."""

    def __init__(self, reference: transformers.GPT2LMHeadModel, device: ttnn.Device, length: int) -> None:
        def load(values: torch.Tensor, layout: ttnn.Layout = ttnn.TILE_LAYOUT) -> ttnn.Tensor:
            return ttnn.from_torch(torch.atleast_2d(values), ttnn.bfloat16, layout=layout, device=device)

        self.device, self.config = device, reference.config
        weights = reference.transformer.state_dict()
        self.unembedding = load(weights["wte.weight"].T)
        self.tables = {name: load(weights.pop(f"{name}.weight"), ttnn.ROW_MAJOR_LAYOUT) for name in ("wte", "wpe")}
        self.weights = {name: load(values) for name, values in weights.items()}
        empty = torch.zeros(1, self.config.n_head, whole_tiles(length), self.config.n_embd // self.config.n_head)
        self.caches = [(load(empty), load(empty)) for _ in range(self.config.n_layer)]
        self.chunks = ttnn.SDPAProgramConfig(compute_with_storage_grid_size=(4, 3), q_chunk_size=32, k_chunk_size=32)

    def linear(self, x: ttnn.Tensor, name: str, dtype: ttnn.DataType = ttnn.float32) -> ttnn.Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return ttnn.linear(x, weight, bias=bias, dtype=dtype, compute_kernel_config=MATH)

    def norm(self, x: ttnn.Tensor, name: str) -> ttnn.Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        epsilon = self.config.layer_norm_epsilon
        return ttnn.layer_norm(x, weight=weight, bias=bias, epsilon=epsilon, compute_kernel_config=MATH)

    def logits(self, tokens: ttnn.Tensor, positions: ttnn.Tensor, attend: Attention) -> ttnn.Tensor:
        words = ttnn.embedding(tokens, self.tables["wte"], layout=ttnn.TILE_LAYOUT)
        places = ttnn.embedding(positions, self.tables["wpe"], layout=ttnn.TILE_LAYOUT)
        # A few of GPT-2's activations dwarf the rest, and in bfloat16 some steps' logits would be 7% off.
        x = ttnn.unsqueeze_to_4D(ttnn.add(words, places, dtype=ttnn.float32))
        for layer, cache in enumerate(self.caches):
            block = f"h.{layer}"
            attended = attend(self.linear(self.norm(x, f"{block}.ln_1"), f"{block}.attn.c_attn", ttnn.bfloat16), cache)
            x = ttnn.add(x, self.linear(attended, f"{block}.attn.c_proj"))
            hidden = ttnn.gelu(self.linear(self.norm(x, f"{block}.ln_2"), f"{block}.mlp.c_fc"))
            x = ttnn.add(x, self.linear(hidden, f"{block}.mlp.c_proj"))
        return ttnn.matmul(self.norm(x, "ln_f"), self.unembedding, compute_kernel_config=MATH)

    def attend_to_prompt(self, qkv: ttnn.Tensor, cache: Cache) -> ttnn.Tensor:
        q, k, v = ttnn.experimental.nlp_create_qkv_heads(qkv, num_heads=self.config.n_head, transpose_k_heads=False)
        for kept, new in zip(cache, (k, v), strict=True):
            ttnn.fill_cache(kept, new, 0)
        heads = ttnn.transformer.scaled_dot_product_attention(q, k, v, is_causal=True, program_config=self.chunks)
        return ttnn.experimental.nlp_concat_heads(heads)

    def attend_to_cache(self, qkv: ttnn.Tensor, cache: Cache, position: ttnn.Tensor) -> ttnn.Tensor:
        q, k, v = ttnn.experimental.nlp_create_qkv_heads_decode(
            ttnn.to_memory_config(qkv, ttnn.L1_MEMORY_CONFIG),
            num_heads=self.config.n_head,
            memory_config=ttnn.L1_HEIGHT_SHARDED_MEMORY_CONFIG,
        )
        for kept, new in zip(cache, (k, v), strict=True):
            ttnn.experimental.paged_update_cache(kept, new, update_idxs_tensor=position)
        heads = ttnn.transformer.scaled_dot_product_attention_decode(
            q, *cache, cur_pos_tensor=position, program_config=self.chunks, memory_config=ttnn.DRAM_MEMORY_CONFIG
        )
        return ttnn.reshape(heads, (1, 1, 1, self.config.n_embd))

    def prefill(self, prompt: list[int]) -> torch.Tensor:
        padded = prompt + [0] * (whole_tiles(len(prompt)) - len(prompt))
        tokens, positions = (integers([row], ttnn.uint32, self.device) for row in (padded, list(range(len(padded)))))
        return ttnn.to_torch(self.logits(tokens, positions, self.attend_to_prompt))[0, 0, len(prompt) - 1]

    def generate(self, prompt: list[int], count: int) -> Iterator[torch.Tensor]:
        """Gives the logits of each new token. The likeliest is taken."""
        logits = self.prefill(prompt)
        yield logits

        def inputs(position: int, device: ttnn.Device | None = None) -> list[ttnn.Tensor]:
            embedded = [integers([[number]], ttnn.uint32, device) for number in (int(logits.argmax()), position)]
            return [*embedded, integers([position], ttnn.int32, device)]

        slots = inputs(len(prompt), self.device)

        def step() -> ttnn.Tensor:
            return self.logits(slots[0], slots[1], lambda qkv, cache: self.attend_to_cache(qkv, cache, slots[2]))

        step()  # a trace takes only programs that have run
        trace = ttnn.begin_trace_capture(self.device)
        output = step()
        ttnn.end_trace_capture(self.device, trace)
        for position in range(len(prompt), len(prompt) + count - 1):
            for values, slot in zip(inputs(position), slots, strict=True):
                ttnn.copy_host_to_device_tensor(values, slot)
            ttnn.execute_trace(self.device, trace)
            logits = ttnn.to_torch(output).flatten()
            yield logits
        ttnn.release_trace(self.device, trace)


def agrees(reference: transformers.GPT2LMHeadModel, prompt: list[int], logits: torch.Tensor) -> bool:
    """torch is given the same tokens, so one close call does not spoil the comparison of later steps."""
    chosen = logits.argmax(-1)
    with torch.no_grad():
        expected = reference(torch.tensor([prompt + chosen[:-1].tolist()])).logits[0, len(prompt) - 1 :]
    errors = (logits - expected).norm(dim=-1) / expected.norm(dim=-1)
    same = chosen == expected.argmax(-1)
    print(f"relative error against torch: {errors[0]:.4f} at first, {errors.max():.4f} at most (tolerance {TOLERANCE})")
    print(f"torch's top token: {int(same.sum())} of {len(same)} steps{'' if same[0] else ', but not the first'}")
    return bool(errors.max() <= TOLERANCE and same[0])


def main() -> int:
    parser = argparse.ArgumentParser(description="Generates text with distilgpt2 in plain ttnn.")
    parser.add_argument("prompt", nargs="?", default="The first thing that you need to know about")
    parser.add_argument("--tokens", type=int, default=16, help="how many to generate (16)")
    parser.add_argument("--model", default="distilbert/distilgpt2", help="a GPT-2 on Hugging Face, or in a folder")
    arguments = parser.parse_args()
    tokenizer = transformers.AutoTokenizer.from_pretrained(arguments.model)
    reference = transformers.GPT2LMHeadModel.from_pretrained(arguments.model)
    prompt = tokenizer.encode(arguments.prompt)
    length = len(prompt) + arguments.tokens
    if not prompt or arguments.tokens < 1 or length > reference.config.n_positions:
        parser.error(f"give a prompt and at least one token, and at most {reference.config.n_positions} in all")

    device = ttnn.open_device(device_id=0, trace_region_size=16 << 20)
    logits = torch.stack(list(Model(reference, device, length).generate(prompt, arguments.tokens)))
    ttnn.close_device(device)
    print(tokenizer.decode(prompt + logits.argmax(-1).tolist()))
    return 0 if agrees(reference, prompt, logits) else 1


if __name__ == "__main__":
    sys.exit(main())
