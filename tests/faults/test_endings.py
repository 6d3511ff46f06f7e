import signal
import subprocess
import sys

import psutil
import pytest

from reox_lsp._engine.journal import journaled, runs_home
from tests.batch.crates import cast, open_folder, started, until
from tests.boot.kernels import NEEDS_QEMU, edit, emulators, example_kernel
from tests.lsp.test_base_protocol import Wire
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def never_ending(bench):
    """A crate whose test starts a stray process, and then makes the file `running` in the folder returned."""
    folder = open_folder(bench)
    test = f"""
#[test]
fn never_ends() {{
    use std::os::unix::process::CommandExt;
    let mut stray = std::process::Command::new("sleep").arg("600").process_group(0).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(2));
    std::fs::write("{folder}/running", "").unwrap();
    stray.wait().unwrap();
}}
"""
    bench.crate(cast("one") + test)
    return folder


@pytest.mark.parametrize("way", ["the editor ends", "the server is killed"])
@pytest.mark.parametrize("has_sandbox", [True, False])
def test_no_process_outlives_the_server(bench, way, has_sandbox):
    bench.plain = not has_sandbox
    folder = never_ending(bench)
    with started(bench, "serve", text=False, bufsize=0) as server:
        wire = Wire(bench, server)
        wire.start({"workspace": {"applyEdit": True}}, rootUri=bench.root.as_uri())
        command = {"command": "reox.idiomizeWorkspace", "arguments": [{"uri": wire.uri}]}
        wire.send(id=1, method="workspace/executeCommand", params=command)
        until((folder / "running").exists)
        family = psutil.Process(server.pid).children(recursive=True)
        assert {"cargo", "sleep"} <= {each.name() for each in family if is_alive(each)}
        if way == "the editor ends":
            server.stdin.close()
        else:
            server.kill()
        server.wait(60)
    until(lambda: not any(map(is_alive, family)), seconds=30)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_no_process_outlives_reox(bench, ending, flags):
    folder = never_ending(bench)
    with started(bench, "fix", *flags) as running:
        until((folder / "running").exists)
        family = psutil.Process(running.pid).children(recursive=True)
        assert {"cargo", "sleep"} <= {each.name() for each in family if is_alive(each)}
        running.send_signal(ending)
        running.wait()
    until(lambda: not any(map(is_alive, family)), seconds=30)


def test_the_caps_take_old_shadows_and_runs_and_only_the_user_sets_them(bench):
    bench.crate(
        "pub fn one() {}\n",
        {"../other/Cargo.toml": manifest("other"), "../other/src/lib.rs": "pub fn two() {}\n"},
    )
    assert bench.fix("../other") == []
    first = None
    for number in range(14):
        with journaled("fix", [bench.root]) as journal:
            journal.append("written" if number == 0 else "notice", text="." * 100_000)
        first = first or journal.folder
    caps = "[storage]\nshadows-gb = 1e-9\njournal-mb = 1.15\n"
    bench.write({"reox.toml": caps})
    assert "cannot set `storage`" in bench.reox("fix").err
    assert (len(list(runs_home().iterdir())), len(list(bench.home.glob("cache/shadows/*/*-0")))) == (16, 2)

    bench.set_user_settings(caps)
    assert bench.fix() == []
    assert [path.parent.name.partition("-")[0] for path in bench.home.glob("cache/shadows/*/*-0")] == [
        "sample"
    ]
    assert (len(list(runs_home().iterdir())), first.exists()) == (13, True)


@NEEDS_QEMU
@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_no_emulator_outlives_reox(bench, flags):
    example_kernel(bench)
    edit(bench, "reox.toml", '{ expect = ">" }', '{ expect = "a line that never comes", timeout = 600 }')
    with started(bench, "fix", *flags) as running:
        until(lambda: any(each.name().startswith("qemu-system") for each in emulators(bench)))
        running.kill()
    until(lambda: not emulators(bench), seconds=30)


def test_the_worker_pool_is_gone_before_python_cleans_up(bench):
    bench.crate(cast("one") + "// filler\n" * 12_000)
    script = """
import sys, threading
from reox_lsp._cli.main import main
try:
    main()
finally:
    print("multiprocessing.popen_spawn_posix" in sys.modules, threading.active_count())
"""
    done = subprocess.run(
        [sys.executable, "-c", script, "scan"], cwd=bench.root, capture_output=True, text=True, check=True
    )
    used_a_pool, threads = done.stdout.split()[-2:]
    assert (used_a_pool, threads) == ("True", "1")
