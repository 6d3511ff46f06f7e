"""Measures proposers, models and speed on pinned crates. Run it again to resume. See docs/bench.md."""

import argparse
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from benchmarks.bench.plan import Matrix, Plan, load_plan
from benchmarks.bench.records import Records
from benchmarks.bench.steps import say, steps_of, take
from benchmarks.bench.summary import summary_of
from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.settings_layers import check_settings

_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


def main() -> int:
    options = _options()
    plan = _plan(options)
    if missing := [name for name in ("cargo", "rustc", "cargo-clippy", "git") if not shutil.which(name)]:
        raise ReoxError(f"{missing[0]} is not on PATH. Install it first.")
    options.out.mkdir(parents=True, exist_ok=True)
    records = Records(options.out / "results.jsonl")
    if records.of_other_builds:
        say(f"{records.of_other_builds} records are of another reox, toolchain or machine, and do not count.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="reox-bench-") as scratch:
        steps = steps_of(plan, Path(scratch).resolve(), options.out / "state/runs", with_speed=options.speed)
        try:
            code = 0 if take(steps, records) else _FAILED
        except KeyboardInterrupt:
            say("Interrupted. The same command resumes.")
            code = _INTERRUPTED
    print(summary_of([record for step in steps if (record := records.get(step.key))]))
    if not plan.models:
        say("No model was named, so none was measured (--model NAME).")
    return code


def _plan(options: argparse.Namespace) -> Plan:
    if options.base_url and not options.model:
        raise ReoxError("--base-url is the server of the models that --model names. Name one.")
    axes = {axis: values for axis in Matrix.model_fields if (values := getattr(options, axis))}
    models = [{"name": name, "base-url": options.base_url} for name in options.model]
    plan = load_plan(options.plan, axes, models, options.crates)
    for model in plan.models:
        check_settings(f"{options.plan}, model {model.name}", {"budget": model.cell_budget}, trusted=True)
    return plan


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bench", description=__doc__)
    add, listed = parser.add_argument, {"type": lambda text: text.split(","), "metavar": "A,B"}
    add(
        "--plan",
        type=Path,
        default=Path(__file__).with_name("plan.toml"),
        metavar="FILE",
        help="what to measure",
    )
    add("--out", type=Path, default=Path("dist/bench"), metavar="FOLDER", help="for the records and journals")
    add("--crates", **listed, default=[], help="only these of the plan")
    add(
        "--model",
        action="append",
        default=[],
        metavar="NAME",
        help="is sent the crates' source; repeat for more",
    )
    add("--base-url", metavar="URL", help="the server of those models")
    for axis in Matrix.model_fields:
        add(f"--{axis}", **listed, help=f"in place of the plan's matrix.{axis}")
    add("--no-speed", dest="speed", action="store_false", help="leave out the timing against clippy and scan")
    return parser.parse_args()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (ReoxError, OSError) as error:
        say(f"error: {error}")
        sys.exit(_BAD_INPUT)
