"""A corpus that is just large enough to compose four bars from."""

from music21 import corpus


def few_chorales(folder):
    folder.mkdir()
    for number in range(253, 268):
        path = corpus.getWork(f"bach/bwv{number}")
        (folder / path.name).symlink_to(path)
    return folder
