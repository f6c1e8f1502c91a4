"""Refuses a query that could write or read the server's files."""

import re

from workspace.errors import Refused

# Some databases run what is in a comment that begins with ! or M!.
LEADING_COMMENTS = r"(?:[\s(;]|--[^\n]*\n|/\*(?!M?!)(?:(?!\*/).)*\*/)*+"
# A read-only session still allows these, and the server may be on the workspace's machine.
FILE_ACCESS = (
    r"\b(pg_read_(binary_)?file|pg_ls_dir|lo_(import|export)|dblink\w*|load_file|outfile|dumpfile"
    r"|openrowset|opendatasource|openquery)\b"
)
WRITING_WORDS = (
    r"(?<![a-z_])(insert|update|delete|merge|into|drop|alter|create|truncate|exec|execute|call"
    r"|grant|revoke|deny|commit|backup|restore|shutdown|kill|dbcc|next\s+value|nextval)\b"
)
T_SQL_OPENING = re.compile(r"""--|/\*|['"\[]""")
T_SQL_TOKEN = re.compile(
    r"""'(?:[^']|'')*+'|"(?:[^"]|"")*+"|\[(?:[^\]]|\]\])*+\]"""
    # A comment must end in a way that leaves no doubt where the server ends it.
    r"|--[^\x00-\x08\n-\x1f\x85\u2028\u2029]*+(?=\r?\n|\Z)"
)


def check(query: str, has_read_only_mode: bool) -> None:
    if not re.match(rf"(?is){LEADING_COMMENTS}(select|with)\b", query):
        raise Refused("A source only reads, so its query must begin with SELECT or WITH.")
    if found := re.search(FILE_ACCESS, query, re.IGNORECASE):
        raise Refused(f"A source reads only the database's tables, so it cannot use {found[0]}.")
    if not has_read_only_mode and (found := re.search(WRITING_WORDS, query, re.IGNORECASE)):
        raise Refused(
            f"This database cannot be opened read-only, so the query may not use the word "
            f"{found[0]}. If you need it, query a view."
        )


def t_sql_code(query: str) -> str:
    """Blanks out the comments, strings and quoted names of a query for SQL Server.

    From one that has no clear end, the rest stays as it is, and so is checked as code.
    """
    code, place = "", 0
    while opening := T_SQL_OPENING.search(query, place):
        end = _token_end(query, opening.start())
        if end is None:
            break
        # A name must not vanish: at the start of a query, it calls a procedure.
        code += query[place : opening.start()] + (" " if opening[0] in ("--", "/*") else " ? ")
        place = end
    return code + query[place:]


def _token_end(query: str, start: int) -> int | None:
    if not query.startswith("/*", start):
        token = T_SQL_TOKEN.match(query, start)
        return token.end() if token else None
    # SQL Server's block comments nest.
    depth = 0
    for mark in re.finditer(r"/\*|\*/", query[start:]):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return start + mark.end()
    return None
