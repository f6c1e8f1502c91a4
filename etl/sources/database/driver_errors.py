"""Turns what a driver raises into a sentence, without the password."""

import re

from workspace import passwords

LONGEST_QUOTE = 300
WRONG_LOGIN = "(?i)password|access denied|login failed|authentication"
# pymssql puts this before each of its messages, and on the same line as the server's.
DB_LIB_HEADING = r"DB-Lib error message \d+, severity \d+:"


def not_connected(error: Exception, password: str | None) -> str:
    said = quoted(error, password)
    if re.search(WRONG_LOGIN, said):
        return f"The database refused this user or password. {said}"
    return f"The database cannot be reached. {said}"


def quoted(error: Exception, password: str | None) -> str:
    text = re.sub(DB_LIB_HEADING, "\n", passwords.without(password, _text(error)))
    first_line = text.strip().partition("\n")[0]
    return f"Its driver says: {first_line[:LONGEST_QUOTE].rstrip('. ')}."


def _text(error: Exception) -> str:
    cause = getattr(error, "orig", None) or error
    said: object = cause.args or cause
    # Several drivers give a number and a text. pymssql may nest that pair, and gives bytes.
    while isinstance(said, tuple) and said:
        said = said[-1]
    return said.decode(errors="replace") if isinstance(said, bytes) else str(said)
