"""What an export may raise."""


class ExportError(ValueError):
    """perfreport could not draw the figure. It is a ValueError, as kaleido's failures are."""


class ChromeNotFoundError(Exception):
    """Never raised. plotly imports it."""
