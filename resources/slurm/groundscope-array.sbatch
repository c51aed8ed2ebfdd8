#!/usr/bin/env bash
#SBATCH --job-name=groundscope
#SBATCH --array=1-8
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=12:00:00
#SBATCH --signal=B:TERM@60
#
#   sbatch --array=1-N groundscope-array.sbatch OUT N DATASET IMAGES [options of "groundscope run"]
#   groundscope merge OUT/shard-* --workspace OUT/merged
#
# Each task runs one of N shards in a workspace of its own. Submitting a task again resumes it.
# Download the weights first ("groundscope models download") where nodes have no network.
set -euo pipefail

out=${1:?the folder for the shards}
count=${2:?the number of shards}
dataset=${3:?the dataset file or folder}
images=${4:?the image folder}
shift 4

groundscope=${GROUNDSCOPE:-groundscope}
name=${RUN_NAME:-cluster}
workspace=$out/shard-$SLURM_ARRAY_TASK_ID

# The workspace is this task's alone, so a claim on it is that of an earlier try that was killed on another node.
"$groundscope" import dataset "$dataset" --take-over --images "$images" --name "${DATASET_NAME:-benchmark}" --workspace "$workspace"

# exec, so that Slurm's warning before the time limit reaches Groundscope and pauses the run.
exec "$groundscope" run --dataset "${DATASET_NAME:-benchmark}" --name "$name" --resume \
  --shard "$SLURM_ARRAY_TASK_ID/$count" --workspace "$workspace" "$@"
