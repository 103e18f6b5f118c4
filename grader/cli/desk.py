"""`grader mark`."""

from typing import Annotated

import typer

from grader.cli.printing import Panels


def mark(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: 8642, or the next that is free.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open it in your browser.")] = True,
) -> None:
    """Open the desk: mark written answers with a rubric, settle reviews, and download the grades."""
    from grader.course.folder import open_course
    from grader.desk.server import serve

    def announce(link: str) -> None:
        print(f"The desk: {link}", flush=True)
        print("This link is yours; give each marker their own, under Markers. Ctrl+C stops it.", flush=True)

    serve(open_course(), host, port, browser, announce)


COMMANDS: Panels = {"Grade": (mark,)}
