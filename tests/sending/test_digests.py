import json
import shutil
import time
from datetime import UTC, datetime, timedelta

import pytest

from analysis import alerts
from analysis.digest_content import DigestContent, Line
from sending import delivering, due, mail, outbox, timetable, webhooks
from tests import post
from tests.pages.running import App
from tests.workspaces import lines, refused
from workspace import accounts, settings
from workspace.accounts import Role
from workspace.errors import Refused
from workspace.sending_settings import Digest

pytestmark = pytest.mark.slow

ODD = "<b>x</b> <!channel> *y* [z](http://a) {{DATE(1)}}"
HEADER = "order_id,client_id,site_id,promised_date,ship_date"
MONDAY = datetime(2026, 3, 23, 7, tzinfo=UTC)


@pytest.fixture
def workspace(workspace, made_once):
    def fill(first):
        rows = [
            ("February", "A", "Köln", "2026-02-10", "2026-02-10"),
            ("on time", "A", "Köln", "2026-03-20", "2026-03-20"),
            (ODD, "A", "Köln", "2026-03-10", None),
            ("theirs", "B", "Lyon", "2026-03-11", None),
        ]
        first.add(lines(HEADER, rows))
        first.refresh()
        first.user("anna", "admin")
        first.user("acme", "viewer", "A")

    shutil.copytree(made_once("digests", fill).folder, workspace.folder, dirs_exist_ok=True)
    return workspace


@pytest.fixture
def tls(workspace, monkeypatch):
    context, authority = post.certified(workspace.folder)
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    return context


@pytest.fixture
def mailbox(workspace, tls, request):
    with post.mail_server(tls, getattr(request, "param", "starttls")) as started:
        workspace.set(mail=started.settings, public_url="https://lens.example.com/")
        workspace.run("secret", "mail", given=post.PASSWORD)
        set_digest(workspace)
        yield started


def set_digest(workspace, **changes):
    usual = {"name": "morning", "user": "anna", "to": ["a@example.com"], "when": "mon-fri 07:30"}
    workspace.set(digest=[usual | changes])


def look(workspace, minutes):
    """What the schedule does so long after 07:00 on a Monday, with nothing kept in memory."""
    now = MONDAY + timedelta(minutes=minutes)
    due.collect(workspace.home, now)
    delivering.send_ready(workspace.home, now)


def warnings(workspace):
    return [row["message"] for row in workspace.printed("checks") if row["check"] == "digests"]


@pytest.mark.parametrize("mailbox", ["starttls", "tls"], indirect=True)
def test_a_mail_has_both_parts_its_links_and_the_review(workspace, mailbox):
    set_digest(workspace, user="acme", attach_review=True)
    assert workspace.run("send", "morning").stdout == "Sent to a@example.com.\n"
    ((to, message),) = mailbox.received
    text, html = (message.get_body([kind]).get_content() for kind in ("plain", "html"))
    assert to == ["a@example.com"] and message["Date"] and message["Message-ID"]
    assert message["Subject"] == "Orderlens morning: 1 warning, On time 50.0%, 2 findings"
    assert text.index("The data ends on 20 Mar 2026") < text.index("50.0% of 2 orders")
    assert f"{ODD} (A, Köln): overdue, to ship by 10 Mar 2026." in text
    assert "https://lens.example.com/service-level?period=all&tab=orders&list=overdue" in text
    assert "&lt;b&gt;x&lt;/b&gt;" in html and "<b>x" not in html
    assert "theirs" not in text + html
    assert text.replace("\r", "") == workspace.run("send", "morning", "--dry-run").stdout[:-1]
    (attached,) = message.iter_attachments()
    assert attached.get_filename() == "Service review, A, February 2026.pdf"
    assert attached.get_content().startswith(b"%PDF")


def test_mail_that_is_refused_fails_or_hangs_says_so(workspace, mailbox, monkeypatch):
    def failure():
        done = workspace.run("send", "morning")
        assert done.returncode == 1
        return done.stderr

    mailbox.answer = "451 Try later"
    assert "refused it: 451 Try later" in failure()
    mailbox.answer = None
    with monkeypatch.context() as patch:
        patch.setattr(mail, "WAIT_SECONDS", 1)
        assert "did not answer within 1 seconds" in failure()
    workspace.run("secret", "mail", given="wrong")
    assert "refused the user or password" in failure()
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate that cannot be trusted" in failure()
    workspace.set(mail=mailbox.settings | {"host": "localhost"})
    assert "No password is kept" in failure()
    assert mailbox.received == []


