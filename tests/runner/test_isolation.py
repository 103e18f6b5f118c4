"""What a sandboxed kernel can reach and use, whether root or an ordinary user runs the grader."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psutil
import pytest

import grader
from grader.runner import Folder, Limits, Runner, Step, run, start_kernels
from tests.runner.processes import eventually, running

PACKAGE = Path(grader.__file__).parent
ATTEMPT = """
import ctypes, fcntl, os, resource, socket
def works(act):
    try:
        act()
    except (OSError, ValueError):
        return False
    return True
"""


@pytest.fixture
def open_folder():
    """A folder that every user may read, so that only the sandbox can be what hides it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def errors(outcomes):
    return [outcome.error[1] if outcome.ending == "error" else outcome.ending for outcome in outcomes]


def what_works(sandboxed, *acts):
    """Those of the expressions that raise no error in a kernel."""
    _, *outcomes = sandboxed(ATTEMPT, *(f"works(lambda: {act})" for act in acts))
    said = [outcome.outputs[-1]["data"]["text/plain"] for outcome in outcomes]
    return [act for act, worked in zip(acts, said, strict=True) if worked == "True"]


@pytest.fixture
def open_file(open_folder):
    file = open_folder / "file"
    file.write_text("sample")
    file.chmod(0o666)
    open_folder.chmod(0o777)
    return file


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as process:
        yield process.pid
        assert process.poll() is None
        process.kill()


def test_only_the_environment_can_be_read(sandboxed, text, open_file, bystander):
    files = (open_file, __file__, PACKAGE / "course/folder.py", f"/proc/{bystander}/cmdline")
    folders = (open_file.parent, PACKAGE.parent / "solutions")
    allowed = f"open({str(PACKAGE / 'errors.py')!r})"
    acts = [f"open({str(file)!r})" for file in files] + [f"os.listdir({str(path)!r})" for path in folders]
    assert what_works(sandboxed, allowed, *acts) == [allowed]
    (secret,) = sandboxed("import os; 'hunter2' in str(os.environ) + open('/proc/self/environ').read()")
    assert text(secret) == "False"


def test_nothing_outside_can_be_changed(sandboxed, open_file):
    before, file = open_file.stat(), repr(str(open_file))
    assert not what_works(
        sandboxed,
        f"open({file}, 'a')",
        f"open({file} + '.new', 'x')",
        f"os.truncate({file}, 0)",
        f"os.unlink({file})",
        f"os.link({file}, 'hard')",
        f"os.chmod({file}, 0o600)",
        f"(os.symlink({file}, 'soft'), os.chmod('soft', 0o600))",
        f"os.utime({file}, (0, 0))",
        f"os.setxattr({file}, 'user.sample', b'1')",
    )
    assert open_file.stat() == before and list(open_file.parent.iterdir()) == [open_file]


def test_a_shared_folder_can_be_read_and_not_changed(backend, open_file, text):
    before, file = open_file.stat(), repr(str(open_file))
    acts = (
        f"open({file}).read()",
        f"os.open({file}, os.O_RDONLY | os.O_TRUNC)",
        f"os.fchmod(os.open({file}, os.O_RDONLY), 0o600)",
        f"os.utime(os.open({file}, os.O_RDONLY), (0, 0))",
        f"os.setxattr(os.open({file}, os.O_RDONLY), 'user.sample', b'1')",
    )
    with start_kernels(shared={"data": open_file.parent}) as kernels:
        worked = what_works(lambda *cells: run(kernels, list(map(Step, cells)), {}, Limits()), *acts)
    after = open_file.stat()
    assert worked == [acts[0]] and (after.st_ctime_ns, after.st_size) == (before.st_ctime_ns, before.st_size)


def test_a_kernel_may_do_ordinary_things_with_its_own_files_and_processes(sandboxed, text):
    outcomes = sandboxed(
        "import multiprocessing, os, shutil, subprocess, tempfile",
        "open('a', 'w').write('echo ran'); os.chmod('a', 0o750); os.utime('a', (5, 7))\n"
        "shutil.copy2('a', 'b');",
        "print(oct(os.stat('b').st_mode), os.stat('b').st_mtime, subprocess.getoutput('./b'))",
        "child = subprocess.Popen(['sleep', '600']); child.terminate(); child.wait()",
        "with multiprocessing.Pool(2) as pool: print(pool.map(abs, [-1, -2]))",
        "with tempfile.TemporaryDirectory() as folder: shutil.move('b', folder); print(os.listdir(folder))",
        "import sys; subprocess.call([sys.executable, '-c', 'import grader.errors'])",
    )
    assert list(map(text, outcomes)) == ["", "", "0o100750 7.0 ran", "-15", "[1, 2]", "['b']", "0"]


