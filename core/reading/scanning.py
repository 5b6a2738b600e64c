"""A highlight that steps through some choices, for whoever can only say yes and no."""

from lipwise.core.aliases import Seconds

STEP: Seconds = 2.0


def highlighted(count: int, age: Seconds, moved: int = 0) -> int:
    """Which of them it is on, `age` after they appeared."""
    return (int(max(age, 0) / STEP) + moved) % max(count, 1)
