#!/bin/sh
# Stands first on PATH under the name of a program, and starts the real one. It is there for commands
# that overwrite NODE_OPTIONS or PYTHONPATH, and for those that would alter a borrowed environment.
shims=${0%/*} name=${0##*/} program='' passed=''
preload='' hooks='' root='' original=''
# shellcheck source=/dev/null
. "$shims/../settings.sh"

set -f
IFS=:
for folder in $PATH; do
  if [ "$folder" = "$shims" ]; then
    passed=yes
  elif [ "$passed" ] && [ -f "$folder/$name" ] && [ -x "$folder/$name" ]; then
    program=$folder/$name
    break
  fi
done
unset IFS
[ "$program" ] || { echo "$name: not found" >&2; exit 127; }

case $NODE_OPTIONS in
  *"$preload"*) ;;
  *) export NODE_OPTIONS="$preload${NODE_OPTIONS:+ $NODE_OPTIONS}" ;;
esac
case $PYTHONPATH in
  "$hooks" | "$hooks":*) ;;
  *) export PYTHONPATH="$hooks${PYTHONPATH:+:$PYTHONPATH}" ;;
esac

if [ "$original" ]; then
  case "$name $1 $2" in
    "uv sync "* | "uv venv "* | "uv pip install" | "uv pip sync" | "poetry install "* | "poetry sync "*)
      exit 0
      ;;
    "poetry run "*)
      # Poetry names an environment after the project's path.
      here=$(pwd -P)
      if [ -z "$VIRTUAL_ENV" ] && found=$(cd "$original${here#"$root"}" && "$program" env info --path); then
        export VIRTUAL_ENV="$found" PATH="$found/bin:$PATH"
      fi
      ;;
  esac
fi
exec "$program" "$@"
