"""The identity provider through which people can sign in. No figure depends on it."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from workspace.sending_settings import THIS_MACHINE, OneLine
from workspace.setting_kinds import Section


class Sso(Section):
    issuer: OneLine
    client_id: Annotated[OneLine, Field(min_length=1)]

    @field_validator("issuer")
    @classmethod
    def _is_reached_safely(cls, issuer: str) -> str:
        url = urlsplit(issuer)
        is_safe = url.scheme == "https" or (url.scheme == "http" and url.hostname in THIS_MACHINE)
        if not (is_safe and url.hostname):
            raise ValueError(f"{issuer!r} is not an address such as https://accounts.google.com")
        return issuer.removesuffix("/.well-known/openid-configuration").rstrip("/")

    @property
    def secret_key(self) -> str:
        """The client secret's key. With the issuer in it, the secret goes to no other server."""
        return f"sso {self.client_id} at {self.issuer}"
