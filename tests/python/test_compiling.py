"""When a rule is traced and compiled, and what the cache does."""

import collections
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import yoke
from yoke._rules import cache, compilers

PROGRAM = """
import signal
import yoke
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
rule = yoke.recurrence(lambda at, *, step=1: at.north + step)
try:
    print(rule(shape=(3, 1), step=2).last, yoke.distance("a", "b").distance)
except yoke.CompileError as error:
    print(error, yoke.distance("a", "b").distance)
"""


def compiler_that(folder, first):
    """One that runs a line of shell before it compiles."""
    path = folder / "compiler"
    path.write_text(f'#!/bin/sh\n{first}\nexec {shutil.which("g++")} "$@"\n')
    path.chmod(0o755)
    return str(path)


def test_a_rule_is_traced_once_and_its_parameters_never_compile(tmp_path, monkeypatch):
    monkeypatch.setenv("YOKE_CACHE_DIR", str(tmp_path))
    traces = []

    @yoke.recurrence
    def rule(at, x, *, scale=1.0, shift=0, weights=(1, 2)):
        traces.append(x)
        return at.north + scale * weights[x] + shift

    assert rule(cells=[[0], [1]]).last == 3
    assert rule(cells=[[0], [2]], scale=2, shift=np.int8(-1), weights=[5, 6, 7]).last == 22
    assert len(list(tmp_path.rglob("*.*"))) == 1
    assert rule(cells=np.uint8([[1]])).last == 2
    assert len(traces) == 1


def test_processes_share_the_cache_and_mend_it(tmp_path, script):
    count = tmp_path / "count"
    settings = {"YOKE_CACHE_DIR": str(tmp_path / "cache"), "CXX": compiler_that(tmp_path, f"echo >> {count}")}
    racing = [
        subprocess.Popen([sys.executable, "-c", PROGRAM], env=os.environ | settings, stdout=subprocess.PIPE)
        for _ in range(3)
    ]
    assert [process.communicate()[0] for process in racing] == [b"6 1\n"] * 3
    assert count.read_text() == "\n"
    [entry] = (tmp_path / "cache" / "rules-1").iterdir()
    assert entry.parent.stat().st_mode & 0o777 == 0o700

    assert script(PROGRAM, **settings | {"CXX": "", "PATH": ""}) == "6 1"
    entry.write_bytes(entry.read_bytes()[:5000])
    assert script(PROGRAM, **settings) == "6 1"
    assert count.read_text() == "\n\n"


def test_a_missing_or_failing_compiler_is_explained(tmp_path, script):
    empty = str(tmp_path / "cache")
    said = script(PROGRAM, YOKE_CACHE_DIR=empty, CXX="", PATH="")
    assert "none was found on the PATH. Install g++" in said
    assert said.endswith("no compiler 1")
    assert "CXX names 'nothing'" in script(PROGRAM, YOKE_CACHE_DIR=empty, CXX="nothing")
    said = script(PROGRAM, YOKE_CACHE_DIR=empty, CXX=compiler_that(tmp_path, "echo error: too old; exit 1"))
    assert "g++ 12 or later" in said
    assert "error: too old" in said
    assert not list((tmp_path / "cache" / "rules-1").iterdir())


def test_ctrl_c_stops_the_compiler_and_leaves_nothing(tmp_path):
    mark = tmp_path / "pid"
    settings = {
        "YOKE_CACHE_DIR": str(tmp_path),
        "CXX": compiler_that(tmp_path, f"echo $$ > {mark}.new; mv {mark}.new {mark}; sleep 100"),
    }
    process = subprocess.Popen(
        [sys.executable, "-c", PROGRAM], env=os.environ | settings, stderr=subprocess.PIPE
    )
    while not mark.exists() and process.poll() is None:
        time.sleep(0.1)
    time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    assert b"KeyboardInterrupt" in process.communicate(timeout=50)[1]
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.read_text()), 0)
    assert not list((tmp_path / "rules-1").iterdir())


@pytest.mark.parametrize("fault", ["shared", "a file"])
def test_an_unsafe_or_unusable_folder_is_not_used(tmp_path, monkeypatch, fault):
    monkeypatch.setenv("YOKE_CACHE_DIR", str(tmp_path))
    if fault == "shared":
        cache.folder().chmod(0o777)
    else:
        (tmp_path / "rules-1").touch()
    with pytest.warns(RuntimeWarning, match="YOKE_CACHE_DIR"):
        assert tmp_path not in cache.folder().parents


def test_names_and_strings_do_not_reach_the_code(monkeypatch):
    sources = []

    def refuse(units):
        sources.extend(unit.source for unit in units)
        raise yoke.CompileError

    class Sly(int):
        __str__ = __repr__ = lambda self: "secret"
        __format__ = lambda self, _: "secret"  # noqa: E731

    Cell = collections.namedtuple("secret_cell", "secret_a secret_b")

    def rule(secret_at, secret_x, *, secret_gap=1, secret_table=(1, 2)):
        """secret"""
        near = secret_at[Sly(-1), Sly(0)]
        return Cell(near.secret_a + secret_gap + (secret_x == '"'), secret_table[near.secret_b] * Sly(2))

    rule.__name__ = 'secret"; #error'
    monkeypatch.setattr(compilers, "build", refuse)
    with pytest.raises(yoke.CompileError):
        yoke.recurrence(rule, border=Cell(0, 0))(
            ["secret"], shape=(1, 1), field="secret_b", best="max", path=True
        )
    assert "struct Rule" in sources[0]
    assert "secret" not in sources[0]


@pytest.mark.skipif(yoke._core.cuda_major == 0, reason="a build with no CUDA")
def test_nvrtc_compiles_every_kernel_and_says_if_it_is_missing(monkeypatch):
    """This needs no GPU."""
    texts = []
    monkeypatch.setattr("yoke._rules.code.Code.rule", lambda code, *_: texts.append(code._text) or 1 / 0)
    rule = yoke.recurrence(
        lambda at, x, y, *, t=(1.0,): (yoke.logaddexp(at.west[0], t[x // y]), abs(at.north[1]) ** 0.5),
        border=(0, 0),
    )
    with pytest.raises(ZeroDivisionError):
        rule.batch(["a"], ["b"], best="min")
    cubins = [path.read_bytes() for path in compilers.build(compilers.gpu_units(texts[0], "sm_80", True))]
    assert [b"gpu6strips" in cubin for cubin in cubins] == [True, True, True, False]
    assert b"gpu5batch" in cubins[3]
    monkeypatch.setenv("YOKE_NVRTC", "/nowhere/libnvrtc.so")
    with pytest.raises(yoke.CompileError, match="nvidia-cuda-nvrtc"):
        compilers.build(compilers.gpu_units(texts[0], "sm_90", False))


def test_a_table_too_wide_for_a_gpu_is_explained(gpu):
    rule = yoke.recurrence(lambda at: at.west, border=(0.0,) * 16)
    with pytest.raises(yoke.CompileError, match="field="):
        rule(shape=(2, 2), table=True, device="gpu")
