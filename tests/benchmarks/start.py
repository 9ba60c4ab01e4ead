"""From the command to the window's first paint, beside an empty Qt window: `python -m tests.benchmarks.start`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.workspaces import create_workspace

WATCH = """
import os, time
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QWidget
class Watch(QObject):
    def eventFilter(self, target, event):
        if event.type() == QEvent.Type.Paint:
            print(time.process_time(), flush=True)
            os._exit(0)
        return False
app, watch = QApplication([]), Watch()
app.installEventFilter(watch)
"""
PROGRAMS = {
    "an empty Qt window": "window = QWidget(); window.show(); app.exec()",
    "countersign": "from desktop.cli.main import main; main([])",
}


def once(program, home):
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "COUNTERSIGN_HOME": str(home)}
    start = time.perf_counter()
    processor = subprocess.check_output([sys.executable, "-c", WATCH + program], env=environment, timeout=60)
    return time.perf_counter() - start, float(processor)


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        create_workspace(home, "admin", "a long enough password")[0].close()
        baseline = None
        for name, program in PROGRAMS.items():
            clock, processor = map(statistics.median, zip(*(once(program, home) for _ in range(5)), strict=True))
            baseline = baseline or processor
            print(f"{name}: {clock:.2f} s, {processor:.2f} s of processor, {processor / baseline:.1f} times the first")


if __name__ == "__main__":
    main()
