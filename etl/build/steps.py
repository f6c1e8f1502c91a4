"""The steps of a build, and which must wait for which."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from warehouse.sql_files import CHECKSUM, Model


class Step(NamedTuple):
    """Makes a model ready to be read: within one partition, or with None as a whole."""

    model: str
    partition: int | None


def stands_for(read: str, reader: Model, tables: Container[str]) -> str:
    """Names the table that tells a reader whether what it reads has changed."""
    checksum = CHECKSUM + read
    return checksum if checksum in tables and checksum != reader.name else read


def graph(models: Mapping[str, Model], partitions: int) -> dict[Step, list[Step]]:
    """Gives each step those that it waits for."""
    # A view is worked out from what its reader sees, so each partition has its own.
    partitioned = {
        name for name, model in models.items() if model.is_in_partitions or model.is_view
    }
    steps = {}
    for name, model in models.items():
        reads = [name for read in model.reads for name in {read, stands_for(read, model, models)}]
        reads = sorted(models.keys() & reads)
        needs = [Step(need, None) for need in model.needs if need in models]
        own = [Step(name, partition) for partition in range(partitions) if name in partitioned]
        for step in own:
            steps[step] = needs + [
                Step(read, step.partition if read in partitioned else None) for read in reads
            ]
        is_union = model.is_in_partitions and not model.is_view
        steps[Step(name, None)] = own if is_union else needs + [Step(read, None) for read in reads]
    return steps
