"""One package per gate. Each has `gate.py` (its entry point), `config.py` (its keys) and `rules.py`."""
