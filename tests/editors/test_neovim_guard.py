"""The plugin's answer to reox/applyEdit, for edits and states of the editor that a test chooses."""

import os

import pytest

from tests.editors.neovim import WITH_PLUGIN, neovim

pytestmark = pytest.mark.needs("nvim")

APPLIED, STALE, REFUSED = (
    {"applied": applied, "stale": stale} for applied, stale in ((True, False), (False, True), (False, False))
)
BOM = "\ufeff"
OLD = "fn one() {\n    old();\n}\n"
NEW = "fn one() {\n    new();\n}\n"


@pytest.fixture
def editor(bench):
    bench.write({"a.rs": OLD, "b.rs": OLD})
    with neovim(bench, "") as started:
        yield started


def change(path, text, *replacements, encoding="utf-8"):
    """Positions are worked out here, apart from the plugin's and the server's mapping."""
    shown = text.removeprefix(BOM)

    def position(offset):
        lines = shown[:offset].replace("\r\n", "\n").replace("\r", "\n").split("\n")
        width = len(lines[-1].encode()) if encoding == "utf-8" else len(lines[-1].encode("utf-16-le")) // 2
        return {"line": len(lines) - 1, "character": width}

    edits = [
        {"range": {"start": position(at), "end": position(at + len(old))}, "newText": new}
        for old, new in replacements or [("old", "new")]
        for at in [shown.rindex(old)]
    ]
    return {"textDocument": {"uri": path.as_uri(), "version": 0}, "edits": edits, "text": text}


def apply(editor, *changes, first=(), save=False, encoding="utf-8"):
    params = {
        "edit": {"documentChanges": [*first, *changes]},
        "expected": [{"uri": each["textDocument"]["uri"], "text": each["text"]} for each in changes],
        "save": save,
    }
    client = {"id": 1, "offset_encoding": encoding}
    return editor.lua('return require("reox.edit").apply(...)', params, client)


def test_every_byte_outside_an_edit_is_kept(bench, editor):
    cases = {
        "crlf": (OLD.replace("\n", "\r\n"), [("old();", "a();\r\n    b();")]),
        "mixed": ("// a\r\n// b\nold();\r\n", [("old();", "a();\r\nb();\nc();")]),
        "bom": (BOM + "fn old() {}\n", [("old", "new")]),
        "no final newline": ("fn a() {}\nfn old() {}", [("old() {}", "new() {\n}")]),
        "gains a final newline": ("fn old() {}", [("}", "}\n")]),
        "last line removed": ("fn a() {}\nfn old() {}\n", [("fn old() {}\n", "")]),
        "appended": ("fn a() {}\n", [("", "\nfn b() {}\n")]),
        "blank last line": ("fn old() {}\n\n", [("old", "new")]),
        "lone cr": ("// a\rb old\nolder();\n", [("older", "newer"), ("b old", "c")]),
        "é🦀 100% a|b #1 $HOME *": ("let é = ('🦀', one, \f\u2028 two);\n", [("one", "ü"), ("two", "🦀")]),
    }
    editor.run("set nofixendofline")
    for encoding in ("utf-8", "utf-16"):
        for name, (text, replacements) in cases.items():
            path = bench.write({f"{encoding}/{name}.rs": text.encode()}) / encoding / f"{name}.rs"
            edit = change(path, text, *replacements, encoding=encoding)
            assert apply(editor, edit, save=True, encoding=encoding) == APPLIED, name
            for old, new in replacements:
                text = new.join(text.rsplit(old, 1)) if old else text + new
            assert path.read_bytes().decode() == text, name


def test_one_stale_file_keeps_the_edit_from_all_of_them(bench, editor):
    both = [change(bench.root / name, OLD) for name in ("a.rs", "b.rs")]
    editor.lua(WITH_PLUGIN)
    editor.open("a.rs")
    bench.write({"b.rs": "// Not loaded, and changed on disk.\n" + OLD})
    assert apply(editor, *both) == STALE

    bench.write({"b.rs": OLD})
    editor.press("O// Typed at version 0.<Esc>")
    assert apply(editor, *both) == STALE
    editor.press("u")
    assert editor.text() == OLD

    assert apply(editor, *both) == APPLIED
    assert editor.text() == editor.text("b.rs") == NEW
    assert bench.read("a.rs") == bench.read("b.rs") == OLD
    assert editor.message("hidden") == "reox: b.rs changed in a hidden buffer. :wall saves it."
    editor.run("silent wall")
    assert editor.lua("return vim.fn.buflisted('b.rs')")
    assert bench.read("b.rs") == NEW


def test_a_loaded_file_that_changed_on_disk_is_read_again_and_is_stale(bench, editor):
    editor.run("edit b.rs | edit a.rs")
    assert editor.text() == OLD
    for name in ("a.rs", "b.rs"):
        bench.write({name: "// From a checkout.\n" + OLD})
        os.utime(bench.root / name, (0, 0))
        assert apply(editor, change(bench.root / name, OLD)) == STALE
        assert editor.text(name) == bench.read(name)


def test_an_edit_amid_typing_is_an_undo_step_of_its_own(bench, editor):
    editor.run("edit a.rs")
    editor.press("jA // before")
    typed = OLD.replace("();", "(); // before")
    assert editor.text() == typed
    edit = change(bench.root / "a.rs", typed, ("fn one", "// Added.\nfn uno"), ("old", "newer"))
    assert apply(editor, edit) == APPLIED
    edited = "// Added.\nfn uno() {\n    newer(); // before\n}\n"
    editor.press(" and after<Esc>")
    assert editor.text() == edited.replace("before", "before and after")
    for text in (edited, typed, OLD):
        editor.press("u")
        assert editor.text() == text


def test_a_buffer_that_cannot_take_the_edit_is_named_and_nothing_changes(bench, editor):
    both = [change(bench.root / name, OLD) for name in ("a.rs", "b.rs")]
    editor.run("edit a.rs | edit b.rs")
    for option, word in (("nomodifiable", "not modifiable"), ("modifiable readonly", "read-only")):
        editor.run(f"setlocal {option}")
        assert apply(editor, *both) == REFUSED
        assert editor.message("b.rs is") == f"reox: b.rs is {word}, so no file was changed."
    editor.run("setlocal noreadonly")
    editor.press("Ounseen<Esc>")
    assert apply(editor, *both) == REFUSED
    assert "Save it first" in editor.message("b.rs has unsaved changes")
    assert (
        apply(editor, both[0], first=[{"kind": "delete", "uri": (bench.root / "b.rs").as_uri()}]) == REFUSED
    )
    assert editor.message("cannot check")
    assert editor.text("a.rs") == OLD


def test_a_new_file_is_made_only_where_there_is_none(bench, editor):
    for name, reply, text in (("new/reox.toml", APPLIED, "ignore = []\n"), ("a.rs", STALE, OLD)):
        path = bench.root / name
        create = {"kind": "create", "uri": path.as_uri()}
        assert apply(editor, change(path, "", ("", "ignore = []\n")), first=[create], save=True) == reply
        assert bench.read(name) == text


def test_a_file_that_is_open_through_a_link_is_edited_in_that_buffer(bench, editor):
    (bench.root / "link.rs").symlink_to("a.rs")
    editor.run("edit link.rs")
    assert apply(editor, change(bench.root / "a.rs", OLD)) == APPLIED
    assert editor.text() == NEW
