#!/bin/sh
# Stands in for rustc during a build command, and notes how each crate is compiled.
here=${0%/*}
PATH=${PATH%%"$here:"*}${PATH#*"$here:"}
case " $* " in
*" --print"*) ;;
*.rs\ *)
    if [ "$REOX_PROBED" ]; then
        # A probe must not trip a lint that the project denies.
        case "$*" in *--cap-lints*) ;; *) set -- "$@" --cap-lints allow ;; esac
    elif note=$(mktemp "$here/notes/XXXXXXXX"); then
        export -p >"$note.env"
        printf '%s\0' "$(pwd -P)" "$@" >"$note"
    fi
    ;;
esac
exec rustc "$@"
