"""Writing Darshan logs for tests, in every format version, from named counters."""
import bz2
import struct
import zlib

FORMATS = ["3.00", "3.10", "3.20", "3.21", "3.41"]
SHARED = -1
START = 1772438400  # 2026-03-02 08:00 UTC
MIB = 1 << 20
SIZE_TOPS = [100, 1024, 10240, 102400, MIB, 4 * MIB, 10 * MIB, 100 * MIB, 1024 * MIB]

# A module's slot in formats up to 3.10, up to 3.21, and in 3.41.
SLOTS = {"POSIX": (1, 1, 1), "MPI-IO": (2, 2, 2), "H5F": (3, 3, 3), "LUSTRE": (6, 7, 8),
         "STDIO": (7, 8, 9), "DXT_POSIX": (8, 9, 10), "DXT_MPIIO": (9, 10, 11),
         "HEATMAP": (None, 14, 15), "H5D": (None, 4, 4), "PNETCDF_FILE": (4, 5, 5),
         "PNETCDF_VAR": (None, None, 6), "MDHIM": (10, 11, 12), "DFS": (None, None, 16),
         "DAOS": (None, None, 17), "future": (15, 15, 40)}
NEWEST = {"POSIX": 4, "MPI-IO": 3, "STDIO": 2, "LUSTRE": 2, "DXT_POSIX": 2, "DXT_MPIIO": 3}


def numbered(name, count):
    return " ".join(f"{name}{index}" for index in range(count))


RANKS = "fastest_rank fastest_rank_bytes slowest_rank slowest_rank_bytes"
RANK_TIMES = "fastest_rank_time slowest_rank_time variance_time variance_bytes"
SIZES = (f"max_read_time_size max_write_time_size {numbered('size_read', 10)} "
         f"{numbered('size_write', 10)}")
TIMES = ("open_start read_start write_start close_start open_end read_end write_end close_end "
         f"read_time write_time meta_time max_read_time max_write_time {RANK_TIMES}")
COUNTERS = {
    "POSIX": ("opens filenos dups reads writes seeks stats mmaps fopens freads fwrites fseeks "
              "fsyncs fdsyncs rename_sources rename_targets renamed_from mode bytes_read "
              "bytes_written max_byte_read max_byte_written consec_reads consec_writes seq_reads "
              "seq_writes rw_switches mem_not_aligned mem_alignment file_not_aligned "
              f"file_alignment {SIZES} {numbered('stride', 8)} {numbered('access', 8)} {RANKS}",
              TIMES),
    "MPI-IO": ("indep_opens coll_opens indep_reads indep_writes coll_reads coll_writes split_reads "
               "split_writes nb_reads nb_writes syncs hints views mode bytes_read bytes_written "
               f"rw_switches {SIZES} {numbered('access', 8)} {RANKS}", TIMES),
    "STDIO": ("opens fdopens reads writes seeks flushes bytes_written bytes_read max_byte_read "
              f"max_byte_written {RANKS}",
              "meta_time write_time read_time open_start close_start write_start read_start "
              f"open_end close_end write_end read_end {RANK_TIMES}"),
}
STREAMS = "fopens freads fwrites fseeks"
NEW_IN_POSIX_4 = "filenos dups rename_sources rename_targets renamed_from"
NEW_TIMES = "close_start open_end"
LACKING = {
    ("POSIX", 4): STREAMS,
    ("POSIX", 3): f"{STREAMS} {NEW_IN_POSIX_4}",
    ("POSIX", 2): f"{STREAMS} {NEW_IN_POSIX_4} {NEW_TIMES}",
    ("POSIX", 1): f"{NEW_IN_POSIX_4} {NEW_TIMES}",
    ("MPI-IO", 2): NEW_TIMES,
    ("MPI-IO", 1): NEW_TIMES,
    ("STDIO", 1): "fdopens",
}


def requests(direction, count, size, time, prefix=""):
    """The counters of `count` consecutive reads or writes of one size."""
    past = {"read": "read", "write": "written"}[direction]
    counters = {f"{prefix}{direction}s": count, f"bytes_{past}": count * size,
                f"size_{direction}{sum(size > top for top in SIZE_TOPS)}": count,
                f"{direction}_time": time}
    if not prefix:
        counters |= {f"seq_{direction}s": count - 1, f"consec_{direction}s": count - 1,
                     f"max_byte_{past}": count * size - 1}
    return counters


