@echo off
rem Builds dist\countersign on Windows. UNTESTED: it has never been run there.
rem Needs 64-bit Python 3.11+ and Visual Studio Build Tools with "Desktop development with C++".
py -3 "%~dp0build.py" %*