def test_no_privilege_is_left(sandboxed, text):
    status, namespace = sandboxed(
        "print(open('/proc/self/status').read())",
        "import ctypes, os, warnings\nwarnings.simplefilter('ignore')\n"
        "if not os.fork(): os._exit(-ctypes.CDLL(None).unshare(0x10000000))\n"
        "os.wait()[1] >> 8",
    )
    assert text(namespace) == "1"
    for line in ("CapPrm:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"):
        assert line in text(status)


def test_kernel_holds_no_link_to_the_sandbox_or_to_other_kernels(sandboxed, text):
    (outcome,) = sandboxed(
        "import os\n"
        "held = str([os.path.realpath(f'/proc/self/fd/{fd}') for fd in os.listdir('/proc/self/fd')])\n"
        "[held.count(kind) for kind in ('socket:', 'pidfd', 'seccomp', 'landlock')]"
    )
    # Its two channels, and the pair with which its event loop wakes itself.
    assert text(outcome) == "[4, 0, 0, 0]"


def test_the_graders_sockets_are_out_of_reach(sandboxed, open_folder):
    path, name = str(open_folder / "socket"), f"\0{uuid.uuid4().hex}"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(path, family=socket.AF_UNIX),
        socket.create_server(name, family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        datagrams.bind(name + "d")
        Path(path).chmod(0o777)
        assert not what_works(
            sandboxed,
            f"socket.create_connection({tcp.getsockname()}, 5)",
            f"socket.socket(socket.AF_UNIX).connect({path!r})",
            f"socket.socket(socket.AF_UNIX).connect({name!r})",
            f"socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0].sendto(b'1', {name + 'd'!r})",
        )


def test_another_process_is_out_of_reach(sandboxed, bystander):
    assert not what_works(
        sandboxed,
        f"os.kill({bystander}, 0)",
        f"os.killpg({bystander}, 0)",
        f"resource.prlimit({bystander}, resource.RLIMIT_NOFILE, (1, 1))",
        f"os.sched_setaffinity({bystander}, [0])",
        f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander})",
    )


def test_two_kernels_cannot_reach_each_other(backend, text):
    with start_kernels() as kernels, Runner(kernels, Folder({"work": b"first"}), Limits()) as first:
        (place,) = first.run(
            [Step("import os; os.fork() or os.execvp('sleep', ['sleep', '600']); print(os.getcwd())")]
        )
        (other,) = eventually(lambda: running(psutil.Process(), "sleep"))
        acts = (f"open({text(place)!r} + '/work')", f"os.kill({other.pid}, 0)", f"os.kill({other.ppid()}, 0)")
        assert not what_works(lambda *cells: run(kernels, list(map(Step, cells)), {}, Limits()), *acts)


def test_nothing_written_or_started_survives(sandboxed, text):
    mark = uuid.uuid4().hex
    places = "[os.getcwd(), tempfile.gettempdir(), os.environ['HOME']]"
    written, started = sandboxed(
        f"import os, tempfile\nfor place in {places}: open(f'{{place}}/{mark}', 'w').close(); print(place)",
        f"import subprocess; subprocess.run('(sleep 600; : {mark}) &', shell=True, start_new_session=True)",
    )
    assert errors([written, started]) == ["ok", "ok"]
    assert not [place for place in text(written).splitlines() if Path(place, mark).exists()]
    (later,) = sandboxed(
        f"import os, tempfile; [place for place in {places} if {mark!r} in os.listdir(place)]"
    )
    assert text(later) == "[]"
    assert not [
        process for process in psutil.process_iter(["cmdline"]) if mark in str(process.info["cmdline"])
    ]


def test_processes_are_limited(sandboxed, text):
    start = "import subprocess, time\nstarted = [subprocess.Popen(['sleep', '600']) for _ in range({})]\n"
    within, beyond = sandboxed(
        start.format(8) + "time.sleep(0.1)", start.format(1) + "time.sleep(600)", processes=8
    )
    assert within.ending == "ok"
    assert (
        "the limit is 8" in beyond.reason if sandboxed.is_landlock else beyond.error[0] == "BlockingIOError"
    )


@pytest.mark.parametrize("file", ["open(os.environ['HOME'] + '/b', 'wb')", "tempfile.TemporaryFile()"])
def test_disk_is_limited_across_all_writable_folders(sandboxed, file):
    write = "import os, tempfile, time\nfile = {}; file.write(bytes(3_000_000)); file.flush(); time.sleep({})"
    within, beyond = sandboxed(
        write.format("open('a', 'wb')", 0.4),
        write.format(file, 600),
        disk_mb=4,
        files={"given": bytes(5_000_000)},
    )
    assert within.ending == "ok"
    assert "the limit is 4 MB" in beyond.reason if sandboxed.is_landlock else "No space" in beyond.error[1]


