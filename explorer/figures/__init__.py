"""Results as DOT, SVG and Plotly figures."""
