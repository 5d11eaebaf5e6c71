"""Builds an executable from a script, without running it.

`skeleton` makes the program's modules, classes and functions as live objects, which the compiler
reads as it does for the JIT. All other code at the top level is compiled as the program's entry.
"""
