"""nbgrader logs why it failed and raises something vague. This puts the reason in the error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from nbgrader.converters.base import NbGraderException
from nbgrader.exchange import ExchangeError
from traitlets.config import LoggingConfigurable

from grader.errors import UsageError


@contextmanager
def listening(failure: str) -> Iterator[tuple[LoggingConfigurable, list[logging.LogRecord]]]:
    """Yields a `parent` for nbgrader's objects, and the warnings that they log.

    `failure` is the sentence that says what could not be done.
    """
    log, handler = logging.Logger(__name__, logging.WARNING), BufferingHandler(capacity=100_000)
    log.addHandler(handler)
    try:
        yield LoggingConfigurable(log=log), handler.buffer
    except (NbGraderException, ExchangeError) as error:
        messages = [record.getMessage().strip() for record in handler.buffer]
        causes = [message.splitlines()[-1] for message in messages if message.startswith("Traceback")]
        raise UsageError(f"{failure} {causes[0] if causes else error}") from error
