"""Wall time, processor time and peak memory."""

import contextlib
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    wall: float = 0
    # Of the whole machine, so that servers count, whoever started them.
    cpu: float = 0
    # Of the measured process alone.
    peak_mib: float = 0


def _busy_seconds() -> float:
    user, nice, system, _idle, _waiting, hard, soft = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + hard + soft) / os.sysconf("SC_CLK_TCK")


def peak_mib(pid: int) -> float:
    """Zero once the process has ended. The kernel's own account would mix in the servers that it started."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), default=0)


@contextlib.contextmanager
def measuring() -> Iterator[Cost]:
    cost, busy, start = Cost(), _busy_seconds(), time.perf_counter()
    yield cost
    cost.wall, cost.cpu = time.perf_counter() - start, _busy_seconds() - busy


def measure_command(command: Sequence[str | Path], folder: Path, status: int = 0) -> tuple[Cost, str]:
    """Returns what it printed, too."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        with measuring() as cost, subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors) as process:
            while process.poll() is None:
                cost.peak_mib = max(cost.peak_mib, peak_mib(process.pid))
                time.sleep(0.005)
        output.seek(0)
        errors.seek(0)
        if process.returncode != status:
            raise RuntimeError(f"{command} gave {process.returncode}:\n{errors.read()}")
        return cost, output.read()


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*(statistics.median(getattr(c, field) for c in costs) for field in ("wall", "cpu", "peak_mib")))
