"""Writes the manual's reference pages from the code. Run `python -m docs.reference`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from etl.build.refresh import refresh
from warehouse import selection, sql_files
from warehouse.catalogue.datasets import DATASETS
from warehouse.catalogue.details import DETAILS
from warehouse.catalogue.public_models import MEANINGS
from warehouse.gateway import Gateway
from warehouse.metrics import MEASURES
from warehouse.metrics.columns import Column
from warehouse.metrics.dimensions import DIMENSIONS, PASSES_THROUGH
from warehouse.reports import REPORTS
from workspace.home import Workspace

NOTICE = "<!-- Written by `python -m docs.reference`. Change the code, then run that. -->"


def pages() -> dict[str, str]:
    with TemporaryDirectory() as folder:
        home = Workspace.open(Path(folder))
        refresh(home)
        gateway = Gateway.open(home)
        written = {
            "datasets.md": _datasets(),
            "reports.md": _reports(gateway),
            "columns.md": _columns(),
            "models.md": _models(gateway),
        }
    return {name: "\n\n".join([NOTICE, *parts]) + "\n" for name, parts in written.items()}


def _datasets() -> list[str]:
    parts = [
        "# Datasets and fields",
        "Any subset of datasets works. **Bold** fields are required. A missing `company_id`, "
        "`organization_id` or `shop_id` is `default`. [Getting data in](getting-data-in.md) "
        "says how columns are mapped to fields, and [Files over time](files-over-time.md) how "
        "later files change earlier ones.",
    ]
    meanings: dict[tuple[str, str, str], list[str]] = {}
    for dataset in DATASETS.values():
        names = [f"**`{n}`**" if n in dataset.required else f"`{n}`" for n in dataset.fields]
        parts += [
            f"## `{dataset.name}`",
            f"One row per {dataset.grain}. The key is {_names(dataset.key)}.",
            f"Fields: {', '.join(names)}.",
        ]
        for name, field in dataset.fields.items():
            meanings.setdefault((name, field.kind.value, field.meaning), []).append(dataset.name)
    uses = Counter(name for name, _, _ in meanings)
    rows = [
        (f"`{name}`" + (f" in {_names(datasets)}" if uses[name] > 1 else ""), kind, meaning)
        for (name, kind, meaning), datasets in sorted(meanings.items())
    ]
    return [*parts, "## Fields", _table(("Field", "Holds", "Meaning"), rows)]


def _reports(gateway: Gateway) -> list[str]:
    of_orders = REPORTS["otif"].groupings()
    of_lines = [name for name in REPORTS["otif"].filters() if name not in of_orders]
    of_lines.remove(PASSES_THROUGH)
    parts = [
        "# Reports",
        "The pages and `orderlens report NAME` run the same reports. [Columns](columns.md) defines "
        "every name here. `--by` takes `day`, `week` or `month` (a column `period` with its first "
        "day) and any dimension; a list is only sorted by them. `--where` takes any dimension, and "
        "the value `unknown` also selects rows that have none.",
        f"Every report on orders takes the dimensions {_names(of_orders)}. It can also be filtered "
        f"by {_names(of_lines)}, which selects the orders that have such a line, and by "
        f"`{PASSES_THROUGH}`. "
        "[Custom columns](own-columns.md) are dimensions too.",
    ]
    first_with: dict[tuple[str, ...], str] = {}
    for name, report in REPORTS.items():
        shared = of_orders if report.is_about_orders else ()
        facts = [report.description]
        facts.append(f"Dated by `{report.dated_by}`." if report.dated_by else "Takes no period.")
        if own := [each for each in report.groupings() if each not in shared]:
            facts.append(f"{'Also by' if shared else 'By'} {_names(own)}.")
        if report.durations:
            facts.append("Takes `--clock`.")
        columns = selection.run(gateway, name).columns
        same = first_with.setdefault(tuple(columns), name)
        facts.append(f"Columns: {_names(columns) if same == name else f'as in `{same}`'}.")
        parts += [f"## `{name}`", " ".join(facts)]
    return parts


def _columns() -> list[str]:
    def table(columns: Iterable[Column]) -> str:
        rows = [(f"`{each.name}`", each.label, each.unit.value, each.meaning) for each in columns]
        return _table(("Name", "On a page", "Holds", "Meaning"), rows)

    return [
        "# Columns",
        "What the columns of the [reports](reports.md) mean. One that is not here is a field, "
        "shown as [Datasets and fields](datasets.md) describes it. [Metrics](metrics.md) and "
        "[Stock](stock.md) give the rules behind them.",
        *("## Dimensions", table(DIMENSIONS.values())),
        *("## Measures", table(MEASURES.values())),
        *("## Other columns", table(DETAILS.values())),
    ]


def _models(gateway: Gateway) -> list[str]:
    models, public = sql_files.models(), sql_files.exported_models()
    parts = [
        "# Models and checks",
        "`orderlens export MODEL` prints any of the models that have a heading here. They "
        "are also the tables of the [DuckDB file](other-tools.md#a-duckdb-file).",
    ]
    for name in public:
        parts += [
            f"## `{name}`",
            sql_files.description(models[name].text),
            f"Columns: {_names(gateway.model(name).columns)}.",
        ]
        if name in MEANINGS:
            meanings = [(f"`{column}`", text) for column, text in MEANINGS[name].items()]
            parts.append(_table(("Column", "Meaning here"), meanings))
    checks = [
        (f"`{name}`", check.severity, check.message) for name, check in sql_files.checks().items()
    ]
    return [
        *parts,
        "## Checks",
        "An error stops the refresh, and the last figures stay. `orderlens checks` also lists "
        "the warnings `inbox`, with the inbox's files that were left alone, `sources`, with the "
        "sources that fail, `orders_not_in_source`, `source_questions`, `source_fetched_whole`, "
        "`digests`, and `import_notes`, "
        "with what imports noticed.",
        _table(("Check", "Severity", "Finds"), checks),
    ]


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
