"""Time, behind one seam that tests replace."""

import asyncio
import time
from datetime import UTC, datetime

HOUR = 3600  # seconds
DAY = 24 * HOUR


class Clock:
    def monotonic(self) -> float:
        return time.monotonic()

    def now(self) -> datetime:
        return datetime.now(UTC)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
