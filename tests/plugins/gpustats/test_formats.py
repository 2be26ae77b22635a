"""Each tool's output, and the ways in which files are saved, cut and spoiled."""
import gzip

import pytest

HEADER = "timestamp, index, utilization.gpu [%], memory.used [MiB], power.draw [W]\n"
ROWS = ["2026/03/02 08:00:00.000, 0, 91, 25073, 288.10\n",
        "2026/03/02 08:00:00.004, 1, 0, 4, 61.50\n",
        "2026/03/02 08:00:05.000, 0, 95, 25073, 301.90\n",
        "2026/03/02 08:00:05.003, 1, 2, 4, 62.25\n"]
PLAIN = HEADER + "".join(ROWS)
CELLS = [line.strip().split(", ") for line in PLAIN.splitlines()]
WITH_UNITS = "".join("{}, {}, {} %, {} MiB, {} W\n".format(*cells) for cells in CELLS[1:])


def pick(rows, *columns):
    return [" ".join(row[column] or "-" for column in columns) for row in rows]


def assert_plain(rows):
    assert pick(rows, "time", "gpu", "utilization_gpu", "memory_used", "power_draw") == [
        "2026-03-02T08:00:00Z 0 91 25073 288.1", "2026-03-02T08:00:00.004Z 1 0 4 61.5",
        "2026-03-02T08:00:05Z 0 95 25073 301.9", "2026-03-02T08:00:05.003Z 1 2 4 62.25"]


