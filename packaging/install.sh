#!/bin/sh
# Installs this folder for the current user, with no network and no root: install.sh [MODEL_PACK]
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/countersign" "$data/applications" "$HOME/.local/bin"
program=$(cd "$data/countersign" && pwd -P)/program

if [ "$here" != "$program" ]; then
  # Copied aside first, so that a full disk leaves the installed version working.
  rm -rf "$program.new"
  cp -RPp "$here" "$program.new"
  rm -rf "$program"
  mv "$program.new" "$program"
fi
ln -sf "$program/countersign" "$HOME/.local/bin/countersign"
escaped=$(printf %s "$program" | sed 's/[\\&|]/\\&/g')
sed "s|@FOLDER@|$escaped|" "$program/countersign.desktop" >"$data/applications/countersign.desktop"

if [ $# -gt 0 ]; then
  "$program/countersign" models add "$1"
fi
echo "Countersign is in the applications menu. To check this computer: $program/countersign doctor"
