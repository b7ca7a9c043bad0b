"""Writes proofs by hand, true or false. docs/proofs.md has the format."""

import zlib

MAGIC = b"virants proof\n"
LITERAL, SETTLED = 0, 1
ALL = "12345"


def numbers(*values):
    out = bytearray()
    for value in values:
        while value >= 128:
            out.append(value % 128 + 128)
            value //= 128
        out.append(value)
    return bytes(out)


def seal(body):
    return body + zlib.crc32(body).to_bytes(4, "little")


def reply(colors, color=0, skip=0):
    """The prover answers some colors with one, and goes `skip` nodes on. Zeros are for neither."""
    return bytes([sum(1 << int(digit) - 1 for digit in colors) + 32 * color]) + numbers(skip)


def join(changes, color=0, skip=0):
    """`changes` has the new states by cell number."""
    cells = sorted(changes)
    gaps = [(cell, cell - last - 1) for last, cell in zip([-1, *cells], cells, strict=False)]
    coded = [changes[cell] + 5 * gap for cell, gap in gaps]
    return reply("", color, skip) + numbers(len(cells), *coded)


def strategy(method, lead, color=0, skip=0, nodes=()):
    """A function of the board's area. A lead of None is the least, which claims nothing."""

    def encode(area):
        shifted = 0 if lead is None else lead + area
        return numbers(shifted, method, len(nodes), color, skip) + b"".join(nodes)

    return encode


NOTHING = strategy(LITERAL, None)


def proof(board, first=NOTHING, second=NOTHING, *, limit=100, connected=False, moves=""):
    """A board is rows of digits, with A and B for the first and the second player's starts."""
    rows = board.split()
    cells = [{"A": 6, "B": 12}.get(cell) or int(cell) for cell in "".join(rows)]
    head = numbers(1, len(rows), len(rows[0]), connected, 0, limit, *cells, 0, len(moves))
    return seal(MAGIC + head + bytes(map(int, moves)) + first(len(cells)) + second(len(cells)))
