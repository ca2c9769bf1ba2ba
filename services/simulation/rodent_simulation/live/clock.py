"""When a live run's steps are due. It paces them, and has no say in what they are."""

import time

FRAME_SECONDS = 1 / 30
MOST_STEPS_A_FRAME = 500
_LATE_SECONDS = 1.0


class Clock:
    def __init__(self, step: int, steps_a_second: float) -> None:
        self._rate = steps_a_second
        self._began, self._first_step, self._ticked_at = time.monotonic(), step, 0.0

    def next_tick(self, step: int) -> float:
        return max(self._due_at(step + 1), self._ticked_at + FRAME_SECONDS)

    def tick(self, step: int) -> int:
        """Return how many steps to take now, after `step`."""
        now = time.monotonic()
        if now < self.next_tick(step):
            return 0
        if now > self._due_at(step + 1) + _LATE_SECONDS:  # held up: go on, and do not rush
            self._began, self._first_step = now - FRAME_SECONDS, step
        self._ticked_at = now
        due = self._first_step + int((now - self._began) * self._rate) - step
        return min(max(due, 1), MOST_STEPS_A_FRAME)

    def _due_at(self, step: int) -> float:
        return self._began + (step - self._first_step) / self._rate
