"""The entry points. The server's start must not wait for the command line's imports."""

import gc
import sys

from reox_lsp._workspace.model_key import withdraw_key


def main() -> None:
    withdraw_key()
    if sys.argv[1:] in (["serve"], ["serve", "--stdio"]):
        from reox_lsp._lsp.stdio import serve

        serve()
        return
    # Imports and analyses make many objects that stay, and the usual threshold would sift them over and over.
    gc.set_threshold(100_000)
    from reox_lsp._cli.app import run_app

    run_app()


def serve_main() -> None:
    # Some clients name their own process, as they do again in `initialize`.
    sys.argv[1:] = ["serve", *(part for part in sys.argv[1:] if not part.startswith("--clientProcessId"))]
    main()
