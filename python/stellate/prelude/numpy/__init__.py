"""NumPy for compiled code. `docs/arrays.md` explains how the files fit together."""
