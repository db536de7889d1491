"""One operation of the real ttnn, for an installed ttgrid-run: as a script, or as a test with ttgrid's fixture."""

import torch
import ttnn


def test_negation(device):
    values = torch.arange(32 * 32).reshape(32, 32).bfloat16()
    negated = ttnn.neg(ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device))
    assert torch.equal(ttnn.to_torch(negated), -values)


if __name__ == "__main__":
    test_negation(ttnn.open_device(device_id=0))
