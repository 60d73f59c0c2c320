"""The parts of `tracking.py`: a site that changes, a config, an output, and what it must hold."""
