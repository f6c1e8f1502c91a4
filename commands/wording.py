"""A failure in the words of the command line: its facts, and the options that would mend it."""

from etl import failures
from etl.problems import Action, FileRefused, Question, Remedy
from etl.store.records import OWN_OPTIONS
from warehouse.catalogue.datasets import DATASETS

ACTIONS = {
    Action.MAP: "add --map {field}=COLUMN",
    Action.UNMAP: "add --map {field}= to go without that field",
    Action.SET: "add --set {field}=VALUE to give one value for all rows",
    Action.CHOOSE_DATASET: f"choose a dataset with --as ({', '.join(DATASETS)})",
    Action.NAME_ENCODING: "name its encoding with --encoding",
    Action.SKIP_BAD_ROWS: "correct the file, or add --skip-bad-rows to store the rest",
    Action.SET_TIME_ZONE: (
        'put your zone in the workspace\'s orderlens.toml, as in time_zone = "Europe/Berlin"'
    ),
}


def of(error: BaseException) -> str:
    lines = [failures.in_words(error)]
    if isinstance(error, FileRefused):
        if error.problem.question:
            lines += _question(error.problem.question)
        lines += map(_remedy, error.problem.remedies)
    return "\n".join(lines)


def _remedy(remedy: Remedy) -> str:
    return remedy.sentence(ACTIONS[remedy.action].format(field=remedy.field))


def _question(question: Question) -> list[str]:
    lines = [f"{question.title} Nothing is stored until you add one of these:"]
    for choice, effect in question.choices.items():
        option = f"--answer {question.name}={choice}"
        if question.name in OWN_OPTIONS:
            option += f" (or --{question.name.replace('_', '-')} {choice})"
        lines.append(f"  {option}: {effect}")
    return lines