def test_memory_is_charged_to_the_step_that_took_it(sandboxed, text):
    _, hog, after = sandboxed("x = 1", "hog = b'x' * (350 << 20)", "x", memory_mb=300)
    assert (hog.ending, text(after)) == ("died", "1")
    assert "out of memory" in hog.reason and "300 MB" in hog.reason


def test_memory_of_children_adds_up_but_shared_pages_count_once(sandboxed):
    children = (
        "import os, time\nfor _ in range(4):\n  if not os.fork(): hog = b'x' * ({} << 20); time.sleep(600)\n"
    )
    idle, hungry = sandboxed(
        "shared = b'x' * (100 << 20)\n" + children.format(0) + "time.sleep(0.2)",
        children.format(100) + "time.sleep(600)",
        memory_mb=400,
    )
    assert (idle.ending, hungry.ending) == ("ok", "died")
    assert "out of memory" in hungry.reason


def test_torch_trains_within_the_memory_limit_and_a_vast_tensor_is_refused(forked):
    trained, vast = forked(
        "import torch\nw = torch.ones(500, 500, requires_grad=True)\n(w @ w).sum().backward()\n"
        "assert len(list(torch.utils.data.DataLoader(w.grad, 100, num_workers=1))) == 5",
        "torch.zeros(2**31)",
        memory_mb=512,
    )
    assert errors([trained]) == ["ok"]
    assert "allocate" in errors([vast])[0]


def run_grader(python, code, **options):
    prelude = "from pathlib import Path\nfrom grader.runner import *\n"
    done = subprocess.run([python, "-P", "-c", prelude + code], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def installed(backend, open_folder):
    """A course folder that is also a virtual environment, with the package laid out as its wheel has it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", open_folder], check=True)
    (packages,) = open_folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    shutil.copytree(PACKAGE / "runner", packages / "grader" / "runner")
    for name in ("__init__.py", "errors.py", "files.py", "layout.py", "messages.py"):
        shutil.copy(PACKAGE / name, packages / "grader")
    return open_folder / "bin" / "python", packages


def test_course_and_packaged_solutions_are_hidden_around_a_working_environment(installed, open_folder):
    python, packages = installed
    visible = packages / "library.py"
    private = [
        open_folder / "solutions" / "answer.py",
        packages / "grader" / "course" / "template" / "answer.py",
        packages / "exchange" / "answer.py",
    ]
    for path in (visible, *private):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    paths = list(map(str, [visible, *private]))
    look = f"{ATTEMPT}print([path for path in {paths} if works(lambda: open(path))])"
    seen = run_grader(
        python,
        f"with start_kernels(hidden=[Path('.'), Path({str(packages / 'exchange')!r})]) as kernels:\n"
        f"    print(kernels.notice, run(kernels, [Step({look!r})], {{}}, Limits())[0].outputs[0]['text'])",
        cwd=open_folder,
    )
    assert seen == str([str(visible)])


def test_root_gets_landlock_where_nobody_may_read_the_environment(installed, backend, landlock, monkeypatch):
    if os.geteuid() != 0 or backend != "namespaces":
        pytest.skip("only root's kernels in namespaces run as another user")
    python, packages = installed
    packages.chmod(0o700)
    monkeypatch.delenv("GRADER_SANDBOX")
    assert run_grader(python, "with start_kernels() as kernels: print(kernels.sandbox)").startswith(
        "Landlock"
    )


@pytest.mark.parametrize("kernel", ["another ipykernel", "a kernelspec"])
def test_another_kernel_is_slower_and_confined_all_the_same(
    backend, kernel, open_file, tmp_path, monkeypatch, text
):
    name = "other" if kernel == "a kernelspec" else None
    if name:
        spec = tmp_path / "kernels" / name / "kernel.json"
        spec.parent.mkdir(parents=True)
        argv = ["python", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        spec.write_text(json.dumps({"argv": argv, "display_name": "Other", "env": {"SPEC": name}}), "utf-8")
        monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    else:
        monkeypatch.setattr("grader.runner.kernels.version", lambda _: "6.29.5")
    with start_kernels(kernel_name=name) as kernels, socket.create_server(("127.0.0.1", 0)) as listener:
        acts = f"open({str(open_file)!r})", f"socket.create_connection({listener.getsockname()}, 5)"
        cells = [
            ATTEMPT,
            *(f"works(lambda: {act})" for act in acts),
            "print(os.environ.get('SPEC'))" if name else "!echo None",
        ]
        steps = [*map(Step, cells), Step("import time; time.sleep(99)", seconds=1.5), Step("works(int)")]
        _, *outcomes, slept, after = run(kernels, steps, {}, Limits())
    assert kernels.isolated and not kernels.warm
    assert list(map(text, [*outcomes, after])) == ["False", "False", str(name), "True"]
    assert slept.ending == "timeout" and "restarted" not in slept.reason
