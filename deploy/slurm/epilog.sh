#!/bin/sh
# Slurm's Epilog: ends the job in this node's agent, and saves its report where GFXKIT_REPORTS names a folder.
# It always succeeds, since an epilog that fails drains the node.
[ -n "$SLURM_JOB_GPUS" ] || exit 0
export PATH=/usr/local/bin:/usr/bin:/bin
settings="${0%/*}/gfxkit.env"
set -a
# shellcheck source=/dev/null
[ ! -r "$settings" ] || . "$settings"

{
  # An agent that is restarting is back within these tries.
  for pause in 2 4 0; do
    report=$(timeout 10 gfxkit job stop "$SLURM_JOB_ID")
    status=$?
    [ "$status" -eq 3 ] || break
    sleep "$pause"
  done
  if [ "$status" -eq 0 ] && [ -n "$GFXKIT_REPORTS" ]; then
    printf '%s\n' "$report" >>"$GFXKIT_REPORTS/$SLURM_JOB_ID.${SLURMD_NODENAME:-$(uname -n)}.txt"
  fi
} 2>&1 | logger -t gfxkit-epilog
exit 0
