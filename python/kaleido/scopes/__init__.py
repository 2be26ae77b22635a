"""The interface of kaleido 0.2, which plotly 5 and 6.0 use."""
