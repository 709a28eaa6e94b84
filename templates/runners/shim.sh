# shellcheck shell=sh disable=SC2123,SC2154,SC2317
# Stands in for a program, and does with a call what GraphyLoop answers in "$_gl_call/step".
# The `_gl_` variables and `_gl_is_wanted` are written above this text for each job.

# Takes a folder, or all those in it, off PATH.
_gl_unlist() {
  _gl_rest=$PATH: PATH=
  while [ -n "$_gl_rest" ]; do
    _gl_entry=${_gl_rest%%:*} _gl_rest=${_gl_rest#*:}
    case $_gl_entry/ in "$1"/*) ;; *) PATH=$PATH:$_gl_entry ;; esac
  done
  PATH=${PATH#:}
}

# Runs a command with no shim in sight. Its output goes through a pipe, since a file is emptied by
# whoever opens /dev/stderr, and ends with a mark, since a daemon may keep the pipe open.
_gl_run() {
  _gl_log=$1
  shift
  mkfifo "$_gl_log.pipe" || exit
  (trap '' INT TERM HUP; exec cat "$_gl_log.pipe") >"$_gl_log" 2>/dev/null &
  _gl_path=$PATH
  _gl_unlist "$_gl_shims"
  {
    if [ -n "$_gl_stopped" ]; then (exit 143); else "$@"; fi
    printf '\n%s %s\n' "$_gl_log" $?
  } >"$_gl_log.pipe" 2>&1
  PATH=$_gl_path
}

_gl_unlist "$_gl_shims/$_gl_name"
_gl_is_wanted "$@" || exec "$_gl_program" "$@"
_gl_call=$_gl_calls/$$.${_gl_turn:=0}
until mkdir "$_gl_call" 2>/dev/null; do
  [ -e "$_gl_call" ] || exec "$_gl_program" "$@"
  _gl_call=$_gl_calls/$$.$((_gl_turn += 1))
done
mkfifo "$_gl_call/next" || exec "$_gl_program" "$@"
# When the time is up, what was printed so far must still be shown.
_gl_stopped=
trap '_gl_stopped=1' INT TERM HUP
printf '%s\0' $# "$PWD" "$@" >"$_gl_call/request"
while read -r _gl_entry <"$_gl_call/next"; do
  # shellcheck source=/dev/null
  . "$_gl_call/step"
done
exit 143
