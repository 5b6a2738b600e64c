"""Talking with 20 phrases, through the real window."""

from tests.benchmarks import people
from tests.benchmarks.window import under_xvfb


@people.needing_people
def talking():
    for name in ("f02", "f04"):
        found = under_xvfb("talker", name)
        yield (
            f"{name}, of {found['clips']} clips: right; wrong; with a gesture",
            "{right}; {wrong}; {gestures}".format(**found),
        )
        yield "Asleep: woken by the wake phrase; by any other", "{}; {}".format(*found["wake"])
        yield "From an added phrase's last take to its model", f"{found['readable']:.1f} s"
        yield "That stopgap: sure and right; wrong; offered", "{}; {}; {}".format(*found["stopgap"])


MEASURES = (talking,)
