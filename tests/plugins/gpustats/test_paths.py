"""The layouts in which sites keep their logs, and what the paths then say."""
import pytest

FOUR = ["node1 GPU 0", "node1 GPU 1", "node2 GPU 0", "node2 GPU 1"]


def write(gpustats, name, indexes=(0, 1), day=0, hour=0):
    """Ten minutes of the GPUs with these indexes; None is one GPU without an index."""
    seconds = range(day * 86400 + hour * 3600, day * 86400 + hour * 3600 + 600, 60)
    use = 50 + len(list(gpustats.perfreport.folder.rglob("*.*")))  # so that no log is a copy
    log = gpustats.log("utilization.gpu", lambda _, gpu: use if gpu in (indexes or [0]) else None,
                       seconds, 16)
    if indexes is None:
        log = log.replace("index, ", "").replace(".000, 0,", ".000,")
    gpustats.perfreport.write(f"logs/{name}", log)


def samples(gpustats):
    return {name: int(row["samples"]) for name, row in gpustats.gpus(None, "logs").items()}


@pytest.mark.parametrize("name", ["node{n}/gpu-{g}.csv", "node{n}/{g}.csv", "node{n}_gpu{g}.csv",
                                  "gpu{g}/node{n}.csv", "2026-03-02/node{n}/card{g}.log",
                                  "slurm-7/node{n}/rank{g}.csv"])
@pytest.mark.parametrize("index", ["own", "zero", "none"])
def test_a_file_for_each_gpu(gpustats, name, index):
    for node in 1, 2:
        for gpu in 0, 1:
            write(gpustats, name.format(n=node, g=gpu), {"own": [gpu], "zero": [0]}.get(index))
    assert samples(gpustats) == dict.fromkeys(FOUR, 10)


@pytest.mark.parametrize("name", [
    "node{n}/2026-03-0{day}.csv", "2026/03/0{day}/node{n}.csv", "2026-03/0{day}/gpu-node{n}.csv",
    "node{n}/0{day}-03-2026.csv", "node{n}/gpu-2026-03-0{day}_08.csv", "run{day}/node{n}.csv",
    "node{n}-run{day}.csv", "node{n}/{task}.csv", "node{n}/resnet{day}.csv",
    "node{n}_17724{day}8400.csv"])
def test_several_files_for_each_node(gpustats, name):
    for node in 1, 2:
        for day, task in enumerate(["train", "eval"]):
            write(gpustats, name.format(n=node, day=day + 2, task=task), day=day)
    assert samples(gpustats) == dict.fromkeys(FOUR, 20)


@pytest.mark.parametrize("files, expected", [
    ({"node1/gpu-0.csv": [0], "node2/gpu-1.csv": [1]}, ["node1 GPU 0", "node2 GPU 1"]),
    ({"gpu-0.csv": [0], "gpu-1.csv": [1]}, ["0", "1"]),
    ({"node1/rank1.csv": [1], "node2/rank9.csv": [1]}, ["node1 GPU 1", "node2 GPU 1"]),
    ({"gpu1.csv": [0], "gpu2.csv": [0]}, ["gpu1 GPU 0", "gpu2 GPU 0"]),
    ({"gpu00.csv": [0], "gpu01.csv": [0]}, ["gpu00 GPU 0", "gpu01 GPU 0"]),
    ({"gpu0.csv": [0, 1], "gpu1.csv": [1]}, ["gpu0 GPU 0", "gpu0 GPU 1", "gpu1 GPU 1"]),
    ({"ip-10-0-0-7.csv": [0], "ip-10-0-0-8.csv": [0]}, ["ip-10-0-0-7 GPU 0", "ip-10-0-0-8 GPU 0"]),
    ({"ann/a1.csv": [0], "bob/b2.csv": [0]}, ["a1 GPU 0", "b2 GPU 0"]),
    ({"east/n1.csv": [0], "west/n1.csv": [0], "west/n2.csv": [0]},
     ["east/n1 GPU 0", "west/n1 GPU 0", "west/n2 GPU 0"]),
    ({"cuda12/a1.csv": [0], "cuda12/b2.csv": [0]}, ["a1 GPU 0", "b2 GPU 0"]),
    ({"2026-03-02/01.csv": [0], "2026-03-02/02.csv": [0]}, ["01 GPU 0", "02 GPU 0"]),
    ({"r1/ant.csv": [0], "r1/bee.csv": [0], "r2/cat.csv": [0]},
     ["r1/ant GPU 0", "r1/bee GPU 0", "r2/cat GPU 0"])])
