#!/bin/sh
# Cargo's rustc wrapper for probed builds: a probe must not trip a lint that the project denies.
case "$*" in
*--cap-lints*) exec "$@" ;;
*) exec "$@" --cap-lints allow ;;
esac
