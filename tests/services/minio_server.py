"""A real MinIO, with Amazon's own client as an independent view of it."""
import contextlib
import itertools

import boto3
import botocore.config

from services.server import INSTALLED, LOOPBACK, Server, free_ports


class Minio:
    access_key = "testkey"
    secret_key = "testsecret123"
    region = "us-east-1"

    def __init__(self, port):
        self.endpoint = f"http://{LOOPBACK}:{port}"
        self.numbers = itertools.count()
        self.client = boto3.client(
            "s3", endpoint_url=self.endpoint, region_name=self.region,
            aws_access_key_id=self.access_key, aws_secret_access_key=self.secret_key,
            config=botocore.config.Config(proxies={}, s3={"addressing_style": "path"}))
        # For the program under test.
        self.env = {"AWS_ENDPOINT_URL": self.endpoint, "AWS_REGION": self.region,
                    "AWS_ACCESS_KEY_ID": self.access_key, "AWS_SECRET_ACCESS_KEY": self.secret_key}

    def temporary_env(self):
        """Like `env`, with a key that needs its session token."""
        key = boto3.client(
            "sts", endpoint_url=self.endpoint, region_name=self.region,
            aws_access_key_id=self.access_key, aws_secret_access_key=self.secret_key,
            config=botocore.config.Config(proxies={}),
        ).assume_role(RoleArn="arn:minio:iam:::role/test", RoleSessionName="test")["Credentials"]
        return {**self.env, "AWS_ACCESS_KEY_ID": key["AccessKeyId"],
                "AWS_SECRET_ACCESS_KEY": key["SecretAccessKey"],
                "AWS_SESSION_TOKEN": key["SessionToken"]}

    def new_bucket(self):
        name = f"bucket-{next(self.numbers)}"
        self.client.create_bucket(Bucket=name)
        return name


@contextlib.contextmanager
def running_minio(folder):
    port, = free_ports(1)
    minio = Minio(port)
    command = [INSTALLED / "minio/bin/minio", "server", "--quiet", "--address",
               f"{LOOPBACK}:{port}", "--certs-dir", folder / "certs", folder / "data"]
    env = {"MINIO_UPDATE": "off", "MINIO_CALLHOME_ENABLE": "off", "MINIO_BROWSER": "off",
           "MINIO_ROOT_USER": minio.access_key, "MINIO_ROOT_PASSWORD": minio.secret_key}
    with Server(command, folder / "minio.log", env) as server:
        server.wait_for_page(f"{minio.endpoint}/minio/health/cluster")
        yield minio
