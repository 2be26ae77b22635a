"""Which GPU a row belongs to."""
UUIDS = ["GPU-11111111-2222-3333-4444-5555aaaa0001", "GPU-11111111-2222-3333-4444-5555aaaa0002"]


def means(gpus):
    return {name: float(row["utilization_mean"]) for name, row in gpus.items()}


def sweeps(gpus, milliseconds, count=12):
    """No ids: GPU n is n0% busy, and its row comes n ms into the sweep."""
    ticks = [(sweep * milliseconds + gpu, gpu) for sweep in range(count) for gpu in range(gpus)]
    return "timestamp, utilization.gpu\n" + "".join(
        f"2026/03/02 08:00:{tick / 1000:06.3f}, {gpu * 10}\n" for tick, gpu in ticks)


def test_the_end_of_a_uuid_names_a_gpu_unless_two_share_it(gpustats):
    twin = "GPU-99999999" + UUIDS[0][12:]
    log = f"index, uuid, utilization.gpu\n0, {UUIDS[0]}, 1\n0, {UUIDS[1]}, 2\n0, {twin}, 3\n"
    assert means(gpustats.gpus(log)) == {"aaaa0001": 1, "aaaa0002": 2, twin: 3}


def test_an_empty_id_column_gives_way_to_the_next(gpustats):
    log = "uuid, pci.bus_id, utilization.gpu\n[N/A], 0:1B:00.0, 1\n[N/A], 0:3D:00.0, 2\n"
    assert means(gpustats.gpus(log)) == {"0:1B:00.0": 1, "0:3D:00.0": 2}


def test_a_row_that_lost_its_id_keeps_its_turn(gpustats):
    sweep = f"{UUIDS[0]}, 5\n{UUIDS[1]}, 7\n"
    log = "uuid, utilization.gpu\n" + sweep + f"{UUIDS[0]}, 5\n[GPU is lost], [GPU is lost]\n"
    assert [row["gpu"] for row in gpustats.samples(log)] == ["aaaa0001", "aaaa0002"] * 2


def test_gpus_without_ids_are_told_apart_by_timing(gpustats):
    assert means(gpustats.gpus(sweeps(3, 2000))) == {"0": 0, "1": 10, "2": 20}
    assert "inferred 3 GPUs" in gpustats.remarks(sweeps(3, 2000))
    assert list(gpustats.gpus(sweeps(1, 13))) == ["0"]
    assert means(gpustats.gpus(sweeps(2, 2), "--gpus", 2)) == {"0": 0, "1": 10}


def test_uneven_sweeps_are_reported(gpustats):
    sweep = "utilization.gpu [%]\n10\n20\n30\n"
    assert means(gpustats.gpus(sweep * 5)) == {"0": 10, "1": 20, "2": 30}
    assert "uneven-sweeps" not in gpustats.findings(sweep * 5)
    finding = gpustats.findings(sweep * 3 + sweep[:-3] + sweep * 2)["uneven-sweeps"]
    assert "1 sweep had" in finding["message"]


def test_files_are_nodes_unless_said_otherwise(gpustats, perfreport):
    for node, busy in ("n01", 10), ("n02", 30):
        log = gpustats.log("utilization.gpu", lambda *_: busy, [busy, busy + 10])
        perfreport.write(f"logs/gpu-{node}-train.csv", log)
    assert means(gpustats.gpus(None, "logs")) == {"n01 GPU 0": 10, "n02 GPU 0": 30}
    assert means(gpustats.gpus(None, "logs", "--one-node")) == {"0": 20}


def test_a_column_may_name_the_node(gpustats):
    log = "hostname, index, utilization.gpu\na, 0, 1\nb, 0, 2\n"
    assert means(gpustats.gpus(log)) == {"a GPU 0": 1, "b GPU 0": 2}


def test_a_file_without_samples_does_not_spoil_the_others(gpustats, perfreport):
    perfreport.write("logs/a.csv", "index, utilization.gpu\n0, 5\n")
    perfreport.write("logs/b.csv", "index, utilization.gpu\n")
    assert "b.csv: no row fits the header" in gpustats.remarks(None, "logs")


def test_a_large_machine_is_told_from_one_gpu_that_is_logged_in_bursts(gpustats):
    assert len(gpustats.gpus(sweeps(72, 2000))) == 72
    ticks = [5 * burst + row / 20 for burst in range(10) for row in range(30)]
    assert list(gpustats.gpus("timestamp, utilization.gpu\n" + "".join(
        f"2026/03/02 08:00:{tick:06.3f}, 50\n" for tick in ticks))) == ["0"]


def test_a_no_break_space_beside_an_id_makes_no_other_gpu(gpustats):
    uuid = UUIDS[0]
    log = f"uuid, utilization.gpu\n{uuid}, 2\n{uuid}\u00a0,\u00a04\u00a0%\n\u00a0{uuid}, 6\n"
    assert means(gpustats.gpus(log)) == {"aaaa0001": 4}
