#!/bin/sh
# Creates Temporal's two databases, or brings them up to this version. Safe to run again.
set -eu

prepare() {
    schema=/etc/temporal/schema/postgresql/v12/$2/versioned
    set -- --plugin postgres12 --ep postgres -p 5432 -u shopforge --db "$1"
    temporal-sql-tool "$@" create
    temporal-sql-tool "$@" setup-schema -v 0.0
    temporal-sql-tool "$@" update-schema -d "$schema"
}

prepare temporal temporal
prepare temporal_visibility visibility
