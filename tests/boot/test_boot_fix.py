"""The example kernel, from `reox fix` to a boot in QEMU."""

from tests.boot.kernels import DRIVER, NEEDS_QEMU, emulators, example_kernel

pytestmark = NEEDS_QEMU


def test_the_driver_is_rewritten_with_fewer_boots_than_rewrites(bench):
    example_kernel(bench)
    counter = bench.folder / "counter"
    counter.mkdir()
    bench.set_user_settings(f"write = ['{counter}']")
    bench.write(
        {"Makefile": bench.read("Makefile").replace("run:", f"run:\n\techo >>{counter}/boots").encode()}
    )

    rewrites = bench.fix("--write", DRIVER)

    assert {each["verdict"] for each in rewrites} == {"verified"}
    assert {each["evidence"] for each in rewrites} == {"identical", "compared", "reached"}
    for each in rewrites:
        assert each["reason"].startswith("smoke-tested") == (each["evidence"] == "reached")
    driver = bench.read(DRIVER)
    assert "frame[..length].copy_from_slice(&buffer[..length]);" in driver
    assert "for counter in 0..5 {" in driver, "the boot never runs this, but it compiles to the same"
    assert len((counter / "boots").read_text()) < len(rewrites)
    assert not emulators(bench)
