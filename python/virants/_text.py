"""A user's text inside a message.

The native module imports the errors, which use this, so it cannot call that module's twin of it.
"""

_LONGEST = 600
# What a terminal or a page would act on: controls, line ends, and changes of direction.
_OBEYED = [*range(0x20), *range(0x7F, 0xA0), 0x61C, 0x200E, 0x200F]
_OBEYED += [*range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_SPELLED = {code: f"\\u{{{code:x}}}" for code in _OBEYED} | {9: r"\t", 10: r"\n", 13: r"\r"}
# Half a surrogate pair cannot be printed.
_SPELLED |= dict.fromkeys(range(0xD800, 0xE000), "\N{REPLACEMENT CHARACTER}")


def message(text: str) -> str:
    """An error or a warning as it is shown: on one line, and short."""
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}...{text[-_LONGEST // 2 :]}"
    return text.translate(_SPELLED)
