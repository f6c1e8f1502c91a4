"""Makes a build: the models and checks, once for each direction that has orders."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from etl import sample
from etl.build import inputs, placed_inbound
from etl.build.import_warnings import ImportWarnings
from etl.build.runner import Runner
from etl.progress import Progress
from etl.store import kept_columns
from etl.store.log import Log
from warehouse import builds, purchase_rows, sql, sql_files
from warehouse.builds import Build, CheckResult
from warehouse.sql_files import EXAMPLES, Check
from workspace.directions import Direction
from workspace.fingerprints import fingerprint_of
from workspace.settings import Settings

# All that the outbound build, which has the stock and the contracts, knows of the inbound one.
HANDED_OVER = ("int_inbound_lines", "mart_put_aways")


def made_from(log: Log, config: Settings) -> str:
    purchases = [each.version(log.workspace, log.is_sample) for each in purchase_rows.BUILT_FROM]
    return fingerprint_of(log.fingerprint(), config.for_models, purchases)


def run(log: Log, config: Settings, as_of: datetime | None, progress: Progress) -> Build:
    """Makes a build without publishing it. The caller holds the data lock."""
    with sql.workbench(config.zone) as (connection, _):
        connection.execute("set session preserve_insertion_order = false")
        builder = _Builder(connection, log, config, as_of)
        if all(record.direction is Direction.OUTBOUND for record in log.imports()):
            made = builder.build(Direction.OUTBOUND, {}, progress)
        else:
            inbound = builder.build(Direction.INBOUND, {}, _within(progress, 0, 0.3))
            handed_over = {name: inbound.files[name][0] for name in HANDED_OVER}
            made = builder.build(Direction.OUTBOUND, handed_over, _within(progress, 0.3, 1))
            made.inbound = inbound
        # What became of the orders that were placed here is known only from the stock counts.
        if placed := builder.placed_lines(made):
            made.inbound = builder.build(Direction.INBOUND, {}, _within(progress, 1, 1), placed)
        if made.inbound:
            made.check_results += [
                each.model_copy(update={"message": f"Inbound: {each.message}"})
                for each in made.inbound.check_results
            ]
        made.check_results += builder.warnings.check_results()
        return made


def _within(progress: Progress, start: float, end: float) -> Progress:
    return lambda text, share: progress(text, start + share * (end - start))


class _Builder:
    def __init__(
        self, connection: sql.Connection, log: Log, config: Settings, as_of: datetime | None
    ) -> None:
        self._connection, self._log, self._config, self._as_of = connection, log, config, as_of
        self.warnings = ImportWarnings(connection, log, config.zone)

    def placed_lines(self, outbound: Build) -> str | None:
        """SQL for the lines of the orders that were placed here, if any are to be judged."""
        if placed_inbound.MODEL in outbound.skipped:
            return None
        (file,) = outbound.files[placed_inbound.MODEL]
        rows = sql.read_parquet(builds.folder(self._log.workspace) / file)
        return rows if sql.value(self._connection, f"select exists ({rows})") else None

    def build(
        self,
        direction: Direction,
        ready: Mapping[str, str],
        progress: Progress,
        placed_lines: str | None = None,
    ) -> Build:
        """Builds one direction. `ready` has the files of the models that are built already."""
        log, config = self._log, self._config
        is_sample = log == Log.sample(log.workspace)
        in_force = sample.with_its_settings(config) if is_sample else config
        given = inputs.tables(self._connection, log, in_force, self._as_of, direction)
        given.whole |= inputs.skipped_imports(self.warnings, direction)
        if placed_lines:
            placed_inbound.add_to(given, placed_lines, log)
        checks = sql_files.checks().values()
        models = [model for model in sql_files.models().values() if model.name not in ready]
        with Runner.started(log.workspace, config.zone, given) as runner:
            for name, file in ready.items():
                runner.take_over(name, file)
            runner.run([*models, *(each.model for each in checks)], progress)
        imports = [
            record
            for record in log.imports()
            if record.direction is direction or record.dataset in inputs.SHARED_LISTS
        ]
        return Build(
            version=sql_files.version(),
            direction=direction,
            built_at=datetime.now(UTC),
            zone=config.zone,
            working_time=config.working_time,
            now=runner.row("from mart_now")[0],
            is_as_of=self._as_of is not None,
            is_sample=is_sample,
            made_from=made_from(log, config),
            files=runner.files,
            skipped=runner.skipped,
            columns_key=runner.columns_key,
            partition_days=[
                runner.row("from int_partition_days", partition)[0]
                for partition in runner.partitions
            ],
            kept=kept_columns.of(imports, config),
            check_results=_check_results(runner, checks),
        )


def _check_results(runner: Runner, checks: Iterable[Check]) -> list[CheckResult]:
    ran = [check for check in checks if check.model.name in runner.files]
    summed = sql.listed(
        f"""(select (sum(found), list_sort(list_distinct(flatten(list(examples))))[:{EXAMPLES}])
        from {check.model.name})"""
        for check in ran
    )
    found = zip(ran, runner.row(f"select {summed}"), strict=True)
    return [_result(check, rows, examples) for check, (rows, examples) in found if rows]


def _result(check: Check, rows: int, examples: list[str] | None) -> CheckResult:
    message = f"{check.message}."
    if examples:
        message += f" For example: {', '.join(examples)}."
    return CheckResult(check=check.name, severity=check.severity, rows=rows, message=message)
