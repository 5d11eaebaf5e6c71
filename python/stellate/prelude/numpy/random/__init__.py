"""`numpy.random`, with the streams of the host's NumPy.

A "stream" here is a `Generator` or a `RandomState`. Both have a `_bit_generator`, `_normal()` and
`_exponential()`, and a known `_is_legacy` where their algorithms part. A "kernel" is a function of
a stream and of scalar parameters that draws one number. The order of every floating-point
operation in a kernel is NumPy's, since the results depend on it.
"""
