"""Starting the lab."""

import errno
import gc
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from urllib.parse import quote

import uvicorn

from lifeplus.base.defaults import LAB_PORT
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.base.language import localised
from lifeplus.engines import ENGINES, Bytes
from lifeplus.lab.server.app import lab_app
from lifeplus.lab.server.autosaving import MAX_MESSAGE_BYTES
from lifeplus.lab.server.guard import is_loopback
from lifeplus.lab.server.releasing_memory import use_one_heap
from lifeplus.lab.workbench import Scene
from lifeplus.simulation import Simulation
from lifeplus.sources import load

_PORTS_TO_TRY = 20
_COMPILED_ENGINES = [name for name, engine in ENGINES.items() if engine.compiles_once]
_SWITCH_SECONDS = 0.0005  # NumPy lets go of the interpreter's lock often, and must not wait long to get it back


def serve(start: Callable[[], Scene] | None, host: str, port: int | None, token: str | None, browser: bool) -> None:
    """Serve the lab until Ctrl-C. On any address but loopback it requires a token."""
    use_one_heap()
    listener = _listening(host, port)
    address, port = listener.getsockname()[:2]
    token = token or (None if is_loopback(address) else secrets.token_urlsafe(16))
    shown = socket.gethostname() if address in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = f"http://{shown}:{port}/" + (f"?token={quote(token, safe='')}" if token else "")
    config = uvicorn.Config(
        lab_app(start, token),
        log_level="warning",
        ws_max_size=2 * MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        ws_ping_timeout=None,
        timeout_graceful_shutdown=1,
    )
    import_module("numba")  # importing Numba later would hold up every tab for a moment
    gc.freeze()  # so would each full garbage collection that looked through the imported modules
    sys.setswitchinterval(_SWITCH_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the warming process is ended too
    print(localised(Message("The lab is at {}\nPress Ctrl-C to stop it.", url)), flush=True)
    if browser and _has_screen():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    with suppress(KeyboardInterrupt), listener, _engines_warming():
        uvicorn.Server(config).run([listener])


def _has_screen() -> bool:
    """Whether there is a graphical screen. Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _listening(host: str, port: int | None) -> socket.socket:
    """Open a listening socket. If no port is given, take the first free one from the default on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(LAB_PORT, LAB_PORT + _PORTS_TO_TRY) if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = (
                    os.strerror(error.errno).lower() if error.errno and error.errno > 0 else Message("no such address")
                )
                raise LifeError("cannot listen on {}, port {}: {}", quoted(host), candidate, cause) from None
        except (OverflowError, UnicodeError, TypeError):
            raise LifeError("cannot listen on {}, port {}: no such address", quoted(host), candidate) from None
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return listener
    raise LifeError("port {} is in use; choose another with --port", LAB_PORT if port is None else port)


@contextmanager
def _engines_warming() -> Iterator[None]:
    """Have another process fill the engines' cache, and then load them here, so that no game waits for either."""
    command = [sys.executable, "-P", "-c", f"import {__name__} as server; server.load_engines()"]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as child:

        def load_when_cached() -> None:
            if child.wait() == 0:
                load_engines()

        threading.Thread(target=load_when_cached, daemon=True).start()
        try:
            yield
        finally:
            child.kill()


def load_engines() -> None:
    for name in _COMPILED_ENGINES:
        simulation = Simulation(load("glider"), "WireWorld" if ENGINES[name] is Bytes else "Life", engine=name)
        simulation.step(101)
        _ = simulation.position
