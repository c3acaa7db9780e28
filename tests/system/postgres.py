"""A real PostgreSQL for tests, on loopback, with logical decoding."""

import contextlib
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from servers import HOST, Process, free_port


@dataclass(frozen=True)
class Postgres:
    port: int
    process: Process

    def client(self, database):
        """The command of a session, which reads statements from its input."""
        address = [f"--host={HOST}", f"--port={self.port}", "--username=postgres", f"--dbname={database}"]
        return [_program("psql"), "--no-psqlrc", "--quiet", "-At", "--set=ON_ERROR_STOP=1", *address]

    def query(self, statements, database="postgres"):
        """Returns what they print."""
        script = f"SET client_encoding = UTF8; {statements}"
        return subprocess.run(self.client(database), input=script, text=True, check=True, stdout=subprocess.PIPE).stdout


class _Server(Process):
    def kill(self):
        # A kill would leave its children and its shared memory behind.
        self.running.send_signal(signal.SIGQUIT)
        self.running.wait()


@contextlib.contextmanager
def postgres(*options, files=None, locales=(), standby_of=None):
    """`files` has texts by name, for its data folder. `locales` are such as "de_DE", and need not be installed."""
    with tempfile.TemporaryDirectory(prefix="reckon-postgres-") as name:
        folder, port = Path(name), free_port()
        unprivileged = _unprivileged_owner_of(folder)
        install = [_program("initdb"), "--no-sync", "--auth=trust", "--username=postgres", "--no-locale", "-EUTF8"]
        if standby_of:
            primary = [f"--host={HOST}", f"--port={standby_of.port}", "--username=postgres"]
            install = [_program("pg_basebackup"), *primary, "--no-sync", "--checkpoint=fast", "--write-recovery-conf"]
        subprocess.run([*unprivileged, *install, "-D", "data"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        for file, text in (files or {}).items():
            write = [*unprivileged, "install", "--mode=600", "/dev/null", f"data/{file}"]
            subprocess.run(write, cwd=folder, check=True)
            (folder / "data" / file).write_text(text)
        for locale in locales:
            subprocess.run(["localedef", "-i", locale, "-f", "UTF-8", folder / f"{locale}.UTF-8"], check=True)
        settings = [f"--listen_addresses={HOST}", "--unix_socket_directories=", "--wal_level=logical", "--fsync=off"]
        serve = [*unprivileged, _program("postgres"), "-D", "data", f"--port={port}", *settings, *options]
        ask = [_program("pg_isready"), "--quiet", f"--host={HOST}", f"--port={port}"]
        environment = {"LOCPATH": name} if locales else {}
        with _Server(serve, folder, lambda: subprocess.run(ask, check=False).returncode == 0, environment) as process:
            yield Postgres(port, process)


def _program(name):
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    found = shutil.which(name, path=":".join([*debian, os.environ["PATH"]]))
    if found is None:
        raise RuntimeError(f"{name} is not installed: run infra/setup.sh test")
    return found


def _unprivileged_owner_of(folder):
    """PostgreSQL does not run as root. Returns the words that run a command as an ordinary user."""
    if os.geteuid() != 0:
        return []
    _, outer_id, mapped_ids = Path("/proc/self/uid_map").read_text().split()[:3]
    if mapped_ids == "1":
        # private_network.sh only calls an ordinary user root. This gives the user's own id back.
        return ["unshare", f"--map-user={outer_id}"]
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