class Log:
    """Add records, then take `content()`. Each record becomes a compressed stream of its own."""

    def __init__(self, ranks=4, runtime=100, job=7, start=START, user=1000, command="/bin/sim -n 4",
                 mounts=(("lustre", "/scratch"),), form="3.41", order="<", compression="zlib",
                 versions=None, partial=()):
        vars(self).update(ranks=ranks, runtime=runtime, job=job, start=start, user=user,
                          command=command, mounts=mounts, form=form, order=order,
                          compression=compression, partial=partial)
        self.versions = NEWEST | (versions or {})
        self.ids = {}
        self.regions = {}

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def add(self, module, name, rank, body):
        number = self.ids.setdefault(name, 2**64 - 1 - len(self.ids))
        self.regions.setdefault(module, []).append(self.pack("Qq", number, rank) + body)
        return self

    def counters(self, module, name, rank, **given):
        lacking = LACKING.get((module, self.versions[module]), "").split()
        integers, reals = (names.split() for names in COUNTERS[module])
        assert set(given) <= {*integers, *reals}, given
        values = {"mmaps": -1, "mode": 0o644, "open_start": 0.5, "close_end": 9.5} | given
        return self.add(module, name, rank, b"".join(
            self.pack(code, values.get(counter, 0))
            for code, names in (("q", integers), ("d", reals))
            for counter in names if counter not in lacking))

    def words(self, module, name, rank, integers, reals, file=None, closing=0):
        """A record of any module. `integers` and `reals` are (count, {place: value})."""
        body = self.pack("Q", self.ids[file]) if file else b""
        for code, (count, values) in (("q", integers), ("d", reals)):
            body += self.pack(f"{count}{code}", *(values.get(at, 0) for at in range(count)))
        return self.add(module, name, rank, body + bytes(closing))

    def posix(self, name, rank, **given):
        return self.counters("POSIX", name, rank, **given)

    def dxt(self, name, rank, writes=(), reads=(), host="node1", module="DXT_POSIX", counts=None):
        """A segment is (offset, length, start, end)."""
        thread = self.pack("Q", 99) if self.versions[module] == NEWEST[module] else b""
        head = self.pack("q64sqq", 0, host.encode(), *(counts or (len(writes), len(reads))))
        segments = (self.pack("qqdd", *segment) + thread for segment in (*writes, *reads))
        return self.add(module, name, rank, head + b"".join(segments))

    def heat_map(self, rank, width, written, read, layer="POSIX"):
        body = self.pack(f"dq16x{2 * len(read)}q", width, len(read), *written, *read)
        return self.add("HEATMAP", f"heatmap:{layer}", rank, body)

    def stripes(self, name, targets, size=MIB):
        count = len(targets)
        if self.versions["LUSTRE"] == 1:
            body = self.pack("5q", 64, 1, 0, size, count)
        else:
            body = self.pack("2q7q16x", 1, count, size, count, 0, 0, 0, -1, 0)
        return self.add("LUSTRE", name, 0, body + self.pack(f"{count}q", *targets))

    def job_region(self):
        if self.form == "3.41":
            times = (self.start, 750_000_000, self.start + self.runtime, 750_000_000)
        else:
            times = (self.start, self.start + self.runtime - 1)
        text = "\n".join([self.command, *("\t".join(mount) for mount in self.mounts)])
        return (self.pack(f"{len(times) + 3}q", self.user, *times, self.ranks, self.job)
                + b"lib_ver=made-up\n".ljust(1024, b"\0") + text.encode() + b"\0")

    def name_region(self):
        names = (
            (number, name.encode(errors="surrogateescape")) for name, number in self.ids.items()
        )
        if self.form == "3.00":
            return b"".join(self.pack("QI", number, len(name)) + name for number, name in names)
        return b"".join(self.pack("Q", number) + name + b"\0" for number, name in names)

    def content(self):
        kinds = {"zlib": zlib.compress, "bzip2": bz2.compress, "none": bytes}
        compress = kinds[self.compression]
        is_large = self.form == "3.41"
        column = 2 if is_large else 1 if self.form >= "3.20" else 0
        slot_count, header_size = (64, 1328) if is_large else (16, 360)
        extents, versions = [0] * 2 * slot_count, [0] * slot_count
        body = compress(self.job_region())
        names = compress(self.name_region())
        name_extent = (header_size + len(body), len(names))
        body += names
        for module, records in self.regions.items():
            slot = SLOTS[module][column]
            region = b"".join(map(compress, records))
            extents[2 * slot:2 * slot + 2] = header_size + len(body), len(region)
            versions[slot] = self.versions.get(module, 1)
            body += region
        flags = sum(1 << SLOTS[module][column] for module in self.partial)
        layout = f"8sqB{'7xQ' if is_large else '3xI'}{2 + len(extents)}Q{slot_count}I"
        return self.pack(layout, self.form.encode(), 6567223, list(kinds).index(self.compression),
                         flags, *name_extent, *extents, *versions) + body
