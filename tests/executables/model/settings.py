import sys

RATE = 0.5
LIMIT = 3 * 4
ARGUMENTS = len(sys.argv)
print("settings")
