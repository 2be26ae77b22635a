import functools

import pytest

from stage_harness import RandomTable, Stages


@pytest.fixture
def stages(perfreport):
    return Stages(perfreport)


@pytest.fixture(scope="session")
def table():
    return RandomTable(seed=1)


@pytest.fixture
def check(stages, table):
    """check(LINES, SQL) holds the lines' result against the query's."""
    return functools.partial(table.check, stages)
