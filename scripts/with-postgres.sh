#!/usr/bin/env bash
# Runs a command beside a throwaway PostgreSQL on loopback. SOURCE_URL and TARGET_URL name two empty databases.
set -euo pipefail
PATH="$(ls -d /usr/lib/postgresql/*/bin | sort -V | tail -n 1):$PATH"
data=$(mktemp -d)
port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { process.stdout.write(`${s.address().port}`); s.close(); })')

# PostgreSQL refuses to run as root.
as_owner() { (cd "$data" && if [ "$EUID" = 0 ]; then runuser -u postgres -- "$(command -v "$1")" "${@:2}"; else "$@"; fi); }
[ "$EUID" != 0 ] || chown postgres "$data"
trap 'as_owner pg_ctl --silent -D "$data" stop -m immediate; rm -rf "$data"' EXIT

as_owner initdb --no-sync -A trust -U postgres -D "$data" >/dev/null
as_owner pg_ctl --silent -D "$data" -l "$data/log" start -o "-h 127.0.0.1 -p $port -k $data -c wal_level=logical"
for name in source target; do createdb -h 127.0.0.1 -p "$port" -U postgres "$name"; done
SOURCE_URL="postgres://postgres@127.0.0.1:$port/source" TARGET_URL="postgres://postgres@127.0.0.1:$port/target" "$@"
