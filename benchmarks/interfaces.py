"""Time each feature through Python, the command line, the app and a notebook. It takes about twenty minutes, on Linux.

python -m benchmarks.interfaces [PART ...]
"""

import sys

from benchmarks.from_app import arriving, classroom, clicking, deciding, fairness, opening, playing
from benchmarks.from_command_line import commands
from benchmarks.from_notebook import notebook
from benchmarks.from_python import fits, growth, loading, pools, studies

IN_BROWSER = opening, playing, arriving, clicking, deciding, classroom, fairness, notebook
PARTS = {part.__name__: part for part in (fits, loading, studies, pools, growth, commands, *IN_BROWSER)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"Unknown part {min(unknown)}. The parts are {', '.join(PARTS)}.")
    print("| What | Measured | Target |\n|---|---|---|")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
