#!/bin/sh
# Slurm's Prolog: has this node's agent measure the job on its GPUs.
# It always succeeds, since a prolog that fails drains the node.
[ -n "$SLURM_JOB_GPUS" ] || exit 0
export PATH=/usr/local/bin:/usr/bin:/bin
settings="${0%/*}/gfxkit.env"
set -a
# shellcheck source=/dev/null
[ ! -r "$settings" ] || . "$settings"

timeout 10 gfxkit job start "$SLURM_JOB_ID" --devices="$SLURM_JOB_GPUS" \
  ${SLURM_JOB_USER:+"--user=$SLURM_JOB_USER"} \
  ${SLURM_JOB_PARTITION:+"--partition=$SLURM_JOB_PARTITION"} \
  ${SLURM_CLUSTER_NAME:+"--cluster=$SLURM_CLUSTER_NAME"} 2>&1 >/dev/null | logger -t gfxkit-prolog
exit 0
