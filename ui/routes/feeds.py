"""Serves any report as CSV to whoever has a personal token."""

from base64 import b64decode

import anyio
import duckdb
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from analysis import feed_urls, report_requests
from analysis.links import Parameters
from ui.routes import hosts
from warehouse import export
from warehouse.gateway import Gateway, NotBuilt
from warehouse.reports import REPORTS
from workspace import tokens
from workspace.accounts import Account
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.work_folders import WorkFolder

MOST_ROWS = 250_000
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
# Power BI asks for all its tables at once. The others wait, so that the pages stay quick.
TURNS = anyio.CapacityLimiter(2)
NEEDS_TOKEN = (
    "The token is missing, unknown or was removed. Send one in the Authorization header, as Bearer "
    "or as the password of Basic."
)
NOT_READY = "The figures cannot be read just now. An admin can see why in the app."


async def _answer(request: Request) -> Response:
    name = request.path_params["name"]
    parameters = {key: request.query_params.getlist(key) for key in request.query_params}
    try:
        workspace, account = await anyio.to_thread.run_sync(_sender, request)
    except (Refused, OSError):
        return _refusal(NOT_READY, 503)
    if account is None:
        # Excel sends a password only when it has been asked for one like this.
        challenge = {"WWW-Authenticate": 'Basic realm="Orderlens"'}
        return PlainTextResponse(NEEDS_TOKEN, 401, HEADERS | challenge)
    try:
        content = await anyio.to_thread.run_sync(
            _csv, workspace, account, name, parameters, limiter=TURNS
        )
    except (NotBuilt, OSError, duckdb.Error):
        # Their own words may name a file or quote another client's value.
        return _refusal(NOT_READY, 503)
    except Refused as error:
        return _refusal(str(error), 400 if name in REPORTS else 404)
    return Response(content, headers=HEADERS, media_type="text/csv")


def _refusal(message: str, status: int) -> Response:
    return PlainTextResponse(message, status, HEADERS)


def _sender(request: Request) -> tuple[Workspace, Account | None]:
    workspace = Workspace.open()
    token = _token_in(request.headers.get("authorization", ""))
    return workspace, tokens.account_of(workspace, token)


def _token_in(authorization: str) -> str:
    scheme, _, credentials = authorization.partition(" ")
    if scheme.lower() != "basic":
        return credentials.strip() if scheme.lower() == "bearer" else ""
    try:
        # The user name says nothing, and is not looked at.
        return b64decode(credentials).rpartition(b":")[2].decode().strip()
    except ValueError:
        return ""


def _csv(workspace: Workspace, account: Account, name: str, parameters: Parameters) -> bytes:
    options = feed_urls.options_in(name, parameters)
    with Gateway.open(workspace, account) as gateway, WorkFolder() as folder:
        context = report_requests.for_report(gateway, name, options)
        # Only for its refusals. A value may have no rows today and some tomorrow.
        report_requests.absent_values(context, REPORTS[name])
        query = context.query(name, *options.by)
        with report_requests.counted_rows(gateway, query) as (count, rows):
            if count > MOST_ROWS:
                raise Refused(
                    f"That is {count:,} rows, and a feed gives at most {MOST_ROWS:,}. "
                    "Add a period or a filter."
                )
            export.write(rows, folder / "feed.csv", with_bom=False)
        return (folder / "feed.csv").read_bytes()


def _no_such_feed(_request: Request) -> Response:
    return _refusal(f"A feed's address is like {feed_urls.PATH.format(name='otif')}.", 404)


ROUTES = [
    Route(feed_urls.PATH, _answer, middleware=hosts.ONLY_ALLOWED),
    # Streamlit would answer with its page, which Excel would load as data.
    Route("/api/{mistyped:path}", _no_such_feed),
]
