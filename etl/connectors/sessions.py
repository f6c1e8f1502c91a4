"""How each kind of database is connected to, so that a query can only read."""

import os
import sqlite3
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.exc import NoSuchModuleError

from etl.connectors import query_check, tls
from workspace import extras
from workspace.errors import Refused


class Session:
    """The way to connect to any database that has a dialect.

    Such a one may have no read-only mode, so words that write are refused. Nothing is ever
    committed.
    """

    # As the form for a new source offers it.
    label: str
    # The optional part of Orderlens that has the driver.
    extra: str | None = None
    has_read_only_mode = False

    def engine(self, url: URL) -> Engine:
        try:
            return create_engine(self._url(url), poolclass=NullPool, **self._options(url))
        except (ImportError, NoSuchModuleError) as error:
            raise Refused(self._how_to_install(url, error)) from error

    def encrypted(self, url: URL, choice: tls.Choice, folder: Path) -> URL:
        """Translates the choice of encryption for the driver. It may write files to the folder."""
        return url

    def check(self, query: str) -> None:
        query_check.check(query, self.has_read_only_mode)

    def begin(self, connection: Connection, seconds: float) -> None:
        """Makes the session read-only and limits its time, where the database can.

        The time limit stops the server's work, which would go on after the process has gone.
        """

    def cancel(self, connection: Connection) -> None:
        """Stops the running query from another thread, where dropping the connection does not."""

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
            advice = extras.how_to_install(self.extra)
            return f"The driver for this database is not installed. {advice}"
        if package := getattr(error, "name", None):
            return f"The driver is not installed. Run: python -m pip install {package}"
        return (
            f"No SQLAlchemy dialect for {url.drivername} is installed. Check the start of the URL, "
            "or install the dialect's package with: python -m pip install PACKAGE"
        )


class PostgreSQL(Session):
    label, extra, has_read_only_mode = "PostgreSQL", "postgresql", True

    def encrypted(self, url: URL, choice: tls.Choice, folder: Path) -> URL:
        # Whoever has named an authority for psql has named it for Orderlens too.
        psql_files = ("~/.postgresql/root.crt", "~/AppData/Roaming/postgresql/root.crt")
        has_own = "PGSSLROOTCERT" in os.environ or any(
            Path(each).expanduser().exists() for each in psql_files
        )
        if choice.verifies and (choice.authority or not has_own):
            choice = tls.Choice(choice.mode, str(tls.write_authorities(choice.authority, folder)))
        return tls.with_choice(url, choice)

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
        # From version 14 on Linux, the server can notice a process that died before it cancelled.
        connection.exec_driver_sql("""
            select set_config(name, '1s', true) from pg_settings
            where name = 'client_connection_check_interval' and version() like '%linux%'""")

    def cancel(self, connection: Connection) -> None:
        driver: Any = connection.connection.driver_connection
        driver.cancel_safe()

    def day(self, day: date) -> str:
        return f"'{day}'"

    def _url(self, url: URL) -> URL:
        # Whatever driver is named: this one refuses a streamed query of several statements.
        return url.set(drivername="postgresql+psycopg")

    def _options(self, url: URL) -> dict[str, Any]:
        return {"connect_args": {"client_encoding": "utf8", "application_name": "Orderlens"}}


class MySQL(Session):
    label, extra, has_read_only_mode = "MySQL or MariaDB", "mysql", True
    TIMESTAMP = 7

    def encrypted(self, url: URL, choice: tls.Choice, folder: Path) -> URL:
        # Beside ssl_verify_cert or ssl_verify_identity, SQLAlchemy would lose the authority.
        options = {}
        if choice.verifies:
            options["ssl_ca"] = str(tls.write_authorities(choice.authority, folder))
        if choice.verifies or choice.mode == "require":
            # With either value, PyMySQL insists on encryption.
            options["ssl_check_hostname"] = str(choice.mode == "verify-full")
        if choice.mode == "disable":
            options["ssl_disabled"] = "true"
        return url.update_query_dict(options)

    def begin(self, connection: Connection, seconds: float) -> None:
        is_mariadb = getattr(connection.dialect, "is_mariadb", False)
        limit = f"max_execution_time = {round(1000 * seconds)}"
        limit = f"max_statement_time = {seconds}" if is_mariadb else limit
        # Named zones work only where an admin has loaded them into the server.
        connection.exec_driver_sql(f"set session time_zone = '+00:00', {limit}")
        connection.exec_driver_sql("set session transaction read only")
        connection.exec_driver_sql("start transaction read only")

    def cancel(self, connection: Connection) -> None:
        driver: Any = connection.connection.driver_connection

        # The file of authorities went with the refresh's folder, if another command has cleared up.
        @event.listens_for(connection.engine, "do_connect")
        def trust_the_same(_dialect: Any, _record: Any, _arguments: Any, options: Any) -> None:
            if "ssl" in options:
                options["ssl"] = driver.ctx

        # Any user may end their own queries.
        connection.engine.connect().exec_driver_sql(f"kill query {driver.thread_id()}")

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
    label, extra = "SQL Server", "sqlserver"

    def encrypted(self, url: URL, choice: tls.Choice, folder: Path) -> URL:
        if choice.mode is None:
            return url
        levels = {"disable": "off", "allow": "request", "prefer": "request"}
        level = levels.get(choice.mode, "require")
        # pymssql takes an authority only from FreeTDS's settings, and older releases the level too.
        own = Path(os.environ.get("FREETDSCONF", ""))
        lines = [own.read_text() if own.is_file() else "", "[global]", f"encryption = {level}"]
        if choice.verifies:
            lines.append(f"ca file = {tls.write_authorities(choice.authority, folder)}")
            lines.append(f"check certificate hostname = {choice.mode == 'verify-full'}")
        (folder / "freetds.conf").write_text("\n".join(lines) + "\n")
        os.environ["FREETDSCONF"] = str(folder / "freetds.conf")
        return url.update_query_dict({"encryption": level})

    def check(self, query: str) -> None:
        super().check(query_check.t_sql_code(query))

    def day(self, day: date) -> str:
        # With dashes, some languages read the day before the month.
        return f"'{day:%Y%m%d}'"

    def _url(self, url: URL) -> URL:
        return url.set(drivername="mssql+pymssql") if url.drivername == "mssql" else url


class SQLite(Session):
    label, has_read_only_mode = "SQLite", True

    def begin(self, connection: Connection, seconds: float) -> None:
        driver: Any = connection.connection.driver_connection
        driver.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)

    def day(self, day: date) -> str:
        return f"'{day}'"

    def _options(self, url: URL) -> dict[str, Any]:
        # With its slashes escaped too, as SQLite refuses the host in a Windows share's file URI.
        read_only = f"file:{quote(str(url.database), safe='')}?mode=ro"
        return {"creator": lambda: sqlite3.connect(read_only, uri=True)}


# By the name that a URL begins with.
KINDS: dict[str, type[Session]] = {
    "postgresql": PostgreSQL,
    "mysql": MySQL,
    "mssql": SQLServer,
    "sqlite": SQLite,
}


def for_url(url: URL) -> Session:
    name = url.get_backend_name()
    return KINDS.get("mysql" if name in tls.MYSQL else name, Session)()
