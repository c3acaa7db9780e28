import subprocess
import sys
from pathlib import Path

BENCHMARK = Path(__file__).resolve().parents[2] / "bench/reconcile.py"


def test_a_small_pass_finds_the_planted_answer_in_every_way(tmp_path):
    command = [sys.executable, BENCHMARK, "--rows", "2000", "--repeats", "1", "--days", "2"]
    command += ["--inputs", tmp_path / "inputs", "--folder", tmp_path]
    report = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    ratios = ["DuckDB in memory / diff", "run / DuckDB, durable", "run / floor", "textbook / run", "run, last day /"]
    ratios += [f"run, {day} / run" for day in ("no-records", "no-merchant-ref", "half-differ", "one-reference")]
    ratios += ["records arrive / run"]
    assert [ratio for ratio in ratios if ratio not in report] == []


def test_the_planted_answer_is_found_in_every_format(tmp_path):
    command = [sys.executable, BENCHMARK.with_name("formats.py"), "--rows", "2000", "--repeats", "1"]
    report = subprocess.run([*command, "--folder", tmp_path], check=True, stdout=subprocess.PIPE, text=True).stdout
    assert [name for name in ("alipay-zip", "camt053", "quoted-csv", "xlsx") if f"| {name} |" not in report] == []
