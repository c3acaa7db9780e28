"""Runs the programs of tests/system/java on the jars that infra/setup.d/brokers.sh resolves."""

import base64
import hashlib
import socket
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "java"
TOOLS = Path(__file__).resolve().parents[2] / ".tools"
# These JVMs are short-lived and share few cores: start-up time matters more than peak speed.
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto", "-XX:-UsePerfData"]
COMMAND_TIMEOUT_SECONDS = 300


def _class_path(tool: str, program: str) -> str:
    """Compiles the program, unless this version of it has been."""
    home = TOOLS / tool
    if not (home / "pom.xml").exists():
        raise RuntimeError(f"{home} is missing: run infra/setup.d/brokers.sh")
    jars = f"{home}/lib/*"
    sources = [SOURCES / "Commands.java", SOURCES / f"{program}.java"]
    version = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
    classes = home / f"classes-{version}"
    if not classes.exists():
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            built = Path(scratch) / "classes"
            options = [f"-J{option}" for option in QUICK_START]
            subprocess.run(["javac", *options, "-proc:none", "-cp", jars, "-d", built, *sources], check=True)
            with suppress(OSError):  # Another test run was faster.
                built.rename(classes)
    return f"{classes}:{jars}"


class Jvm:
    """A program that serves commands as Commands.java describes. All that it writes stays in `directory`."""

    def __init__(self, tool: str, program: str, directory: Path, options: list[str]):
        self._log = directory / f"{program}.log"
        self._lock = threading.Lock()
        # Java looks its own host name up, which must not depend on DNS.
        hosts = directory / "hosts"
        hosts.write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")
        places = [f"-Duser.home={directory}", f"-Djava.io.tmpdir={directory}", f"-Djdk.net.hosts.file={hosts}"]
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                ["java", *QUICK_START, *places, *options, "-cp", _class_path(tool, program), program],
                cwd=directory,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )

    def ask(self, *words: object) -> list[list[bytes | None]]:
        with self._lock:
            watchdog = threading.Timer(COMMAND_TIMEOUT_SECONDS, self._process.kill)
            watchdog.start()
            try:
                return self._exchange("\t".join(map(str, words)))
            finally:
                watchdog.cancel()

    def _exchange(self, command: str) -> list[list[bytes | None]]:
        self._process.stdin.write(f"{command}\n".encode())
        self._process.stdin.flush()
        rows = []
        while (line := self._process.stdout.readline()) != b".\n":
            if not line or line.startswith(b"!"):
                reason = line[1:].decode() or "the JVM ended\n"
                raise RuntimeError(f"{command}: {reason}{self._log.read_text(errors='replace')[-4000:]}")
            rows.append([None if field == b"-" else base64.b64decode(field) for field in line[:-1].split(b"\t")])
        return rows

    def kill(self) -> None:
        self._process.kill()
        self._process.communicate()
