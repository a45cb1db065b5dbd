"""`lifeplus gallery`."""

from typing import Annotated

from typer import Argument


def gallery(
    folder: Annotated[str, Argument(metavar="FOLDER", help="It is made if it is not there.", show_default=False)],
) -> None:
    """Write the catalogue as a static site, where each pattern plays."""
    from pathlib import Path

    from lifeplus.gallery import write_gallery

    print(
        f"Wrote {write_gallery(folder)} patterns. Open {Path(folder, 'index.html')}, or put the folder on any web host."
    )
