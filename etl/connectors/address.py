"""A database's URL, made fit to store and to show: its password is taken out of it."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from etl.connectors import tls
from workspace.errors import Refused
from workspace.home import Workspace

OTHER_NAMES = {"postgres": "postgresql", "sqlserver": "mssql"}
PASSWORD_OPTIONS = ("password", "passwd", "pwd")
SECRET_OPTION = r"(?i)(pwd|passwd|password|secret|token|api_?key)\w*\s*="
# No message quotes the URL, as it may hold a password in a place where none is looked for.
NOT_A_URL = "That is not a database's URL. One looks like postgresql://USER@HOST:5432/DATABASE."


@dataclass(frozen=True)
class Address:
    url: str
    password: str | None = field(default=None, repr=False)

    @classmethod
    def of(cls, typed: str, password: str | None, workspace: Workspace) -> "Address":
        """Checks a typed URL, and takes its password out of it.

        A password that is given apart outranks one in the URL.
        """
        url = _parsed(typed.strip())
        options = [name for name in url.query if name.lower() in PASSWORD_OPTIONS]
        password = password or url.password or (str(url.query[options[0]]) if options else None)
        system, plus, driver = url.drivername.lower().partition("+")
        bare = URL.create(
            f"{OTHER_NAMES.get(system, system)}{plus}{driver}",
            url.username,
            None,
            url.host,
            url.port,
            url.database,
            url.difference_update_query(options).query,
        )
        if any(re.search(SECRET_OPTION, f"{name}={value}") for name, value in bare.query.items()):
            raise Refused(
                "An option in the URL holds a secret, which would show wherever the URL does. "
                "Name the server and the user in the URL itself, and give the password apart."
            )
        if bare.get_backend_name() == "sqlite":
            bare, password = _sqlite_file(bare), None
        bare = _with_lasting_tls(bare)
        refuse_own_files(bare, workspace)
        return cls(bare.render_as_string(), password)

    def is_of_same_login(self, url: str) -> bool:
        """Whether a URL has the same server and user.

        A saved password goes only where it went before.
        """
        return place(self.url).set(database="") == place(url).set(database="")


def place(url: str) -> URL:
    """Gives the server, user and database that a URL leads to, however it is encrypted."""
    return tls.without_choice(make_url(url))


def with_options(typed: str, **options: str | None) -> str:
    """Adds the options that have a value to a URL, in place of any of the same name."""
    given = {name: value for name, value in options.items() if value}
    return _parsed(typed.strip()).update_query_dict(given).render_as_string(hide_password=False)


def refuse_own_files(url: URL, workspace: Workspace) -> None:
    if url.get_backend_name() == "duckdb":
        raise Refused("A DuckDB query can read any file on this machine. Export it as Parquet.")
    for text in [url.database or "", *map(str, url.query.values())]:
        is_a_path = "/" in text or "\\" in text
        if is_a_path and Path(text).expanduser().resolve().is_relative_to(workspace.root):
            raise Refused("A source cannot read a file in the workspace. Move it elsewhere.")


def _parsed(typed: str) -> URL:
    if re.match(r"[^/]*://[^/]*:.*@.*@", typed):
        raise Refused("The password has an @, so give it apart from the URL.")
    try:
        return make_url(typed)
    except (ArgumentError, ValueError):
        raise Refused(NOT_A_URL) from None


def _with_lasting_tls(url: URL) -> URL:
    """Gives the authority's file its full path, as a refresh runs in another folder."""
    if not tls.is_managed(url):
        # ODBC passes over options that it does not know, and would check nothing.
        if url.get_backend_name() == "mssql" and {"sslmode", "sslrootcert"} & set(url.query):
            raise Refused("This driver takes no sslmode or sslrootcert. Use its own options.")
        return url
    choice = tls.chosen(url)
    if choice.authority and choice.authority != tls.SYSTEM:
        # Links are kept, as a renewed certificate may be put behind one.
        path = Path(choice.authority).expanduser().absolute()
        if not path.exists():
            raise Refused(f"There is no file {path} on the machine that runs Orderlens.")
        choice = replace(choice, authority=str(path))
    return tls.with_choice(url, choice)


def _sqlite_file(url: URL) -> URL:
    """Gives a SQLite URL its file's full path, as a refresh runs in another folder."""
    path = Path((url.database or "").removeprefix("file:")).expanduser().resolve()
    if not path.is_file():
        raise Refused(f"There is no file {path} on the machine that runs Orderlens.")
    return URL.create("sqlite", database=str(path))
