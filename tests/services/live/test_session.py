import asyncio
from unittest.mock import AsyncMock, Mock, call

import pytest

from rodent_service.problems import unavailable
from rodent_simulation.live.protocol import Closing
from rodent_simulation.live.session import Session
from rodent_simulation.live.shares import Share


def test_steps_that_are_cut_short_are_not_stored():
    """The client gives the command again, and would otherwise go twice as far."""
    socket = AsyncMock()
    socket.receive.return_value = {"type": "websocket.receive", "text": '{"type": "step"}'}
    held = AsyncMock(row={"running": False}, checkpoint_at=0, run=Mock(step=0))
    held.advance_to.side_effect = unavailable("The database")
    session = Session(socket, None, Share())
    session._held = held
    with pytest.raises(Closing):
        asyncio.run(session.serve())
    assert held.checkpoint.await_args_list == [call({"running": False})]
