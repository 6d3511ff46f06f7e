from tests.editors.vscode_host import extensions, vscode  # noqa: F401
