#!/bin/sh
# Makes sure that the proxy test has an nginx: one on the PATH, else Debian's, put into the folder named by $1.
# The package is only unpacked, because installing it would start a web server on port 80.
set -eu
command -v nginx >/dev/null && command -v openssl >/dev/null && exit
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends openssl libpcre2-8-0 >/dev/null
    package=$(mktemp -d)
    trap 'rm -r "$package"' EXIT
    chown _apt "$package"
    (cd "$package" && apt-get download -qq nginx && dpkg-deb --extract nginx_*.deb .)
    install "$package/usr/sbin/nginx" "$1"
else
    echo "The proxy test needs nginx and openssl; install both and run make again." >&2
    exit 1
fi
