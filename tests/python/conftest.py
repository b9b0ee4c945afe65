"""The devices and the array libraries that the tests run on. A GPU's are skipped where there is none."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import yoke


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """One for the whole run, which pytest-xdist's workers share."""
    base = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
        patch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
        yield


def require_gpu():
    if (problem := yoke.gpu_problem()) is not None:
        (pytest.fail if os.environ.get("YOKE_REQUIRE_GPU") else pytest.skip)(f"no GPU: {problem}")


@pytest.fixture
def gpu():
    require_gpu()


@pytest.fixture(scope="session")
def stand_in():
    return yoke.Context(_test_devices=1)


@pytest.fixture(params=["cpu", "stand_in", "stand_in_hybrid", "gpu", "gpu_hybrid"])
def on(request, stand_in):
    """The options that put a call on a device."""
    if request.param.startswith("gpu"):
        require_gpu()
    device = "cpu" if request.param == "cpu" else "hybrid" if request.param.endswith("hybrid") else "gpu"
    return {"device": device, "context": stand_in if request.param.startswith("stand_in") else None}


class Library:
    def __init__(self, name):
        self.is_on_gpu = name.startswith("gpu")
        if self.is_on_gpu:
            require_gpu()
        self.name = name.removeprefix("gpu_")
        self.module = pytest.importorskip(self.name)

    def array(self, values):
        array = np.array(values)
        if self.name == "torch":
            return self.module.from_numpy(array).to("cuda" if self.is_on_gpu else "cpu")
        return self.module.asarray(array)

    def back(self, array):
        """Checks that a result is of this library and device."""
        assert type(array).__module__.split(".")[0] == self.name
        if self.name == "torch":
            assert array.is_cuda == self.is_on_gpu
            return array.cpu().numpy()
        return array.get() if self.is_on_gpu else array


@pytest.fixture(params=["numpy", "torch", "gpu_torch", "gpu_cupy"])
def library(request):
    return Library(request.param)


@pytest.fixture(params=["gpu_torch", "gpu_cupy"])
def gpu_library(request):
    return Library(request.param)


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.fixture
def script(tmp_path):
    """Runs a program in a process of its own, from an empty folder, and returns what it prints."""

    def run(source, **environment):
        path = tmp_path / "script.py"
        path.write_text(textwrap.dedent(source))
        done = subprocess.run(
            [sys.executable, path],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=200,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
