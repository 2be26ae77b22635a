"""A real Trino cluster: a coordinator that only plans, and two workers."""
import contextlib
import json
import sys

from services.server import INSTALLED, LOOPBACK, Server, fetch, free_ports

PREFIX = INSTALLED / "trino"
HOME = PREFIX / "opt/trino-server"
NODES = ("coordinator", "worker1", "worker2")
START_SECONDS = 300
JVM_OPTIONS = """-Xmx1G -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError -XX:TieredStopAtLevel=1
-Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8 -Duser.timezone=UTC
-Dcom.amazonaws.sdk.disableEc2Metadata=true -Daws.disableEc2Metadata=true""".split()


class Trino:
    def __init__(self, port):
        self.url = f"http://{LOOPBACK}:{port}"

    def ask(self, sql):
        """The rows of a statement."""
        headers = {"X-Trino-User": "tests"}
        page = json.loads(fetch(f"{self.url}/v1/statement", sql.encode(), headers))
        rows = []
        while "nextUri" in page:
            page = json.loads(fetch(page["nextUri"], headers=headers))
            rows += page.get("data", [])
        if "error" in page:
            raise OSError(page["error"]["message"])
        return rows


def write_properties(path, properties):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))


def start_node(folder, name, port, trino, minio):
    etc = folder / name / "etc"
    write_properties(etc / "node.properties", {
        "node.environment": "test", "node.id": name, "node.bind-ip": LOOPBACK,
        "node.internal-address": LOOPBACK, "plugin.dir": folder / "plugin"})
    role = {"node-scheduler.include-coordinator": "false", "web-ui.enabled": "false",
            "query.max-history": 5000} if name == NODES[0] else {"coordinator": "false"}
    write_properties(etc / "config.properties", {
        "http-server.http.port": port, "discovery.uri": trino.url, **role})
    s3 = {"hive.s3.endpoint": minio.endpoint, "hive.s3.region": minio.region,
          "hive.s3.path-style-access": "true", "hive.s3.ssl.enabled": "false",
          "hive.s3.aws-access-key": minio.access_key, "hive.s3.aws-secret-key": minio.secret_key}
    write_properties(etc / "catalog/hive.properties", {
        "connector.name": "hive", "hive.metastore": "file", "hive.security": "allow-all",
        "hive.metastore.catalog.dir": f"file://{folder}/metastore",
        "hive.timestamp-precision": "MICROSECONDS", "hive.parquet.time-zone": "UTC", **s3})
    write_properties(etc / "catalog/iceberg.properties", {
        "connector.name": "iceberg", "iceberg.catalog.type": "TESTING_FILE_METASTORE",
        "hive.metastore.catalog.dir": f"file://{folder}/iceberg-metastore",
        "iceberg.register-table-procedure.enabled": "true", **s3})
    (etc / "jvm.config").write_text("\n".join(JVM_OPTIONS) + "\n")
    command = [sys.executable, HOME / "bin/launcher.py", "run", "--etc-dir", etc,
               "--data-dir", folder / name / "data"]
    env = {"PATH": f"{PREFIX}/bin:/usr/bin:/bin", "AWS_EC2_METADATA_DISABLED": "true"}
    return Server(command, folder / f"{name}.log", env)


@contextlib.contextmanager
def running_trino(folder, minio):
    (folder / "plugin").mkdir()
    for name in ("hive", "iceberg"):  # the others would only cost time
        (folder / "plugin" / name).symlink_to(HOME / "plugin" / name)
    ports = free_ports(len(NODES))
    trino = Trino(ports[0])
    active = "SELECT node_id FROM system.runtime.nodes WHERE state = 'active'"
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(start_node(folder, name, port, trino, minio))
                   for name, port in zip(NODES, ports)]
        for server in servers:
            server.wait_until(lambda: "SERVER STARTED" in server.log.read_text(), START_SECONDS)
        servers[0].wait_until(lambda: len(trino.ask(active)) == len(NODES), START_SECONDS)
        yield trino
