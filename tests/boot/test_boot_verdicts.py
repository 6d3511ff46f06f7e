"""What becomes of edits to the example kernel, with real QEMU."""

from tests.boot.kernels import (
    DRIVER,
    LOST,
    NEEDS_QEMU,
    NO_TRANSMISSION,
    NO_VOLATILE_READ,
    UNREACHED,
    edit,
    emulators,
    example_kernel,
)
from tests.workbench import manifest

pytestmark = NEEDS_QEMU


def verify(bench, *replacements):
    """Under the example's own `min-evidence`."""
    verdict = bench.verify(*replacements, file=DRIVER, flags=())
    return verdict["verdict"], verdict["gate"] or verdict["evidence"], verdict["reason"], verdict["detail"]


def test_wrong_edits_of_the_driver_are_never_verified(bench):
    example_kernel(bench)

    *outcome, transcript = verify(bench, NO_TRANSMISSION)
    assert outcome == ["rejected", "boot", f"the machine printed {LOST!r}"]
    assert f"e1000: link up, address 52:54:00:12:34:56\n> ping 10.0.2.2 20\n{LOST}" in transcript

    assert verify(bench, UNREACHED)[:3] == (
        "unverified",
        "builds",
        "no check runs the changed code (src/e1000.rs:156)",
    )
    # The boot never runs `speed_of` either, but that is pure.
    shorter = ("while step < (status >> 6) & 3 {", "while step < ((status >> 6) & 3).min(2) {")
    assert verify(bench, shorter)[:2] == ("verified", "compared")

    assert verify(bench, NO_VOLATILE_READ)[:3] == (
        "rejected",
        "integrity",
        "it removes or merges `read_volatile` in `Card::start`",
    )
    # The ping works without that read.
    edit(bench, DRIVER, *NO_VOLATILE_READ)
    reply = bench.reox("doctor", "--format", "json")
    healths = {each["check"]: each["health"] for each in reply.json["checks"]}
    assert (reply.code, healths["boot"], healths["reach"]) == (0, "ok", "ok")

    # A boot of an earlier image passes, and is no evidence.
    edit(bench, "Makefile", "--release\n", "--release\n\ttest -f target/first || cp $(KERNEL) target/first\n")
    edit(bench, "Makefile", "-kernel $(KERNEL)", "-kernel target/first")
    assert verify(bench, NO_TRANSMISSION)[:2] == ("unverified", "builds")
    assert not emulators(bench)


REGISTERS = """
    #![no_std]

    #[repr(transparent)]
    pub struct Register<T>(pub T);

    impl<T: Copy> Register<T> {
        pub fn fetch(&self) -> T {
            // SAFETY: it comes from a reference.
            unsafe { core::ptr::read_volatile(&self.0) }
        }
    }
"""
MORE_OF_DRIVER = """
fn settle(status: u32) -> u32 {
    let register = registers::Register(status);
    register.fetch();
    register.fetch()
}

fn scaled(entries: usize) -> usize {
    entries * SCALE
}

const SCALE: usize = if option_env!("DOUBLE").is_some() { 2 } else { 1 };
const _: &str = env!("BOARD");
"""


def test_a_kernel_of_two_crates_is_judged_as_its_makefile_builds_it(bench):
    example_kernel(bench)
    bench.write(
        {
            "registers/Cargo.toml": manifest("registers"),
            "registers/src/lib.rs": REGISTERS,
            DRIVER: bench.read(DRIVER) + MORE_OF_DRIVER,
        }
    )
    edit(bench, "Cargo.toml", "[workspace]", '[dependencies]\nregisters.path = "registers"\n\n[workspace]')
    edit(bench, "Makefile", "cargo build", "BOARD=pc DOUBLE=yes cargo build")
    edit(bench, DRIVER, "        card.start_rings();\n", "        card.start_rings();\n        settle(1);\n")

    # Only the Makefile names the board, and says that the scale is 2.
    assert verify(bench, ("0 as u32", "0"))[:2] == ("verified", "identical")
    assert verify(bench, ("entries * SCALE", "entries"))[:2] == ("rejected", "compare")

    verdict, _, reason, _ = verify(bench, ("    register.fetch();\n", ""))
    assert (verdict, reason) == (
        "unverified",
        "it removes or merges `fetch` in `settle`, and a boot is too weak a check to vouch for that",
    )
