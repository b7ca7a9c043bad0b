"""A bot's parts: a digest of each piece of code or data that it can reach."""

import functools
import hashlib
import marshal
import os
from collections import deque
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from virants._identity.authorship import Authorship
from virants._identity.links import CONTAINERS, SCALARS, Link, Linker, entries, wraps
from virants._identity.source import source_digest

# Past these, an object is one part and its attributes are not told apart.
_MAX_DEPTH = 3
_MAX_PARTS = 1000

_CODE = (
    ModuleType,
    FunctionType,
    MethodType,
    functools.partial,
    property,
    functools.cached_property,
    type,
)
_PLAIN = {*SCALARS, *CONTAINERS, bool, type(None)}


class Survey:
    """Finds one bot's parts, before it plays and again afterwards."""

    def __init__(self, bot: object) -> None:
        self._bot = bot
        self._authorship = Authorship(bot)
        self._linker = Linker(bot, self._authorship)
        # What has parts of its own, by id. The object is kept so that its id cannot pass on.
        self._expanded: dict[int, object] = {}
        # The same from the first survey, with the label under which each had its parts.
        self._first_seen: dict[int, tuple[str, object]] = {}

    def parts(self) -> dict[str, str]:
        """Each is under a name that fits a sentence, such as "the value of self.depth".

        A digest ends with `*` if its object has taken the place of another since the first time.
        """
        links, replaced = self._walk()
        return {
            label: self._digest(link.value) + "*" * (label in replaced)
            for label, link in links.items()
        }

    def code(self) -> list[CodeType]:
        """That of the user's functions among the parts."""
        values = [link.value for link in self._walk()[0].values()]
        return [value for value in values if isinstance(value, CodeType)]

    def _walk(self) -> tuple[dict[str, Link], set[str]]:
        is_first = not self._first_seen
        self._expanded = {}
        links: dict[str, Link] = {}
        replaced: set[str] = set()
        waiting = deque([Link("self", self._bot)])
        while waiting:
            link = waiting.popleft()
            if (label := _free_label(link, links)) is None:
                continue
            links[label] = link
            key = id(link.value)
            if key in self._expanded or not self._has_parts(link):
                continue
            if is_first:
                self._first_seen[key] = label, link.value
            elif key not in self._first_seen:
                # A new object in an old one's place is a change, however alike they are.
                replaced.add(label)
            elif self._first_seen[key][0] != label:
                continue  # playing has made a shorter way to it, but its parts keep their names
            inner = self._linker.describe(link.name, link.value)[1]
            if len(links) + len(waiting) + len(inner) <= _MAX_PARTS:
                self._expanded[key] = link.value
                waiting.extend(inner)
        return links, replaced

    def _has_parts(self, link: Link) -> bool:
        value = link.value
        is_near = link.name.count(".") < _MAX_DEPTH
        is_open = self._authorship.is_users(type(value)) or wraps(value) or entries(value)
        return isinstance(value, _CODE) or bool(is_near and is_open)

    def _digest(self, value: object) -> str:
        """Of all that a value leads to. It keeps its own stack, as a tree may be very deep."""
        hasher = hashlib.sha256()
        seen: dict[int, tuple[int, object]] = {}
        stack = [value]
        while stack:
            value = stack.pop()
            if (plain := self._plain_bytes(value)) is not None:
                hasher.update(b"%d:%b" % (len(plain), plain))
            elif id(value) in seen:
                hasher.update(b"again %d;" % seen[id(value)][0])
            else:
                seen[id(value)] = len(seen), value
                head, inner = self._linker.describe("", value)
                inner = [] if id(value) in self._expanded else inner
                if isinstance(value, set | frozenset):  # whose order differs from run to run
                    inner.sort(key=lambda link: self._outline(link.value))
                hasher.update(ascii((head, [link.name for link in inner])).encode())
                stack.extend(link.value for link in inner)
        return hasher.hexdigest()[:16]

    def _outline(self, value: object) -> str:
        """A value and its plain attributes, by which a set can be put in order."""
        head, inner = self._linker.describe("", value)
        values = [value, *(link.value for link in inner)]
        return ascii(
            (head, [self._plain_bytes(one) or self._linker.describe("", one)[0] for one in values])
        )

    def _plain_bytes(self, value: Any) -> bytes | None:
        if isinstance(value, CodeType):
            value = source_digest(value)
        if isinstance(value, str | os.PathLike) and self._authorship.folder:
            # A path beside the bot's file moves with it.
            value = os.fsdecode(value).removeprefix(self._authorship.folder)
        if type(value) in _PLAIN and id(value) not in self._expanded:
            # Its version 2 writes equal values alike, and goes through a large table quickly.
            with suppress(ValueError):
                return marshal.dumps(value, 2)
        return None


def _free_label(link: Link, links: dict[str, Link]) -> str | None:
    """None if the link is there already. Others of one name are numbered."""
    label = plain = f"the {link.role} of {link.name}"
    copies = 1
    while label in links:
        if links[label].value is link.value:
            return None
        copies += 1
        label = f"{plain} ({copies})"
    return label
