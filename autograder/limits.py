"""What a hand-in may use. A course changes these under [limits] in descent.toml."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    # For each cell, and for each exercise's calls.
    cpu_seconds: float = 10
    wall_seconds: float = 30
    output_kb: int = 1000
    # For each notebook.
    memory_mb: int = 1024
    file_size_mb: int = 64
    processes: int = 32
