import pytest

from parquet_files import LIBRARY
from warehouse_runs import Warehouse


@pytest.fixture
def warehouse(perfreport):
    if not LIBRARY.exists():
        pytest.skip("run make duckdb")
    return Warehouse(perfreport)
