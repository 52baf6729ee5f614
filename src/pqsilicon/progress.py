"""Progress of long steps. Library code announces them; only a listener prints anything."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def step(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Announce a step. The context gives a function to call after each of its `total` parts."""
    listener = _listener.get()
    return listener(title, total) if listener else nullcontext(lambda: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
