"""A package for `imports.py`."""

NAME = __name__
print("package")
