from . import settings

print("rules")


def apply(x):
    return x * settings.RATE
