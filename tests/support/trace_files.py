"""Writing DFTracer traces for tests, and reading the iotrace plugin's tables back as numbers."""
import json

EPOCH = 1772438400_000000  # 2026-03-02 08:00 UTC, in microseconds


def call(name, at, took, file="/data/a", pid=1, tid=None, cat="POSIX", host="n1", **arguments):
    """An event of the inline layout. Times are seconds."""
    return {"id": 0, "name": name, "cat": cat, "pid": pid, "tid": tid or pid,
            "ts": EPOCH + round(at * 1e6), "dur": round(took * 1e6), "ph": "X",
            "args": {"hostname": host, **({"fname": file} if file else {}), **arguments}}


def binding(kind, name, value):
    return {"name": kind, "cat": "dftracer", "pid": 1, "tid": 1, "ph": "M",
            "args": {"name": name, "value": value}}


def trace_text(events):
    return "[\n" + "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell or None


def table(perfreport, name, *arguments):
    """Rows with numbers as numbers and nulls as None."""
    return [{column: number_or_text(cell) for column, cell in row.items()}
            for row in perfreport.dump(name, *arguments)]


def keyed(perfreport, name, key, *arguments):
    return {row[key]: row for row in table(perfreport, name, *arguments)}


def pick(row, columns):
    return [row[column] for column in columns.split()]
