"""Where kernels come from: a sandbox that has been proven, or jupyter_client for code that needs none."""

import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from types import MappingProxyType

from grader.errors import UsageError
from grader.messages import tr
from grader.runner.folder import Folder
from grader.runner.session import Kernel
from grader.runner.steps import Limits, RunnerError

# The forked kernel overrides private methods of this release.
FORKED_IPYKERNEL = "7.4"
# -P: a file in the working folder must not take the place of a module that the kernel needs.
PYTHON_KERNEL = (sys.executable, "-P", "-m", "grader.runner.app", "-f", "{connection_file}")


class NoSandbox(UsageError):
    """Code that nobody has read is to run, and this machine cannot confine it."""


@dataclass(frozen=True)
class Kernels:
    """A source of fresh kernels. It can be pickled, and used by many threads and processes at once."""

    sandbox: str = ""  # Its title. Without one, `notice` tells the teacher what that means.
    notice: str = ""
    address: str = ""
    has_tmp: bool = True  # Whether /tmp and /dev/shm can be written, and not only $TMPDIR.
    command: tuple[str, ...] = ()  # What the sandbox runs where it cannot fork the warm parent,
    env: Mapping[str, str] = field(default_factory=dict)  # and the variables of that program.
    kernel_name: str | None = None
    links: Mapping[str, str] = field(default_factory=dict)
    user: str = ""

    @property
    def isolated(self) -> bool:
        return bool(self.sandbox)

    @property
    def warm(self) -> bool:
        return self.isolated and not self.command

    def is_alive(self) -> bool:
        if not self.isolated:
            return True
        from grader.runner.sandbox.client import is_alive

        return is_alive(self.address)

    def preload(self, modules: Sequence[str]) -> None:
        """Later kernels have these imported, where kernels are warm. The imports go on in the background.

        An entry may go on, after spaces, with a function of that module to call and its arguments.
        """
        if self.warm:
            from grader.runner.sandbox.client import ask_to_preload

            ask_to_preload(self.address, modules)


@contextmanager
def start_kernels(
    preload: Sequence[str] = (),
    hidden: Sequence[Path] = (),
    kernel_name: str | None = None,
    sandbox: bool = True,
    shared: Mapping[str, Path] = MappingProxyType({}),
    user: str = "",
    trusted: bool = False,
) -> Iterator[Kernels]:
    """Kernels of this interpreter, or of the kernelspec `kernel_name`, for as long as the context lasts.

    Where no sandbox can be proven this raises NoSandbox, unless the code is `trusted`.
    The `hidden` folders are closed to an isolated kernel, except for a Python environment inside them,
    and for the `shared` folders. Those go by their path from the course folder, or by their absolute one.
    Root can have kernels that are not isolated run as another `user`.
    """
    links = {place: str(path) for place, path in shared.items() if not Path(place).is_absolute()}
    kernels = Kernels(kernel_name=kernel_name, links=links, user=user)
    with ExitStack() as stack:
        if sandbox:
            try:
                kernels = _confine(kernels, stack, preload, hidden, list(shared.values()))
            except NoSandbox:
                if not trusted:
                    raise
        if not kernels.isolated:
            notice = tr(
                "There is no sandbox. Notebooks run in ordinary kernels, which are slower, can use your "
                "files and the network, and have no limit on memory, processes or disk."
            )
            kernels = replace(kernels, notice=notice)
        kernels.preload(preload)
        yield kernels


def open_kernel(
    kernels: Kernels, folder: Folder, limits: Limits, env: Mapping[str, str]
) -> AbstractContextManager[Kernel]:
    # Only Linux can import the sandbox, and importing jupyter_client takes longer than grading a notebook.
    if kernels.isolated:
        from grader.runner.sandbox.client import confined_kernel

        env = {**kernels.env, **env}
        return confined_kernel(kernels.address, kernels.command, folder, kernels.links, limits, env)
    from grader.runner.ordinary import ordinary_kernel

    return ordinary_kernel(kernels.kernel_name, kernels.user, folder, kernels.links, limits, env)


def _confine(
    kernels: Kernels, stack: ExitStack, preload: Sequence[str], hidden: Sequence[Path], shared: list[Path]
) -> Kernels:
    if sys.platform != "linux":
        raise _refusal([tr("The sandbox needs Linux.")])
    from grader.runner.sandbox.backends import backends_to_try
    from grader.runner.sandbox.client import start_sandbox

    programs = []
    if kernels.kernel_name:
        command, env, resources = _kernelspec(kernels.kernel_name)
        kernels, shared, programs = (
            replace(kernels, command=command, env=env),
            [*shared, resources],
            [Path(command[0])],
        )
    elif not version("ipykernel").startswith(f"{FORKED_IPYKERNEL}."):
        kernels = replace(kernels, command=PYTHON_KERNEL)
    causes = []
    for name in backends_to_try():
        try:
            backend, address = stack.enter_context(start_sandbox(name, preload, hidden, shared, programs))
        except RunnerError as error:
            causes.append(f"{name}: {error}")
        else:
            return replace(kernels, sandbox=backend.title, address=address, has_tmp=backend.has_own_tmp)
    raise _refusal(causes)


def _kernelspec(name: str) -> tuple[tuple[str, ...], dict[str, str], Path]:
    """Its command, its variables and its folder."""
    from jupyter_client.kernelspec import NoSuchKernel, get_kernel_spec

    try:
        spec = get_kernel_spec(name)
    except NoSuchKernel as error:
        raise UsageError(
            tr(
                "The kernel {name!r} is not installed. `jupyter kernelspec list` shows those that are.",
                name=name,
            )
        ) from error
    program, *arguments = (word.replace("{resource_dir}", spec.resource_dir) for word in spec.argv)
    if program in ("python", "python3"):  # As jupyter_client reads it.
        program = sys.executable
    return (shutil.which(program) or program, *arguments), dict(spec.env), Path(spec.resource_dir)


def _refusal(causes: Sequence[str]) -> NoSandbox:
    cures = {
        "darwin": [tr("Grade in a Linux container or virtual machine, as with Docker Desktop, Lima or UTM.")],
        "win32": [tr("Grade in WSL 2: run `wsl --install`, and install the grader there.")],
        "linux": [
            tr("Use Linux 5.13 or later with Landlock on: `landlock` must be in its `lsm=` boot option."),
            tr("In a container, use Docker 23 or later with its default runtime and seccomp profile."),
            tr(
                "Or allow user namespaces: `sudo sysctl user.max_user_namespaces=10000`, and on Ubuntu "
                "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
            ),
        ],
    }.get(sys.platform, [tr("Grade on Linux.")])
    cures.append(
        tr(
            "To run students' code with your own rights, where it can read and change your files, "
            "put `c.Grader.sandbox = False` in nbgrader_config.py."
        )
    )
    lines = [tr("No student's code was run, because this machine has no sandbox for it.")]
    lines += [f"  {cause}" for cause in causes]
    return NoSandbox("\n".join([*lines, tr("To go on:"), *(f"  {cure}" for cure in cures)]))
