from pathlib import Path

import pytest
from compute_rig import Rig
from job import Job
from wheels import FEBRUARY, tree


@pytest.fixture
def job(tmp_path: Path) -> Job:
    return Job(tree(FEBRUARY), tmp_path)


@pytest.fixture
def rig(job: Job) -> Rig:
    return Rig(job)
