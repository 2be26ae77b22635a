"""Idle samples since a day, counted by user and added up: cluster_duckdb.py FOLDER DAY."""

import sys

import duckdb

QUERY = r"""
    WITH samples AS (
        FROM read_csv($logs, filename = true, header = true, auto_detect = false,
                      timestampformat = '%Y/%m/%d %H:%M:%S.%g',
                      columns = {time: 'TIMESTAMP', index: 'INT', uuid: 'VARCHAR', use: 'INT',
                                 memory: 'INT', size: 'INT', temperature: 'INT', power: 'DOUBLE',
                                 throttled: 'VARCHAR'})),
    logs AS (
        SELECT filename, count(*) FILTER (use = 0) AS idle
        FROM samples WHERE time >= $day::TIMESTAMP GROUP BY filename),
    users AS (
        SELECT jobs."User", sum(idle) AS idle
        FROM logs JOIN read_csv($accounting, delim = '|', skip = 1, all_varchar = true) AS jobs
        ON jobs.JobID = regexp_extract(logs.filename, 'gpu-stats-(\d+)[^/]*$', 1)
        GROUP BY ALL)
    SELECT sum(idle) FROM users"""

folder, day = sys.argv[1:]
files = {"logs": f"{folder}/gpu-jobs/*.csv", "accounting": f"{folder}/sacct.txt"}
print(duckdb.execute(QUERY, {**files, "day": day}).fetchall()[0][0])
