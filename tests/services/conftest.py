"""Real servers. Each starts when a test first needs it, and stops when the tests end."""
import pytest

from services.minio_server import running_minio
from services.trino_server import running_trino


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with running_minio(tmp_path_factory.mktemp("minio")) as server:
        yield server


@pytest.fixture(scope="session")
def trino(tmp_path_factory, minio):
    with running_trino(tmp_path_factory.mktemp("trino"), minio) as cluster:
        yield cluster