def test_logs_written_side_by_side_stay_apart(gpustats, files, expected):
    for name, indexes in files.items():
        write(gpustats, name, indexes)
    assert samples(gpustats) == dict.fromkeys(expected, 10)


def test_a_run_is_no_node(gpustats):
    for run in 1, 2:
        write(gpustats, f"run{run}.csv", [0])
    assert {name: row["node"] for name, row in gpustats.gpus(None, "logs").items()} == {
        "run1 GPU 0": "", "run2 GPU 0": ""}


@pytest.mark.parametrize("name", ["{job}/{node}.csv", "{node}/{job}.csv", "{job}_{node}.csv",
                                  "123456/{node}/nvidia-smi-{job}.log", "jobid={job}/{node}.csv"])
def test_a_job_is_known_by_its_number_alone(gpustats, name):
    for day, (job, node) in enumerate([(81234, "a1"), (81234, "b2"), (81240, "a1")]):
        write(gpustats, name.format(job=job, node=node), day=day // 2)
    assert {job: row["node"] for job, row in gpustats.jobs("logs").items()} == {
        "81234": "a1 and b2", "81240": "a1"}


def test_a_number_in_a_nodes_name_is_no_job(gpustats):
    for node in "cn-10234", "cn-10235":
        write(gpustats, f"{node}.csv", [0])
    assert samples(gpustats) == {"cn-10234 GPU 0": 10, "cn-10235 GPU 0": 10}


@pytest.mark.parametrize("name, nodes", [
    ("{}/gpu.csv", ["10.0.0.1", "10.0.0.2"]), ("gpu-{}.csv", ["10.0.1.5", "10.0.2.5"]),
    ("{}_20260302_080000.csv", ["dgx-a", "dgx-b"]), ("gpu-{}.csv", ["a", "b"]),
    ("{}/gpu.csv", ["old", "new"]), ("{}/gpu.csv", ["mar", "jun"]),
    ("{}.csv", ["a100-east", "a100-west", "h100-east"]),
    ("{}.csv", ["node1-a", "node1-b", "node2-a"]), ("{}.csv", ["old/n1", "new/n1", "new/n2"])])
def test_a_nodes_name_stays_whole(gpustats, name, nodes):
    for node in nodes:
        write(gpustats, name.format(node), [0])
    assert samples(gpustats) == {f"{node} GPU 0": 10 for node in nodes}


@pytest.mark.parametrize("name, other", [
    ("node{n}.csv", "archive/node{n}.csv"), ("node{n}-gpu.csv", "node{n}-gpu-restart.csv"),
    ("node{n}-train.csv", "node{n}-eval.csv"), ("latest/node{n}.csv", "archive/node{n}.csv")])
def test_an_earlier_log_under_another_name(gpustats, name, other):
    for node in 1, 2:
        write(gpustats, name.format(n=node), hour=1)
        write(gpustats, other.format(n=node))
    assert samples(gpustats) == dict.fromkeys(FOUR, 20)


@pytest.mark.parametrize("name, copy", [
    ("node{n}/gpu.csv", "backup/node1/gpu.csv"), ("node{n}/gpu.csv", "node1.bak/gpu.csv"),
    ("latest/node{n}.csv", "2026-03-02/node1.csv"), ("live/node{n}/gpu.csv", "usb/node1/gpu.csv")])
def test_a_backup_is_no_node(gpustats, perfreport, name, copy):
    def log(node, minutes):
        return gpustats.log("utilization.gpu", lambda *_: 50 + node, range(0, minutes * 60, 60),
                            2).replace(".000,", ".125,")

    for node in 1, 2:
        perfreport.write(f"logs/{name.format(n=node)}", log(node, 60))
    perfreport.write(f"logs/{copy}", log(1, 20))
    assert samples(gpustats) == dict.fromkeys(FOUR, 60)
    assert "log-stopped" not in gpustats.findings(None, "logs")


def test_a_copied_report_is_no_log(gpustats, perfreport):
    write(gpustats, "n1.csv")
    perfreport.run("logs", "-f", "csv", "-o", "out", "--name", "r")
    (perfreport.folder / "out/r").rename(perfreport.folder / "logs/mailed")
    assert samples(gpustats) == {"0": 10, "1": 10}


def test_idle_hosts_may_write_the_same_bytes(gpustats, perfreport):
    for host in "alpha", "bravo", "charlie":
        perfreport.write(f"logs/{host}.log", "index, utilization.gpu [%]\n" + "0, 0\n" * 60)
    assert samples(gpustats) == {"alpha GPU 0": 60, "bravo GPU 0": 60, "charlie GPU 0": 60}
