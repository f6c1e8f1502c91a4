"""Runs the whole app without a browser."""

import json
from unittest.mock import patch

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from etl import failures
from etl.build.refresh import refresh
from pages import PAGES
from ui.core import actions
from ui.layout import frame
from ui.widgets import choices
from workspace import accounts, sessions
from workspace.errors import Refused

PATHS = [page.path for page in PAGES]
TEXT_KINDS = ("title", "subheader", "markdown", "caption", "info", "warning", "error", "success")


class JobInThisProcess:
    """Stands in for a refresh in a process of its own, most of whose time is Python's start."""

    def __init__(self, home, by):
        self.step, self.share, self.problem = "Done", 1, None
        try:
            refresh(home, by=by)
        except Refused as error:
            self.problem = failures.in_words(error)

    def is_done_within(self, _seconds):
        return True


class App:
    # What a click on a button that refreshes starts.
    job = JobInThisProcess

    def __init__(self, workspace, user, path, **url_state):
        account = accounts.get(workspace.home, user)
        self.workspace, self.page = workspace, next(page for page in PAGES if page.path == path)
        self.test = AppTest.from_string("import app\napp.main()", default_timeout=120)
        self.test.session_state.token = sessions.new_token(workspace.home, account)
        self.test.query_params.update(url_state)
        self.run()

    def go(self, **url_state):
        self.test.query_params.update(url_state)
        return self.run()

    def each_tab(self):
        """Opens the page's tabs in turn."""
        yield self
        for name in self.hidden_tabs:
            yield self.go(tab=name)

    def table(self, place=0):
        return self.test.dataframe[place].value.to_dict("records")

    @property
    def charts(self):
        return [json.loads(chart.proto.spec) for chart in self.test.get("plotly_chart")]

    def run(self):
        navigate, draw_tabs = frame.navigate, choices.tabs
        self.hidden_tabs = []

        def recording_tabs(view, offered, draws_all=False):
            self.hidden_tabs = (
                [] if draws_all else [tab.name for tab in offered if tab.has_data][1:]
            )
            draw_tabs(view, offered, draws_all)

        with (
            patch.dict("os.environ", ORDERLENS_HOME=str(self.workspace.home.root)),
            # AppTest cannot open a page that is a function by its URL.
            patch.object(frame, "navigate", lambda *given: (self.page, navigate(*given)[1])),
            patch.object(actions, "Job", self.job),
            patch.object(choices, "tabs", recording_tabs),
            # A server searches the installed packages for components once, and AppTest does for
            # each app, which takes longer than most pages. The app uses none from a package.
            patch.object(BidiComponentManager, "discover_and_register_components"),
        ):
            self.test.run()
        assert not self.test.exception, self.test.exception[0]
        return self

    def widget(self, kind, label):
        return next(each for each in self.test.get(kind) if each.label == label)

    @property
    def text(self):
        """What a reader sees as prose, without Markdown's escapes."""
        parts = [each.value for kind in TEXT_KINDS for each in getattr(self.test, kind)]
        return "\n".join(parts).replace("\\", "").replace("\u2060", "")

    @property
    def cards(self):
        return {each.label: each.value.replace("\\", "") for each in self.test.metric}

    @property
    def everything(self):
        """All that is sent to the browser: prose, options, charts and table cells."""
        sent = [str(getattr(element, "proto", "")) for element in self.test._tree]
        return "\n".join(
            [self.text, *sent, *(table.value.to_csv() for table in self.test.dataframe)]
        )
