"""A sandbox counts only once a probe has failed to get out of it."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

from grader.runner import NoSandbox, RunnerError, start_kernels

if sys.platform != "linux":
    pytest.skip("the sandbox needs Linux", allow_module_level=True)

from grader.runner.sandbox import probe, seccomp
from grader.runner.sandbox.namespaces import Namespaces

START = """
from grader.runner import *
with start_kernels(trusted=True) as kernels:
    print(kernels.isolated, run(kernels, [Step("1")], {}, Limits())[0].ending)
with start_kernels():
    pass
"""


@pytest.mark.parametrize(
    ("machine", "cause"), [("bare", "has no Landlock"), ("lying", "The probe could read")]
)
def test_where_no_sandbox_is_proven_only_trusted_code_runs(landlock, machine, cause):
    command = [
        sys.executable,
        Path(__file__).with_name("no_sandbox.py"),
        machine,
        sys.executable,
        "-c",
        START,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "False ok\n"
    for said in ("NoSandbox", "does not allow user namespaces", cause, "c.Grader.sandbox = False"):
        assert said in done.stderr


@pytest.mark.parametrize(("platform", "cure"), [("darwin", "virtual machine"), ("win32", "wsl --install")])
def test_other_systems_get_their_own_cure(monkeypatch, platform, cure):
    with monkeypatch.context() as patch, pytest.raises(NoSandbox, match=cure):
        patch.setattr(sys, "platform", platform)
        with start_kernels():
            pass


def test_the_probe_finds_each_way_out_where_there_is_no_sandbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (
        subprocess.Popen(["sleep", "600"]) as other,
        probe.targets_in(tmp_path, [], [], [], other.pid) as targets,
    ):
        flaws = [probe.first_flaw(targets)]
        for closed in ({"private": []}, {"bait": str(tmp_path / "no/bait")}, {"listeners": []}):
            targets |= closed
            flaws.append(probe.first_flaw(targets))
        other.kill()
    assert [flaw.split()[3] for flaw in flaws] == ["read", "write", "connect", "signal"]


@pytest.mark.parametrize("method", ["kill_cell", "end_everything"])
def test_only_process_1_may_signal_all_that_it_sees(monkeypatch, method):
    sent = []
    monkeypatch.setattr(os, "kill", lambda *signal: sent.append(signal))
    monkeypatch.setattr(os, "getpid", lambda: 4321)
    with pytest.raises(RunnerError, match="only as process 1"):
        getattr(Namespaces(), method)()
    assert not sent


def test_the_numbers_of_system_calls_are_libseccomps():
    try:
        resolve = ctypes.CDLL("libseccomp.so.2").seccomp_syscall_resolve_name_arch
    except OSError:
        pytest.skip("libseccomp is not installed")
    for call, numbers in seccomp.NUMBERS.items():
        found = [resolve(ctypes.c_uint(machine), call.encode()) for machine in seccomp.MACHINES.values()]
        assert tuple(number if number >= 0 else None for number in found) == numbers, call
