"""The commands and their flags. Each hands over to a module that does its job.

Those are imported late, so that no command waits for the modules of the others.
"""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from reox_lsp._cli import options, terminal
from reox_lsp._cli.interrupting import finish
from reox_lsp._cli.options import FindingsFormat, Format
from reox_lsp._cli.scope import Scope
from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.settings_layers import Overrides

_BAD_INPUT = 2

app = typer.Typer(
    help="Makes Rust idiomatic, and shows that it still does the same thing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def run_app() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The locale may lack a character of the source.
    try:
        app(prog_name="reox")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ReoxError, OSError) as error:
        terminal.show_error(
            error if isinstance(error, ReoxError) else ReoxError(f"{error}. Mend that and try again.")
        )
        sys.exit(_BAD_INPUT)
    except Exception as error:
        # Python's own exit code for this would read as "rejected".
        sys.excepthook(type(error), error, error.__traceback__)
        terminal.show_error(
            ReoxError("that is a fault in reox, and no verdict. Please report it with the lines above.")
        )
        sys.exit(_BAD_INPUT)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.show(f"reox {version('reox-lsp')}")
        raise typer.Exit


@app.callback()
def _before_any(
    _: Annotated[
        bool, Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


@app.command()
def scan(
    paths: options.Paths = None,
    check: Annotated[bool, Option("--check", help="Exit with 1 if there is a finding.")] = False,
    select: options.Select = None,
    ignore: options.Ignore = None,
    form: options.FindingsFormatFlag = FindingsFormat.TEXT,
    lines: options.LineRanges = None,
    packages: options.Packages = None,
    since: options.Since = None,
    shard: options.Shard = None,
    exclude: options.Exclude = None,
) -> None:
    """List unidiomatic code. Runs none of it, and no compiler."""
    from reox_lsp._cli import scan as scan_command

    flags = Overrides(flags=options.choices(select, ignore, exclude))
    scope = Scope(paths or (), lines or (), packages or (), since, shard)
    finish(scan_command.scan(scope, flags, form, check=check))


@app.command()
def fix(
    paths: options.Paths = None,
    write: Annotated[bool, Option("--write", help="Write the verified diff to the files.")] = False,
    check: Annotated[bool, Option("--check", help="Exit with 1 if there is a verified rewrite.")] = False,
    interactive: options.Interactive = False,
    patches: options.Patches = None,
    select: options.Select = None,
    ignore: options.Ignore = None,
    min_evidence: options.MinEvidence = None,
    form: options.FindingsFormatFlag = FindingsFormat.TEXT,
    lines: options.LineRanges = None,
    packages: options.Packages = None,
    since: options.Since = None,
    shard: options.Shard = None,
    exclude: options.Exclude = None,
    time_limit: options.TimeLimit = None,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    features: options.Features = None,
    all_features: options.AllFeatures = False,
    no_default_features: options.NoDefaultFeatures = False,
    target: options.Target = None,
    build_command: options.BuildCommand = None,
    test_command: options.TestCommand = None,
    run_command: options.RunCommand = None,
    run_expect: options.RunExpect = None,
    run_timeout: options.RunTimeout = None,
    no_sandbox: options.NoSandbox = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    goal: options.GoalWords = None,
    document: options.Document = False,
    retry: options.Retry = False,
    budget_tokens: options.BudgetTokens = None,
    budget_money: options.BudgetMoney = None,
) -> None:
    """Idiomize, and print the verified diff."""
    from reox_lsp._cli import fix as fix_command
    from reox_lsp._engine.result import Wish

    checks = build_command, test_command, run_command, run_expect, run_timeout, no_sandbox
    flags = options.overrides(
        *checks,
        budget_tokens,
        budget_money,
        min_evidence=min_evidence,
        model=model,
        base_url=base_url,
        cargo=options.cargo(features, all_features, no_default_features, target),
        **options.choices(select, ignore, exclude),
    )
    scope = Scope(paths or (), lines or (), packages or (), since, shard)
    manner = fix_command.Manner(form, write, check, interactive, patches, time_limit, no_cache, jobs, cluster)
    mend = " The same command goes on from what was verified." * (goal is None and not no_cache)
    finish(fix_command.fix(scope, flags, Wish(goal, document, retry), manner), mend)


@app.command()
def verify(
    path: options.OnePath = Path(),
    patch: Annotated[
        Path | None,
        Option(metavar="FILE", help="A unified diff against the workspace root; - for standard input."),
    ] = None,
    since: Annotated[
        str | None, Option(metavar="REV", help="Judge the work tree against this git revision.")
    ] = None,
    min_evidence: options.MinEvidence = None,
    form: options.FormatFlag = Format.TEXT,
    features: options.Features = None,
    all_features: options.AllFeatures = False,
    no_default_features: options.NoDefaultFeatures = False,
    target: options.Target = None,
    build_command: options.BuildCommand = None,
    test_command: options.TestCommand = None,
    run_command: options.RunCommand = None,
    run_expect: options.RunExpect = None,
    run_timeout: options.RunTimeout = None,
    no_sandbox: options.NoSandbox = False,
) -> None:
    """Judge a change that anyone made. Exits with 0 if verified, 1 if rejected, 3 if unverified."""
    from reox_lsp._cli import verify as verify_command

    checks = build_command, test_command, run_command, run_expect, run_timeout, no_sandbox
    cargo = options.cargo(features, all_features, no_default_features, target)
    flags = options.overrides(*checks, min_evidence=min_evidence, cargo=cargo)
    finish(verify_command.verify(path, patch, since, flags, form))


@app.command()
def apply(
    run: Annotated[
        str | None,
        Argument(metavar="RUN", help="A run of `reox log`.", show_default="the last `reox fix` here"),
    ] = None,
    form: options.FormatFlag = Format.TEXT,
) -> None:
    """Write exactly the diff that a run showed."""
    from reox_lsp._cli import upkeep

    upkeep.apply(run, form)


@app.command()
def undo(form: options.FormatFlag = Format.TEXT) -> None:
    """Take the last write back."""
    from reox_lsp._cli import upkeep

    upkeep.undo(form)


@app.command()
def init(path: options.OnePath = Path(), form: options.FormatFlag = Format.TEXT) -> None:
    """Write a commented reox.toml for this workspace."""
    from reox_lsp._cli import upkeep

    upkeep.init(path, form)


@app.command()
def doctor(
    path: options.OnePath = Path(),
    form: options.FormatFlag = Format.TEXT,
    features: options.Features = None,
    all_features: options.AllFeatures = False,
    no_default_features: options.NoDefaultFeatures = False,
    target: options.Target = None,
    build_command: options.BuildCommand = None,
    test_command: options.TestCommand = None,
    run_command: options.RunCommand = None,
    run_expect: options.RunExpect = None,
    run_timeout: options.RunTimeout = None,
    no_sandbox: options.NoSandbox = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Check the tools and settings on the untouched code. What fails is tried without the sandbox too."""
    from reox_lsp._cli import doctor as doctor_command

    checks = build_command, test_command, run_command, run_expect, run_timeout, no_sandbox
    cargo = options.cargo(features, all_features, no_default_features, target)
    flags = options.overrides(*checks, model=model, base_url=base_url, cargo=cargo)
    finish(doctor_command.doctor(path, flags, form))


@app.command()
def log(
    run: Annotated[str | None, Argument(metavar="RUN", help="A run to show, or `last`.")] = None,
    attempt: Annotated[int | None, Argument(metavar="ATTEMPT", help="One attempt to show in full.")] = None,
    request: Annotated[
        int | None, Option(metavar="N", help="One request to a model, with its reply.")
    ] = None,
    everywhere: Annotated[bool, Option("--all", help="List the runs of every workspace.")] = False,
    form: options.FormatFlag = Format.TEXT,
) -> None:
    """Show past runs, their attempts, and why each was turned down."""
    from reox_lsp._cli import log as log_command

    log_command.log(run, attempt, form, everywhere=everywhere, request=request)


@app.command()
def report(
    run: Annotated[str, Argument(metavar="RUN", help="A run, or `last`.")] = "last",
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="Where it goes; - for standard output.")
    ] = Path("reox-report.html"),
    form: options.FormatFlag = Format.TEXT,
) -> None:
    """Write one self-contained HTML page about a run."""
    from reox_lsp._cli import report as report_command

    report_command.report(run, output, form)


@app.command()
def rules(
    name: Annotated[str | None, Argument(metavar="NAME", help="A rule to explain.")] = None,
    form: options.FormatFlag = Format.TEXT,
) -> None:
    """Show the manual of the built-in rules, and of your own."""
    from reox_lsp._cli import rules as rules_command

    rules_command.rules(name, form)


@app.command()
def clean(form: options.FormatFlag = Format.TEXT) -> None:
    """Delete the private copies and their builds. The journal stays."""
    from reox_lsp._cli import upkeep

    upkeep.clean(form)


@app.command()
def serve(_: Annotated[bool, Option("--stdio", help="The only transport, and the default.")] = False) -> None:
    """Run the language server."""
    from reox_lsp._lsp.stdio import serve as serve_on_stdio

    serve_on_stdio()
