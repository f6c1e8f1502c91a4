"""A source's choice of encryption. Its URL holds it in PostgreSQL's words, for every database."""

import re
import ssl
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

from sqlalchemy import URL

from workspace.errors import Refused

# From the strictest to the laxest.
MODES = ("verify-full", "verify-ca", "require", "prefer", "allow", "disable")
# As `sslrootcert`, this names the authorities that the machine trusts.
SYSTEM = "system"
MYSQL = ("mysql", "mariadb")
# What MySQL's clients and pymssql call the same modes.
OTHER_MODE_NAMES = {
    **dict.fromkeys(("verify-identity", "true"), "verify-full"),
    "required": "require",
    **dict.fromkeys(("preferred", "request"), "prefer"),
    **dict.fromkeys(("disabled", "off", "false"), "disable"),
}
MODE_OPTIONS = ("sslmode", "ssl-mode", "ssl_mode", "ssl", "encryption")
AUTHORITY_OPTIONS = ("sslrootcert", "ssl_ca", "ssl_capath")
# PyMySQL's switches, each with the mode that it means when it is off, and when it is on.
SWITCHES = {
    "ssl_disabled": (None, "disable"),
    "ssl_verify_cert": ("require", "verify-full"),
    "ssl_verify_identity": ("verify-ca", "verify-full"),
    "ssl_check_hostname": ("verify-ca", "verify-full"),
}


@dataclass(frozen=True)
class Choice:
    # Without one, the default holds.
    mode: str | None = None
    # The path of the certificates of the authorities to trust.
    authority: str | None = None

    @property
    def verifies(self) -> bool:
        return self.mode in ("verify-full", "verify-ca")


def is_managed(url: URL) -> bool:
    """Whether Orderlens sets this driver's encryption. Any other keeps to its own options."""
    is_pymssql = url.drivername in ("mssql", "mssql+pymssql")
    return is_pymssql or url.get_backend_name() in ("postgresql", *MYSQL)


def chosen(url: URL) -> Choice:
    """Reads the choice from a URL, also where it is in a driver's own words."""
    given = {name: values[-1] for name, values in url.normalized_query.items()}
    options = {name: value for name, value in given.items() if value not in ("", "default")}
    authority = next((options[name] for name in AUTHORITY_OPTIONS if name in options), None)
    named = next((options[name] for name in MODE_OPTIONS if name in options), None)
    if named is None:
        return Choice(_switched_mode(options), authority)
    mode = named.lower().replace("_", "-")
    mode = OTHER_MODE_NAMES.get(mode, mode)
    if mode not in MODES:
        raise Refused(f"sslmode must be one of {', '.join(MODES)}.")
    # PostgreSQL's own clients do this too.
    return Choice("verify-ca" if mode == "require" and authority else mode, authority)


def in_force(url: URL) -> Choice:
    """Fills in the default, which is to verify a server unless it is on this machine."""
    choice = chosen(url)
    if choice.mode is None and (choice.authority or not _is_on_this_machine(url)):
        return Choice("verify-full", choice.authority)
    return choice


def without_choice(url: URL) -> URL:
    if not is_managed(url):
        return url
    return url.difference_update_query([*MODE_OPTIONS, *AUTHORITY_OPTIONS, *SWITCHES])


def with_choice(url: URL, choice: Choice) -> URL:
    options = {"sslmode": choice.mode, "sslrootcert": choice.authority}
    given = {name: value for name, value in options.items() if value}
    return without_choice(url).update_query_dict(given)


def write_authorities(authority: str | None, folder: Path) -> Path:
    """Writes the certificates to trust into one file in the folder.

    The drivers' wheels bring their own OpenSSL, which does not find the machine's authorities.
    """
    path = folder / "authorities.pem"
    if authority in (None, SYSTEM):
        path.write_bytes(_trusted_by_this_machine())
        lacking = "This machine trusts no certificate authority. Name one as sslrootcert."
    else:
        path.write_bytes(_certificates_at(Path(str(authority))))
        lacking = f"{authority} holds no certificate. Export it in the PEM (Base-64) format."
    try:
        ssl.create_default_context(cafile=path)
    except ssl.SSLError:
        raise Refused(lacking) from None
    return path


def _trusted_by_this_machine() -> bytes:
    loaded = ssl.create_default_context().get_ca_certs(binary_form=True)
    listed = "".join(map(ssl.DER_cert_to_PEM_cert, loaded)).encode()
    # Python lists those of a file and of Windows's store, but not those of a folder.
    folder = ssl.get_default_verify_paths().capath
    return listed + (_certificates_at(Path(folder)) if folder else b"")


def _certificates_at(path: Path) -> bytes:
    if not path.is_dir():
        return path.read_bytes()
    # OpenSSL names the files in such a folder by a hash and a number.
    return b"\n".join(each.read_bytes() for each in path.glob("*.[0-9]") if each.is_file())


def _switched_mode(options: dict[str, str]) -> str | None:
    """Takes the laxest that PyMySQL's switches name, as each turns one check off."""
    modes = [
        when_off if options[name].lower() in ("false", "no", "off", "none", "0") else when_on
        for name, (when_off, when_on) in SWITCHES.items()
        if name in options
    ]
    return max(filter(None, modes), key=MODES.index, default=None)


def _is_on_this_machine(url: URL) -> bool:
    options = url.normalized_query
    named = [url.host or ""]
    named += [each for name in ("host", "hostaddr", "server") for each in options.get(name, ())]
    if hosts := [host for each in named for host in each.split(",") if host]:
        return all(map(_is_local, hosts))
    # The others may take their host from a file or the environment. PostgreSQL's socket, which
    # is its default, ignores the mode.
    return url.get_backend_name() in MYSQL and "read_default_file" not in options


def _is_local(host: str) -> bool:
    # Without SQL Server's instance, or a port.
    name = re.sub(r"\\.*|(?<!:):\d+$", "", host).lower()
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name in ("localhost", ".", "(local)") or name.startswith("/")
