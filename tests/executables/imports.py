"""Each module runs once, at its first import."""

import sys

print("before")
import model.rules
from model import settings
from model.rules import *
from model.settings import ARGUMENTS, LIMIT

settings.RATE = 0.25


def rate(value=settings.RATE):
    import model.settings as again

    return value, again.RATE


if len(sys.argv) > 5:
    import model.unused

print(rate(), apply(8), model.rules.apply(4), ARGUMENTS, LIMIT, model.NAME)
