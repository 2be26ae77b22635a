"""group.py duckdb|polars LOG: a GPU log's mean utilization and peak power by hour and GPU.

Prints the number of groups, and the sum of their means.
"""
import sys

BUSY = "utilization.gpu [%]"
POWER = "power.draw [W]"


def by_duckdb(log: str) -> list[float]:
    import duckdb

    rows = duckdb.execute(
        f"""select date_trunc('hour', "timestamp"), uuid, avg("{BUSY}"), max("{POWER}")
            from read_csv(?, timestampformat = '%Y/%m/%d %H:%M:%S.%g') group by all""", [log])
    return [row[2] for row in rows.fetchall()]


def by_polars(log: str) -> list[float]:
    import polars

    # The names keep the blank that follows each comma.
    busy, power = polars.col(f" {BUSY}"), polars.col(f" {POWER}")
    types = {f" {BUSY}": polars.Int32, f" {POWER}": polars.Float64}
    time = polars.col("timestamp").str.to_datetime("%Y/%m/%d %H:%M:%S%.3f", cache=False)
    groups = polars.scan_csv(log, schema_overrides=types).group_by(time.dt.truncate("1h"), " uuid")
    return list(groups.agg(busy.mean(), power.max()).collect(engine="streaming")[f" {BUSY}"])


means = {"duckdb": by_duckdb, "polars": by_polars}[sys.argv[1]](sys.argv[2])
print(len(means), sum(means))
