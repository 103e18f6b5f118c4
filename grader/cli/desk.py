"""`grader mark`, `grader serve` and `grader invite`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.common import this_course
from grader.messages import tr, trn

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="Default: 8642. 0 is any that is free.")]


def mark(
    host: Host = "127.0.0.1",
    port: Port = None,
    browser: Annotated[bool, typer.Option(help="Open it in your browser.")] = True,
) -> None:
    """Open the desk: mark written answers with a rubric, settle reviews, and download the grades."""
    from grader.desk import server

    course = this_course()
    if address := server.running_address(course):
        print(tr("The desk is open already: {link}", link=server.teachers_link(course, address)))
        return
    with ExitStack() as stack:

        def announce(address: str) -> None:
            link = server.teachers_link(course, address)
            print(tr("The desk: {link}", link=link))
            print(
                tr("This link is yours; give each marker their own, under Links. Ctrl+C stops it."),
                flush=True,
            )
            if browser:
                stack.enter_context(server.opened_in_browser(link))

        server.serve(course, host, port, announce)


def serve(
    host: Host = "127.0.0.1",
    port: Port = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
) -> None:
    """Run the course's server: students hand in there, and their work is graded on arrival."""
    from grader.desk import server

    course = this_course()

    def announce(address: str) -> None:
        print(tr("Serving at {address}", address=address))
        if server.is_hub_service():
            print(tr("JupyterHub says who may enter."), flush=True)
        elif sys.stdout.isatty():  # Anything else may be a log.
            print(tr("Your link to the desk: {link}", link=server.teachers_link(course, address)), flush=True)
        else:
            print(tr("`grader mark`, in this folder, prints your link to the desk."), flush=True)

    # Students' links name the port, so it never moves to the next that is free.
    server.serve(course, host, server.PORT if port is None else port, announce, True, scheduler)


def invite(
    url: Annotated[str, typer.Option(help="The server's address as students reach it.")],
    to: Annotated[Path, typer.Option(metavar="FILE", help="The table to write.")] = Path("links.csv"),
    student: Annotated[list[str] | None, typer.Option(help="May be repeated. Default: everyone.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Make their earlier links stop working.")
    ] = False,
) -> None:
    """Write each student's personal link to the server."""
    from grader.jobs.serving import write_invitations

    count = write_invitations(this_course(), url, to, student or [], replace)
    print(trn("Wrote {file} with 1 link.", "Wrote {file} with {count} links.", count, file=to))
    print(tr("Send each student their own link and no other, and then delete the file."))
