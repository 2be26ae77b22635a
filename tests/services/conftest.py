"""Real servers. Each starts when a test first needs it, and stops when the tests end."""
import pytest

from services.minio_server import running_minio


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with running_minio(tmp_path_factory.mktemp("minio")) as server:
        yield server
