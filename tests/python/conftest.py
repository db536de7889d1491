import os
import tempfile

import numpy as np
import pytest

# The tests start their own daemons, and must not meet one of the user's.
_runtime = tempfile.TemporaryDirectory()
os.environ["XDG_RUNTIME_DIR"] = _runtime.name
os.environ.pop("TTGRID_SOCKET", None)


@pytest.fixture
def device_params():
    return {"grid": (2, 2), "timeout": 60}


@pytest.fixture
def rng():
    return np.random.default_rng(1)
