#!/usr/bin/env bash
# Open MPI's mpirun for tests: as any user, with more ranks than cores, on this machine alone, and not for ever.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
exec mpirun --oversubscribe --timeout 120 --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo \
  --mca odls_base_sigkill_timeout 0 "$@"
