"""The warehouse on a real MinIO, seen also through Amazon's own client."""
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from report_json import json_report
from services.server import INSTALLED
from warehouse_runs import SMALL_RUN_COUNTS, Warehouse, sha256, small_run

PREFIX = "team a/wh/"


class Bucket(Warehouse):
    def __init__(self, perfreport, minio):
        self.client = minio.client
        self.name = minio.new_bucket()
        super().__init__(perfreport, f"s3://{self.name}/{PREFIX}", minio.env)

    def objects(self, prefix=""):
        pages = self.client.get_paginator("list_objects_v2").paginate(
            Bucket=self.name, Prefix=PREFIX + prefix)
        return {item["Key"].removeprefix(PREFIX): (item["ETag"], item["LastModified"])
                for page in pages for item in page.get("Contents", [])}

    def get(self, key):
        return self.client.get_object(Bucket=self.name, Key=PREFIX + key)["Body"].read()

    def put(self, key, content):
        self.client.put_object(Bucket=self.name, Key=PREFIX + key, Body=content)

    def key_of(self, name):
        key, = (key for key in self.objects("raw/") if key.endswith(name))
        return key


@pytest.fixture
def bucket(perfreport, minio):
    return Bucket(perfreport, minio)


def test_a_run_is_stored_once_as_in_a_folder(bucket):
    files = {**small_run(), "empty": ""}
    local = Warehouse(bucket.perfreport)
    for warehouse in (local, bucket):
        warehouse.ingest("a", files, "--now", "2026-03-03")
    before = bucket.objects()
    assert {key: bucket.get(key) for key in before} == {
        str(path.relative_to(local.folder)): path.read_bytes()
        for path in local.folder.rglob("*") if path.is_file()}
    assert "nothing changed" in bucket.ingest("a", files).stdout
    refusal = bucket.ingest("a", small_run(latency=1), folder="b", status=1)
    assert "different bytes" in refusal.stderr
    assert bucket.objects() == before and bucket.counts() == SMALL_RUN_COUNTS


def test_a_large_file_goes_in_parts(bucket):
    content = random.Random(1).randbytes(11 << 20)
    bucket.ingest("a", {"gpu.nsys-rep": content}, "--s3-part-size", 5)
    key = bucket.key_of("gpu.nsys-rep")
    assert bucket.objects()[key][0].endswith('-3"') and sha256(bucket.get(key)) == sha256(content)
    # As after a kill just before the manifest: completing the upload again meets the condition.
    before = bucket.objects()[key]
    for late in ["raw/a/manifest.json", "curated/receipts/a.json"]:
        bucket.client.delete_object(Bucket=bucket.name, Key=PREFIX + late)
    bucket.ingest("a", {}, "--s3-part-size", 5)
    assert bucket.objects()[key] == before and bucket.run("verify").stderr == ""
    assert not bucket.client.list_multipart_uploads(Bucket=bucket.name).get("Uploads")


def test_racing_writers_have_one_winner(bucket):
    latencies = [100, 200] * 3
    folders = [bucket.write(f"run{n}", small_run(latency=ms)) for n, ms in enumerate(latencies)]
    for name in "abc":
        results = bucket.race(name, folders)
        stored, = bucket.column("SELECT min(mean) FROM telemetry_slice_fact "
                                "WHERE metric = 'latency_ms'", "--runs", name)
        assert [(status, "different bytes" in message) for status, message in results] == [
            (0, False) if latency == int(stored) else (1, True) for latency in latencies], results
        assert len(bucket.objects(f"raw/{name}/")) == len(small_run()) + 2
    assert bucket.run("verify").stderr == ""


