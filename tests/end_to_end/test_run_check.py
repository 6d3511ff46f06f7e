import pytest

from tests.workbench import contents, manifest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")

SERVER = """
    fn main() {
        let size = std::fs::read("Cargo.toml").map_or(0, |bytes| bytes.len().min(5));
        println!("listening on {}", size * 2);
        let mut line = String::new();
        while std::io::stdin().read_line(&mut line).is_ok() {
            println!("got {}", line.len() + 1);
        }
    }
"""


def test_a_server_is_checked_by_its_lines_and_then_ended(bench):
    settings = "[run]\ncommand = 'cargo run'\nexpect = ['listening on 10']\ntimeout = 8"
    bench.write({"Cargo.toml": manifest(), "src/main.rs": SERVER, "reox.toml": settings})

    def verify(*replacement, flags=()):
        return bench.verify(replacement, file="src/main.rs", flags=("--min-evidence", "reached", *flags))

    assert verify("size * 2", "size + size")["verdict"] == "verified"
    assert verify("+ 1", "+ 2")["verdict"] == "unverified"
    wrong = verify("size * 2", "size * 20")
    assert (wrong["verdict"], wrong["gate"]) == ("rejected", "run")
    assert "its last line was 'listening on 100'" in wrong["reason"]
    assert verify("String::new()", "String::from_utf8(vec![255]).unwrap()")["gate"] == "run"

    broken = bench.reox("doctor", "--run-expect", "listening", "--run-timeout", "1")
    assert broken.code == 2
    assert "never printed the line 'listening'" in broken.out


PROGRAM = """
    mod sums;

    fn main() {
        let text = std::fs::read_to_string("input.txt").unwrap();
        let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        println!("{:?}", sums::squares(&numbers));
        std::process::exit(numbers.len() as i32 + 1);
    }
"""
SUMS = """
    pub fn squares(numbers: &[u32]) -> Vec<u32> {
        let mut out = Vec::new();
        for number in numbers {
            out.push(number * number);
        }
        out
    }
"""


def test_a_lone_file_is_judged_by_its_output_and_exit_code(bench):
    bench.write({"my prog.rs": PROGRAM, "sums.rs": SUMS, "input.txt": "2 3", "private.txt": "no part of it"})
    before = contents(bench.root)
    assert [(each["file"], each["verdict"]) for each in bench.fix("sums.rs")] == [("sums.rs", "verified")]
    assert contents(bench.root) == before
    assert not list(bench.home.rglob("private.txt"))

    output = bench.verify(("number * number", "number + number"), file="sums.rs")
    assert (output["gate"], output["reason"]) == (
        "run",
        "line 1 of the program's output was '[4, 9]', and is now '[4, 6]'",
    )
    code = bench.verify(("+ 1", "+ 2"), file="my prog.rs")
    assert (code["gate"], code["reason"]) == (
        "run",
        "the program exited with code 4; before, its exit code was 3",
    )


def test_output_that_differs_from_run_to_run_is_no_evidence(bench):
    bench.write({"clock.rs": 'fn main() {\n    println!("{:?}", (std::time::SystemTime::now(), 1));\n}\n'})
    assert bench.verify((", 1)", ", 2)"), file="clock.rs")["verdict"] == "unverified"


def test_clippy_advises_on_a_lone_file(bench):
    bench.write(
        {"-odd.rs": 'fn main() {\n    println!("{}", std::env::args().collect::<Vec<_>>().len() == 0);\n}\n'}
    )
    assert "clippy::len_zero" in [each["rule"] for each in bench.fix()]
