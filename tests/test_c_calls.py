"""Direct calls to C through ctypes, cffi and `scipy.special.cython_special`."""

import ctypes
import importlib.util
import math
import subprocess
import sys
import sysconfig
from ctypes import POINTER, byref, c_double, c_int, c_long, c_void_p
from pathlib import Path

import cffi
import numpy as np
import pytest
from numpy.ctypeslib import ndpointer
from scipy.special import cython_special

import stellate

DECLARATIONS = """
    typedef struct counter counter;
    double scale(double, int);
    float halve(float);
    int8_t negate(int8_t);
    int widen(uint8_t, int16_t);
    uint64_t complement(uint64_t);
    _Bool flip(_Bool);
    double total(const double *, long);
    void fill(double *, long, double);
    void *same(void *);
    counter *shared_counter(void);
    long count(counter *);
    void split(double, int *, double *);
    double many(int, double, int, double, int, double, int, double, int, int, int, float);
    extern int calls;
"""
SOURCE = """
    #include <stdint.h>
    typedef struct counter { long value; } counter;
    int calls;
    double scale(double x, int k) { calls++; return x * k; }
    float halve(float x) { return x / 2; }
    int8_t negate(int8_t x) { return -x; }
    int widen(uint8_t a, int16_t b) { return a + b; }
    uint64_t complement(uint64_t x) { return ~x; }
    _Bool flip(_Bool b) { return !b; }
    double total(const double *a, long n) { return n ? a[0] + total(a + 1, n - 1) : 0; }
    void fill(double *a, long n, double x) { while (n--) a[n] = x + n; }
    void *same(void *p) { return p; }
    counter *shared_counter(void) { static counter c; c.value = 0; return &c; }
    long count(counter *c) { return ++c->value; }
    void split(double x, int *whole, double *rest) { *whole = x; *rest = x - *whole; }
    double many(int a, double b, int c, double d, int e, double f, int g, double h, int i, int j,
                int k, float l) { return a + b * c - d * e + f * g - h * i + j * k - l; }
"""


class Counter(ctypes.Structure):
    _fields_ = (("value", c_long),)


