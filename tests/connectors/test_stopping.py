"""A refresh that is killed leaves no query running."""

import os
import signal
import subprocess
import time

import psutil
import pytest

from workspace import work_folders

# Unless `turns` is 0, it keeps the server busy for minutes, and sends nothing meanwhile.
BUSY = """select 'A' as order_id, '2026-03-02' as ship_date from knob
    where turns = 0 or 0 > (select sum(a.n + b.n + c.n + d.n) from numbers a, numbers b,
        numbers c, numbers d where a.n <= turns)"""


def wait_until(is_so):
    for _ in range(600):
        if is_so():
            return
        time.sleep(0.05)
    pytest.fail("It did not happen.")


def queries_running(database):
    name = database.engine.url.database
    count = f"""select count(*) from information_schema.processlist
        where user = '{name}' and info like '%knob%'"""
    if database.kind == "postgresql":
        count = f"""select count(*) from pg_stat_activity
            where usename = '{name}' and state = 'active' and query ilike 'fetch%'"""
    return database.run(count)[0][0]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill_its_group(refresh, _reader):
    os.killpg(refresh.pid, signal.SIGKILL)


def heed_ctrl_c():
    """Tests that a shell runs in the background ignore it, and would hand that on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def press_ctrl_c(refresh, _reader):
    os.killpg(refresh.pid, signal.SIGINT)


def stop_the_service(refresh, reader):
    reader.terminate()
    refresh.terminate()


def kill_the_container(refresh, reader):
    refresh.kill()
    reader.kill()


@pytest.mark.parametrize(
    ("database", "stop"),
    [
        *[("mariadb", stop) for stop in (kill_its_group, press_ctrl_c, stop_the_service)],
        *[("postgresql", stop) for stop in (kill_its_group, kill_the_container)],
    ],
    indirect=["database"],
)
def test_the_query_ends_with_the_refresh(database, workspace, stop):
    database.run(f"""create table knob (turns int); insert into knob values (0);
        create table numbers (n int);
        insert into numbers values {", ".join(f"({n})" for n in range(400))}""")
    database.source(BUSY, "--sslrootcert", os.environ["ORDERLENS_TEST_AUTHORITY"])
    database.run("update knob set turns = 400")
    command = workspace.command("refresh")
    with subprocess.Popen(command, start_new_session=True, preexec_fn=heed_ctrl_c) as refresh:
        wait_until(lambda: queries_running(database))
        (reader,) = psutil.Process(refresh.pid).children()
        stop(refresh, reader)
    # The next command may come before the reader has cancelled, and deletes the authority's copy.
    work_folders.delete_abandoned()
    wait_until(lambda: has_ended(reader) and not queries_running(database))
    assert len(workspace.log.imports()) == 1
