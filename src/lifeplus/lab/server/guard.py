"""Keeping other sites, and other people, away from the lab."""

import hmac
import ipaddress
from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_POLICY_VIOLATION = 1008


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class Guard:
    """Refuses requests from other sites, and those that lack the token.

    With no token, Host must name this machine. A site that points its own name at 127.0.0.1 is then refused.

    With a token any Host will do, and the token moves from the address to a cookie on the first visit.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        cookie = f"lifeplus-{(scope.get('server') or ('', 0))[1]}"  # cookies are shared among a host's ports
        in_address = self._is_token(connection.query_params.get("token"))
        if cause := self._refusal(
            connection, in_address or self._is_token(unquote(connection.cookies.get(cookie, "")))
        ):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return await PlainTextResponse(cause, 403)(scope, receive, send)
        if self.token and in_address and scope["type"] == "http":
            response = RedirectResponse("/", 303)
            # A strict cookie would not be sent after following a link from another site. Origin keeps those out.
            response.set_cookie(cookie, quote(self.token, safe=""), httponly=True, samesite="lax")
            return await response(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await self.app(scope, receive, send_with_headers)

    def _is_token(self, offered: str | None) -> bool:
        return bool(self.token and offered and hmac.compare_digest(offered.encode(), self.token.encode()))

    def _refusal(self, connection: HTTPConnection, has_token: bool) -> str | None:
        host, origin = connection.headers.get("host", "").lower(), connection.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "Requests from other sites are refused."
        if self.token:
            return None if has_token else "This lab needs its token. Open the address that lifeplus printed."
        try:
            return None if is_loopback(urlsplit(f"//{host}").hostname) else "This lab answers at localhost only."
        except ValueError:
            return "The Host header is malformed."