@pytest.mark.parametrize("mailbox", ["none"], indirect=True)
def test_a_server_without_starttls_gets_no_password_and_no_mail(workspace, mailbox):
    workspace.set(mail=mailbox.settings | {"security": "starttls"})
    assert "does not offer starttls" in workspace.run("send", "morning").stderr
    workspace.set(mail={k: v for k, v in mailbox.settings.items() if k != "user"})
    assert workspace.run("send", "morning").returncode == 0
    assert len(mailbox.received) == 1


def test_it_goes_once_for_each_time_and_only_who_was_refused_is_tried_again(workspace, mailbox):
    set_digest(workspace, to=["a@example.com", "b@example.com"])
    mailbox.refuses = {"b@example.com"}
    for minutes in (0, 29, 30, 30, 31):
        look(workspace, minutes)
    assert warnings(workspace) == [
        "The digest morning failed. The mail server refused b@example.com: 550 No such mailbox. "
        "Sent to a@example.com."
    ]
    assert "The digest morning failed" in App(workspace, "anna", "overview").text
    assert "digest" not in App(workspace, "acme", "overview").text
    mailbox.refuses = set()
    for minutes in (40, 41, 42, 200):
        look(workspace, minutes)
    assert [to for to, _ in mailbox.received] == [["a@example.com"], ["b@example.com"]]
    assert warnings(workspace) == []


def test_it_is_tried_four_times_and_not_again_after_a_kill(workspace, mailbox):
    mailbox.answer = "451 Try later"
    for minutes in (0, 30, 31, 41, 101, 500):
        look(workspace, minutes)
    (delivery,) = outbox.deliveries(workspace.home)
    assert (delivery.result, delivery.attempts) == ("failed", 4)
    mailbox.answer, delivery.result = "250 OK", "sending"
    outbox.record(workspace.home, delivery)
    look(workspace, 501)
    assert mailbox.received == [] and "may have arrived" in warnings(workspace)[0]


def test_an_alert_sends_only_what_is_new(workspace, mailbox):
    set_digest(workspace, only_new=True)
    for _ in range(2):
        workspace.run("send", "morning")
    workspace.add(lines(HEADER, [("new", "A", "Köln", "2026-03-20", "2026-03-20")]))
    workspace.set(inbox_dir=str(workspace.folder / "gone"))
    workspace.refresh()
    for _ in range(2):
        workspace.run("send", "morning")
    workspace.add(lines(HEADER, [("also overdue", "A", "Köln", "2026-03-01", None)]))
    workspace.refresh()
    set_digest(workspace, only_new=True, to=["a@example.com", "dead@example.com"])
    mailbox.refuses = {"dead@example.com"}
    for minutes in (0, 30, 31, 24 * 60 + 30):
        look(workspace, minutes)
    assert "refused dead@example.com" in warnings(workspace)[0]
    first, second, third = (each.get_body(["plain"]).get_content() for _, each in mailbox.received)
    assert "To chase" in first and "Today" not in first
    assert "Waiting in the inbox" in second and "To chase" not in second
    assert "3 orders overdue" in third


