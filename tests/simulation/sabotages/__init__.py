"""Tables of safeguards to take out, one table for each area. test_sabotages.py plays each row.

When a mechanism is removed, delete its row. Its history stays, as a test of what replaces it.
"""


class Sabotage:
    """With all the patches in place, `history` must fail with a message that matches `promise`.

    A patch is the arguments of a `setattr`. With `each_is_enough` the safeguards back each other
    up, so the history must also pass with any one patch alone. A history that takes a moment is
    tried at `likely` first, which only saves time.
    """

    def __init__(self, history, promise, *patches, each_is_enough=False, likely=None):
        self.history, self.promise, self.patches = history, promise, patches
        self.each_is_enough, self.likely = each_is_enough, likely


def giving(result):
    return lambda *_, **__: result
