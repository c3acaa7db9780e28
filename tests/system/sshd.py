"""A real OpenSSH server on loopback, whose one account exists only in files that nss_wrapper shows it."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

from harness import eventually
from servers import HOST, free_port

NOBODY = 65534


class Sshd(contextlib.AbstractContextManager):
    """Serves `files` to the user `merchant`, who holds `key_file`."""

    def __init__(self):
        self._temporary = tempfile.TemporaryDirectory(prefix="reckon-sshd-")
        self.folder = Path(self._temporary.name)
        self.files, self.key_file = self.folder / "files", self.folder / "client"
        self.port, self.process = free_port(), None
        self.url = f"sftp://merchant@{HOST}:{self.port}{self.files}"
        self.owner = (NOBODY, NOBODY) if os.geteuid() == 0 else (os.getuid(), os.getgid())
        self.files.mkdir()
        self._make_key("client")
        (self.folder / "passwd").write_text(f"merchant:x:{self.owner[0]}:{self.owner[1]}::{self.folder}:/bin/sh\n")
        (self.folder / "group").write_text(f"merchant:x:{self.owner[1]}:\n")
        (self.folder / "config").write_text(
            f"ListenAddress {HOST}:{self.port}\nHostKey {self.folder}/host\nAuthorizedKeysFile {self.key_file}.pub\n"
            "PidFile none\nUsePAM no\nStrictModes no\nSubsystem sftp internal-sftp\n"
        )
        self.start_with_new_host_key()

    def __exit__(self, *error):
        self._stop()
        self._temporary.cleanup()

    @property
    def host_key(self):
        return " ".join((self.folder / "host.pub").read_text().split()[:2])

    def start_with_new_host_key(self):
        self._stop()
        self._make_key("host")
        subprocess.run(["chown", "-R", "{}:{}".format(*self.owner), self.folder], check=True)
        accounts = {"NSS_WRAPPER_PASSWD": f"{self.folder}/passwd", "NSS_WRAPPER_GROUP": f"{self.folder}/group"}
        identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        log = self.folder / "log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                ["/usr/sbin/sshd", "-D", "-e", "-f", self.folder / "config"],
                env={"LD_PRELOAD": "libnss_wrapper.so", **accounts},
                stderr=output,
                **identity,
            )
        eventually(lambda: "Server listening" in log.read_text() or self.process.poll() is not None, "sshd")
        assert self.process.poll() is None, log.read_text()

    def _make_key(self, name):
        (self.folder / name).unlink(missing_ok=True)
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / name], check=True)

    def _stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()