def test_an_alert_follows_today_and_names_each_new_order_with_its_link(
    workspace, mailbox, monkeypatch
):
    def alert():
        before = len(mailbox.received)
        assert workspace.run("send", "morning").returncode == 0
        return "".join(m.get_body(["plain"]).get_content() for _, m in mailbox.received[before:])

    workspace.set(on_time_basis="delivery")
    workspace.refresh()
    set_digest(workspace, only_new=True)
    assert ODD in alert()
    workspace.add("""
        order_id,client_id,promised_date,promised_delivery_date,ship_date,delivered_date
        arrived,A,2026-03-17,2026-03-19,2026-03-17,2026-03-19
        unsent,A,2026-03-18,2026-03-25,,
        on its way,A,2026-03-10,2026-03-12,2026-03-10,
        put off,A,2026-03-18,2026-03-25,,""")
    workspace.refresh()
    workspace.run("note", "put off", "--snooze-until", "2099-01-01")
    assert workspace.by_order()["unsent"]["outcome"] == "pending"
    text = alert().replace("\r", "")
    assert "To chase: 4 orders overdue, 2 of them newly." in text
    assert text.partition("Newly overdue\n")[2].splitlines() == [
        "- unsent (A): overdue, to ship by 18 Mar 2026. It can still be on time.",
        "  https://lens.example.com/order?order=unsent&company=default",
        "- on its way (A): overdue, to deliver by 12 Mar 2026.",
        "  https://lens.example.com/order?order=on+its+way&company=default",
    ]
    assert alert() == ""

    monkeypatch.setattr(alerts, "MOST_ORDERS_NAMED", 2)
    workspace.add(lines(HEADER, [(f"old {n}", "A", "Köln", "2025-01-01", None) for n in range(5)]))
    workspace.refresh()
    text = alert()
    assert (text.count("order?order=old"), "And 3 more orders." in text) == (2, True)
    assert alert() == ""


def give(workspace, *clients):
    return workspace.run(
        "user", "access", "acme", "--role", "viewer", *(f"--client={each}" for each in clients)
    )


def edit_the_table(workspace, clients):
    """Changes the account behind Orderlens's back."""
    with accounts.ACCOUNTS.editing(workspace.home) as stored:
        stored["acme"].clients = tuple(clients)


def make_again(workspace, client):
    accounts.remove(workspace.home, "acme")
    workspace.user("acme", "viewer", client)


def change_while_the_settings_are_broken(workspace):
    path = workspace.home.root / settings.FILE_NAME
    whole = path.read_text()
    path.write_text("= not TOML")
    make_again(workspace, "B")
    path.write_text(whole)


