"""Whom a review is from."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from workspace import durable, settings
from workspace.errors import Refused
from workspace.home import Workspace

LOGO_FILE = "logo.png"
LARGEST_LOGO = (1200, 400)
MOST_PIXELS = 40_000_000


@dataclass(frozen=True)
class Sender:
    name: str
    # As PNG.
    logo: bytes | None


def of(workspace: Workspace) -> Sender:
    config = settings.load(workspace)
    path = workspace.root / Path(config.logo_file).expanduser() if config.logo_file else None
    return Sender(config.sender_name, _as_logo(path.read_bytes()) if path else None)


def keep_logo(workspace: Workspace, picture: bytes) -> None:
    draft = workspace.root / f".{LOGO_FILE}"
    draft.write_bytes(_as_logo(picture))
    durable.publish(draft, workspace.root / LOGO_FILE)


def _as_logo(picture: bytes) -> bytes:
    """Draws a picture again as a small PNG, without what its file says about its maker."""
    try:
        with Image.open(BytesIO(picture), formats=["PNG", "JPEG"]) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise Refused(f"The logo has more than {MOST_PIXELS:,} pixels. Make it smaller.")
            logo = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise Refused("The logo must be a PNG or JPEG picture.") from error
    logo.thumbnail(LARGEST_LOGO)
    logo.info, saved = {}, BytesIO()
    logo.save(saved, "PNG")
    return saved.getvalue()
