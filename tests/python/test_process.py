"""How the package lives in a process: its import, threads, signals and forks."""

import pickle
import sys
import typing
from concurrent.futures import ThreadPoolExecutor

import pytest

import plain
import rules
import yoke

LONG_PAIR = """
        import os, random, signal, threading, time
        import yoke
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
        a, b = (random.randbytes(20_000_000) for _ in range(2))  # hours of work on a CPU
"""


def test_importing_starts_nothing(script):
    source = """
        import os, sys
        import yoke
        print(len(os.listdir("/proc/self/task")), yoke.distance("kitten", "sitting").distance)
        print("libcuda" in open("/proc/self/maps").read(), {"numpy", "torch", "cupy"} & set(sys.modules))
    """
    assert script(source) == "1 3\nFalse set()"


def test_every_public_name_is_there_and_documented():
    for name in [*yoke.__all__, "min", "max"]:
        public = getattr(yoke, name)
        assert typing.get_origin(public) is typing.Literal or public.__doc__, name
    assert not hasattr(yoke, "nothing")


def test_the_libraries_are_the_packages_own(script):
    source = """
        import yoke
        files = {line.split()[-1] for line in open("/proc/self/maps") if "libtbb" in line}
        print(*(file.removeprefix(yoke.__path__[0]) for file in files))
    """
    assert script(source).startswith("/lib/libtbb-yoke.so")


@pytest.mark.parametrize("device", ["cpu", "gpu", "gpu_hybrid"])
@pytest.mark.parametrize(
    "job",
    ["yoke.distance", "yoke.recurrence(lambda at, x, y: yoke.max(at.west, at.north) + (x == y))"],
    ids=["ready", "own"],
)
def test_ctrl_c_ends_a_call_and_the_gil_is_free_meanwhile(request, script, job, device):
    if device != "cpu":
        request.getfixturevalue("gpu")
    source = f"""{LONG_PAIR}
        job, device = {job}, {device.removeprefix("gpu_")!r}
        job(b"ab", b"b", device=device)
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()  # it needs the GIL to fire
        try:
            job(a, b, device=device)
        except KeyboardInterrupt:
            print("stopped", yoke.distance(a[:5000], a[1:5000], device=device).distance)
    """
    assert script(source) == "stopped 1"


def test_a_handler_that_returns_lets_the_call_go_on(script):
    source = f"""{LONG_PAIR}
        ticks = []
        signal.signal(signal.SIGALRM, lambda *_: ticks.append(0))
        signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
        found = yoke.alignment_cost(a[:60_000], a[1:60_000], context=yoke.Context(device="cpu", threads=1))
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(found.cost, len(ticks) > 2)
    """
    assert script(source) == "3 True"


def test_python_can_exit_while_a_daemon_thread_calls(script):
    source = f"""{LONG_PAIR}
        def work():
            while True:
                yoke.distance(a[:2000], b[:2000], device="cpu")
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
        print("done")
    """
    assert script(source) == "done"


def test_threads_may_call_at_once(on, random):
    pairs = [(plain.text(random, 3000), plain.text(random, 2000)) for _ in range(12)]
    with ThreadPoolExecutor(4) as pool:
        own = pool.map(lambda pair: rules.edits(*pair, **on).last, pairs)
        ready = pool.map(lambda pair: yoke.distance(*pair, **on).distance, pairs)
        assert list(own) == list(ready) == [yoke.distance(*pair, device="cpu").distance for pair in pairs]


def test_children_that_are_forked_during_calls_use_all_cores(script):
    source = f"""{LONG_PAIR}
        rule = yoke.recurrence(lambda at, x, y: yoke.max(at.west, at.north) + (x == y))
        words = [a[k : k + 50] for k in range(200)]
        def work():
            return rule(a[:6000], b[:6000]).last, int(yoke.distances(words).distance.sum())
        expected = work(), yoke.Context().threads
        yoke.devices()
        threading.Thread(target=lambda: [work() for _ in iter(int, 1)], daemon=True).start()
        for _ in range(25):
            if (child := os.fork()) == 0:
                signal.alarm(60)
                found = work(), yoke.Context().threads
                has_threads = expected[1] == 1 or len(os.listdir("/proc/self/task")) > 1
                os._exit(0 if found == expected and has_threads else 1)
            assert os.waitpid(child, 0)[1] == 0
        print("done")
    """
    assert script(source) == "done"


def test_a_forked_child_is_told_why_it_has_no_gpu(gpu, script):
    source = """
        import multiprocessing, yoke
        yoke.distance("a", "b", device="gpu")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            found = pool.apply(yoke.distance, ("a" * 90_000, "b" * 90_000))
            print(pool.apply(yoke.gpu_problem), found.distance)
    """
    assert script(source).endswith("by 'spawn') 90000")


def test_workers_of_a_data_loader(script):
    pytest.importorskip("torch")
    source = """
        import torch, yoke
        class Images(torch.utils.data.Dataset):
            def __len__(self):
                return 4
            def __getitem__(self, k):
                return yoke.dither(torch.full((900, 900), k % 2 == 1)).pixels
        Images()[0]
        loader = torch.utils.data.DataLoader(Images(), num_workers=2, multiprocessing_context="fork")
        print([int(batch.max()) for batch in loader])
    """
    assert script(source) == "[0, 255, 0, 255]"


def test_contexts_and_recurrences_are_pickled():
    assert pickle.loads(pickle.dumps(yoke.Context(threads=1))).threads == 1
    assert pickle.loads(pickle.dumps(rules.edits)) is rules.edits
    assert b"yoke._" not in pickle.dumps([yoke.Context(), yoke.align("a", "b"), rules.edits("a", "b")])


def test_a_recurrence_in_a_script_reaches_any_worker(script):
    source = """
        import multiprocessing, pickle, joblib, yoke
        @yoke.recurrence(border=lambda i, j: i + j)
        def edits(at, x, y):
            return yoke.min(at.north_west + (x != y), at.north + 1, at.west + 1)
        renamed = yoke.recurrence(edits.__wrapped__, border=lambda i, j: i + j)
        def last(rule):
            return rule("kitten", "sitting").last
        if __name__ == "__main__":
            named, unnamed = [edits, renamed], [yoke.recurrence(edits.__wrapped__, border=lambda i, j: i + j)]
            assert pickle.loads(pickle.dumps(named)) == named
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.map(last, named), joblib.Parallel(2)(map(joblib.delayed(last), named + unnamed)))
    """
    assert script(source) == "[3, 3] [3, 3, 3]"


def test_the_command_is_in_the_package(script):
    source = f"""
        import subprocess
        subprocess.run([{sys.executable!r}, *"-m yoke distance --literal --json kitten sitting".split()])
    """
    assert '"distance":3' in script(source, PATH="")
