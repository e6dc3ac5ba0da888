"""The `lso-viz` command."""

import argparse
import sys
from collections.abc import Sequence

from lso_viz.core.inputs import InputError


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="lso-viz", description="Serve the course on proximity algorithms.")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; default: this machine only")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args(arguments)
    try:
        from lso_viz.ui.serve import serve  # Streamlit takes a while to import, and --help needs none of it.

        serve(options.host, options.port, not options.no_browser)
    except InputError as error:
        sys.exit(f"lso-viz: {error}")


if __name__ == "__main__":
    main()
