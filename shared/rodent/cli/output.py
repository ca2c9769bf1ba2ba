"""What the commands print: results to standard output, and all else to standard error."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

COLOURS = {"error": "red", "warning": "yellow"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(stderr: bool = False) -> Console:
    # Users' text must stay text, so nothing is read as markup.
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printable(text: str) -> str:
    """Replace the characters that a terminal would take for commands."""
    return _CONTROL.sub("?", text)


def say(*parts: str | tuple[str, str], stderr: bool = False) -> None:
    """Print a line of plain and (text, style) parts."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    line = Text.assemble(*((printable(text), style) for text, style in styled))
    console(stderr).print(line, soft_wrap=True)


def complain(severity: str, message: str) -> None:
    say((f"{severity}: ", f"bold {COLOURS[severity.lower()]}"), message, stderr=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], texts: int = 1) -> None:
    """Print a table whose first `texts` columns are words, and the rest numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, header in enumerate(headers):
        table.add_column(header, justify="left" if number < texts else "right", overflow="fold")
    for row in rows:
        table.add_row(*("-" if cell is None else printable(str(cell)) for cell in row))
    console().print(table)
    console().print()


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that adds to a bar, which is shown on a terminal while the block runs."""
    from rich.progress import Progress

    screen = console(stderr=True)
    with Progress(console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.advance(task, done)
