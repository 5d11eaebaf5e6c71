"""Checkpoints of ensembles: resuming, refusing, and opening those of earlier releases."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import stellate

VERSION_1 = Path(__file__).parent / "data" / "checkpoint-v1.jsonl"

# The stored checkpoint belongs to this very code, so it must never change.
MODEL = """
import dataclasses, enum, random
import stellate

SCALE = {"fast", "slow"}, 2.0

class Kind(enum.Enum):
    DECAY = 1

@dataclasses.dataclass
class Tally:
    kind: Kind
    total: float = 0.0

@stellate.jit
def run(tally, weights, steps):
    for _ in range(steps):
        tally.total += SCALE[1] * float(weights[0]) * random.random()
    return tally
"""


def load(folder, text=MODEL):
    path = folder / f"model{len(list(folder.iterdir()))}.py"
    path.write_text(text)
    namespace = {"__name__": "__main__"}
    exec(compile(text, str(path), "exec"), namespace)
    return namespace


def sweep(model, count=3):
    return [(model["Tally"](model["Kind"].DECAY), np.ones(2), steps) for steps in range(count)]


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(VERSION_1, tmp_path / "runs.jsonl"))


def test_version_1_opens(tmp_path, path):
    model = load(tmp_path, "# Comments and layout do not count.\n\n" + MODEL)
    results = stellate.ensemble(model["run"], sweep(model), seed=42, checkpoint=path)
    assert model["run"]._compilations == 0
    assert path.read_bytes() == VERSION_1.read_bytes()
    for index, arguments in enumerate(sweep(model)):
        stellate.seed_run(42, index)
        assert results[index] == model["run"].py_func(*arguments)


def test_damaged_runs_are_done_again(tmp_path, path):
    model = load(tmp_path)
    expected = stellate.ensemble(model["run"], sweep(model), seed=42)
    header, first, second, third = path.read_bytes().splitlines(keepends=True)
    header = json.dumps(json.loads(header) | {"written_by": "9.9"}).encode() + b"\n"
    damaged = header + first + second.replace(b'"result": "g', b'"result": "h') + third[:40]
    path.write_bytes(damaged)
    for _ in range(2):
        assert stellate.ensemble(model["run"], sweep(model), seed=42, checkpoint=path) == expected
        assert path.read_bytes().startswith(damaged)
        assert path.read_bytes().count(b"\n") == 6


@pytest.mark.parametrize(
    ("message", "edit", "keywords"),
    [
        ("the seed 42", ("", ""), {"seed": 43}),
        ("start=0", ("", ""), {"start": 3}),
        ("other code", ("+=", "-="), {}),
        ("other code", ("2.0", "2.5"), {}),
        ("other code", ("@stellate.jit", "@stellate.jit(fastmath=True)"), {}),
        ("other parameters", ("= 0.0", "= 1.0"), {}),
    ],
)
def test_another_ensemble_is_refused(tmp_path, path, message, edit, keywords):
    model = load(tmp_path, MODEL.replace(*edit))
    with pytest.raises(ValueError, match=f"was written for {message}"):
        stellate.ensemble(model["run"], sweep(model), checkpoint=path, **{"seed": 42} | keywords)
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_other_arrays_and_other_files_are_refused(tmp_path, path):
    model = load(tmp_path)
    params = sweep(model)
    params[2][1][1] = 5
    for text, message in [
        (VERSION_1.read_text(), "other parameters"),
        (VERSION_1.read_text().replace('"version": 1', '"version": 2'), "format version 2"),
        ("precious notes", "some other kind of file"),
    ]:
        path.write_text(text)
        with pytest.raises(ValueError, match=message):
            stellate.ensemble(model["run"], params, seed=42, checkpoint=path)
        assert path.read_text() == text


SCRIPT = """
import sys
import numpy as np

params = [(Tally(Kind.DECAY), np.ones(1), 1_000_000)] * 60
print(stellate.ensemble(run, params, seed=1, workers=2, checkpoint=sys.argv[1]))
"""


def test_it_resumes_after_ctrl_c_and_after_a_kill(tmp_path):
    script, path = tmp_path / "script.py", tmp_path / "runs.jsonl"
    script.write_text(MODEL + SCRIPT)
    path.touch()
    command = [sys.executable, script, path]
    for number, lines in [(signal.SIGINT, 4), (signal.SIGKILL, 16)]:
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            while path.read_bytes().count(b"\n") < lines and process.poll() is None:
                time.sleep(0.002)
            process.send_signal(number)
        assert process.returncode == -number
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    model = load(tmp_path)
    params = [(model["Tally"](model["Kind"].DECAY), np.ones(1), 1_000_000)] * 60
    assert output == f"{stellate.ensemble(model['run'], params, seed=1)}\n"
    assert path.read_bytes().count(b"\n") == 61
