"""Word lists written as running text, which is easier to read and to extend than a column of strings."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
