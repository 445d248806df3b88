"""Work that a helper process can import, and dies of."""

import os


def list_or_die(survivor, numbers):
    return [number if os.getpid() == survivor else os._exit(1) for number in numbers]
