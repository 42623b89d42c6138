"""The seccomp filter, which refuses the few system calls that namespaces do not confine.

They hold memory that belongs to no process, reach the user's keyring, look at the whole machine,
or open a socket to a virtual machine's host. To the caller they seem not to exist.
"""

import errno
import platform
import struct

MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}  # as <linux/audit.h> numbers them
_REFUSED = {  # each call's number on those two
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "io_uring_setup": (425, 425),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "perf_event_open": (298, 241),
    "bpf": (321, 280),
}
_SOCKET, _VSOCK = (41, 198), 40
_X32 = 0x40000000  # from here on, x86-64 has a second set of numbers

_LOAD, _EQUAL, _AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06  # instructions of classic BPF
_NUMBER, _MACHINE, _FIRST_ARGUMENT = 0, 4, 16  # offsets in `struct seccomp_data`
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000


def call_filter() -> bytes:
    """The filter for this machine, as bubblewrap's --seccomp reads it."""
    column, refuse = list(MACHINES).index(platform.machine()), (_RETURN, 0, 0, _FAIL | errno.ENOSYS)
    # Each is an instruction, how many to skip if its test holds and if it does not, and a value.
    program = [(_LOAD, 0, 0, _MACHINE), (_EQUAL, 1, 0, MACHINES[platform.machine()]), refuse]
    program += [(_LOAD, 0, 0, _NUMBER), (_AT_LEAST, 0, 1, _X32), refuse]
    for numbers in _REFUSED.values():
        program += [(_EQUAL, 0, 1, numbers[column]), refuse]
    program += [(_EQUAL, 0, 3, _SOCKET[column]), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    program += [(_EQUAL, 0, 1, _VSOCK), refuse, (_RETURN, 0, 0, _ALLOW)]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
