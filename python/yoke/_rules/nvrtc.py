"""NVRTC as a command: nvrtc.py LIBRARY FLAGS... SOURCE -o CUBIN. It compiles the kernel `yoke_entry()`.

In a process of its own it can be interrupted, and several kernels compile at once.
"""

import ctypes
import sys
from pathlib import Path


def main(library: str, flags: list[str], source: Path, cubin: Path) -> None:
    try:
        for helper in Path(library).parent.glob("libnvrtc-builtins.so.*") if "/" in library else ():
            ctypes.CDLL(str(helper))  # NVRTC opens it by name alone
        nvrtc = ctypes.CDLL(library)
    except OSError as error:
        sys.exit(f"error: {error}")
    program, size = ctypes.c_void_p(), ctypes.c_size_t()

    def fetch(what: str) -> bytes:
        getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{what}")(program, buffer)
        return buffer.raw

    options = (ctypes.c_char_p * len(flags))(*(flag.encode(errors="surrogateescape") for flag in flags))
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.read_bytes(), b"rule.cu", 0, None, None)
    nvrtc.nvrtcAddNameExpression(program, b"yoke_entry()")
    if nvrtc.nvrtcCompileProgram(program, len(flags), options) != 0:
        sys.exit(fetch("ProgramLog").rstrip(b"\0").decode(errors="replace"))
    cubin.write_bytes(fetch("CUBIN"))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:-3], Path(sys.argv[-3]), Path(sys.argv[-1]))
