"""When the tasks of a refresh run."""

from threading import Event, Semaphore
from unittest.mock import patch

import pytest

from etl.build import steps, tasks
from etl.build.refresh import refresh
from etl.build.steps import Step
from warehouse import builds, sql
from warehouse.sql_files import Model

ORDER = "order_id,order_date,discount_code\nA,2026-03-02,X"


def test_a_partition_waits_for_its_own_rows_and_a_global_model_for_all():
    texts = {
        "first": "-- model: per order, stored\nfrom src_orders",
        "second": "-- model: per order, stored\nfrom first",
        "total": "-- model: global, stored\nfrom second",
    }
    graph = steps.graph({name: Model(name, "orders", text) for name, text in texts.items()}, 2)
    assert graph[Step("second", 1)] == [Step("first", 1)]
    assert graph[Step("second", None)] == [Step("second", 0), Step("second", 1)]
    assert graph[Step("total", None)] == [Step("second", None)]


def test_a_slow_task_holds_up_only_what_reads_it_and_global_ones_take_turns(workspace):
    workspace.add(ORDER)
    sql.connect().execute("set threads = 2")
    write, has_judged, turn = tasks.write, Event(), Semaphore()

    def watched(task, zone, drafts):
        if task.name.startswith("int_order_verdicts-"):
            has_judged.set()
        # The codes come many levels before the verdicts, which do not read them.
        if task.name.startswith("int_order_codes-"):
            assert has_judged.wait(120)
        if task.is_of_partition:
            return write(task, zone, drafts)
        assert turn.acquire(blocking=False)
        try:
            return write(task, zone, drafts)
        finally:
            turn.release()

    with patch.object(tasks, "write", watched):
        assert "int_order_codes" in workspace.refresh().files


def test_progress_only_rises(workspace):
    workspace.add(ORDER)
    shares = []
    refresh(workspace.home, progress=lambda _step, share: shares.append(share))
    assert shares == sorted(shares)
    assert 0 <= shares[0] < 0.5 < shares[-1] <= 1


def test_an_interrupted_refresh_publishes_nothing_and_leaves_no_draft(workspace):
    def interrupt(_step, share):
        if share > 0.5:
            raise KeyboardInterrupt

    workspace.add(ORDER)
    with pytest.raises(KeyboardInterrupt):
        refresh(workspace.home, progress=interrupt)
    assert builds.current(workspace.home) is None
    assert list(workspace.home.folder("tmp").iterdir()) == []
