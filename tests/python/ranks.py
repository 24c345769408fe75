"""Running lambent-mpi under Open MPI on this machine."""

import os
import shutil
import signal
import socket
import subprocess
import time
import unittest
from pathlib import Path

from support import PROGRAM, FolderCase

MPI_PROGRAM = Path(PROGRAM).with_name("lambent-mpi")
HOST = socket.gethostname()
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none")
# The ranks are all here, and talk through shared memory.
ENVIRONMENT = os.environ | {"OMPI_MCA_btl": "self,vader", "OMPI_MCA_pml": "ob1"}

needs_mpi = unittest.skipUnless(MPI_PROGRAM.exists() and shutil.which("mpirun"), "there is no MPI")


def ranks(count, *arguments, folder=None):
    """One group of ranks on mpirun's command line."""
    return ["-n", count, *(["--wdir", folder] if folder else []), MPI_PROGRAM, *arguments]


class JobCase(FolderCase):
    def start_job(self, *groups):
        words = [word for group in groups for word in (":", *group)][1:]
        job = subprocess.Popen(
            [*MPIRUN, *map(str, words)],
            cwd=self.folder,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        self.addCleanup(job.communicate)
        self.addCleanup(job.terminate)
        return job

    def run_job(self, *groups, status=0, timeout=120):
        """Returns all that it printed."""
        job = self.start_job(*groups)
        printed = job.communicate(timeout=timeout)[0]
        self.assertEqual(job.returncode, status, printed)
        return printed

    def wait_for(self, job, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertIsNone(job.poll(), "the job ended too soon")
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def signal_ranks(self, job, which, number=signal.SIGKILL):
        """Returns what the job printed, once it has ended."""
        wanted = {f"OMPI_COMM_WORLD_RANK={rank}".encode() for rank in which}
        for process in Path("/proc").glob("[0-9]*"):
            try:
                parent = int((process / "stat").read_text().rpartition(")")[2].split()[1])
                variables = (process / "environ").read_bytes() if parent == job.pid else b""
            except OSError:
                continue
            if wanted.intersection(variables.split(b"\0")):
                os.kill(int(process.name), number)
        printed = job.communicate(timeout=30)[0]
        self.assertNotEqual(job.returncode, 0, printed)
        return printed
