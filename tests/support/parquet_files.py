"""Writing Parquet files for tests, with the DuckDB library that `make duckdb` fetched."""
import ctypes

import pytest

from harness import BUILD

LIBRARY = BUILD / "plugins" / "duckdb" / "libduckdb.so"

needs_duckdb = pytest.mark.skipif(not LIBRARY.exists(), reason="run make duckdb")


def write_parquet(path, select):
    """Saves what the SQL `select` gives."""
    duckdb = ctypes.CDLL(str(LIBRARY))
    database, connection = ctypes.c_void_p(), ctypes.c_void_p()
    assert duckdb.duckdb_open(None, ctypes.byref(database)) == 0
    assert duckdb.duckdb_connect(database, ctypes.byref(connection)) == 0
    path.parent.mkdir(parents=True, exist_ok=True)
    quoted = str(path).replace("'", "''")
    sql = ("SET autoinstall_known_extensions = false;"
           f"COPY ({select}) TO '{quoted}' (FORMAT parquet)")
    status = duckdb.duckdb_query(connection, sql.encode(), None)
    duckdb.duckdb_disconnect(ctypes.byref(connection))
    duckdb.duckdb_close(ctypes.byref(database))
    assert status == 0, sql
    return path
