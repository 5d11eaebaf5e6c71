"""What an executable has in place of the interpreter and of NumPy's compiled code."""
