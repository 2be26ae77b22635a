"""Stands in for kaleido, so that Plotly's write_image, to_image and write_images use perfreport.

plotly 6.1 and later call the two functions here. Earlier versions use kaleido.scopes.plotly.
"""
import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Optional, Union

from kaleido._export import export
from kaleido.errors import ExportError

__all__ = ["ExportError", "calc_fig_sync", "get_chrome_sync", "start_sync_server",
           "stop_sync_server", "write_fig_from_object_sync", "write_fig_sync"]
# The version of kaleido whose interface this is.
__version__ = "1.0.0"

Options = Optional[Mapping[str, Any]]


def calc_fig_sync(fig: Any, opts: Options = None, **_unused: Any) -> bytes:
    """The figure as a file. `opts` may set format, width, height and scale."""
    options = opts or {}
    return export(fig, options.get("format") or "png", options.get("width"),
                  options.get("height"), options.get("scale"))


def write_fig_sync(fig: Any, path: Union[str, "os.PathLike[str]"], opts: Options = None,
                   **_unused: Any) -> None:
    """The same, written to `path`, whose suffix is the default format."""
    options = dict(opts or {})
    options["format"] = options.get("format") or Path(path).suffix.lstrip(".")
    Path(path).write_bytes(calc_fig_sync(fig, options))


def write_fig_from_object_sync(jobs: Iterable[Mapping[str, Any]], **_unused: Any) -> None:
    """Writes several figures at once. If one fails, the others are still written."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        written = [pool.submit(write_fig_sync, job["fig"], job["path"], job.get("opts"))
                   for job in jobs]
    for outcome in written:
        outcome.result()


def _do_nothing(*_arguments: Any, **_keywords: Any) -> None:
    """There is no browser to fetch, start or stop."""


get_chrome_sync = start_sync_server = stop_sync_server = _do_nothing
