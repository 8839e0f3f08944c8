"""Run the benchmarks, and print the tables of docs/performance.md.

Usage: python -m tests.benchmarks [search] [sliders] [notebooks] [study] [comparison] [homework]
"""

import subprocess
import sys

# Each in a process of its own, so that none inherits another's memory or threads.
for name in sys.argv[1:] or ["search", "sliders", "notebooks", "study", "comparison", "homework"]:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
