"""Finds a host's addresses, and connects to whichever accepts first, as in RFC 8305."""

import asyncio
import errno
import os
import selectors
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from ipaddress import ip_address

from http_tool_adapters.effects import Deadline, Flow, Invoke

_HEAD_START = 0.2  # seconds that an address has before the next is tried beside it


def resolve(host: str, deadline: Deadline) -> Flow[list[str]]:
    """Looks up the host's addresses, in a thread because the resolver takes no timeout."""
    with suppress(ValueError):
        return [str(ip_address(host))]
    look_up = partial(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    try:
        found = yield Invoke(look_up, deadline)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(entry[4][0] for entry in found))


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
                failure = f"[Errno {error.errno}] {_describe_errno(error.errno or 0)}"
    finally:
        race.close()
    raise ConnectionError(failure)


def _describe_errno(code: int) -> str:
    """Words an error code. `strerror` does not know those of Windows' sockets, from 10,000."""
    return errno.errorcode.get(code, "") if code >= 10_000 else os.strerror(code)


class _Race:
    """The effect that tries one more address, and waits until any answers or the next is due."""

    def __init__(self, addresses: list[str], port: int, deadline: Deadline) -> None:
        self.untried, self._port, self._deadline = list(addresses), port, deadline
        self.sockets: list[socket.socket] = []
        self.tasks: set[asyncio.Task[socket.socket]] = set()

    def run(self) -> socket.socket | None:
        if self.untried:
            with _open_socket(address := self.untried.pop(0)) as sock, suppress(BlockingIOError):
                sock.connect((address, self._port))
            self.sockets.append(sock)
        with selectors.DefaultSelector() as selector:
            for index, sock in enumerate(self.sockets):
                selector.register(sock, selectors.EVENT_WRITE, index)
            if not (ready := selector.select(self._seconds_to_wait())):
                return None
        sock = self.sockets.pop(int(ready[0][0].data))
        if code := sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            sock.close()
            raise OSError(code, "")
        return sock

    async def arun(self) -> socket.socket | None:
        if self.untried:
            self.tasks.add(asyncio.create_task(self._connect(self.untried.pop(0))))
        seconds = self._seconds_to_wait()
        done, _ = await asyncio.wait(self.tasks, timeout=seconds, return_when="FIRST_COMPLETED")
        if not done:
            return None
        self.tasks.remove(task := done.pop())
        return task.result()

    async def _connect(self, address: str) -> socket.socket:
        with _open_socket(address) as sock:
            await asyncio.get_running_loop().sock_connect(sock, (address, self._port))
        return sock

    def _seconds_to_wait(self) -> float:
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


@contextmanager
def _open_socket(address: str) -> Iterator[socket.socket]:
    sock = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    try:
        sock.setblocking(False)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield sock
    except BaseException:
        sock.close()
        raise
