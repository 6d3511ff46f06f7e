#!/bin/sh
# Stands in for QEMU during a boot check, so that a project's own Makefile can be used as it is.
refuse() {
    echo "reox keeps the guest's network inside QEMU, and cannot use \`$1\`. Use \`-netdev user\`." >&2
    exit 125
}

here=${0%/*}
PATH=${PATH%%"$here:"*}${PATH#*"$here:"}
option= has_network= has_log=
for argument; do
    shift
    case $option in
    -netdev | -net | -nic)
        has_network=yes
        case ${argument#type=} in
        user | user,*) argument=$argument,restrict=on ;;
        none | nic | nic,* | hubport,*) ;;
        *) refuse "$option $argument" ;;
        esac
        ;;
    esac
    option=$argument
    case $option in --*) option=${option#-} ;; esac
    case $option in
    # A fixed debugger port keeps two boots apart, and a machine that is only paused hides its crash.
    -s | -no-shutdown) continue ;;
    -nodefaults) has_network=yes ;;
    -d | -D) has_log=yes ;;
    esac
    set -- "$@" "$argument"
done
[ "$has_network" ] || set -- "$@" -nic user,restrict=on
[ "$has_log" ] || set -- "$@" -d cpu_reset -D "$here/resets.log"
exec "${REOX_QEMU:-${0##*/}}" "$@" -no-reboot
