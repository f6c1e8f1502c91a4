"""Starts the command line of an installed Orderlens.

A wheel keeps the source in one folder, `orderlens`, so that names such as `pages` and `etl` do not
land in site-packages. That folder goes first on the path, as a checkout's root would.
"""

import sys
from pathlib import Path


def main() -> None:
    here = Path(__file__).resolve().parent
    installed = here / "orderlens"
    sys.path.insert(0, str(installed if installed.is_dir() else here))
    import cli

    cli.main()
