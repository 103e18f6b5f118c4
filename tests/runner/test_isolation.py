"""What a sandboxed kernel can reach and use, whether root or an ordinary user runs the grader."""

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

PACKAGE = Path(grader.__file__).parent
LEARNERS_PARTS = {
    *("__init__.py", "errors.py", "files.py", "messages.py", "quick_imports.py"),
    *("chapters", "checks", "datasets", "engine", "notebook", "runner", "student"),
}


@pytest.fixture
def open_folder():
    """A folder that every user may read, so that only the sandbox can be what hides it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def errors(outcomes):
    return [each.outputs[-1]["evalue"] if each.ending == "error" else each.ending for each in outcomes]


def test_only_the_environment_is_visible(sandboxed, text, open_folder):
    unseen = [str(path) for path in (open_folder, __file__, PACKAGE / "cli", PACKAGE.parent / "solutions")]
    _, found, package, processes, secret = sandboxed(
        "import os",
        f"[path for path in {unseen} if os.path.exists(path)]",
        f"set(os.listdir({str(PACKAGE)!r})) - {LEARNERS_PARTS}",
        "sorted(name for name in os.listdir('/proc') if name.isdigit())",
        "'hunter2' in str(os.environ) + open('/proc/self/environ').read()",
    )
    assert list(map(text, (found, package, processes, secret))) == ["[]", "set()", "['1', '2']", "False"]


def test_environment_is_read_only_and_no_privilege_is_left(sandboxed, text):
    mounts, status, namespace = sandboxed(
        "import os, sys\n"
        f"paths = ['/', '/usr', os.__file__, sys.executable, '/proc/self/exe', {str(PACKAGE / 'runner')!r}]\n"
        "[path for path in paths if not os.statvfs(path).f_flag & os.ST_RDONLY]",
        "print(open('/proc/self/status').read())",
        "import ctypes, warnings\nwarnings.simplefilter('ignore')\n"
        "if not os.fork(): os._exit(-ctypes.CDLL(None).unshare(0x10000000))\n"
        "os.wait()[1] >> 8",
    )
    assert (text(mounts), text(namespace)) == ("[]", "1")
    for line in ("CapPrm:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"):
        assert line in text(status)


def test_kernel_holds_no_link_to_the_sandbox_or_to_other_kernels(sandboxed, text):
    (outcome,) = sandboxed(
        "import psutil, os\n"
        "held = [os.path.realpath(f'/proc/self/fd/{fd}') for fd in os.listdir('/proc/self/fd')]\n"
        "sum('socket:' in each for each in held), sum('pidfd' in each for each in held), "
        "'grader-' in open('/proc/net/unix').read()"
    )
    # Its two channels, and the pair with which its event loop wakes itself.
    assert text(outcome) == "(4, 0, False)"


def test_listener_on_the_graders_loopback_is_out_of_reach(sandboxed, text):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect, interfaces = sandboxed(
            f"import socket; socket.create_connection({listener.getsockname()}, 5)", "socket.if_nameindex()"
        )
    assert "refused" in errors([connect])[0]
    assert "'lo'" in text(interfaces) and "eth" not in text(interfaces)


def test_nothing_written_or_started_survives(sandboxed, text):
    mark = uuid.uuid4().hex
    places = "['.', '/tmp', '/dev/shm', os.environ['HOME']]"
    outcomes = sandboxed(
        f"import os\nfor place in {places}: open(f'{{place}}/{mark}', 'w').close()",
        f"import subprocess; subprocess.Popen(['sh', '-c', 'sleep 600; : {mark}'], start_new_session=True)",
    )
    assert errors(outcomes) == ["ok", "ok"]
    (later,) = sandboxed(f"import os; [place for place in {places} if {mark!r} in os.listdir(place)]")
    assert text(later) == "[]"
    assert not [each for each in psutil.process_iter(["cmdline"]) if mark in str(each.info["cmdline"])]


def test_processes_are_limited(sandboxed, text):
    refused, count = sandboxed(
        "import subprocess\nstarted = []\n"
        "for _ in range(40): started.append(subprocess.Popen(['sleep', '600']))",
        "len(started)",
        processes=8,
    )
    assert (refused.outputs[0]["ename"], text(count)) == ("BlockingIOError", "8")


def test_disk_is_limited_across_all_writable_folders(sandboxed):
    write = "with open({!r}, 'wb') as file: file.write(bytes(3_000_000))".format
    outcomes = sandboxed(
        write("a"), write("/tmp/b"), write("/dev/shm/c"), disk_mb=4, files={"given": bytes(5_000_000)}
    )
    assert errors(outcomes) == ["ok", *["[Errno 28] No space left on device"] * 2]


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
        "list(torch.utils.data.DataLoader(w.grad, 100, num_workers=1));",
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
def installed(namespaces, open_folder):
    """A course folder that is also a virtual environment, with the package laid out as its wheel has it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", open_folder], check=True)
    (packages,) = open_folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    shutil.copytree(PACKAGE / "runner", packages / "grader" / "runner")
    for name in ("__init__.py", "errors.py"):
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
    look = (
        f"import os; print([path for path in {list(map(str, [visible, *private]))} if os.path.exists(path)])"
    )
    seen = run_grader(
        python,
        f"with start_kernels(hidden=[Path('.'), Path({str(packages / 'exchange')!r})]) as kernels:\n"
        f"    print(kernels.notice, run(kernels, [Step({look!r})], {{}}, Limits())[0].outputs[0]['text'])",
        cwd=open_folder,
    )
    assert seen == str([str(visible)])


def test_environment_that_only_root_can_read_is_reported(installed):
    if os.geteuid() != 0:
        pytest.skip("only root's kernels run as another user")
    python, packages = installed
    packages.chmod(0o700)
    notice = run_grader(python, "with start_kernels() as kernels: print(kernels.notice)")
    assert "no sandbox" in notice and f"may not read {packages}" in notice


def test_machine_that_refuses_namespaces_gets_ordinary_kernels_and_a_notice(namespaces):
    said = run_grader(
        sys.executable,
        "from grader.runner.sandbox import cell, linux\n"
        "cell.become(1000, linux.NEW_USERS)\n"
        "Path('/proc/sys/user/max_user_namespaces').write_text('0')\n"
        "with start_kernels() as kernels:\n"
        "    print(kernels.isolated, run(kernels, [Step('1')], {}, Limits())[0].ending, kernels.notice)",
    )
    assert said.startswith("False ok There is no sandbox: this machine does not allow user namespaces")
