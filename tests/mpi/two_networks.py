"""Runs a job on two hosts: new network namespaces, joined by a veth pair and to nothing else.

They last as long as their processes, so nothing is left to remove.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

UNSHARE = ["unshare", "--map-root-user", "--net", "--uts"]
NEAR, FAR, NETWORK = "192.0.2.1", "192.0.2.2", "192.0.2.0/24"


def why_impossible() -> str:
    """Empty if this machine has the tools and the rights."""
    trial = [*UNSHARE, "ip", "link", "add", "near", "type", "veth", "peer", "name", "far"]
    try:
        result = subprocess.run(trial, capture_output=True, text=True, check=False)
    except FileNotFoundError as missing:
        return str(missing)
    return result.stderr.strip() if result.returncode != 0 else ""


def around(mpirun: list[str], arguments: list[str]) -> list[str]:
    """The command that runs mpirun in one namespace, with a rank in each."""
    return [*UNSHARE, sys.executable, __file__, json.dumps([mpirun, arguments])]


def configure(enter: list[str], name: str, address: str) -> None:
    script = f"hostname {name} && ip address add {address}/24 dev {name}"
    script += f" && ip link set {name} up && ip link set lo up"
    subprocess.run([*enter, "sh", "-c", script], check=True)


def main(mpirun: list[str], arguments: list[str]) -> int:
    hold = ["unshare", "--net", "--uts", "sh", "-c", "echo && exec cat"]
    with (
        subprocess.Popen(hold, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as far,
        tempfile.TemporaryDirectory() as folder,
    ):
        assert far.stdout is not None and far.stdout.readline()
        enter = ["nsenter", "--target", str(far.pid), "--net", "--uts"]
        pair = f"ip link add near type veth peer name far netns {far.pid}"
        subprocess.run(pair.split(), check=True)
        configure([], "near", NEAR)
        configure(enter, "far", FAR)

        # Open MPI calls this in place of ssh, with a host and a command.
        agent = Path(folder, "agent")
        agent.write_text(f'#!/bin/sh\nshift\nexec {" ".join(enter)} sh -c "$*"\n')
        agent.chmod(0o755)
        settings = {
            "plm_rsh_agent": str(agent),
            "pml": "ob1",
            "btl": "self,tcp",
            "btl_tcp_if_include": NETWORK,
            "oob_tcp_if_include": NETWORK,
            "mpi_yield_when_idle": "1",  # Each host binds its rank to the same first core.
        }
        options = [word for pair in settings.items() for word in ("--mca", *pair)]
        hosts = ["--allow-run-as-root", "--host", f"{NEAR},{FAR}"]
        return subprocess.run([*mpirun, *hosts, *options, *arguments], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*json.loads(sys.argv[1])))
