"""Runs the notebooks, or those that are named, and saves their outputs: `make notebooks`."""

import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

WIDGET = "application/vnd.jupyter.widget-view+json"


def tidy(output: Any) -> bool:
    """Keeps what a reader with no kernel can see, and tells whether anything is left."""
    data = output.get("data")
    if data is None:
        return True
    data.pop(WIDGET, None)
    if "image/png" in data:
        data.pop("image/svg+xml", None)  # a fresh clone is not trusted to show it
    return bool(data)


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = list(filter(tidy, cell.outputs))
    nbformat.write(notebook, path)


if __name__ == "__main__":
    chosen = [Path(name) for name in sys.argv[1:]]
    for path in chosen or sorted(Path(__file__).parent.glob("*.ipynb")):
        refresh(path)
