#!/usr/bin/env bash
# Prints how many compilers to run at once: one a core, while each can have 1.5 GiB.
set -euo pipefail

memory_kib=$(sed -n 's/^MemAvailable: *\([0-9]*\) kB$/\1/p' /proc/meminfo)
container_limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
if [[ $container_limit =~ ^[0-9]+$ ]] && ((container_limit / 1024 < memory_kib)); then
  memory_kib=$((container_limit / 1024))
fi

cores=$(nproc)
fit=$((memory_kib / (1536 * 1024)))
echo $((fit < 1 ? 1 : fit < cores ? fit : cores))
