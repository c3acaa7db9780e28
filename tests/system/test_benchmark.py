import subprocess
import sys
from pathlib import Path

BENCHMARK = Path(__file__).resolve().parents[2] / "bench/reconcile.py"


def test_a_small_pass_finds_the_planted_answer_in_every_way(tmp_path):
    command = [sys.executable, BENCHMARK, "--rows", "2000", "--repeats", "1", "--days", "2", "--folder", tmp_path]
    command += ["--parts", "compare", "textbook", "month", "bad-days"]
    report = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    for ratio in ("DuckDB / diff", "run / floor", "textbook / run", "run, last day /", "run, one-reference / run"):
        assert ratio in report
