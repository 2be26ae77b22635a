"""Totals of DFTracer files by call, file, process and period: trace_duckdb.py FOLDER."""

import sys

import duckdb

QUERY = """
    WITH cells AS MATERIALIZED (
        SELECT name, args.fhash, pid, ts // 5000000,
               count(*) AS calls, sum(dur) AS time, sum(args.ret) AS result
        FROM read_ndjson($files, compression = 'gzip', ignore_errors = true,
                         columns = {name: 'VARCHAR', cat: 'VARCHAR', pid: 'INT', ts: 'BIGINT',
                                    dur: 'BIGINT', args: 'STRUCT(fhash VARCHAR, ret BIGINT)'})
        WHERE cat = 'POSIX'
        GROUP BY ALL)
    SELECT sum(calls), sum(result) FILTER (name IN ('read', 'write')), count(DISTINCT fhash)
    FROM cells"""

print(*duckdb.execute(QUERY, {"files": f"{sys.argv[1]}/*.pfw.gz"}).fetchall()[0])
