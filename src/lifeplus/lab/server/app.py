"""The routes: the page, the library, and a WebSocket for each tab."""

import mimetypes
from collections.abc import Callable

from fastapi import FastAPI, HTTPException, Response, WebSocket
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from lifeplus import web
from lifeplus.lab.server import guide, library
from lifeplus.lab.server.guard import Guard
from lifeplus.lab.server.session import Session
from lifeplus.lab.workbench import Scene, documents
from lifeplus.render.palette import DARK, LIGHT

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}  # Windows' registry may differ


def lab_app(start: Callable[[], Scene] | None = None, token: str | None = None) -> FastAPI:
    """Return the app. A new tab opens with the scene that `start` makes, or else with a demonstration."""
    for extension, kind in _MEDIA_TYPES.items():
        mimetypes.add_type(kind, extension)
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, token=token)

    @app.get("/")
    @app.get("/index.html")
    def page() -> Response:
        return HTMLResponse(web.rendered("lab/index.html"))

    @app.get("/library.json")
    def contents() -> dict[str, list[dict[str, object]]]:
        return library.contents()

    @app.get("/guide.json")
    def lessons() -> dict[str, object]:
        return {"lessons": guide.lessons(), "isOffered": start is None}

    @app.get("/saved-file.json")
    def saved_file() -> dict[str, str] | None:
        """The `.json` file that was named on the command line, if any, and the fingerprint of its work."""
        if not isinstance(start, documents.SavedFile):
            return None
        return {"text": start.text, "fingerprint": documents.fingerprint(documents.to_document(start()))}

    @app.get("/css/cells.css")
    def cell_colours() -> Response:
        rules = f':root {{ {LIGHT.css()} --picture: {DARK.field} }} :root[data-theme="dark"] {{ {DARK.css()} }}'
        return Response(rules, media_type="text/css")

    @app.get("/previews/{name}.png")
    def preview(name: str) -> Response:
        picture = library.preview(name)
        if picture is None:
            raise HTTPException(404)
        return Response(picture, media_type="image/png")

    @app.websocket("/socket")
    async def socket(connection: WebSocket) -> None:
        await connection.accept()
        await Session(connection, start).serve()

    app.mount("/", StaticFiles(directory=web.LAB_FILES))
    return app
