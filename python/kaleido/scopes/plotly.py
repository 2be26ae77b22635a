"""plotly makes one scope, and scripts reach it as plotly.io.kaleido.scope."""
from typing import Any, Optional

from kaleido._export import export


def size_in(figure: Any, name: str) -> Optional[float]:
    """The width or height that a figure or its template sets."""
    layout = (figure.to_dict() if hasattr(figure, "to_dict") else figure).get("layout") or {}
    template = layout.get("template")
    usual = (template.get("layout") or {}) if isinstance(template, dict) else {}
    size: Optional[float] = layout.get(name) or usual.get(name)
    return size


class PlotlyScope:
    """Holds the defaults that scripts set. The settings for the browser are kept but not used."""

    def __init__(self, **_unused: Any) -> None:
        self.default_format = "png"
        self.default_width: float = 700
        self.default_height: float = 500
        self.default_scale: float = 1
        self.plotlyjs: Optional[str] = None
        self.mathjax: Optional[str] = None
        self.topojson: Optional[str] = None
        self.mapbox_access_token: Optional[str] = None
        self.chromium_args: "tuple[str, ...]" = ()

    def transform(self, figure: Any, format: Optional[str] = None, width: Optional[float] = None,
                  height: Optional[float] = None, scale: Optional[float] = None) -> bytes:
        return export(figure, format or self.default_format,
                      width or size_in(figure, "width") or self.default_width,
                      height or size_in(figure, "height") or self.default_height,
                      scale or self.default_scale)

    def _shutdown_kaleido(self) -> None:
        """Scripts call this to get around kaleido's hangs. There is nothing to shut down."""
