"""Refuses a mapping that is incomplete, or that gives a field more than it can take."""

from etl.intake import scales, split_times
from etl.intake.stages import Mapped
from etl.problems import Action, Remedy, refusal
from etl.store.records import ImportConfig
from warehouse.catalogue.datasets import WITH_SEVERAL_COLUMNS
from workspace.errors import Refused


def check(mapped: Mapped, asked: ImportConfig, header: list[str]) -> None:
    import_config, target = mapped.import_config, mapped.dataset
    for name, columns in import_config.mapping.items():
        most = split_times.MOST_COLUMNS if target.fields[name].kind.is_time else 1
        if len(columns) > most and name not in WITH_SEVERAL_COLUMNS:
            raise Refused(
                f"{name} takes one column. Only a date can take more: a date and a time, or a "
                "year, a month, a day and a time."
            )
    scales.check(asked, target, import_config)
    filled = import_config.mapping.keys() | import_config.constants.keys()
    if missing := target.missing(filled):
        name = missing[0]
        remedies = [Remedy(Action.MAP, name, "if one of them holds it")]
        if name not in target.required_columns:
            remedies.append(Remedy(Action.SET, name, "if none does"))
        raise refusal(
            f"As {target.label.lower()}, the file needs its {target.fields[name].label.lower()}. "
            f"The columns are: {', '.join(header)}.",
            *remedies,
            Remedy(Action.CHOOSE_DATASET, case="if the file holds something else"),
        )
    if unset := mapped.still_to_set(asked):
        raise refusal(
            f"Last time, {unset[0]} was set by hand for a file like this, and that is never "
            "assumed.",
            Remedy(Action.SET, unset[0]),
            Remedy(Action.UNMAP, unset[0], "if it has none"),
        )
