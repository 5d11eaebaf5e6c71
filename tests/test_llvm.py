"""The step from LLVM text to loaded code, and the code that hot loops become."""

import ctypes
import gc
import math
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import stellate
from stellate import _llvm

TEXT = """
declare i32 @supplied(i32)

define i32 @stellate_entry(i32 %x) {{
  %y = call i32 @supplied(i32 %x)
  %z = add i32 %y, {addend}
  ret i32 %z
}}
"""
Unary = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int32)
double = Unary(lambda x: 2 * x)


def build(addend):
    code = _llvm.compile_object(TEXT.format(addend=addend))
    return _llvm.load(code, [("supplied", ctypes.cast(double, ctypes.c_void_p).value)])


def test_threads_compile_libraries_that_outlive_each_other():
    with ThreadPoolExecutor(4) as pool:
        libraries = list(pool.map(build, range(8)))
    del libraries[::2]
    gc.collect()
    assert [Unary(library.entry)(10) for library in libraries] == [21, 23, 25, 27]


def test_failures_of_llvm_are_exceptions():
    with pytest.raises(RuntimeError):
        _llvm.compile_object("define void @f() { ret i32 0 }")
    with pytest.raises(RuntimeError):
        _llvm.load(_llvm.compile_object(TEXT.format(addend=0)), [])


def test_a_checked_loop_is_vectorised_without_contraction():
    @stellate.jit
    def axpy(a, x, y, n):
        for i in range(n):
            y[i] += a * x[i]

    text = axpy.compile(0.5, np.ones(9), np.ones(9), 9).inspect("llvm")
    assert re.search(r"fmul <(vscale x )?\d+ x double>", text)
    assert "fmuladd" not in text and "contract" not in text


def test_powers_stay_calls():
    @stellate.jit
    def powers(x):
        return math.pow(x, 2.0), math.pow(2.0, x)

    assert len(re.findall(r"call .*double @\w*pow\(", powers.compile(0.1).inspect("llvm"))) == 2
