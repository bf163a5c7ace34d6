"""One module per output format, each with a pure `render_report(report)` function."""
