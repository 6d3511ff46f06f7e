"""The shadow builds as the original does, and touches nothing of the user's."""

import fcntl
import os
import socket
import subprocess

import pytest

from tests.workbench import contents, manifest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")

SEARCH = """
    pub fn has_large(values: &[u8]) -> bool {
        for value in values {
            if *value > 9 {
                return true;
            }
        }
        false
    }

    #[test]
    fn finds() {
        assert!(has_large(&[1, 10]) && !has_large(&[1]));
    }
"""


def verdicts(rewrites):
    return [(rewrite["file"], rewrite["verdict"]) for rewrite in rewrites]


@pytest.mark.needs("git")
def test_a_workspace_with_all_that_lies_around_it(bench):
    bench.root = bench.folder / "my répo/rust"
    far = bench.folder / "far"
    toolchain = subprocess.run(
        ["rustc", "--print", "sysroot"], capture_output=True, text=True, check=True
    ).stdout.strip()
    build_script = """
        fn main() {
            let head = std::process::Command::new("git").args(["log", "-1", "--format=%s"]).output().unwrap();
            assert_eq!(head.stdout, b"state\\n");
            let out = std::env::var("OUT_DIR").unwrap();
            std::fs::copy("ignored.rs.in", format!("{out}/generated.rs")).unwrap();
        }
    """
    surroundings = """
    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
    #[cfg(not(any(doc, from_parent_config)))]
    compile_error!("the parent's .cargo/config.toml was lost");

    #[test]
    fn surroundings() {
        assert_eq!(include_str!("../../../NOTES"), "notes");
        assert_eq!(std::fs::read_to_string("link").unwrap(), "data");
        assert_eq!((near::ONE, far::TWO, THREE, env!("FROM_CONFIG"), env!("CC_FLAVOUR")), (1, 2, 3, "yes", "mine"));
        assert!(env!("RUSTUP_TOOLCHAIN").starts_with('/'));
        std::fs::create_dir("left_behind").unwrap();
        std::fs::write("link", "overwritten").unwrap();
    }
    """
    dependencies = f'[dependencies]\nnear.workspace = true\nfar = {{ path = "{far}" }}'
    bench.write(
        {
            "../.cargo/config.toml": '[build]\nrustflags = ["--cfg", "from_parent_config"]\n[env]\nFROM_CONFIG = "yes"',
            "../rust-toolchain.toml": f'[toolchain]\npath = "{toolchain}"',
            "../NOTES": "notes",
            "../.gitignore": "*.in",
            "../../near/Cargo.toml": manifest("near"),
            "../../near/src/lib.rs": "pub const ONE: u8 = 1;",
            f"{far}/Cargo.toml": manifest("far"),
            f"{far}/src/lib.rs": "pub const TWO: u8 = 2;",
            "Cargo.toml": '[workspace]\nmembers = ["app"]\nresolver = "2"\n[workspace.dependencies]\nnear.path = "../../near"',
            "app/Cargo.toml": manifest("app", dependencies),
            "app/build.rs": build_script,
            "app/ignored.rs.in": "pub const THREE: u8 = 3;",
            "app/data": "data",
            "app/src/lib.rs": SEARCH + surroundings,
            "target/debug/.cargo-lock": "",
        }
    )
    (bench.root / "app/link").symlink_to(bench.root / "app/data")
    bench.commit(cwd=bench.root.parent)
    before = contents(bench.root.parent)
    env = {"CC_FLAVOUR": "mine", "CARGO_TARGET_DIR": str(bench.root / "target")}
    with (bench.root / "target/debug/.cargo-lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        reply = bench.reox("fix", "app", "--format", "json", env=env)
    assert "failing" not in reply.err
    assert verdicts(reply.json["rewrites"]) == [("app/src/lib.rs", "verified")]
    assert contents(bench.root.parent) == before


def test_a_second_run_finds_the_shadow_warm_and_the_baseline_cached(bench):
    counter = 'fn main() { let _ = std::fs::File::create(format!("target/built-{:?}", std::time::Instant::now())); println!("cargo:rerun-if-changed=build.rs"); }'
    bench.crate(SEARCH, {"build.rs": counter})

    def work_done():
        return sorted(bench.home.rglob("built-*")), sorted(bench.home.rglob("baselines/*"))

    first = bench.fix()
    builds, baselines = work_done()
    written = min(file.stat().st_mtime_ns for file in baselines)
    assert builds and len(baselines) == 2
    assert verdicts(bench.fix("--write")) == verdicts(first) == [("src/lib.rs", "verified")]
    assert min(file.stat().st_mtime_ns for file in baselines) == written
    # The rewritten text has its baseline too, and that still tells right from wrong.
    assert bench.verify((".any(", ".all("))["gate"] == "test"
    assert work_done() == (builds, baselines)
    assert bench.reox("clean", "--format", "json").json["freed_bytes"] > 0
    assert work_done() == ([], [])


def test_targets_that_do_not_build_untouched_are_left_out(bench):
    bench.crate(SEARCH, {"benches/nightly.rs": "#![feature(test)]", "tests/rotten.rs": "use gone::away;"})
    reply = bench.reox("fix", "--format", "json")
    assert "some targets do not build even untouched" in reply.err
    assert verdicts(reply.json["rewrites"]) == [("src/lib.rs", "verified")]


def test_a_registry_dependency_is_downloaded_for_the_offline_build(bench):
    lib = SEARCH + "\n    pub use itoa::Buffer;\n"
    bench.crate(lib, {"Cargo.toml": manifest(extra='[dependencies]\nitoa = "=1.0.11"')})
    cargo_home = bench.folder / "cargo-home"
    cargo_home.mkdir()
    mirror_settings = os.path.expandvars(os.environ.get("CARGO_HOME", "$HOME/.cargo")) + "/config.toml"
    if os.access(mirror_settings, os.R_OK):
        (cargo_home / "config.toml").symlink_to(mirror_settings)
    assert verdicts(bench.fix(env={"CARGO_HOME": str(cargo_home)})) == [("src/lib.rs", "verified")]
    assert not (bench.root / "Cargo.lock").exists()


def test_without_a_sandbox_reox_says_so_once_and_goes_on(bench):
    bench.crate(SEARCH, {"../second/Cargo.toml": manifest("second"), "../second/src/lib.rs": SEARCH})
    reply = bench.reox("fix", ".", "../second", "--no-sandbox", "--format", "json")
    assert reply.err.count("without a sandbox") == 1
    assert verdicts(reply.json["rewrites"]) == [
        ("sample/src/lib.rs", "verified"),
        ("second/src/lib.rs", "verified"),
    ]


@pytest.mark.needs("bwrap")
def test_the_sandbox_keeps_out_what_the_user_has_not_let_in_and_doctor_names_it(bench):
    bench.plain = False
    bench.set_user_settings()
    home, outside = bench.folder / "home", bench.folder / "outside"
    bench.write({f"{home}/secret": "hidden", f"{outside}/keep": ""})
    homes = {
        name: os.environ.get(name, os.path.expandvars(f"$HOME/.{name[:-5].lower()}"))
        for name in ("CARGO_HOME", "RUSTUP_HOME")
    }
    env = {**homes, "HOME": str(home), "MY_SERVICE": "x", "CARGO_REGISTRY_TOKEN": "x", "OPENAI_API_KEY": "x"}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        bench.crate(f"""
            #[test] fn network() {{ std::net::TcpStream::connect("127.0.0.1:{listener.getsockname()[1]}").unwrap(); }}
            #[test] fn reads() {{ std::fs::read("{home}/secret").unwrap(); }}
            #[test] fn writes() {{ std::fs::write("{outside}/new", "").unwrap(); }}
            #[test] fn variable() {{ std::env::var("MY_SERVICE").unwrap(); }}
            #[test] fn token() {{ std::env::var("CARGO_REGISTRY_TOKEN").unwrap(); }}
            #[test] fn no_key() {{ std::env::var("OPENAI_API_KEY").unwrap_err(); }}
            #[test] fn broken() {{ panic!(); }}
        """)

        def only_in_sandbox():
            checks = bench.reox("doctor", "--format", "json", env=env).json["checks"]
            [message] = [check["message"] for check in checks if "only in the sandbox" in check["message"]]
            return message.partition(". ")[0].split("`")[1::2]

        assert only_in_sandbox() == ["network", "reads", "token", "variable", "writes"]
        bench.set_user_settings(f"network = true\nenv = ['MY_*']\nread = ['~/secret']\nwrite = ['{outside}']")
        assert only_in_sandbox() == ["token"]


def test_sources_outside_the_workspace_come_along_but_no_secret_does(bench):
    outside = """
    mod by_file_link;
    mod by_folder_link;
    #[path = "../../common/by_path.rs"]
    mod by_path;
    pub const NOTES: &str = include_str!("../../NOTES.md");
    """
    common = {f"../common/{name}": "" for name in ("file.rs", "folder/inner.rs", "by_path.rs", "../NOTES.md")}
    bench.crate(SEARCH + outside, {**common, "../common/folder/mod.rs": "mod inner;", "../.secret": "key"})
    (bench.root / "src/by_file_link.rs").symlink_to("../../common/file.rs")
    (bench.root / "src/by_folder_link").symlink_to(bench.folder / "common/folder")
    assert verdicts(bench.fix()) == [("src/lib.rs", "verified")]

    bench.write({"src/lib.rs": bench.read().replace("NOTES.md", ".secret")})
    assert "same git repository" in bench.reox("doctor").out
