"""The first program in a sandbox. It sets the limits of each process, and becomes the command.

The sandbox has a loopback of its own, so a port for the dealer is opened here and handed out.
This file is run as a script and imports none of our packages, so that it starts quickly.
"""

import os
import resource
import signal
import socket
import sys

_OPEN_FILES = 256


def _run(memory: int, processes: int, port: int, channel: int, command: list[str]) -> None:
    with socket.socket(fileno=channel) as outside:  # which hears that the sandbox has started
        listeners = [socket.create_server(("127.0.0.1", port))] if port else []
        socket.send_fds(outside, [b"."], [listener.fileno() for listener in listeners])
    for kind, most in [
        (resource.RLIMIT_DATA, memory),
        (resource.RLIMIT_NPROC, processes),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        if (already := resource.getrlimit(kind)[1]) == resource.RLIM_INFINITY or most < already:
            resource.setrlimit(kind, (most, most))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which would be inherited
    os.execv(command[0], command)


if __name__ == "__main__":
    _memory, _processes, _port, _channel = map(int, sys.argv[1:5])
    _run(_memory, _processes, _port, _channel, sys.argv[5:])
