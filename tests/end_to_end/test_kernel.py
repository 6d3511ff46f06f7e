"""The example kernel, from a click to a boot in QEMU and an edit."""

from tests.boot.kernels import DRIVER, NEEDS_QEMU, emulators, example_kernel
from tests.lsp.session import editing

pytestmark = NEEDS_QEMU


async def test_a_click_is_smoke_tested_by_a_boot(bench):
    example_kernel(bench)
    async with editing(bench) as editor:
        editor.open(DRIVER)
        await editor.click("Idiomize: ", "while i < length", name=DRIVER)
        assert "applied 1 verified rewrite. Evidence: reached (smoke-tested: " in await editor.ending()
        assert "for i in 0..length {" in editor.text(DRIVER)
        assert not emulators(bench)
