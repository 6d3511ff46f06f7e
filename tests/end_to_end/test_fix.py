import subprocess

import pytest

from tests.workbench import contents

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")


@pytest.mark.needs("git")
def test_fix_shows_a_diff_that_apply_writes_and_undo_takes_back(bench):
    bench.example()
    (bench.root / "src/lib.rs").chmod(0o640)
    original, untouched = bench.read(), contents(bench.root)
    reply = bench.reox("fix")
    assert (reply.code, contents(bench.root)) == (0, untouched)
    assert "\n1 rejected\n     1  test: test `tests::a_failed_sensor_has_not_moved` fails" in reply.err

    command = reply.err.partition("turned down: reox ")[2].partition("\n")[0].split()
    shown = bench.reox(*command).out
    assert "clippy::double_comparisons" in shown
    assert "+    before != after\n" in shown
    [rejected] = [each for each in bench.reox(*command, "--format", "json").json["attempts"] if each["gate"]]
    assert [(gate["gate"], gate["status"]) for gate in rejected["gates"]] == [
        *((gate, "passed") for gate in ("patch", "integrity", "build", "better")),
        ("test", "failed"),
    ]
    log_file = bench.reox(*command, rejected["number"]).out.rpartition(" s  ")[2].strip()
    assert "a_failed_sensor_has_not_moved ... FAILED" in (bench.root / log_file).read_text()

    assert bench.reox("apply").out == "wrote src/lib.rs\n"
    assert "for &reading in readings" in bench.read(), "a second round took up what the first uncovered"
    assert "before < after || before > after" in bench.read()
    assert (bench.root / "src/lib.rs").stat().st_mode & 0o777 == 0o640
    assert "written already" in bench.reox("apply").err
    subprocess.run(
        ["git", "apply", "--reverse", "--check"], input=reply.out.encode(), cwd=bench.root, check=True
    )
    assert bench.reox("fix", "--check").code == 0

    assert bench.reox("undo").out == "restored src/lib.rs\n"
    assert bench.read() == original
    assert bench.reox("undo").code == 2

    bench.write({"src/lib.rs": original + "// Typed since.\n"})
    refused = bench.reox("apply", command[1])
    assert (refused.code, bench.read()) == (2, original + "// Typed since.\n")
    assert "has changed since" in refused.err


def test_rejected_rewrites_do_not_cost_the_others(bench):
    functions = [f"pub fn f{n}(a: i8, b: i8) -> bool {{\n    a < b || a > b\n}}\n" for n in range(9)]
    functions[2] = functions[2].replace("i8", "f32")
    calls = " && ".join(f"f{n}(2, 1)" for n in (0, 1, 3, 4, 5, 6, 7, 8))
    bench.crate(
        "".join(functions) + f"#[test]\nfn all() {{\n    assert!({calls} && !f2(f32::NAN, 1.0));\n}}\n"
    )
    rewrites = bench.fix("--write", "--min-evidence", "reached")
    assert [each["line"] for each in rewrites if each["verdict"] != "verified"] == [8]
    assert bench.read().count("a != b") == 8


@pytest.mark.needs("git")
def test_verify_since_judges_the_work_tree_by_the_old_settings(bench):
    bench.crate(
        "pub fn double(x: u8) -> u8 {\n    x * 2\n}\n\n#[test]\nfn doubles() {\n    assert_eq!(double(3), 6);\n}\n"
    )
    bench.commit()

    def since(revision="HEAD"):
        return bench.reox("verify", "--since", revision, "--min-evidence", "reached")

    assert "nothing has changed since HEAD" in since().err
    assert "knows no revision 'nowhere'" in since("nowhere").err
    bench.write({"src/lib.rs": bench.read().replace("x * 2", "x + x"), "Cargo.lock": "version = 3"})
    assert (since().code, since().out.split()[0]) == (0, "verified")
    bench.write({"src/lib.rs": bench.read().replace("x + x", "x * x"), "reox.toml": "test.command = 'true'"})
    assert since().code == 1
