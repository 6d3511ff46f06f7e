"""The `identical` witness on each shape of project, and across the trials of a round."""

import os
import subprocess

import pytest

from reox_lsp._gates.identical import compiler
from reox_lsp._gates.identical.witness import IdenticalWitness
from tests.gates.identical.identical_trials import SAME, Sample, check
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")

PAIR = """
    pub fn sound(a: u8) -> u8 { «return a / 3;¦a / 3» } //~ same
    pub fn wrong(a: u8) -> u8 { a / «3¦4» } //~ different
"""


@pytest.mark.parametrize("entry", ["", "    fn main() { return; let _ = «1¦2»; } //~ never compiled\n"])
async def test_a_lone_file(bench, entry):
    await check(bench, {"lone.rs": PAIR + entry})


async def test_a_workspace_with_dependencies_and_programs(bench):
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["app", "base"]\nresolver = "2"',
        "base/Cargo.toml": manifest("base"),
        "base/src/lib.rs": "pub fn twice<T: Clone>(a: T) -> [T; 2] { [a.clone(), a] }\n"
        "#[macro_export] macro_rules! note { ($a:expr) => {} }",
        "app/Cargo.toml": manifest("app", '[dependencies]\nbase = { path = "../base" }'),
        "app/build.rs": "fn main() { «return;¦» } //~ build script\n",
        "app/src/main.rs": """
            mod pair;
            fn main() { println!("{:?}", base::twice(«1 as u8¦1u8»)); } //~ same
            fn noted() { base::note!(«1¦2»); } //~ `base::note!`
        """,
        "app/src/pair.rs": PAIR,
        "app/src/stray.rs": "fn stray() -> u8 { «1¦2» } //~ no library or program\n",
    }
    await check(bench, files)


async def test_a_file_has_to_come_out_the_same_in_each_crate_that_compiles_it(bench):
    files = {
        "Cargo.toml": manifest(),
        "src/lib.rs": "const STEP: u8 = 1; pub mod shared;",
        "src/main.rs": "const STEP: u8 = 2; mod shared; fn main() {}",
        "src/shared.rs": """
            pub fn step() -> u8 { «crate::STEP¦1» } //~ different
            pub fn control() -> u8 { «(crate::STEP)¦crate::STEP» } //~ same
        """,
    }
    await check(bench, files)


@pytest.mark.parametrize(("flags", "answer"), [((), "not compiled"), (("--features", "extra"), SAME)])
async def test_cargo_flags_choose_the_configuration(bench, flags, answer):
    lib = f'#[cfg(feature = "extra")] pub fn extra(a: u8) -> u8 {{ «(a)¦a» }} //~ {answer}\n'
    await check(bench, {"Cargo.toml": manifest(extra="[features]\nextra = []"), "src/lib.rs": lib}, flags)


async def test_a_freestanding_program_keeps_its_configured_target_and_flags(bench):
    version = subprocess.run(["rustc", "-vV"], capture_output=True, text=True, check=True).stdout
    host = version.partition("host: ")[2].split()[0]
    files = {
        "Cargo.toml": manifest(extra='[profile.dev]\npanic = "abort"'),
        ".cargo/config.toml": f'[build]\ntarget = "{host}"\nrustflags = ["--cfg", "board"]',
        "src/main.rs": """
            #![no_std]
            #![no_main]
            #![deny(warnings)]
            #![allow(unexpected_cfgs)]
            #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
            #[cfg(board)] #[no_mangle] unsafe extern "C" fn send(port: *mut u8) { port.write_volatile(«1 as u8¦1») } //~ same
            #[cfg(board)] #[no_mangle] unsafe extern "C" fn reset(port: *mut u8) { port.write_volatile(0); «port.write_volatile(0);¦» } //~ different
        """,
    }
    await check(bench, files)


async def test_a_subset_of_a_trial_reuses_its_builds(bench, monkeypatch):
    sample = Sample(bench, {"Cargo.toml": manifest(), "src/lib.rs": PAIR})
    sound, wrong = sample.rewrites
    commands = []
    run = compiler.process.run

    async def counted(command, **options):
        commands.append(command)
        return await run(command, **options)

    async with sample.opened() as project:
        witness = IdenticalWitness(project)
        assert (await sample.answers(witness, [sound, wrong]))[sound] == SAME
        monkeypatch.setattr(compiler.process, "run", counted)
        assert await sample.answers(witness, [sound]) == {sound: SAME}
        assert "different" in (await sample.answers(witness, [wrong]))[wrong]
    assert len(commands) == 2


async def test_a_build_that_cargo_skips_is_no_evidence(bench):
    sample = Sample(bench, {"Cargo.toml": manifest(), "src/lib.rs": PAIR})
    sound, wrong = sample.rewrites
    async with sample.opened() as project:
        witness = IdenticalWitness(project)
        assert await sample.answers(witness, [sound]) == {sound: SAME}
        for file in project.shadow.mirror.target.rglob("*"):
            os.utime(file, (2**32, 2**32))
        assert await sample.answers(witness, [wrong]) != {wrong: SAME}