SPELLINGS = {
    "plain": PLAIN,
    "units": HEADER + WITH_UNITS,
    "crlf": PLAIN.replace("\n", "\r\n"),
    "utf16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode()),
    "no last newline": PLAIN.rstrip(),
    "title and empty rows": "Job 7, node 3\n\n" + PLAIN + ",,,,\n",
    "shell loop": HEADER + ROWS[0] + ROWS[1] + HEADER + ROWS[2] + ROWS[3],
    "reordered": "".join(",".join(reversed(cells)) + "\n" for cells in CELLS),
    "quoted": "".join(",".join(f'"{cell}"' for cell in cells) + "\n" for cells in CELLS),
    "decimal commas": HEADER.replace(", ", ";") + "".join(
        ";".join([*cells[:4], cells[4].replace(".", ",")]) + "\n" for cells in CELLS[1:]),
    "written by hand": "Time,GPU,Utilization GPU (%),Memory Used,power_draw_w\n" + "".join(ROWS),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_of_one_log(perfreport, spelling):
    assert_plain(perfreport.dump("samples", perfreport.write("log.txt", SPELLINGS[spelling])))


def test_a_log_without_a_header_needs_columns(gpustats):
    assert "gpu.csv:1: no header names the cells" in gpustats.refusal(WITH_UNITS)
    assert "`columns` names 2 cells" in gpustats.refusal(WITH_UNITS, "--columns", "index,fan.speed")
    names = "timestamp,index,utilization.gpu,memory.used,power.draw"
    assert_plain(gpustats.samples(WITH_UNITS, "--columns", names))


@pytest.mark.parametrize("text, cause", [
    ("", "the file is empty"),
    (HEADER, "the log ends after it"),
    ("No devices were found\n", "only the message"),
    ("a,b\n1,2\n", "found no header"),
    ("# gpu pid type sm mem command\n# Idx # C/G % % name\n0 77 C 9 1 python\n", "pmon"),
    ("Mon Mar  2 08:00:00 2026\n+--------+\n| NVIDIA-SMI 550.54 |\n", "--query-gpu=timestamp"),
    ("timestamp, utilization.gpu\nyesterday, 5\n", 'gpu.csv:2: cannot read "yesterday"'),
])
def test_refusals_name_the_cause(gpustats, text, cause):
    assert cause in gpustats.refusal(text)


def test_missing_cells_are_null(gpustats):
    spellings = ["[N/A]", "N/A", "[Not Supported]", "[Function Not Found]", "", "7"]
    log = gpustats.log("utilization.gpu, power.draw", lambda s, _: f"{spellings[s]}, 9", range(6))
    assert pick(gpustats.samples(log), "utilization_gpu", "power_draw") == ["- 9"] * 5 + ["7 9"]
    assert gpustats.remarks(log) == ""


def test_units_are_converted_and_strange_cells_reported(gpustats):
    cells = ["1.5, 250000 mW", "512 MiB, 12 furlongs"]
    log = gpustats.log("memory.used [GiB], power.draw", lambda s, _: cells[s], range(2))
    assert pick(gpustats.samples(log), "memory_used", "power_draw") == ["1536 250", "512 -"]
    assert '3: cannot read "12 furlongs" as power_draw' in gpustats.remarks(log)


@pytest.mark.parametrize("ending", ["2026/03/02 08:0", ROWS[0][:-8], ROWS[0][:-2], ROWS[0][:-5]])
def test_a_cut_row_is_skipped(gpustats, ending):
    assert_plain(gpustats.samples(PLAIN + ending))
    assert gpustats.remarks(PLAIN + ending) == "6: the file ends in the middle of this row"


def test_bad_rows_are_counted_with_their_lines(gpustats):
    log = HEADER + ROWS[0] + "run 2, " + ROWS[0] + "".join(ROWS[1:]) + "Killed\n"
    assert_plain(gpustats.samples(log))
    assert gpustats.remarks(log) == '3: 6 cells where 5 were expected\n7: not a sample: "Killed"'


def test_flags_come_from_the_mask_unless_they_have_a_column(gpustats):
    cells = ["0x0000000000000024, Not Active", "0x00000000000000c8, [N/A]", "[N/A], Active"]
    log = gpustats.log("clocks_throttle_reasons.active, clocks_event_reasons.sw_thermal_slowdown",
                       lambda s, _: cells[s], range(3))
    assert pick(gpustats.samples(log), "sw_power_cap", "hw_slowdown", "sw_thermal_slowdown") == [
        "1 0 0", "0 1 0", "- - 1"]


@pytest.mark.parametrize("threads", [1, 3])
def test_columns_may_change_deep_in_a_large_log(gpustats, threads):
    count = 30000
    first = gpustats.log("utilization.gpu, power.draw", lambda *_: "10, 200.00", range(count))
    second = gpustats.log("power.draw, utilization.gpu, temperature.gpu",
                          lambda *_: "400.00, 30, 70", range(count, 2 * count))
    gpu = gpustats.gpus(first + second, "-j", threads)["0"]
    assert pick([gpu], "utilization_mean", "power_mean", "temperature_peak") == ["20 300 70"]
    assert gpustats.samples(first + second, "-j", threads)[-1]["temperature_gpu"] == "70"


def test_a_column_that_comes_and_goes_deep_in_a_large_log_is_not_lost(gpustats, perfreport):
    def part(seconds, fields="", cells=""):
        return gpustats.log("utilization.gpu, name" + fields,
                            lambda *_: "90, " + "x" * 2000 + cells, seconds)

    late = part([17000], ", hw_slowdown, temperature.gpu", ", Active, 71")
    log = part(range(17000)) + late + part(range(17001, 17010))
    assert gpustats.facts(log) == {("hardware-slowdown", "gpu=0")}
    for table in "samples", "activity":
        rows = perfreport.dump(table, "gpu.csv")
        assert [row["temperature_gpu"] for row in rows[16999:17002]] == ["", "71", ""]


@pytest.mark.parametrize("field, before, last, is_used", [
    ("power.draw", [35, 36], 35, False), ("utilization.gpu", [100], 10, False),
    ("utilization.gpu", [5], 5, False), ("memory.used", [4], 4, False),
    ("power.draw", [61.5, 62.25], 61.2, False), ("clocks_event_reasons.active", [0, 32], 3, False),
    ("utilization.gpu", [100], 87, True), ("utilization.gpu", [100], 0, True),
    ("temperature.gpu", [36], 35, True), ("clocks.sm", [1410], 1395, True),
    ("power.draw", [361.25], 35.75, True), ("memory.used", ["400 MiB"], "4 MiB", True),
    ("memory.used", ['"400"'], '"4"', True), ("hw_slowdown", ["Not Active"], "Active", True)])
def test_a_last_cell_without_a_line_end_is_used_only_if_it_is_evidently_whole(
        gpustats, field, before, last, is_used):
    cells = [*before, last]
    log = gpustats.log(f"fan.speed, {field}", lambda s, _: f"40, {cells[s]}", range(len(cells)))
    whole, rows = gpustats.samples(log), gpustats.samples(log.rstrip())
    assert (len(rows), rows[-1]["fan_speed"]) == (len(cells), "40")
    assert rows[:-1] == whole[:-1] and (rows[-1] == whole[-1]) == is_used
    assert ("1 cell left empty" in gpustats.remarks(log.rstrip())) != is_used


def test_a_last_name_that_starts_a_longer_one_is_cut(gpustats):
    log = "utilization.gpu, hostname\n5, n12\n6, n2\n7, "
    assert set(gpustats.gpus(log + "n1")) == set(gpustats.gpus(log + "n2"))


def test_the_screen_of_rocm_smi_is_refused_with_the_right_command(perfreport):
    perfreport.write("rocm.txt", "===== Concise Info =====\nGPU  Temp   GPU%\n0    50.0c  12%\n")
    assert "rocm-smi --csv" in perfreport.run("rocm.txt", status=1).stderr


def test_dmon_with_date_and_time(gpustats):
    heading = ("#Date       Time        gpu    pwr  gtemp  mtemp     sm     fb  pviol\n"
               "#YYYYMMDD   HH:MM:SS    Idx      W      C      C      %     MB      %\n")
    rows = gpustats.samples(heading + " 20260302   13:54:35  0  300  50  -  97  4100  12\n" +
                            heading + " 20260302   13:54:36  0  280  51  -  90  4100   0\n")
    assert pick(rows, "time", "power_draw", "temperature_memory", "memory_used", "sw_power_cap") \
        == ["2026-03-02T13:54:35Z 300 - 4100 1", "2026-03-02T13:54:36Z 280 - 4100 0"]


def test_dcgmi(gpustats):
    log = ("#Entity   GRACT  DVCCTR  TOTEC\nID                       mJ\n"
           "GPU 1     N/A    0       1000000\nGPU-I 7   0.250  N/A     N/A\n"
           "GPU 1     0.998  32      4600000\n")
    assert pick(gpustats.samples(log), "gpu", "utilization_gpu", "sw_thermal_slowdown", "energy") \
        == ["1 - 0 -", "GPU-I 7 25 - -", "1 99.8 1 1"]


@pytest.mark.parametrize("cell", ['"[0, 0, 0]"', "[0, 0, 0]"])
def test_amd_smi_metric_in_watch_mode(gpustats, cell):
    rows = gpustats.samples("'CTRL' + 'C' to stop watching output:\n"
                            "timestamp,gpu,gfx_activity,vcn_activity,edge,hotspot,mem\n"
                            f"1772438400,3,88,{cell},N/A,71,55\n")
    assert pick(rows, "time", "gpu", "utilization_gpu", "temperature_gpu", "temperature_memory") \
        == ["2026-03-02T08:00:00Z 3 88 71 55"]


def test_amd_smi_monitor(gpustats):
    rows = gpustats.samples("gpu,power_usage,gfx,mem,vram_used\n0,410,96,35,81000\n")
    assert pick(rows, "power_draw", "utilization_gpu", "utilization_memory") == ["410 96 35"]


def test_rocm_smi(gpustats):
    rows = gpustats.samples(
        "WARNING: AMD GPU device(s) is/are in a low-power state.\n\n"
        "device,Temperature (Sensor edge) (C),sclk clock speed:,GPU use (%),"
        "VRAM Total Used Memory (B)\ncard0,41.0,(1700Mhz),73,2147483648\n")
    assert pick(rows, "gpu", "temperature_gpu", "clocks_sm", "utilization_gpu", "memory_used") == [
        "card0 41 1700 73 2048"]


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4], [0, 1, 4, 2, 3]], ids=["same", "other"])
def test_a_logger_that_appends_to_a_row_that_was_cut_off(perfreport, order):
    later = "".join(", ".join(cells[i] for i in order) + "\n" for cells in [CELLS[0], *CELLS[3:]])
    cut = "2026/03/02 08:00:01.000, 0, 91, 25073, 288.10"
    for size in range(1, len(cut) + 1):
        path = perfreport.write("gpu.csv", HEADER + "".join(ROWS[:2]) + cut[:size] + later)
        assert_plain(perfreport.dump("samples", path))
    assert "gpu.csv:4: this row is cut off" in perfreport.run("--dump", "gpus", path).stderr
