"""Turns what a driver raises into a sentence, without the password."""

import re

from etl.connectors import tls
from workspace import passwords

LONGEST_QUOTE = 300
WRONG_LOGIN = "(?i)password|access denied|login failed|authentication"
# pymssql puts this before each of its messages, and on the same line as the server's.
DB_LIB_HEADING = r"DB-Lib error message \d+, severity \d+:"
OPT_OUT = "To encrypt without checking, set sslmode to require."
# What the drivers say, and what to do about it. The first that fits is taken.
TLS_ADVICE = {
    "does not match host name|(Hostname|IP address) mismatch": (
        "The database's certificate is for another name. Give the server's name as the "
        f"certificate has it. {OPT_OUT}"
    ),
    "certificate verify failed": (
        "The database's certificate is not from a trusted authority, or has expired. If your "
        f"company or its host issued it, name that authority's file as sslrootcert. {OPT_OUT}"
    ),
    "does not support SSL|SSL is required but": (
        "The database does not offer encryption. Have TLS turned on there. On a network that "
        "you trust, you can set sslmode to disable."
    ),
    # FreeTDS gives this one error for whatever fails after the server was reached.
    "^DB-Lib error message 200(02|17)": (
        "No encrypted connection could be made. Most likely the database's certificate is not "
        "from a trusted authority, or is for another name. Name the authority's file as "
        f"sslrootcert, and give the server's name as the certificate has it. {OPT_OUT}"
    ),
}


def not_connected(error: Exception, password: str | None, choice: tls.Choice) -> str:
    said = quoted(error, password)
    if choice.verifies or choice.mode == "require":
        for sign, advice in TLS_ADVICE.items():
            if re.search(sign, _text(error)):
                return f"{advice} {said}"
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
