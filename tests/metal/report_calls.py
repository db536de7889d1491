"""For scripts/seed_faults.py: makes the named calls of the case table, and prints what became of each."""

import json
import sys
import zlib

import ttnn
from test_case_table import CASES, names_for

device = ttnn.open_device(device_id=0, l1_small_size=32768)
for name in sys.argv[1:]:
    outcome = {"name": name, "digest": 0, "raised": ""}
    try:
        returned = eval(CASES[name], names_for(device, zlib.crc32(name.encode())))
        for each in returned if isinstance(returned, list | tuple) else [returned]:
            outcome["digest"] = zlib.crc32(ttnn.to_torch(each).double().numpy().tobytes(), outcome["digest"])
    except RuntimeError as error:
        outcome["raised"] = str(error)
    returned = each = None
    device.clear_program_cache()
    print(f"\ncall ended: {json.dumps(outcome)}", flush=True)
ttnn.close_device(device)
