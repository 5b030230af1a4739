"""Connects to whichever of a host's addresses accepts first, as RFC 8305 describes."""

import asyncio
import os
import selectors
import socket
from contextlib import suppress

from http_tool_adapters.executor.effects import Deadline, Flow

_HEAD_START = 0.2  # seconds that an address has before the next is tried beside it


def connect(addresses: list[str], port: int, deadline: Deadline) -> Flow[socket.socket]:
    race, failure = _Race(addresses, port, deadline), "the host name was not found"
    try:
        while race.untried or race.sockets or race.tasks:
            try:
                sock: socket.socket | None = yield race
                if sock:
                    return sock
            except OSError as error:
                # asyncio's own text names the address, which may be a resolved reference.
                failure = f"[Errno {error.errno}] {os.strerror(error.errno or 0)}"
    finally:
        race.close()
    raise ConnectionError(failure)


class _Race:
    """The effect that tries one more address, and waits until any answers or the next is due."""

    def __init__(self, addresses: list[str], port: int, deadline: Deadline) -> None:
        self.untried, self._port, self._deadline = list(addresses), port, deadline
        self.sockets: list[socket.socket] = []
        self.tasks: set[asyncio.Task[socket.socket]] = set()

    def run(self) -> socket.socket | None:
        if self.untried:
            sock = _open(address := self.untried.pop(0))
            try:
                with suppress(BlockingIOError):
                    sock.connect((address, self._port))
            except BaseException:
                sock.close()
                raise
            self.sockets.append(sock)
        with selectors.DefaultSelector() as selector:
            for sock in self.sockets:
                selector.register(sock, selectors.EVENT_WRITE, sock)
            if not (ready := selector.select(self._patience())):
                return None
        sock = ready[0][0].data
        self.sockets.remove(sock)
        if code := sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            sock.close()
            raise OSError(code, "")
        return sock

    async def arun(self) -> socket.socket | None:
        if self.untried:
            self.tasks.add(asyncio.create_task(self._connect(self.untried.pop(0))))
        done, _ = await asyncio.wait(
            self.tasks, timeout=self._patience(), return_when=asyncio.FIRST_COMPLETED
        )
        if not done:
            return None
        self.tasks.remove(task := done.pop())
        return task.result()

    async def _connect(self, address: str) -> socket.socket:
        sock = _open(address)
        try:
            await asyncio.get_running_loop().sock_connect(sock, (address, self._port))
        except BaseException:
            sock.close()
            raise
        return sock

    def _patience(self) -> float:
        left = self._deadline.left()
        return min(left / 2, _HEAD_START) if self.untried else min(left, 3600)  # epoll has a limit

    def close(self) -> None:
        for sock in self.sockets:
            sock.close()
        for task in self.tasks:
            if not task.done():
                with suppress(RuntimeError):  # its loop has been closed
                    task.cancel()
            elif not task.cancelled() and not task.exception():
                task.result().close()


def _open(address: str) -> socket.socket:
    sock = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    sock.setblocking(False)
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return sock
