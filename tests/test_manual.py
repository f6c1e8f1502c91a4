import os
import re
import shlex
import subprocess
import sys

import pytest
import typer.main

import cli
from docs import reference
from tests.workspaces import ROOT
from workspace.sending_settings import Digest, Mail
from workspace.service_settings import Reason, Sla, Target, Terms
from workspace.settings import Settings
from workspace.sso_settings import Sso
from workspace.stage_settings import Stages
from workspace.stock_settings import Stock

DOCS = ROOT / "docs"


def read(path):
    return path.read_text(encoding="utf-8")


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_field_model_check_and_report_is_in_the_reference():
    for name, text in reference.pages().items():
        assert read(DOCS / name) == text, "Run `python -m docs.reference`."


def test_every_command_and_option_is_in_the_manual():
    rows = read(DOCS / "commands.md").splitlines()
    for name, command in commands(typer.main.get_command(cli.app)):
        (row,) = [row for row in rows if re.match(rf"\| `{name}[ `]", row)]
        options = {
            option
            for parameter in command.params
            for option in parameter.opts
            if option.startswith("--")
        }
        assert {option for option in options if option not in row} <= {"--output"}


def test_every_option_has_help():
    lacking = [
        (name, parameter.name)
        for name, command in commands(typer.main.get_command(cli.app))
        for parameter in command.params
        if not parameter.help
    ]
    assert lacking == []


def test_every_setting_is_in_the_manual():
    names = [
        name
        for section in (Settings, Stages, Sla, Terms, Target, Reason, Stock, Sso)
        for name in section.model_fields
    ]
    sending = [name for section in (Mail, Digest) for name in section.model_fields]
    assert [name for name in sending if f"`{name}`" not in read(DOCS / "sending.md")] == []
    assert [
        name for name in names if not re.search(rf"`\[?{name}\]?`", read(DOCS / "settings.md"))
    ] == []


@pytest.mark.parametrize(
    "page",
    [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", read(page)):
        assert (page.parent / target).exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in read(page.parent / target).lower()


@pytest.mark.slow
def test_the_readmes_commands_work_from_an_installed_wheel(tmp_path):
    """Built offline, into a folder of its own, with the libraries that are already here."""
    target = tmp_path / "installed"
    install = [
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--target",
        target,
        ROOT,
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    assert not {"etl", "pages", "cli.py"} & {path.name for path in target.iterdir()}
    assert (target / "orderlens/.streamlit/config.toml").exists()

    environment = os.environ | {"PYTHONPATH": str(target), "ORDERLENS_HOME": str(tmp_path / "home")}
    lines = re.findall(r"^orderlens (.*)", read(ROOT / "README.md"), re.MULTILINE)
    for line in lines:
        subprocess.run(
            [target / "bin" / "orderlens", *shlex.split(line)],
            check=True,
            cwd=tmp_path,
            env=environment,
        )
    assert (tmp_path / "otif.xlsx").stat().st_size > 0


def test_the_readmes_make_targets_exist():
    targets = re.findall(r"^make (\w+)", read(ROOT / "README.md"), re.MULTILINE)
    assert targets == ["run", "test"]
    assert all(f"\n{target}:" in read(ROOT / "Makefile") for target in targets)


def test_the_examples_in_the_architecture_are_real_code():
    folders = ("analysis", "etl", "warehouse", "tests")
    files = [path for name in folders for path in (ROOT / name).rglob("*.*")]
    code = "".join(read(path) for path in files if path.suffix in (".py", ".sql", ".toml"))
    examples = re.findall(r"```\w+\n(.*?)\n```", read(DOCS / "architecture.md"), re.DOTALL)
    assert len(examples) >= 4
    assert [example for example in examples if example not in code] == []
