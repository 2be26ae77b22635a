"""Jobs and nodes from the files' names, rotated logs, and use judged within a job."""
import pytest

HOUR = range(0, 3600, 60)


def write(gpustats, name, uses, day=0, first_gpu=None):
    """An hour of GPUs that are `uses` percent busy, with UUIDs from `first_gpu` on if given."""
    def cells(_, gpu):
        return uses[gpu] if first_gpu is None else f"GPU-{first_gpu + gpu:012}, {uses[gpu]}"

    fields = "utilization.gpu" if first_gpu is None else "uuid, utilization.gpu"
    seconds = [day * 86400 + second for second in HOUR]
    gpustats.perfreport.write(f"logs/{name}", gpustats.log(fields, cells, seconds, len(uses)))


def test_the_table_of_jobs(gpustats):
    write(gpustats, "gpu-stats-11.csv", [80, 60, 0], first_gpu=0)
    write(gpustats, "gpu-stats-12_3.csv", [50], day=1, first_gpu=0)
    jobs = gpustats.jobs("logs")
    assert list(jobs) == ["11", "12_3"]
    expected = {"gpus": 3, "unused_gpus": 1, "gpu_hours": 3, "idle_gpu_hours": 1,
                "utilization_mean": 140 / 3}
    assert {name: float(jobs["11"][name]) for name in expected} == pytest.approx(expected, rel=0.01)
    assert jobs["11"]["node"] == ""
    assert list(gpustats.jobs("logs", "--period", "2026-03-03")) == ["12_3"]


def test_hours_are_booked_to_the_period_in_which_they_ran(gpustats, perfreport):
    log = gpustats.log("utilization.gpu", lambda second, _: 90 * (second < 20 * 3600),
                       range(0, 48 * 3600, 300))
    perfreport.write("gpu-stats-1.csv", log)
    job = gpustats.jobs("gpu-stats-1.csv", "--period", "2026-03-03")["1"]
    assert (float(job["gpu_hours"]), float(job["idle_gpu_hours"])) == pytest.approx((24, 20))
    usage = perfreport.dump("usage", "gpu-stats-1.csv", "--period", "2026-03-03")
    assert sum(float(row["gpu_hours"]) for row in usage) == pytest.approx(24)


def test_use_is_judged_within_a_job(gpustats):
    write(gpustats, "gpu-stats-1.csv", [95, 95], first_gpu=0)
    write(gpustats, "gpu-stats-2.csv", [40, 40], first_gpu=2)
    write(gpustats, "gpu-stats-3.csv", [0, 0], day=1, first_gpu=0)
    write(gpustats, "gpu-stats-4.csv", [90, 50], day=2, first_gpu=0)
    assert gpustats.facts(None, "logs") == {("unused", "job=3"), ("imbalance", "job=4")}
    message = gpustats.findings(None, "logs")["unused"]["message"]
    assert message == "Both GPUs of job 3 went unused for 59 min."


def test_gpus_of_the_same_number_in_two_jobs_are_two_gpus(gpustats):
    write(gpustats, "gpu-stats-1.csv", [95])
    write(gpustats, "gpu-stats-2.csv", [40])
    assert set(gpustats.gpus(None, "logs")) == {"job 1 GPU 0", "job 2 GPU 0"}


@pytest.mark.parametrize("name", ["gpu-stats-{job}-{node}.csv", "{node}/gpu-stats-{job}.csv",
                                  "slurm-{job}/{node}.csv", "gpu_{node}_job{job}.log"])
def test_a_job_with_a_log_on_each_node(gpustats, name):
    write(gpustats, name.format(job=7, node="a1"), [90, 90])
    write(gpustats, name.format(job=7, node="b2"), [90, 0])
    write(gpustats, name.format(job=8, node="a1"), [80], day=1)
    assert {job: (row["gpus"], row["node"]) for job, row in gpustats.jobs("logs").items()} == {
        "7": ("4", "a1 and b2"), "8": ("1", "a1")}
    assert gpustats.findings(None,
                             "logs")["unused"]["message"].startswith("In job 7, b2 GPU 1 went")


def test_a_pattern_covers_other_names(gpustats):
    write(gpustats, "rack5.alpha.csv", [90])
    pattern = ["--name-pattern", r"(?<node>\w+)\.(?<job>\w+)\.csv"]
    assert gpustats.jobs("logs", *pattern)["alpha"]["node"] == "rack5"
    assert "a group called job or node" in gpustats.refusal(None, "logs", "--name-pattern", "x")


