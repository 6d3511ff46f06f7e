#!/bin/sh
# Cargo's rustc wrapper for probed builds: a probe must not trip a lint that the project denies.
# Cargo learns what a target cannot link from the warnings of a `--print`, so those stay.
case " $* " in
*--cap-lints* | *" --print"*) exec "$@" ;;
*) exec "$@" --cap-lints allow ;;
esac
