"""Starting the app's server."""

import socket
import threading
import time
import webbrowser
from pathlib import Path

import streamlit as st
from streamlit.web import cli

import lso_viz
from lso_viz.core.inputs import InputError

DEFAULT_PORT = 8501
# The addresses that stand for every interface, and where this machine then finds the app.
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def app_path() -> Path:
    """app.py: inside the package in a wheel, beside it in a checkout."""
    package = Path(lso_viz.__file__).parent
    return package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"


def serve(host: str, port: int | None, open_browser: bool) -> None:
    """Serves until interrupted. Without a `port`, it takes the first free one from 8501."""
    if not host.strip():  # A socket would take this for every interface.
        raise InputError("The host is empty. To share the app, give 0.0.0.0.")
    port = _free_port(host, range(DEFAULT_PORT, DEFAULT_PORT + 100) if port is None else range(port, port + 1))
    threading.Thread(target=_announce, args=(host, port, open_browser), daemon=True).start()
    # Streamlit's own welcome would look up this machine's public address.
    options = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    cli.main(["run", str(app_path()), *options], prog_name="streamlit")


def _free_port(host: str, ports: range) -> int:
    for port in ports:
        try:
            with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError, TypeError) as error:
            reason = error
    raise InputError(f"Cannot listen on {host}, port {ports[0]}: {reason}")


def welcome(host: str, port: int, base_path: str) -> tuple[str, str]:
    """The address to open on this machine, and the lines that tell the user who else can reach the app."""
    local, path = _WILDCARDS.get(host, host), f"/{base_path.strip('/')}".rstrip("/")
    url = f"http://[{local}]:{port}{path}" if ":" in local else f"http://{local}:{port}{path}"
    lines = [f"lso-viz is at {url}  (Ctrl+C stops it)"]
    if host in _WILDCARDS:
        lines.append(f"Others on your network can try http://{socket.gethostname()}:{port}{path}")
    if not (host in ("localhost", "::1") or host.startswith("127.")):
        lines.append("It is shared: anyone who can reach this machine can use it, with no password or encryption.")
    return url, "\n".join(lines)


def _announce(host: str, port: int, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((_WILDCARDS.get(host, host), port)).close()
            break
        except OSError:
            time.sleep(0.1)
    url, lines = welcome(host, port, st.get_option("server.baseUrlPath"))
    print(lines, flush=True)
    if open_browser:
        webbrowser.open(url)
