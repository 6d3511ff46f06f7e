"""Runs `reox fix --write` on the `before` of each labelled case, and checks what its witness prints.

python benchmarks/fix_keeps_witness.py benchmarks/cases/reported.toml
"""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from score_verifier import MANIFEST, Case


def main() -> int:
    cases = [case for name in sys.argv[1:] for case in tomllib.loads(Path(name).read_text())["case"]]
    cases = [case for case in cases if "witness" in case]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(fix, cases))
    changed = [case["name"] for case, (is_same, _) in zip(cases, results, strict=True) if not is_same]
    verdicts = Counter(verdict for _, found in results for verdict in found)
    print(f"{len(changed)} of {len(cases)} witnesses changed {changed}; rewrites: {dict(verdicts)}")
    return bool(changed)


def fix(case: Case) -> tuple[bool, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        crate = Path(folder, "case")
        (crate / "src").mkdir(parents=True)
        features = f"[features]\n{case['feature']} = []\n" if "feature" in case else ""
        (crate / "Cargo.toml").write_text(MANIFEST + features)
        (crate / "src/lib.rs").write_text(case["before"])
        command = [str(Path(sys.executable).with_name("reox")), "fix", "--write", "--format", "json"]
        env = {**os.environ, "REOX_HOME": str(Path(folder, "home"))}
        reply = json.loads(
            subprocess.run(command, cwd=crate, env=env, stdout=subprocess.PIPE, check=True).stdout
        )
        old, new = (
            witness(case, text, Path(folder)) for text in (case["before"], (crate / "src/lib.rs").read_text())
        )
        if old is None:
            raise RuntimeError(f"the witness of {case['name']} does not build")
        return old == new, [rewrite["verdict"] for rewrite in reply["rewrites"]]


def witness(case: Case, library: str, folder: Path) -> tuple[int, bytes] | None:
    (folder / "case.rs").write_text(library)
    (folder / "witness.rs").write_text(f"fn main() {{\n{case['witness']}\n}}\n")
    feature = ["--cfg", f'feature="{case["feature"]}"'] if "feature" in case else []
    for more in (["--crate-type=lib", "case.rs"], ["--extern=case=libcase.rlib", "witness.rs"]):
        command = ["rustc", "--edition=2021", "--cap-lints=allow", *feature, *more]
        if subprocess.run(command, cwd=folder, check=False).returncode:
            return None
    ran = subprocess.run([folder / "witness"], capture_output=True, check=False)
    return ran.returncode, ran.stdout


if __name__ == "__main__":
    sys.exit(main())
