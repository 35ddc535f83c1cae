#!/bin/sh
# Makes sure that the JavaScript checks have Node.js and npm: those on the PATH, else Debian's.
set -eu
command -v node >/dev/null && command -v npm >/dev/null && exit
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends nodejs npm >/dev/null
else
    echo "The JavaScript checks need Node.js 18.18 or newer, with npm; install both and run make again." >&2
    exit 1
fi
