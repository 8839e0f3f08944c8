"""Seeded random inputs for a function: small enough to follow by hand, and half of them full of ties."""

from random import Random

# Red and Blue come most often, but a function must not count on them, nor on the order of the alphabet.
_CLASSES = [
    ["Red", "Blue", "Gold"],
    ["Blue", "Red", "Green"],
    ["Gentoo", "Adelie", "Chinstrap"],
    ["cat", "dog", "bird"],
]
# NumPy's default sort keeps equal items in order up to 16 of them on some machines, so one size is larger.
_SIZES = [2, 3, 3, 4, 4, 5, 5, 6, 7, 9, 20]


class Dice(Random):
    """Makes the parts of one input. `size` suggests a number of rows. With `ties`, values repeat often."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.ties = seed % 2 == 0
        self.size = self.choice(_SIZES)
        self.features = self.choice([2, 2, 3, 4])
        self._classes = self.choice(_CLASSES)

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return self.randint(low, high)

    def numbers(self, count: int) -> list[float]:
        """Numbers of either sign: a few whole ones with `ties`, and otherwise all different."""
        if self.ties:
            return self.choices(range(-1, 4), k=count)
        return [tenths / 10 for tenths in self.sample(range(-50, 100 + count), count)]

    def shares(self, count: int) -> list[float]:
        """Scores from 0 to 1."""
        if self.ties:
            return self.choices([0.0, 0.25, 0.5, 0.75, 1.0], k=count)
        return [thousandths / 1000 for thousandths in self.sample(range(1, 1000), count)]

    def distances(self, count: int, zero: bool = False) -> list[float]:
        """Distances, among which there may be a 0 if `zero` allows it."""
        if self.ties:
            return self.choices([0.0] * zero + [0.5, 1.0, 2.0, 3.0], k=count)
        return [tenths / 10 for tenths in self.sample(range(1, 100 + count), count)]

    def points(self, count: int) -> list[list[float]]:
        """Rows of `features` numbers. With `ties`, some rows are copies of others."""
        columns = [self.numbers(count) for _ in range(self.features)]
        rows = list(zip(*columns, strict=True))
        return [list(row) for row in (self.choices(rows, k=count) if self.ties else rows)]

    def labels(self, count: int, classes: int = 3) -> list[str]:
        """Labels from two or three classes."""
        return self.choices(self._classes[:classes], k=count)
