"""How each kind of database is connected to, so that a query can only read."""

import re
import sqlite3
from datetime import date
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import NoSuchModuleError

from workspace.errors import Refused

# Some databases run what is in a comment that begins with ! or M!.
LEADING_COMMENTS = r"(?:\s|\(|--[^\n]*\n|/\*(?!M?!)(?:(?!\*/).)*\*/)*+"
# A read-only session still allows these, and the server may be on the workspace's machine.
FILE_ACCESS = (
    r"\b(pg_read_(binary_)?file|pg_ls_dir|lo_(import|export)|dblink\w*|load_file|outfile|dumpfile"
    r"|openrowset|opendatasource|openquery)\b"
)
WRITING_WORDS = (
    r"(?<![a-z_])(insert|update|delete|merge|into|drop|alter|create|truncate|exec|execute|call"
    r"|grant|revoke|deny|commit|backup|restore|shutdown|kill|dbcc|next\s+value|nextval)\b"
)


class Session:
    """Any database with a dialect. It may have no read-only mode, so words that write are refused.

    Nothing is ever committed.
    """

    # The optional part of Orderlens that has the driver.
    extra: str | None = None
    has_read_only_mode = False

    def engine(self, url: URL) -> Engine:
        try:
            return create_engine(self._url(url), poolclass=NullPool, **self._options(url))
        except (ImportError, NoSuchModuleError) as error:
            raise Refused(self._how_to_install(url, error)) from error

    def check(self, query: str) -> None:
        if not re.match(rf"(?is){LEADING_COMMENTS}(select|with)\b", query):
            raise Refused("A source only reads, so its query must begin with SELECT or WITH.")
        if found := re.search(FILE_ACCESS, query, re.IGNORECASE):
            raise Refused(
                f"A source reads only the database's tables, so it cannot use {found[0]}."
            )
        if not self.has_read_only_mode and (found := re.search(WRITING_WORDS, query, re.I)):
            raise Refused(
                f"This database cannot be opened read-only, so the word {found[0]} may not stand "
                "anywhere in the query. If you need it as text, query a view."
            )

    def begin(self, connection: Connection, seconds: float) -> None:
        """The time limit stops the server's work, which would go on after the process has gone."""

    def is_in_utc(self, type_code: object) -> bool:
        """Whether such a column's times are UTC without saying so."""
        return False

    def day(self, day: date) -> str:
        return f"date '{day}'"

    def _url(self, url: URL) -> URL:
        return url

    def _options(self, url: URL) -> dict[str, Any]:
        return {}

    def _how_to_install(self, url: URL, error: Exception) -> str:
        if self.extra and (url.get_backend_name() == url.drivername or self.has_read_only_mode):
            return (
                "The driver for this database is not installed. In the folder with Orderlens's "
                f'source, and with its Python, run: python -m pip install ".[{self.extra}]"'
            )
        if package := getattr(error, "name", None):
            return f"The driver is not installed. Run: python -m pip install {package}"
        return (
            f"No SQLAlchemy dialect for {url.drivername} is installed. Check the start of the URL, "
            "or install the dialect's package with: python -m pip install PACKAGE"
        )


class PostgreSQL(Session):
    extra, has_read_only_mode = "postgresql", True

    def begin(self, connection: Connection, seconds: float) -> None:
        from psycopg.types.string import TextLoader

        driver: Any = connection.connection.driver_connection
        # Text is what is wanted in the end, and Python has no date for `infinity`.
        for kind in ("date", "timestamp", "timestamptz", "int2", "int4", "int8", "uuid"):
            driver.adapters.register_loader(kind, TextLoader)
        connection.exec_driver_sql(f"""
            set transaction isolation level repeatable read, read only;
            set local datestyle = 'ISO';
            set local cursor_tuple_fraction = 1;
            set local statement_timeout = {round(1000 * seconds)}""")

    def day(self, day: date) -> str:
        return f"'{day}'"

    def _url(self, url: URL) -> URL:
        # Whatever driver is named: this one refuses a streamed query of several statements.
        return url.set(drivername="postgresql+psycopg")

    def _options(self, url: URL) -> dict[str, Any]:
        return {"connect_args": {"client_encoding": "utf8", "application_name": "Orderlens"}}


class MySQL(Session):
    extra, has_read_only_mode = "mysql", True
    TIMESTAMP = 7

    def begin(self, connection: Connection, seconds: float) -> None:
        is_mariadb = getattr(connection.dialect, "is_mariadb", False)
        limit = f"max_execution_time = {round(1000 * seconds)}"
        limit = f"max_statement_time = {seconds}" if is_mariadb else limit
        # Named zones work only where an admin has loaded them into the server.
        connection.exec_driver_sql(f"set session time_zone = '+00:00', {limit}")
        connection.exec_driver_sql("set session transaction read only")
        connection.exec_driver_sql("start transaction read only")

    def is_in_utc(self, type_code: object) -> bool:
        return type_code == self.TIMESTAMP

    def day(self, day: date) -> str:
        return f"'{day}'"

    def _url(self, url: URL) -> URL:
        return url.set(drivername="mysql+pymysql")

    def _options(self, url: URL) -> dict[str, Any]:
        # These outrank the URL, whose options could allow several statements or send a local file.
        safe = {"client_flag": 0, "local_infile": False, "init_command": None, "sql_mode": None}
        return {"connect_args": safe}


class SQLServer(Session):
    extra = "sqlserver"

    def day(self, day: date) -> str:
        # With dashes, some languages read the day before the month.
        return f"'{day:%Y%m%d}'"

    def _url(self, url: URL) -> URL:
        return url.set(drivername="mssql+pymssql") if url.drivername == "mssql" else url


class SQLite(Session):
    has_read_only_mode = True

    def begin(self, connection: Connection, seconds: float) -> None:
        driver: Any = connection.connection.driver_connection
        driver.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)

    def day(self, day: date) -> str:
        return f"'{day}'"

    def _options(self, url: URL) -> dict[str, Any]:
        read_only = f"{Path(str(url.database)).as_uri()}?mode=ro"
        return {"creator": lambda: sqlite3.connect(read_only, uri=True)}


def for_url(url: URL) -> Session:
    kinds: dict[str, type[Session]] = {
        "postgresql": PostgreSQL,
        "mysql": MySQL,
        "mariadb": MySQL,
        "mssql": SQLServer,
        "sqlite": SQLite,
    }
    return kinds.get(url.get_backend_name(), Session)()