DOUBLES = POINTER(c_double)
SIGNATURES = {
    "scale": (c_double, c_double, c_int),
    "halve": (ctypes.c_float, ctypes.c_float),
    "negate": (ctypes.c_int8, ctypes.c_int8),
    "widen": (c_int, ctypes.c_uint8, ctypes.c_int16),
    "complement": (ctypes.c_uint64, ctypes.c_uint64),
    "flip": (ctypes.c_bool, ctypes.c_bool),
    "total": (c_double, DOUBLES, c_long),
    "fill": (None, ndpointer(np.float64, 1, flags="C_CONTIGUOUS,WRITEABLE"), c_long, c_double),
    "same": (c_void_p, c_void_p),
    "shared_counter": (POINTER(Counter),),
    "count": (c_long, POINTER(Counter)),
    "split": (None, c_double, POINTER(c_int), DOUBLES),
    "many": (c_double, *[c_int, c_double] * 4, c_int, c_int, c_int, ctypes.c_float),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    (folder / "library.c").write_text(SOURCE)
    command = ["cc", "-O2", "-shared", "-fPIC", "library.c", "-o", "library.so"]
    subprocess.run(command, cwd=folder, check=True)
    return str(folder / "library.so")


@pytest.fixture
def lib(path):
    library = ctypes.CDLL(path)
    for name, (restype, *argtypes) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = restype, argtypes
    return library


@pytest.fixture(scope="module")
def opened(path):
    ffi = cffi.FFI()
    ffi.cdef(DECLARATIONS + "#define ANSWER 42")
    return ffi, ffi.dlopen(path)


def outcome(function, *arguments):
    try:
        return repr(function(*arguments))
    except stellate.CompileError:
        raise
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def assert_same(function, *calls):
    compiled = stellate.jit(function)
    for arguments in calls:
        assert outcome(compiled, *arguments) == outcome(function, *arguments)


def assert_refused(function, *arguments, saying):
    with pytest.raises(stellate.CompileError) as refusal:
        stellate.jit(function)(*arguments)
    assert saying in str(refusal.value)


def numbers(lib):
    reals = lib.scale(1.5, 3), lib.scale(2, True), lib.scale(np.float32(0.1), np.int8(-2))
    integers = lib.negate(-128), lib.widen(200, -300), lib.complement(5), lib.complement(2**64 - 1)
    spilled = lib.many(1, 2.5, 3, 4.5, 5, 6.5, 7, 8.5, 9, 10, 11, 0.1)
    return reals, integers, lib.halve(0.1), lib.halve(1e300), lib.flip(True), spilled


# ctypes


def test_ctypes_numbers(lib):
    def wrapping(lib):
        boxed = lib.scale(c_double(2), c_int(3))
        return numbers(lib), lib.scale(1.0, 2**40 + 3), lib.widen(-1, 40000), lib.flip(2.5), boxed

    assert_same(wrapping, (lib,))


def test_ctypes_array_pointers(lib):
    def through_pointers(lib, given):
        made = np.zeros(4)
        lib.fill(made, 4, 0.5)
        inline = lib.total(made.ctypes.data_as(POINTER(c_double)), 4)
        cast = ctypes.cast(given.ctypes.data, DOUBLES)
        cast[1] = 7
        void = lib.same(given.ctypes), lib.same(given.ctypes.data_as(c_void_p)), lib.same(None)
        return made, inline, lib.total(cast, 3), lib.total(None, 0), cast[2], void

    assert_same(through_pointers, (lib, np.arange(3.0)))


def test_ctypes_data_is_shared(lib):
    def advance(lib, counter, reference, values):
        whole, rest = c_int(), c_double()
        lib.split(2.75, byref(whole), ctypes.pointer(rest))
        values[-1] = rest.value
        counts = lib.count(counter), lib.count(byref(counter)), lib.count(reference)
        return counts, lib.count(lib.shared_counter()), lib.total(values, len(values)), whole

    counter, values = Counter(10), (c_double * 2)(1, 2)
    *results, whole = stellate.jit(advance)(lib, counter, byref(counter), values)
    assert results == [(11, 12, 13), 1, 1.75]
    assert (counter.value, list(values), type(whole), whole.value) == (13, [1, 0.75], c_int, 2)


def test_ctypes_pointers_leave_with_their_memory(lib):
    made = stellate.jit(lambda lib: (lib.shared_counter(), np.arange(3.0).ctypes.data_as(DOUBLES)))
    counter, values = made(lib)
    assert (lib.count(counter), values[:3]) == (1, [0.0, 1.0, 2.0])


def test_ctypes_argument_errors(lib):
    frozen = np.zeros(3)
    frozen.flags.writeable = False
    arrays = np.zeros(3), np.zeros(6)[::2], frozen, np.zeros(3, np.float32), np.zeros((1, 3))
    assert_same(lambda fill, a: fill(a, 3, 1.0), *[(lib.fill, array) for array in arrays])
    assert_same(lambda scale, ks: [scale(1.0, k) for k in ks], (lib.scale, [1, 2.0]))
    assert_same(lambda total: total(byref(c_int(1)), 1), (lib.total,))


def test_a_changed_declaration_is_followed(lib):
    compiled = stellate.jit(lambda lib: lib.complement(0))
    assert compiled(lib) == 2**64 - 1
    lib.complement.restype = ctypes.c_int16
    assert compiled(lib) == -1


def test_an_undeclared_signature_is_refused_with_the_line_to_add(path):
    line = (
        "lib.fill.argtypes = [np.ctypeslib.ndpointer(np.float64), ctypes.c_long, ctypes.c_double]"
    )
    assert_refused(lambda lib: lib.fill(np.zeros(2), 2, 0.5), ctypes.CDLL(path), saying=line)


def test_calls_that_need_the_interpreter_are_refused(lib, path):
    callback = ctypes.CFUNCTYPE(c_double, c_double)(math.sqrt)
    assert_refused(lambda f: f(4.0), callback, saying="wraps a Python function")
    assert_refused(lambda lib: lib.flip(1), ctypes.PyDLL(path), saying="releases the GIL")
    lib.flip.errcheck = lambda result, function, arguments: result
    assert_refused(lambda lib: lib.flip(1), lib, saying="errcheck")
    lib.same.argtypes = [ctypes.c_char_p]
    assert_refused(lambda lib: lib.same(None), lib, saying="`c_char_p` is not a number")


def test_the_class_of_c_data_is_not_guessed():
    assert_refused(lambda data: isinstance(data, Counter), Counter(), saying="cannot tell")


# cffi


def with_cffi_pointers(ffi, lib):
    values = np.zeros(4)
    buffer = ffi.from_buffer("double[]", values)
    lib.fill(buffer, len(buffer), 0.5)
    cast = ffi.cast("double *", values.ctypes.data)
    cast[0] = buffer[3]
    whole, rest = ffi.new("int *", 9), ffi.new("double[]", 2)
    lib.split(2.75, whole, rest)
    counter = lib.shared_counter()
    sums = lib.total(cast, 4), lib.total(ffi.cast("const double*", ffi.from_buffer(values)), 2)
    return values, sums, whole[0], list(rest), lib.count(counter), lib.same(ffi.NULL) == ffi.NULL


def with_cffi_variable(lib):
    lib.calls = 5
    lib.scale(1.0, 1)
    return lib.calls, lib.ANSWER


def with_all_of_cffi(ffi, lib):
    return numbers(lib), with_cffi_pointers(ffi, lib), with_cffi_variable(lib)


def test_cffi_at_the_level_of_the_abi(opened):
    assert_same(with_all_of_cffi, opened)


def test_cffi_with_a_compiled_module(tmp_path):
    builder = cffi.FFI()
    builder.cdef(DECLARATIONS + "#define ANSWER 42")
    builder.set_source("built", SOURCE + "#define ANSWER 42")
    builder.emit_c_code(str(tmp_path / "built.c"))
    include = f"-I{sysconfig.get_path('include')}"
    lazily = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
    command = ["cc", "-shared", "-fPIC", include, *lazily, "built.c", "-o", "built.so"]
    subprocess.run(command, cwd=tmp_path, check=True)
    spec = importlib.util.spec_from_file_location("built", tmp_path / "built.so")
    built = importlib.util.module_from_spec(spec)
    assert_same(with_all_of_cffi, (built.ffi, built.lib))
    assert_same(lambda scale: scale(1.5, 3), (built.lib.scale,))


def test_cffi_argument_errors(opened):
    ffi, lib = opened
    assert_same(lambda negate, k: negate(k), *[(lib.negate, k) for k in (127, 128, -129, 1.0)])
    assert_same(lambda complement, k: complement(k), (lib.complement, -1))
    assert_same(lambda total, p: total(p, 0), (lib.total, None), (lib.total, ffi.new("int *")))
    assert_same(lambda items, i: items[i], *[(ffi.new("int[2]"), i) for i in (1, 2, -1)])
    assert_same(lambda a: len(ffi.from_buffer(a)), (np.zeros(4),), (np.zeros(4)[::2],))


def test_cffi_pointers_leave_with_their_memory(opened):
    ffi, lib = opened

    def make():
        return lib.shared_counter(), ffi.new("int *", 7), ffi.from_buffer("double[]", np.ones(2))

    counter, number, values = stellate.jit(make)()
    assert (lib.count(counter), number[0], list(values)) == (1, 7, [1.0, 1.0])


def test_a_cffi_callback_is_refused(opened):
    callback = opened[0].callback("double(double)", math.sqrt)
    assert_refused(lambda f: f(4.0), callback, saying="wraps a Python function")


# SciPy


def test_special_functions():
    def evaluate(x, n):
        plain = cython_special.j0(n), cython_special.gammaln(x), cython_special.betainc(2.0, 3.0, x)
        fused = cython_special.erf(x), cython_special.expit(np.float64(x)), cython_special.jv(n, x)
        by_order = cython_special.eval_legendre(n, x), cython_special.eval_legendre(n + 0.5, x)
        return plain, fused, by_order, cython_special.spherical_jn(n, x)

    assert_same(evaluate, (0.3, 2), (-1.0, 0), (math.nan, 3))


def test_special_functions_refuse_what_has_no_real_signature():
    assert_refused(lambda: cython_special.erf(1), saying="no signature for these arguments")
    assert_refused(lambda: cython_special.erf(1j), saying="only with real arguments")


def test_the_example_agrees_with_cpython():
    example = Path(__file__).parent.parent / "examples/c_generator/ising.py"
    output = subprocess.check_output([sys.executable, example, "5000"], encoding="utf-8")
    assert "The results are identical." in output
