"""The commands of docs/tutorial.md, as a reader would type them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import LIMIT_SECONDS, PROGRAM

ROOT = Path(__file__).parents[2]


def test_the_tutorial_prints_what_it_shows_and_ends_with_one_difference(standalone):
    shutil.copytree(ROOT / "examples/tutorial", standalone.folder, dirs_exist_ok=True)
    environment = standalone.environment | {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL):
        if language == "text":
            assert [line for line in block.splitlines() if line not in printed] == [], printed
            continue
        done = subprocess.run(
            ["bash", "-ec", block],
            cwd=standalone.folder,
            env=environment,
            capture_output=True,
            text=True,
            timeout=LIMIT_SECONDS,
            check=False,
        )
        printed = done.stdout + done.stderr
        assert done.returncode == 0, f"{block}\n{printed}"

    diffs = standalone.json("diffs", "--channel", "stripe")
    assert sorted((diff["type"], diff["status"] == "VOID") for diff in diffs) == [
        ("AMOUNT_MISMATCH", True),
        ("INTERNAL_ONLY", True),
        ("STATUS_MISMATCH", False),
    ]
