"""Ctrl-C and memory in long calls, each in a process of its own."""

import signal
import subprocess
import sys
import textwrap
import time

import pytest

PREAMBLE = """
import signal, sys, time
import stellate

class Node:
    def __init__(self):
        self.count = 0
        self.other = self

def peak_megabytes():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) // 1024
"""


def start(tmp_path, source):
    script = tmp_path / "script.py"
    script.write_text(PREAMBLE + textwrap.dedent(source))
    return subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True)


def interrupt_when_ready(process):
    """The time at which the signal was sent."""
    assert process.stdout.readline() == "ready\n"
    time.sleep(0.3)
    sent = time.time()
    process.send_signal(signal.SIGINT)
    return sent


def finish(process):
    try:
        output, _ = process.communicate(timeout=120)
    finally:
        process.kill()
    assert process.returncode == 0
    return output.split()


@pytest.mark.parametrize(
    "body",
    ["while True: node.count += 1", "node.count += 1; n and (run(node, n - 1), run(node, n - 1))"],
)
def test_ctrl_c_stops_it_and_keeps_the_state(tmp_path, body):
    process = start(
        tmp_path,
        f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)

        @stellate.jit
        def run(node, n):
            {body}

        node = Node()
        run.compile(node, 80)
        print("ready", flush=True)
        try:
            run(node, 80)
        except KeyboardInterrupt:
            print(time.time(), node.count)
        """,
    )
    sent = interrupt_when_ready(process)
    stopped, count = finish(process)
    # The promise is 0.2 s; the rest is for a busy machine.
    assert float(stopped) - sent < 1.0
    assert int(count) > 1000


def test_it_goes_on_if_the_handler_does_not_raise(tmp_path):
    process = start(
        tmp_path,
        """
        signals = []
        signal.signal(signal.SIGINT, lambda *_: signals.append(1))

        @stellate.jit
        def run(seconds):
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                pass
            return "finished"

        run(0.0)
        print("ready", flush=True)
        print(run(1.0), len(signals))
        """,
    )
    interrupt_when_ready(process)
    assert finish(process) == ["finished", "1"]


needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@needs_proc
def test_cyclic_garbage_is_collected_during_the_call(tmp_path):
    source = """
        @stellate.jit
        def run(recent, count):
            for i in range(count // 2):
                a, b = Node(), Node()
                a.other, b.other = b, a
                recent[i % len(recent)] = a

        run([Node() for _ in range(100)], 10**8)
        print(peak_megabytes())
        """
    assert int(finish(start(tmp_path, source))[0]) < 200


@needs_proc
def test_what_passes_through_the_interpreter_is_not_kept(tmp_path):
    source = """
        import numpy as np

        spread = stellate.python(
            lambda values: np.full(20_000, values[0]), returns=np.empty(0), isolated=True
        )

        @stellate.jit
        def run(count):
            return sum([spread([1.0] * 10)[5] for _ in range(count)])

        run(1)
        before = peak_megabytes()
        print(run(2000), peak_megabytes() - before)
        """
    total, growth = finish(start(tmp_path, source))
    assert total == "2000.0"
    assert int(growth) < 100
