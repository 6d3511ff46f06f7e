"""Shows that a crate's figures mean something, before any is taken."""

from textwrap import indent

from benchmarks.bench.copies import Copy, Original
from benchmarks.bench.outcomes import tests_in
from benchmarks.bench.plan import KnownRewrite
from reox_lsp._domain.diffs import unified_diff
from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.past_runs import Record

# A bad rewrite that does not even build would show nothing of these.
_GATES_OF_BEHAVIOUR = ("test", "run", "boot", "compare")


def validate(original: Original) -> Record:
    crate = original.crate
    with original.cold_copy() as copy:
        tests = tests_in(copy.shell(f"exec 2>&1; {crate.test}").checked().out)
        good, bad = _judged(copy, crate.good), _judged(copy, crate.bad)
    if good["verdict"] != "verified":
        raise ReoxError(f"the good rewrite is {good['verdict']}: {good['reason']}")
    if bad["verdict"] != "rejected" or bad["gate"] not in _GATES_OF_BEHAVIOUR:
        raise ReoxError(
            f"the bad rewrite is not rejected for what it does. It is {bad['verdict']}: {bad['reason']}"
        )
    return {"tests": tests, "good": good, "bad": bad}


def _judged(copy: Copy, rewrite: KnownRewrite) -> Record:
    file, (first, last) = copy.root / rewrite.file, rewrite.lines
    lines = file.read_bytes().splitlines(keepends=True) if file.is_file() else []
    if not first <= last <= len(lines):
        raise ReoxError(f"{rewrite.file} has no lines {first} to {last}. Mend the known rewrite.")
    margin = lines[first - 1].removesuffix(lines[first - 1].lstrip()).decode()
    new = [*lines[: first - 1], indent(rewrite.text.rstrip() + "\n", margin).encode(), *lines[last:]]
    patch = copy.folder / "known.diff"
    patch.write_bytes(unified_diff(rewrite.file, b"".join(lines), b"".join(new)).encode())
    shown = copy.reox("verify", "--patch", str(patch)).json
    return {name: shown[name] for name in ("verdict", "evidence", "gate", "reason")}
