"""The optional parts of Orderlens, whose packages are installed only on request."""

from importlib.util import find_spec

from workspace.errors import Refused


def require(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise Refused(f"The extra {extra} is not installed. {how_to_install(extra)}")


def how_to_install(extra: str) -> str:
    return (
        "In the folder with Orderlens's source, and with its Python, run: "
        f'python -m pip install ".[{extra}]"'
    )
