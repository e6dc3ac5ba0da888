"""Starting the app's server."""

import socket
import threading
import time
import webbrowser
from pathlib import Path

from streamlit.web import cli

import lso_viz
from lso_viz.core.inputs import InputError

DEFAULT_PORT = 8501


def app_path() -> Path:
    """app.py: inside the package in a wheel, beside it in a checkout."""
    package = Path(lso_viz.__file__).parent
    return package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"


def serve(host: str, port: int | None, open_browser: bool) -> None:
    """Serves until interrupted. Without a `port`, it takes the first free one from 8501."""
    port = _free_port(host, range(DEFAULT_PORT, DEFAULT_PORT + 100) if port is None else range(port, port + 1))
    local = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    threading.Thread(target=_announce, args=(local, port, open_browser), daemon=True).start()
    # Streamlit's own welcome would look up this machine's public address.
    options = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    cli.main(["run", str(app_path()), *options], prog_name="streamlit")


def _free_port(host: str, ports: range) -> int:
    for port in ports:
        try:
            with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError) as error:
            reason = error
    raise InputError(f"Cannot listen on {host}, port {ports[0]}: {reason}")


def _announce(host: str, port: int, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((host, port)).close()
            break
        except OSError:
            time.sleep(0.1)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    print(f"lso-viz is at {url}  (Ctrl+C stops it)", flush=True)
    if open_browser:
        webbrowser.open(url)
