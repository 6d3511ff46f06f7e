"""One run on several workers: processes here, and a Dask cluster on loopback."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, suppress

import psutil
import pytest

from tests.batch.crates import (
    TWO_ROUNDS,
    WRONG_ADVICE,
    cast,
    holding,
    modules,
    open_folder,
    started,
    until,
    verdicts,
)
from tests.workbench import REPOSITORY

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
FILES = {"first": TWO_ROUNDS, "second": cast("one") + WRONG_ADVICE + cast("two")}
EXPECTED = [
    ("src/first.rs", "clippy::manual_contains", "verified"),
    ("src/first.rs", "search-loop", "verified"),
    ("src/second.rs", "clippy::double_comparisons", "rejected"),
    *[("src/second.rs", "literal-cast", "verified")] * 2,
]
HERE = "done on this machine"


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self._stack, self.workers = folder, stack, []
        self._file = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", "--no-dashboard"
        )
        until(lambda: self._file.exists() and self._file.read_text().endswith("}"))
        self.address = json.loads(self._file.read_text())["address"]

    def add_worker(self, **env):
        """Each has a cache of its own, as on a machine of its own."""
        name = f"worker-{len(self.workers)}"
        flags = (
            "--no-nanny",
            "--nthreads=1",
            "--no-dashboard",
            "--dashboard-address=127.0.0.1:0",
            f"--local-directory={self.folder}",
        )
        self.workers.append(self._start("worker", *flags, log=name, REOX_HOME=str(self.folder / name), **env))
        until(lambda: "Registered to" in (self.folder / f"{name}.log").read_text())

    def _start(self, kind, *flags, log="scheduler", **env):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{kind}",
            "--host=127.0.0.1",
            f"--scheduler-file={self._file}",
            *flags,
        ]
        output = self._stack.enter_context((self.folder / f"{log}.log").open("w"))
        env = {**os.environ, "PYTHONPATH": str(REPOSITORY), **env}
        running = self._stack.enter_context(
            subprocess.Popen(command, cwd=self.folder, env=env, stdout=output, stderr=output)
        )
        self._stack.callback(running.kill)
        return running


@pytest.fixture
def cluster(bench):
    with ExitStack() as stack:
        (bench.folder / "cluster").mkdir()
        yield Cluster(bench.folder / "cluster", stack)


def holder(worker):
    """The processes of a worker that is running the test which waits."""
    family = psutil.Process(worker.pid).children(recursive=True)
    with suppress(psutil.Error):
        # The shell that would clean up after the worker lasts as long as that does.
        family = [each for each in family if (each.name(), each.ppid()) != ("sh", worker.pid)]
        return any(each.name().startswith("sample-") for each in family) and family


def have_ended(processes):
    with suppress(psutil.NoSuchProcess):
        return not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes)


def test_local_jobs_give_what_one_would(bench):
    modules(bench, FILES)
    shared = bench.reox("fix", "--format=json", "--jobs", "2")
    assert (verdicts(shared.json["rewrites"]), HERE in shared.err) == (EXPECTED, False)
    assert len(list(bench.home.glob("cache/shadows/*/share-?"))) >= 1
    alone = bench.reox("fix", "--format=json", "--no-cache").json
    assert (shared.json["diff"], shared.json["measures"]) == (alone["diff"], alone["measures"])


def test_shares_that_pass_only_apart_are_not_delivered_together(bench):
    either = '#[test]\nfn either() {\n    assert!((std::fs::read_to_string("src/first.rs").unwrap() + &std::fs::read_to_string("src/second.rs").unwrap()).contains("as u8"));\n}\n'
    modules(bench, {"first": cast("one"), "second": cast("two")}, either)
    reply = bench.reox("fix", "--format=json", "--jobs", "2")
    assert "not verified once merged" in reply.err
    assert [each["verdict"] for each in reply.json["rewrites"]] == ["verified", "rejected", "rejected"], (
        "the rule's, and then clippy's"
    )


@pytest.mark.needs("git")
def test_shards_edit_files_apart_and_their_sum_can_be_verified(bench):
    own = "pub(crate) unsafe fn bump(p: *mut i32) {\n    *p = (*p).wrapping_add(1);\n}\n"
    user = (
        "pub fn next(mut n: i32) -> i32 {\n    unsafe { crate::first::bump(&mut n as *mut i32) };\n    n\n}\n"
    )
    modules(bench, {"first": cast("one") + own, "second": cast("two") + user})
    bench.commit()
    diffs = [bench.reox("fix", "--shard", f"{number}/2").out for number in (1, 2)]
    assert [[name for name in ("first", "second") if f"+++ b/src/{name}" in diff] for diff in diffs] == [
        ["second"],
        ["first"],
    ]
    for diff in diffs:
        bench.git("apply", bench.write({"../shard.diff": diff.encode()}).parent / "shard.diff")
    assert bench.reox("verify", "--since", "HEAD").code == 0


def test_a_killed_worker_costs_no_verdict_and_leaves_no_process(bench, cluster):
    folder = open_folder(bench)
    modules(bench, FILES, holding(folder, "first.rs", "xs.contains"))
    bench.write(
        {".cargo/config.toml": '[registry]\ntoken = "swordfish"', ".cargo/credentials.toml": "# swordfish"}
    )
    bench.write({".env": "DATABASE_PASSWORD=swordfish", "reox.toml": "[test]\ntimeout = 600\n"})
    cluster.add_worker()
    cluster.add_worker()
    with started(bench, "fix", "--format=json", "--cluster", cluster.address) as running:
        until(lambda: (folder / "held").exists() or running.poll() is not None)
        [(victim, family)] = until(
            lambda: len(found := [(it, own) for it in cluster.workers if (own := holder(it))]) == 1 and found
        )
        victim.kill()
        until(lambda: have_ended(family))
        (folder / "hold").unlink()
        out, said = running.communicate()
    assert (verdicts(json.loads(out)["rewrites"]), HERE in said) == (EXPECTED, False)
    sent = [file.read_bytes() for file in cluster.folder.glob("worker-?/cache/shadows/*/contents/*")]
    assert any(b"has_seven" in content for content in sent)
    assert not any(b"swordfish" in content for content in sent)


def test_an_interrupted_run_stops_its_workers(bench, cluster):
    folder = open_folder(bench)
    modules(bench, {"first": cast("one")}, holding(folder, "first.rs", "mul(3)"))
    bench.write({"reox.toml": "[test]\ntimeout = 600\n"})
    cluster.add_worker()
    with started(bench, "fix", "--cluster", cluster.address) as running:
        until((folder / "held").exists)
        family = until(lambda: holder(cluster.workers[0]))
        running.terminate()
        assert running.wait() == 130
    until(lambda: have_ended(family))


def test_without_a_fit_worker_the_work_is_done_here(bench, cluster):
    modules(bench, {"first": cast("one")})
    reply = bench.reox("fix", "--cluster", cluster.address)
    assert "all of the work is done on this machine: the cluster has no workers" in reply.err
    assert "+    x.wrapping_mul(3)" in reply.out

    shim = (
        bench.write(
            {
                "../other/bin/rustc": f'#!/bin/sh\n"{shutil.which("rustc")}" "$@" | sed "s/^release: .*/release: 1.2.3/"\n'
            }
        ).parent
        / "other/bin"
    )
    (shim / "rustc").chmod(0o755)
    cluster.add_worker(PATH=f"{shim}:{os.environ['PATH']}")
    again = bench.reox("fix", "--cluster", cluster.address, "--no-cache")
    assert "its toolchain has `release: 1.2.3`" in again.err
    assert again.out == reply.out

    refused = bench.reox("fix", "--cluster", "nonsense://")
    assert (refused.code, "no Dask scheduler answers at nonsense://" in refused.err) == (2, True)


def test_shares_that_add_a_warning_only_together_are_not_delivered_together(bench):
    idiom = '((call_expression function: (_) @name) @match (#eq? @name "crate::one") (#set! replace "1"))'
    user = "pub fn next(x: u32) -> u32 {\n    x ^ crate::one()\n}\n"
    modules(bench, {"first": user, "second": user}, "fn one() -> u32 {\n    1\n}\n")
    bench.write({"reox.toml": 'idioms = "idioms"', "idioms/inline.scm": idiom})
    assert [(each["verdict"], each["gate"]) for each in bench.fix("--jobs", "2")] == [
        ("verified", None),
        ("rejected", "better"),
    ]


@pytest.mark.parametrize(
    ("name", "why"), [(".env", "may need an env file"), ("caf\udce9.txt", "is not UTF-8")]
)
def test_a_share_that_cannot_be_judged_elsewhere_is_judged_here(bench, name, why):
    test = '#[test]\nfn is_set_up() {\n    assert!(std::fs::read_dir(".").unwrap().any(|it| it.unwrap().metadata().unwrap().len() == 3));\n}\n'
    bench.crate(cast("one") + test, {name: "A=1"})
    reply = bench.reox("fix", "--jobs", "2")
    assert (why in reply.err, "+    x.wrapping_mul(3)" in reply.out) == (True, True)
