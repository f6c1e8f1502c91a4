"""Real databases for sources to pull from. `.ci/databases` starts the servers."""

import os
import socket
import uuid
from contextlib import contextmanager, suppress
from threading import Thread

import pytest
from sqlalchemy import URL, NullPool, create_engine, make_url

from etl.progress import unseen
from etl.store import saved_sources
from etl.sync import refreshing

KINDS = ("sqlite", "postgresql", "mariadb")
on_servers = pytest.mark.parametrize("database", KINDS[1:], indirect=True)
on_sqlite = pytest.mark.parametrize("database", KINDS[:1], indirect=True)
on_postgresql = pytest.mark.parametrize("database", ["postgresql"], indirect=True)
# It has the signs that break a URL.
SECRET = "zq9@/x#?kW-secret"


class Database:
    def __init__(self, kind, workspace, admin_url, url):
        self.kind, self.workspace, self.url = kind, workspace, url
        self.engine = create_engine(admin_url, poolclass=NullPool, isolation_level="AUTOCOMMIT")

    def run(self, statements):
        """Returns the rows of the last."""
        with self.engine.connect().execution_options(no_parameters=True) as connection:
            for statement in statements.split(";"):
                result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

    def try_source(self, query, *options, name="wms", url=None, password=SECRET):
        path = self.workspace.file(query, "query.sql")
        given = ["--url", url or self.url, "--query-file", path, "--password-stdin", *options]
        return self.workspace.run("source", "add", name, *given, given=password)

    def source(self, query, *options, **how):
        done = self.try_source(query, *options, **how)
        assert done.returncode == 0, done.stderr
        return done

    def pull(self):
        """Without a build. Returns how many rows were fetched and stored."""
        sync_state = self.sync_state_after_pull()
        assert sync_state.failure is None, str(sync_state.failure)
        return sync_state.rows, sync_state.stored_rows

    def sync_state_after_pull(self, name="wms"):
        home = self.workspace.home
        with refreshing.fetched(home, unseen) as pulls, home.data_lock:
            refreshing.store(home, pulls, unseen)
        return saved_sources.sync_states(home)[name]


@contextmanager
def made(kind, workspace):
    """An empty database. Its source's user may write, so that only Orderlens prevents that."""
    if kind == "sqlite":
        url = URL.create("sqlite", database=str(workspace.folder / "wms.db"))
        yield Database(kind, workspace, url, url.render_as_string())
        return
    variable = f"ORDERLENS_TEST_{kind.upper()}"
    if variable not in os.environ:
        pytest.skip(f"there is no {kind} server: run the tests through .ci/databases")
    admin, name = make_url(os.environ[variable]), f"t{uuid.uuid4().hex[:12]}"
    server = Database(kind, workspace, admin, None)
    if kind == "postgresql":
        server.run(f"create user {name} superuser password '{SECRET}'; create database {name}")
    else:
        server.run(f"""create database {name}; create user {name} identified by '{SECRET}';
            grant all on *.* to {name}""")
    url = f"{kind}://{name}@{admin.host}:{admin.port}/{name}"
    yield Database(kind, workspace, admin.set(database=name), url)


@contextmanager
def relay(database, most_bytes, hangs=False):
    """The URL of a way to the database that breaks, or hangs, after so much of its answer."""
    url = make_url(database.url)

    def pass_on(source, target, left):
        with suppress(OSError):
            while left > 0 and (data := source.recv(min(left, 65536))):
                target.sendall(data)
                left -= len(data)
            if not hangs:
                target.shutdown(socket.SHUT_RDWR)

    def accept():
        with suppress(OSError):
            while True:
                near, far = listener.accept()[0], socket.create_connection((url.host, url.port))
                opened.extend([near, far])
                Thread(target=pass_on, args=(near, far, 10**9), daemon=True).start()
                Thread(target=pass_on, args=(far, near, most_bytes), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        opened = [listener]
        Thread(target=accept, daemon=True).start()
        yield url.set(port=listener.getsockname()[1]).render_as_string()
        for each in opened:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
