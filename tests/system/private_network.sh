#!/bin/sh
# Runs a command in a network namespace of its own, which has loopback and nothing else.
# RocketMQ listens on every interface, without authentication, so the tests start it nowhere else.
# Its mounts are its own too, so that a test can have a small disk to fill.
set -eu

if [ "$(id -u)" -eq 0 ]; then
  namespaces="--net --mount"
else
  namespaces="--map-root-user --net --mount"
fi
# ip is often in sbin, which an ordinary user's PATH lacks.
# shellcheck disable=SC2016,SC2086
exec unshare $namespaces sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' private_network "$@"
