#!/bin/sh
# Stands in for QEMU during a boot check, so that a project's own Makefile can be used as it is.
refuse() {
    echo "reox keeps the guest's network inside QEMU, and cannot use \`$1\`. Use a plain \`-netdev user\`." >&2
    exit 125
}

# `restrict=on` leaves forwarding rules in force.
restricted() {
    printf '%s,restrict=on' "$(printf %s "$1" | sed -E 's/,(hostfwd|restrict)=[^,]*//g')"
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
        *,guestfwd=* | *,smb=* | *,type=*) refuse "$option $argument" ;;
        user | user,*) argument=$(restricted "$argument") ;;
        none | nic | nic,* | hubport,*) ;;
        *) refuse "$option $argument" ;;
        esac
        ;;
    -gdb)
        option=
        continue
        ;;
    esac
    option=$argument
    case $option in --*) option=${option#-} ;; esac
    case $option in
    # A debugger's port keeps two boots apart, a paused machine hides its crash, and a daemon gets away.
    -s | -gdb | -no-shutdown | -daemonize) continue ;;
    -nodefaults) has_network=yes ;;
    -d | -D) has_log=yes ;;
    esac
    set -- "$@" "$argument"
done
[ "$has_network" ] || set -- "$@" -nic user,restrict=on
[ "$has_log" ] || set -- "$@" -d cpu_reset -D "$here/resets.log"
exec "${REOX_QEMU:-${0##*/}}" "$@" -no-reboot
