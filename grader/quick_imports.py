"""Import this before nbformat to start about a second sooner.

jsonschema builds a parser for the `iri` format at import if `rfc3987_syntax` is installed, as it is
beside JupyterLab. No schema of nbformat or nbgrader uses that format.

By default the garbage collector goes through all that has been imported so far, again and again, and
several times more at exit.
"""

import atexit
import gc
import sys

sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
gc.set_threshold(100_000)
atexit.register(gc.freeze)
