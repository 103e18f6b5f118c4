"""What code in a kernel can know of the page that shows its notebook."""

from typing import Any


def running_shell() -> Any:
    """IPython's shell, or None outside a notebook."""
    from IPython.core.getipython import get_ipython

    return get_ipython()


def someone_is_watching() -> bool:
    """An editor offers to answer `input()`. nbval, nbclient, nbgrader and our own kernels do not."""
    kernel = getattr(running_shell(), "kernel", None)
    return kernel is not None and bool(kernel.get_parent().get("content", {}).get("allow_stdin"))