def test_folders_of_users_are_no_nodes(gpustats):
    write(gpustats, "ann/gpu-stats-1.csv", [90], first_gpu=0)
    write(gpustats, "bob/gpu-stats-2.csv", [90], first_gpu=1)
    assert [row["node"] for row in gpustats.jobs("logs").values()] == ["", ""]


@pytest.mark.parametrize("name", ["gpu-stats-2026030{}.csv", "gpu-stats-2026-03-0{}.csv",
                                  "2026/03/0{}/gpu.csv"])
def test_a_date_is_neither_job_nor_node(gpustats, name):
    for day in 0, 1:
        write(gpustats, name.format(2 + day), [90], day)
    assert gpustats.jobs("logs") == {} and list(gpustats.gpus(None, "logs")) == ["0"]


def test_a_gpu_is_numbered_as_in_the_job_that_had_its_whole_node(gpustats):
    write(gpustats, "gpu-stats-1-node3.csv", [90] * 4, first_gpu=0)
    write(gpustats, "gpu-stats-2-node3.csv", [0, 90], day=1, first_gpu=2)
    assert "node3 GPU 2 went unused" in gpustats.findings(None, "logs")["unused"]["message"]


def test_a_gpu_that_two_jobs_logged_at_once_is_one_gpus_time(gpustats):
    for job in 1, 2:
        write(gpustats, f"gpu-stats-{job}.csv", [job * 40], first_gpu=0)
    hours = [float(row["gpu_hours"])
             for row in [*gpustats.jobs("logs").values(), *gpustats.gpus(None, "logs").values()]]
    assert hours == pytest.approx([1, 1, 1], rel=0.01)


@pytest.mark.parametrize("suffixes", [(".2", ".1", ""), ("-20260302", "-20260303", "")])
def test_rotated_parts_share_the_first_ones_header(gpustats, perfreport, suffixes):
    lines = gpustats.log("power.draw", lambda *_: 360, range(0, 10801, 60), 2).splitlines(True)
    for suffix, part in zip(suffixes, (lines[:121], lines[121:241], lines[241:])):
        perfreport.write(f"logs/gpu.csv{suffix}", "".join(part))
    energy = {name: float(row["energy"]) for name, row in gpustats.gpus(None, "logs").items()}
    assert energy == pytest.approx({"0": 1080, "1": 1080})


def test_a_log_whose_header_is_nowhere_is_not_dropped_in_silence(gpustats, perfreport):
    write(gpustats, "a.csv", [90])
    perfreport.write("logs/b.csv",
                     gpustats.log("power.draw", lambda *_: 360, HOUR).split("\n", 1)[1])
    report = gpustats.report(None, "logs")
    assert report["sources"][0]["skipped_rows"] == 60
    assert "no header names the cells" in report["findings"][0]["message"]


def test_the_logs_of_two_ranks_are_no_rotated_parts(gpustats):
    for rank in 0, 1:
        write(gpustats, f"gpu.log.{rank}", [80 + rank])
    assert len(gpustats.gpus(None, "logs")) == 2


def test_the_quick_survey_of_many_logs_agrees_with_the_full_one(gpustats, perfreport):
    """Naming a time format has every log surveyed in full. The glob is only sampled."""
    log = gpustats.log("uuid, utilization.gpu, power.draw",
                       lambda second, gpu: f"GPU-JOB-{gpu}, {second % 97}, {300 + second % 7}.25",
                       [*range(0, 2000, 20), *range(2500, 2600, 5)], 2)
    for job in range(260):
        perfreport.write(f"logs/gpu-stats-{job}.csv", log.replace("JOB", str(job)))
    perfreport.write("r.conf", "[source g]\npath = logs/*.csv\n")
    quick = perfreport.dump("gpus", "-c", "r.conf")
    assert len(quick) == 520 and {row["gap_time"] for row in quick} == {"520"}
    assert quick == perfreport.dump("gpus", "logs", "--time-format", "%Y/%m/%d %H:%M:%S")


def test_a_log_without_dates_does_not_count_in_every_period(gpustats, perfreport):
    write(gpustats, "gpu-stats-1.csv", [90])
    perfreport.write("logs/gpu-stats-2.csv", "index, utilization.gpu\n" + "0, 0\n" * 20)
    assert list(gpustats.jobs("logs")) == ["1", "2"]
    assert list(gpustats.jobs("logs", "--period", "2026-03-02")) == ["1"]
    assert "lies in no period" in gpustats.remarks(None, "logs", "--period", "2026-03-02")
