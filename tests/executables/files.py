"""Files, standard streams and their errors. It writes into the working folder."""

import io
import sys

try:
    print(input("name? ").upper(), sys.argv[1:])
    print(sum(int(line) for line in sys.stdin))
    input()
except EOFError as error:
    print(error)

with open("data.txt", "w", encoding="utf-8") as file:
    print("α", 1.5, sep=",", file=file)
    file.writelines(["two\r\n", "three\r", "four"])
print(file.closed, file.name)
open("data.txt", "a").write("!")
print(open("data.txt").readlines(), open("data.txt", newline="").readlines())
with open("data.txt", "r+") as file:
    print(file.read(3), file.seek(0, 2), file.write("?"), file.seek(0), file.readline())

for path, mode in [("absent/x", "r"), (".", "r"), ("data.txt", "x"), ("data.txt", "rz")]:
    try:
        open(path, mode)
    except OSError as error:
        print(type(error).__name__, error, error.errno, error.filename, error.args)
    except ValueError as error:
        print(error)
try:
    file.read()
except ValueError as error:
    print(error)
try:
    open("data.txt").write("x")
except OSError as error:
    print(error)

memory = io.StringIO("ab\ncd")
print(memory.readline(), memory.write("XYZ"), memory.tell(), memory.getvalue())
sys.stdout = open("log.txt", "w")
print("redirected")
sys.stdout.close()
sys.stdout = sys.__stdout__
sys.stdout.write(open("log.txt").read())
sys.exit("a last word")