def test_a_killed_ingest_shows_all_or_nothing_and_a_repeat_finishes_it(bucket):
    bucket.ingest("first", small_run())
    cues = ["raw/{}/", "raw/{}/manifest", *(f"curated/{table}/run_date=2026-03-02/run-{{}}-"
                                            for table in ("serving_outcome_fact",
                                                          "artifact_lineage_dim"))]
    hidden = 0
    for number, cue in enumerate(cues, 1):
        name = f"r{number}"
        writer = bucket.start_ingest(name, "runs/first")
        while writer.poll() is None and not bucket.objects(cue.format(name)):
            time.sleep(0.001)
        writer.kill()
        writer.communicate()
        without, whole = ([n * count for count in SMALL_RUN_COUNTS] for n in (number, number + 1))
        counts = bucket.counts()
        assert counts in (without, whole)
        hidden += counts == without
        bucket.run("ingest", "--run-id", name, "runs/first")
        assert bucket.counts() == whole
    assert hidden > 0 and bucket.run("verify").stderr == ""


def test_a_report_traces_to_objects_and_verify_sees_past_the_cache(bucket):
    bucket.ingest("a", small_run())
    report = json_report(bucket.perfreport, "-p", "warehouse", "--root", bucket.root, "--query",
                         "serving", env=bucket.env)
    assert bucket.env["AWS_SECRET_ACCESS_KEY"] not in json.dumps(report)
    key = bucket.key_of("requests.csv")
    assert bucket.root + key in bucket.run("trace", "out/report.json", "result").stdout
    bucket.run("verify", "out/report.json")
    table, = bucket.objects("curated/serving_outcome_fact/")
    bucket.put(table, b"damaged")
    assert table in bucket.run("verify", status=1).stderr
    bucket.run("rebuild")
    bucket.run("verify")
    bucket.put(key, b"changed")
    assert key in bucket.run("verify", status=1).stderr


def test_prune_and_rebuild(bucket):
    for name, day in [("new", "2026-03-02"), ("old", "2025-03-02"), ("ancient", "2020-03-02")]:
        bucket.ingest(name, small_run(day))
    tiers = "SELECT tier FROM artifact_lineage_dim ORDER BY finished_at"
    assert bucket.column(tiers) == ["warm"] * 3
    bucket.run("prune", "--now", "2026-03-03", "--delete")
    assert bucket.column(tiers) == ["expired", "cold", "warm"]
    assert sorted(bucket.objects("raw/ancient/")) == [
        f"raw/ancient/{name}" for name in ("expired.json", "ingested_at", "manifest.json")]
    bucket.run("rebuild")
    assert bucket.column(tiers) == ["expired", "warm", "warm"] and bucket.run("verify").stderr == ""


@pytest.fixture(scope="module")
def crowded_bucket(minio):
    """More than a page of objects. In base64, as in a continuation token, their names hold a +."""
    name = minio.new_bucket()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: minio.client.put_object(
            Bucket=name, Key=f"{PREFIX}hot/~~~~~~{number}.prom", Body=b""), range(1005)))
    page = minio.client.list_objects_v2(Bucket=name, Prefix=PREFIX + "hot/")
    assert "+" in page["NextContinuationToken"]
    return name


@pytest.mark.parametrize("version", ["7.76.1", "7.81.0", "8.14.1", "the system's"])
def test_every_libcurl_signs_uploads_and_long_listings_with_a_temporary_key(
        perfreport, minio, crowded_bucket, version):
    env = minio.temporary_env()
    if version[0].isdigit():
        library = INSTALLED / f"libcurl-{version}/lib/libcurl.so.4"
        assert library.exists()
        env["LD_PRELOAD"] = library
    warehouse = Warehouse(perfreport, f"s3://{crowded_bucket}/{PREFIX}", env)
    files = {**small_run(), "a b+c=d.nsys-rep": random.Random(2).randbytes(6 << 20)}
    warehouse.ingest(f"run{version[0]}{version[2]}", files, "--s3-part-size", 5)
    assert warehouse.run("verify").stderr == ""
    assert warehouse.run("prune", "--now", "2200-01-01").stdout.count("hot: ") == 1005


def test_a_wrong_secret_and_a_missing_bucket_are_named(bucket, minio):
    result = bucket.ingest("a", small_run(), env={"AWS_SECRET_ACCESS_KEY": "made-up-1"}, status=1)
    assert "SignatureDoesNotMatch" in result.stderr and "made-up-1" not in result.stderr
    absent = Warehouse(bucket.perfreport, "s3://absent", minio.env)
    assert "NoSuchBucket" in absent.ingest("a", small_run(), status=1).stderr
