"""A real SeaweedFS, as an S3 server with one bucket. Only inside private_network.sh, since its ports are fixed."""

import contextlib
import json
import re
import subprocess
import tempfile
from pathlib import Path

from servers import HOST, TOOLS, Process

PORT = 8333
KEYS = {"S3_ACCESS_KEY": "reckon", "S3_SECRET_KEY": "only-for-tests"}


def settings(host=HOST, port=PORT, **more):
    keys = {"access_key_env": "S3_ACCESS_KEY", "secret_key_env": "S3_SECRET_KEY"}
    return {"url": f"http://{host}:{port}/evidence"} | keys | more


def call(path, *options):
    """By curl, which signs for us. Returns None unless the server accepts it."""
    signing = ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", ":".join(KEYS.values())]
    command = ["curl", "--silent", "--fail", "--noproxy", "*", *signing, "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
    done = subprocess.run([*command, *options, settings()["url"] + path], capture_output=True, check=False)
    return done.stdout if done.returncode == 0 else None


def stored_keys():
    return re.findall(r"<Key>(.*?)</Key>", call("?list-type=2").decode())


@contextlib.contextmanager
def seaweed():
    with tempfile.TemporaryDirectory(prefix="reckon-seaweed-") as folder:
        credentials = dict(zip(("accessKey", "secretKey"), KEYS.values(), strict=True))
        identity = {"name": "reckon", "credentials": [credentials], "actions": ["Admin", "Read", "Write", "List"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        command = [TOOLS / "seaweedfs/bin/weed", "server", f"-dir={folder}", f"-ip={HOST}", "-master.peers=none"]
        command += ["-volume.port=8334", "-volume.max=50", "-master.volumeSizeLimitMB=100", "-s3", "-s3.config=s3.json"]

        def takes_files():
            call("", "-X", "PUT")
            return None not in (call("/ready", "-X", "PUT", "-d", "1"), call("/ready", "-X", "DELETE"))

        with Process(command, Path(folder), takes_files):
            yield
