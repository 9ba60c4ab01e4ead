# PyInstaller's recipe. Run it through build.py, which prepares the environment that it reads.
import os
import runpy

contents = runpy.run_path(os.path.join(SPECPATH, "contents.py"))
found = Analysis(
    [os.path.join(SPECPATH, "start.py")],
    hiddenimports=sorted(set(contents["modules"]())),
    datas=list(contents["data"]()),
    excludes=[*contents["GPL_MODULES"], "tkinter", "pip", "pytest", "beancount", "PyInstaller"],
)
kept = [entry for entry in found.binaries + found.datas if contents["is_wanted"](*entry)]
code = PYZ(found.pure)
icon = os.path.join(SPECPATH, "countersign.ico") if os.name == "nt" else None
programs = [EXE(code, found.scripts, exclude_binaries=True, name="countersign", icon=icon)]
if os.name == "nt":  # there a program either always has a console, or never
    programs.append(EXE(code, found.scripts, exclude_binaries=True, name="countersign-window", icon=icon, console=False))
COLLECT(*programs, kept, name="countersign")
