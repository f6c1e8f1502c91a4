"""A failure in the words of the command line: its facts, and the options that would mend it."""

import re
import shlex

from etl.inbox import state as inbox_state
from etl.intake.words import MEANINGS
from etl.problems import Action, FileWarning, Problem, Proposal, Question, Remedy, problem_of
from etl.store.records import OWN_OPTIONS
from warehouse.builds import CheckResult
from warehouse.catalogue.datasets import DATASETS
from workspace.home import Workspace

ACTIONS = {
    Action.MAP: "add --map {field}=COLUMN",
    Action.UNMAP: "add --map {field}= to go without that field",
    Action.SET: "add --set {field}=VALUE to give one value for all rows",
    Action.KEEP: 'add --keep "{field}"',
    Action.SUM_ONCE: 'add --sum-per "{field}=order"',
    Action.SUM_ROWS: 'add --sum-per "{field}=row"',
    Action.FILL_DOWN: 'add --fill-down "{field}"',
    Action.SCALE_CENTS: "add --scale {field}=0.01, and add the earlier files again with it",
    Action.SPLIT: "add the file once for each {field}, with --only COLUMN=VALUE",
    Action.EXPLAIN_WORD: "add --word {field}:WORD=VALUE",
    Action.CHOOSE_DATASET: f"choose a dataset with --as ({', '.join(DATASETS)})",
    Action.NAME_ENCODING: "name the encoding that it was saved in with --encoding",
    Action.SKIP_BAD_ROWS: "correct the file, or add --skip-bad-rows to store the rest",
    Action.SET_TIME_ZONE: (
        'put your zone in the workspace\'s orderlens.toml, as in time_zone = "Europe/Berlin"'
    ),
}


def of(error: BaseException) -> str:
    return problem(problem_of(error))


def check_result(result: CheckResult, workspace: Workspace) -> str:
    if result.check != inbox_state.CHECK:
        return result.message
    waiting = [
        f"{file.file}: {problem(file.problem)}"
        for file in inbox_state.waiting(workspace)
        if file.problem
    ]
    advice = "Mend each, add it by hand with the options below, or open it on the Data page."
    return "\n".join([f"{result.message} {advice}", *waiting])


def warning(found: FileWarning) -> str:
    return " ".join([str(found), *map(_remedy, found.remedies)])


def problem(found: Problem) -> str:
    lines = [str(found)]
    if found.question:
        lines += _question(found.question)
    return "\n".join([*lines, *proposal(found.proposal), *map(_remedy, found.remedies)])


def proposal(found: Proposal | None) -> list[str]:
    """Lists close matches as options to paste."""
    if found is None:
        return []
    plain = [
        _map(field, columns)
        for field, columns in found.mapping.items()
        if field not in found.promise_of
    ]
    lines = [
        "These columns are close matches, and are not used unless you add their options:",
        f"  {' '.join([f'--as {found.dataset}', *plain])}",
    ]
    for field, promise in found.promise_of.items():
        columns = found.mapping[field]
        lines.append(
            f"  {_map(field, columns)} if that is what happened, or {_map(promise, columns)} if it "
            "was planned"
        )
    return lines


def answer(question: Question, choice: str) -> str:
    return f"--answer {question.name}={_quoted(choice)}"


def _map(field: str, columns: list[str]) -> str:
    return " ".join(f"--map {field}={_quoted(column)}" for column in columns)


def _quoted(text: str) -> str:
    """Quotes a text for the shell, in the double quotes that Windows understands too if it can."""
    if re.fullmatch(r"[\w.:/-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'


def open_question(source: str, question: Question) -> str:
    """A question about some of a source's orders, with the command for each answer."""
    command = f"orderlens source answer {shlex.quote(source)}"
    choices = [
        f"  {command} {shlex.quote(f'{question.name}={choice}')}: {effect}"
        for choice, effect in question.choices.items()
    ]
    return "\n".join([f"{question.facts} {question.title}", *choices])


def _remedy(remedy: Remedy) -> str:
    return remedy.sentence(ACTIONS[remedy.action].format(field=remedy.field))


def _question(question: Question) -> list[str]:
    lines = [f"{question.title} Nothing is stored until you add one of these:"]
    if question.words:
        lines += _words(question)
    for choice, effect in question.choices.items():
        option = answer(question, choice)
        if question.name in OWN_OPTIONS:
            option += f" (or --{question.name.replace('_', '-')} {choice})"
        lines.append(f"  {option}: {effect}")
    return lines


def _words(question: Question) -> list[str]:
    """Lists each code with its sums, and with its meaning or the options that give it one."""
    lines = ["  A meaning for each code that has none:"]
    for code in question.words:
        options = [
            "--word " + shlex.quote(f"{question.field}:{code.word}={meaning}")
            for meaning in MEANINGS[question.field]
        ]
        lines.append(f"    {code.word} ({code.sums}): {code.meaning or ' or '.join(options)}")
    return lines
