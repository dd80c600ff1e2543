#!/bin/sh
# Gives the namespace a year's retention: once a run is deleted, it cannot be replayed.
set -eu

# Temporal opens its port a little before it can answer.
tries=0
until temporal operator namespace update --namespace default --retention 365d ||
    temporal operator namespace create --namespace default --retention 365d; do
    tries=$((tries + 1))
    [ "$tries" -lt 30 ] || exit 1
    sleep 2
done