CHANGES = {
    "another": lambda workspace: accounts.set_access(workspace.home, "acme", Role.VIEWER, ["B"]),
    "one more": lambda workspace: give(workspace, "A", "B"),
    "all": lambda workspace: accounts.set_access(workspace.home, "acme", Role.MANAGER),
    "made again": lambda workspace: make_again(workspace, "B"),
    "made again alike": lambda workspace: make_again(workspace, "A"),
    "broken settings": change_while_the_settings_are_broken,
    "edited": lambda workspace: (workspace.run("imports"), edit_the_table(workspace, ["B"])),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_digest_without_a_record_pauses_however_its_account_changes(workspace, mailbox, change):
    set_digest(workspace, user="acme", attach_review=True)
    change(workspace)
    # Writing the digest into the file again resumes nothing.
    set_digest(workspace, user="acme", attach_review=True)
    for minutes in (0, 30):
        look(workspace, minutes)
    refusal = workspace.run("send", "morning")
    assert (refusal.returncode, mailbox.received) == (1, [])
    assert "The digest morning is paused" in refusal.stderr
    assert 'orderlens resume "morning"' in warnings(workspace)[0]


def test_a_digest_whose_record_is_damaged_is_not_sent(workspace, mailbox):
    set_digest(workspace, user="acme")
    workspace.run("imports")
    workspace.home.state.execute("update digest_scopes set value = substr(value, 1, 5)")
    with pytest.raises(Refused, match="in the workspace is damaged"):
        look(workspace, 30)
    assert (workspace.run("send", "morning").returncode, mailbox.received) == (1, [])


def test_waiting_retries_stop_on_every_channel_until_it_is_resumed(workspace, mailbox):
    with post.webhook() as hook:
        set_digest(workspace, user="acme", webhook="slack")
        workspace.run("secret", "webhook", "morning", given=hook.address)
        mailbox.answer, hook.status = "451 Try later", 500
        for minutes in (0, 30):
            look(workspace, minutes)
        mailbox.answer, hook.status = "250 OK", 200
        assert "It was set up for A, and its user acme now sees B." in give(workspace, "B").stdout
        look(workspace, 31)
        assert (mailbox.received, hook.received) == ([], [])
        assert [each.result for each in outbox.deliveries(workspace.home)] == ["skipped"] * 2

        assert workspace.run("resume", "morning").stdout == (
            "Resumed morning. It sends the figures of B to a@example.com, Slack.\n"
        )
        for minutes in (32, 24 * 60 + 30):
            look(workspace, minutes)
        assert len(mailbox.received) == 1 and "theirs" in str(hook.received)
    assert warnings(workspace) == []
    assert (
        "It was set up for B, and its user acme now sees A, B." in give(workspace, "A", "B").stdout
    )


def test_a_digest_goes_on_while_its_account_sees_no_client_that_is_new(workspace, mailbox):
    give(workspace, "A", "B")
    set_digest(workspace, user="acme")
    sent = []
    for clients in (["A"], ["A", "C"], ["A", "B"]):
        give(workspace, *clients)
        sent.append(workspace.run("send", "morning").returncode == 0)
    assert sent == [True, False, True]


def test_the_page_says_why_it_is_paused_and_renaming_does_not_resume_it(workspace, mailbox):
    set_digest(workspace, user="acme")
    give(workspace, "B")
    app = App(workspace, "anna", "settings", tab="sending")
    app.widget("button", "Change").click()
    app.run().widget("text_input", "Name").set_value("evening")
    app.widget("button", "Save the digest").click()
    assert "Resume it only if a@example.com may get the figures of B." in app.run().text
    assert workspace.run("send", "evening").returncode == 1
    app.widget("button", "Resume").click()
    assert "Resume it only" not in app.run().text
    assert workspace.run("send", "evening").returncode == 0


def test_the_schedule_never_sends_the_sample(workspace, mailbox, sample_workspace):
    shutil.copytree(sample_workspace.home.root / "sample", workspace.home.root / "sample")
    shutil.copytree(
        sample_workspace.home.root / "models", workspace.home.root / "models", dirs_exist_ok=True
    )
    shutil.copy(sample_workspace.home.root / "build.json", workspace.home.root)
    for minutes in (0, 30):
        look(workspace, minutes)
    assert mailbox.received == []
    workspace.run("send", "morning")
    assert "(sample data)" in mailbox.received[0][1]["Subject"]


def test_the_refresh_command_sends_and_does_not_wait_for_a_server_that_hangs(
    workspace, monkeypatch
):
    with post.webhook() as hook:
        set_digest(workspace, to=[], webhook="slack", when="after_refresh")
        workspace.run("secret", "webhook", "morning", given=hook.address)
        workspace.run("refresh")
        while outbox.deliveries(workspace.home)[0].result in ("waiting", "sending"):
            time.sleep(0.1)
        assert len(hook.received) == 1
        hook.status = None
        monkeypatch.setattr(due, "COMMAND_WAITS_SECONDS", 0)
        assert workspace.run("refresh").returncode == 0
        assert outbox.deliveries(workspace.home)[1].result in ("waiting", "sending")


def texts_in(node):
    """Each text of a payload, with the type of the element that holds it."""
    if isinstance(node, dict) and isinstance(node.get("text"), str) and "type" in node:
        yield node["type"], node["text"]
    for each in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        yield from texts_in(each)


@pytest.mark.parametrize(("kind", "element"), [("slack", "text"), ("teams", "TextRun")])
def test_a_webhook_gets_text_as_text_and_its_failures_hide_its_address(
    workspace, tls, monkeypatch, kind, element
):
    set_digest(workspace, to=[], webhook=kind)
    assert "No address is kept" in workspace.run("send", "morning").stderr
    assert (
        workspace.run("secret", "webhook", "morning", given="http://example.com/x").returncode == 1
    )
    with post.webhook(tls) as hook:
        workspace.run("secret", "webhook", "morning", given=hook.address)
        assert workspace.run("send", "morning").returncode == 0
        (payload,) = hook.received
        assert [name for name, text in texts_in(payload) if "<!channel>" in text] == [element]
        assert "<!channel>" not in payload.get("text", "")
        said = []
        monkeypatch.setattr(webhooks, "WAIT_SECONDS", 1)
        for hook.status in (404, 500, 302, None):
            said.append(workspace.run("send", "morning").stderr)
        monkeypatch.delenv("SSL_CERT_FILE")
        said.append(workspace.run("send", "morning").stderr)
    expected = ["status 404", "status 500", "status 302", "did not answer", "cannot be trusted"]
    assert all(words in message for words, message in zip(expected, said, strict=True))
    shown = [*said, App(workspace, "anna", "settings", part="sent").everything]
    assert "status 500" in shown[-1] and not [text for text in shown if "hook-secret" in text]
    files = [path for path in workspace.home.root.iterdir() if path.is_file()]
    assert [path.name for path in files if b"hook-secret" in path.read_bytes()] == [
        "passwords.json"
    ]


@pytest.mark.parametrize(
    ("kind", "answer", "ending"),
    [
        ("slack", "channel_is_archived", "400: channel_is_archived."),
        ("slack", "invalid_blocks\n", "400: invalid_blocks."),
        ("slack", "secret", "400."),
        ("slack", "<h1>There is no /hook-secret-7q</h1>", "400."),
        (
            "teams",
            '{"error":{"code":"TriggerIsOff","message":"hook-secret"}}',
            "400: TriggerIsOff.",
        ),
    ],
)
def test_a_webhooks_reason_is_shown_unless_it_quotes_the_address(kind, answer, ending):
    with post.webhook() as hook, refused(f"refused it with the status {ending}$"):
        hook.status, hook.answer = 400, answer
        webhooks.post(kind, hook.address, DigestContent("x", "about", False, [], []))


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_mail_server_that_shuts_down_among_the_addresses_has_reached_nobody(
    workspace, mailbox, place
):
    everybody = ["a@example.com", "b@example.com", "c@example.com"]
    set_digest(workspace, to=everybody)
    mailbox.shuts_down_at = everybody[place]
    look(workspace, 0)
    look(workspace, 30)
    (warning,) = warnings(workspace)
    assert "421 Shutting down" in warning and "Sent to" not in warning
    mailbox.shuts_down_at = None
    look(workspace, 31)
    assert [to for to, _ in mailbox.received] == [everybody]


@pytest.mark.parametrize(("kind", "limit"), [("slack", 13_000), ("teams", 20_000)])
def test_a_long_digest_is_cut_to_what_a_webhook_takes(kind, limit):
    content = DigestContent(
        "x", "about", False, [], [Line(["語" * 5000], "https://a.example/b")] * 60
    )
    body = webhooks.payload(kind, content)
    assert len(body) < limit and "more than fits" in str(json.loads(body))


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("mon-fri 07:30", ["Fri 30 07:30", "Mon 02 07:30"]),
        ("Sat-Mon, wed 7:00", ["Sat 31 07:00", "Sun 01 07:00"]),
        ("monthly 31 08:00", ["Sat 31 08:00", "Sat 28 08:00"]),
    ],
)
def test_when_a_digest_is_due(workspace, when, expected):
    digest = Digest(name="d", user="u", to=["a@example.com"], when=when)
    times = timetable.of_digest(workspace.home, digest, "UTC")
    first = times.next_after(datetime(2026, 1, 30, tzinfo=UTC))
    assert [f"{each:%a %d %H:%M}" for each in (first, times.next_after(first))] == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"when": "mornings"}, "is not like 'mon-fri 07:30'"),
        ({"to": ["a@example.com\nBcc: b@example.com"]}, "is not one mail address"),
        ({"to": ["https://hooks.example.com/x"]}, "is kept apart"),
        ({"name": "a\nb"}, "a name has"),
    ],
)
def test_a_digest_that_makes_no_sense_is_refused(workspace, changes, message):
    with refused(message):
        set_digest(workspace, **changes)
    assert settings.load(workspace.home).digest == []


def test_a_finding_is_news_again_after_a_day_away_and_not_after_an_hour():
    alert_state = outbox.AlertState(holding=["a", "b"]).after(["a"], MONDAY)
    assert alert_state.known(MONDAY + timedelta(hours=1)) == {"a", "b"}
    assert alert_state.known(MONDAY + timedelta(days=7)) == {"a"}


def test_sending_by_hand_ends_the_retries(workspace, mailbox):
    mailbox.answer = "451 Try later"
    for minutes in (0, 30):
        look(workspace, minutes)
    mailbox.answer = "250 OK"
    workspace.run("send", "morning")
    look(workspace, 40)
    assert (len(mailbox.received), warnings(workspace)) == (1, [])
