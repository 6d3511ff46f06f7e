"""Device accesses that are hidden in other crates."""

import pytest

from reox_lsp._gates.boot.calls import disturbed_calls
from tests.gates.integrity.judging import check, trial_of

DRIVER = """
{imports}
struct Registers {{ cause: Volatile<u32>, control: Volatile<u32>, table: [Volatile<u32>; 4] }}
fn own(n: u32) -> u32 {{ n + 1 }}
fn f(r: &mut Registers, pci: &Device, v: &[u32]) -> Option<u32> {{ {body} None }}
"""


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("r.cause.read(); r.control.write(1);", "r.control.write(1);", "it removes `volatile read` in `f`"),
        ("r.cause.write(1); r.control.write(2);", "r.control.write(2); r.cause.write(1);", "it reorders"),
        ("r.cause.read() + r.cause.read();", "2 * r.cause.read();", "it removes or merges `volatile read`"),
        ("r.control.write(r.control.read() | 1);", "r.control.update(|value| *value |= 1);", None),
        ("let c = r.control.read(); r.control.write(c | 1);", "r.control.write(r.control.read() | 1);", None),
        ("for i in 0..4 { r.table[i].write(0); }", "for each in &mut r.table { each.write(0); }", None),
        ("v.get(0);", "v.first();", None),
    ],
)
def test_integrity_knows_the_volatile_crate(tmp_path, old, new, reason):
    check(tmp_path, DRIVER.format(imports="extern crate volatile;", body=old), (old, new), reason)


def test_without_such_a_crate_a_read_is_just_a_method(tmp_path):
    check(tmp_path, DRIVER.format(imports="", body="r.cause.read();"), ("r.cause.read();", ""), None)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("pci.enable(); pci.start();", "pci.start();", "it removes `enable` in `f`"),
        (
            "pci.enable(); pci.start();",
            "pci.start(); pci.enable();",
            "it reorders `enable` and `start` in `f`",
        ),
        ("while pci.is_busy() {}", "if pci.is_busy() {}", "it moves `is_busy` out of a loop in `f`"),
        ("apic::acknowledge();", "", "it removes `acknowledge` in `f`"),
        ("barrier!();", "", "it removes `barrier!` in `f`"),
        ("pci.flag.get();", "", "it removes `get` in `f`"),
        ("match pci.bar() { Some(b) => b, None => return None };", "pci.bar()?;", None),
        ("for i in 0..v.len() { pci.put(v[i]); }", "for each in v.iter().copied() { pci.put(each); }", None),
        ("own(1) as usize;", "usize::try_from(core::cmp::max(2, 1)).ok()?;", None),
        ('debug!("{}", 1);', 'debug!("1");', None),
    ],
)
def test_a_boot_vouches_only_for_the_same_calls_in_the_same_order(tmp_path, old, new, reason):
    trial = trial_of(tmp_path, DRIVER.format(imports="", body=old), (old, new))
    assert list(disturbed_calls(trial).values()) == [reason] * bool(reason)


def test_a_call_may_move_into_a_helper(tmp_path):
    helper = ("", "fn wake(pci: &Device) { pci.enable(); }")
    trial = trial_of(
        tmp_path, DRIVER.format(imports="", body="pci.enable();"), ("pci.enable();", "wake(pci);"), helper
    )
    assert not disturbed_calls(trial)
