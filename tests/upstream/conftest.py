from pathlib import Path

import pytest
from compute_rig import Rig
from job import Job
from wheels import FEBRUARY, NEWEST, tree


@pytest.fixture(params=[FEBRUARY, NEWEST])
def job(request: pytest.FixtureRequest, tmp_path: Path) -> Job:
    return Job(tree(request.param), request.param == NEWEST, tmp_path)


@pytest.fixture
def rig(job: Job) -> Rig:
    return Rig(job)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "thorough: left out unless run is given -m thorough, or -m '' for all")
