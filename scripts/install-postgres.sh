#!/bin/sh
# Makes sure that the tests of LangMem have a PostgreSQL server to start: one on the PATH, else Debian's.
set -eu
command -v initdb >/dev/null && exit
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 && exit
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends postgresql-common >/dev/null
    # The package would otherwise make a database of its own, and serve it on port 5432.
    mkdir -p /etc/postgresql-common/createcluster.d
    echo "create_main_cluster = false" >/etc/postgresql-common/createcluster.d/no-main-cluster.conf
    apt-get install -y -qq --no-install-recommends postgresql >/dev/null
else
    echo "The tests of LangMem need PostgreSQL's initdb and pg_ctl; install them and run make again." >&2
    exit 1
fi
