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
