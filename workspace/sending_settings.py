"""The settings for reviews, mail and digests. No figure depends on them."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field, StringConstraints, field_validator, model_validator

from workspace.errors import Refused
from workspace.setting_kinds import TIME_OF_DAY, Section, Weekday

AFTER_REFRESH = "after_refresh"
WEEK: tuple[str, ...] = get_args(Weekday)
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
MAIL_ADDRESS = re.compile(r"[\w.%+'-]+@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*", re.ASCII)
OneLine = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00-\x1f]*$")
]


def _mail_address(text: str) -> str:
    if "://" in text:
        raise ValueError(
            'a webhook\'s address is kept apart: set webhook = "slack" or "teams", and run '
            "`orderlens secret webhook NAME`"
        )
    if not MAIL_ADDRESS.fullmatch(text):
        raise ValueError(f"{text!r} is not one mail address such as ops@example.com")
    return text


MailAddress = Annotated[str, AfterValidator(_mail_address)]


class Mail(Section):
    host: Annotated[OneLine, Field(min_length=1)]
    port: int | None = Field(default=None, ge=1, le=65535, strict=True)
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: MailAddress
    user: OneLine | None = None

    @model_validator(mode="after")
    def _sends_no_password_in_the_clear(self) -> "Mail":
        if self.user and self.security == "none" and self.host not in THIS_MACHINE:
            raise ValueError(
                "with a user, choose starttls or tls, or the password goes unencrypted"
            )
        return self

    @property
    def port_in_use(self) -> int:
        return self.port or {"starttls": 587, "tls": 465, "none": 25}[self.security]

    @property
    def password_key(self) -> str:
        """The password's key. With the host in it, the password goes to no other server."""
        return f"mail {self.user} at {self.host}"


@dataclass(frozen=True)
class When:
    time: str
    weekdays: tuple[str, ...] = WEEK
    day_of_month: int | None = None

    @classmethod
    def of(cls, text: str) -> "When":
        """Parses `daily 07:30`, `mon-fri 07:30`, `mon,thu 07:30` or `monthly 3 08:00`."""
        days, _, time = " ".join(text.lower().split()).rpartition(" ")
        some_days = rf"({'|'.join(WEEK)})(?:-({'|'.join(WEEK)}))?"
        runs = [re.fullmatch(some_days, part.strip()) for part in days.split(",")]
        if re.fullmatch(TIME_OF_DAY, time):
            if days in ("", "daily"):
                return cls(time)
            if monthly := re.fullmatch(r"monthly (0?[1-9]|[12]\d|3[01])", days):
                return cls(time, day_of_month=int(monthly[1]))
            if all(runs):
                named = {day for run in runs if run for day in _days_from(run[1], run[2] or run[1])}
                return cls(time, tuple(day for day in WEEK if day in named))
        raise ValueError(
            f"{text!r} is not like 'mon-fri 07:30', 'monthly 3 08:00' or '{AFTER_REFRESH}'"
        )


def _days_from(first: str, last: str) -> tuple[str, ...]:
    week = (WEEK + WEEK)[WEEK.index(first) :]
    return week[: week.index(last) + 1]


class Digest(Section):
    name: str
    user: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
    to: list[MailAddress] = []
    webhook: Literal["slack", "teams"] | None = None
    when: str
    only_new: bool = Field(default=False, strict=True)
    attach_review: bool = Field(default=False, strict=True)
    paused: bool = Field(default=False, strict=True)

    @field_validator("name")
    @classmethod
    def _is_fit_for_a_subject(cls, name: str) -> str:
        if not re.fullmatch(r"\w([\w .&'-]{0,58}\w)?", name):
            raise ValueError("a name has up to 60 letters, digits, spaces and . & ' -")
        return name

    @field_validator("when")
    @classmethod
    def _says_when(cls, text: str) -> str:
        if text != AFTER_REFRESH:
            When.of(text)
        return text

    @model_validator(mode="after")
    def _goes_somewhere(self) -> "Digest":
        if not self.channels:
            raise ValueError("give it mail addresses in `to`, a webhook, or both")
        return self

    @property
    def channels(self) -> list[str]:
        return [*(["mail"] if self.to else []), *([self.webhook] if self.webhook else [])]

    @property
    def recipients(self) -> str:
        """The recipients in words, as in `ops@example.com, Slack`."""
        return ", ".join([*self.to, *([self.webhook.capitalize()] if self.webhook else [])])

    @property
    def webhook_key(self) -> str:
        """The key of the webhook's address.

        With the user in it, one user's channel does not get the figures of the next user of this
        name.
        """
        return f"webhook of {self.name} for {self.user}"


class SendingSettings(Section):
    sender_name: OneLine = ""
    logo_file: str | None = None
    public_url: str | None = None
    mail: Mail | None = None
    digest: list[Digest] = []

    @field_validator("public_url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./%~-]*)?", url):
            raise ValueError(f"{url!r} is not an address such as https://orderlens.example.com")
        return url and url.rstrip("/")

    @field_validator("digest")
    @classmethod
    def _have_names_of_their_own(cls, digests: list[Digest]) -> list[Digest]:
        names = [each.name for each in digests]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two digests are named {repeated[0]!r}")
        return digests

    def digest_named(self, name: str) -> Digest:
        for each in self.digest:
            if each.name == name:
                return each
        known = ", ".join(each.name for each in self.digest) or "none yet"
        raise Refused(f"There is no digest {name}. The settings have: {known}.")
