#!/bin/sh
# Cargo's rustc wrapper for a kernel's harness: drops the flags that make a kernel of a program.
is_for_kernel() {
    case $1 in
    link* | default-linker* | relocation-model=* | code-model=* | no-redzone* | target-* | soft-float* | panic=abort) ;;
    *) return 1 ;;
    esac
}

follows_option=
for argument; do
    shift
    if [ "$follows_option" ]; then
        follows_option=
        is_for_kernel "$argument" || set -- "$@" -C "$argument"
        continue
    fi
    case $argument in
    -C | --codegen) follows_option=yes ;;
    -C*) is_for_kernel "${argument#-C}" || set -- "$@" "$argument" ;;
    *) set -- "$@" "$argument" ;;
    esac
done
exec "$@"
