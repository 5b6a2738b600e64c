"""Take out of a Linux bundle the native code that Lipwise never runs.

Usage: slim.py FOLDER. It needs a C compiler and binutils.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

# Linked, so they must be there, but never called.
_IDLE = (
    # OpenCV only opens cameras, through V4L2. Files and streams are PyAV's.
    "opencv*.libs/libav[cfu]*",
    "opencv*.libs/libswscale-*",
    # Its only pictures are JPEG, though it offers each one to the AVIF parser first.
    "opencv*.libs/libaom-*",
    "opencv*.libs/libdav1d-*",
    # Lipwise encodes no video, filters none, and records neither screen nor sound.
    "av.libs/libx26[45]-*",
    "av.libs/libSvtAv1Enc-*",
    "av.libs/libvmaf-*",
    "av.libs/libfreetype-*",
    "av.libs/libharfbuzz-*",
    "av.libs/libxcb-*",
    "av.libs/libdrm-*",
    "av.libs/libasound-*",
    # Pillow only writes Matplotlib's PNGs.
    "pillow.libs/libxcb-*",
)
# The wheels' own copies of libraries, and the system's. Everything else is opened by name.
_LINKED = re.compile(r"([^/]+\.libs/|PySide6/Qt/lib/|(?!libpython))lib[^/]+")


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def native_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*.so*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if file.read(4) == b"\x7fELF":
                    yield path


def matching(folder: Path, pattern: str) -> list[Path]:
    if not (found := sorted(folder.glob(pattern))):
        sys.exit(f"Nothing in the bundle matches {pattern}. Bring slim.py up to date.")
    return found


def symbols(library: Path, kind: str) -> list[str]:
    return run("nm", "--dynamic", f"--{kind}-only", "--format=just-symbols", library).split()


def replace(library: Path, jumps: dict[str, str], *options: str | Path) -> None:
    """With one in which each symbol, `name` or `name@@version`, only jumps to another."""
    code, versions = [".text"], dict[str, list[str]]()
    for symbol, target in jumps.items():
        name, _, version = symbol.partition("@@")
        code += [f".globl {name}", f".type {name}, @function", f"{name}: jmp {target}@PLT"]
        if version:
            versions.setdefault(version, []).append(name)
    with tempfile.TemporaryDirectory() as scratch:
        source, script = Path(scratch, "jumps.s"), Path(scratch, "versions")
        source.write_text("\n".join([*code, ""]))
        script.write_text("".join(f"{v} {{ {'; '.join(n)}; }};" for v, n in versions.items()))
        linking = f"-Wl,-z,noexecstack,-soname,{library.name}"
        linking += f",--version-script,{script}" * bool(versions)
        run("cc", "-shared", "-s", linking, "-o", library, source, *options)


def hollow_out(folder: Path) -> None:
    wanted = {s.split("@")[0] for file in native_files(folder) for s in symbols(file, "undefined")}
    for pattern in _IDLE:
        for library in matching(folder, pattern):
            # Weak symbols, as from C++'s headers, could be taken up by code that does run.
            listing = run("nm", "--dynamic", "--defined-only", library)
            own = re.findall(r" [TDRB] (\S+)", listing)
            replace(library, {s: "abort" for s in own if s.split("@@")[0] in wanted})


def share_blas(folder: Path) -> None:
    """SciPy's OpenBLAS serves OpenCV too. It differs only by a prefix to each name."""
    (own,) = matching(folder, "opencv*.libs/libopenblas*")
    (shared,) = matching(folder, "scipy.libs/libscipy_openblas*")
    (user,) = matching(folder, "cv2/cv2*.so")
    names = sorted(set(symbols(user, "undefined")) & set(symbols(own, "defined")))
    jumps = {name: f"scipy_{name}" for name in names}
    replace(own, jumps, shared, "-Wl,-z,defs,-rpath,$ORIGIN/../scipy.libs")


def drop_unlinked(folder: Path) -> None:
    needs = {
        file: re.findall(r"\(NEEDED\).*\[(.+)\]", run("readelf", "--dynamic", file))
        for file in native_files(folder)
    }
    kept = [file for file in needs if not _LINKED.fullmatch(file.relative_to(folder).as_posix())]
    for file in kept:
        kept += [each for each in needs if each.name in needs[file] and each not in kept]
    for file in needs.keys() - kept:
        file.unlink()
    for link in list(folder.rglob("*")):
        if not link.exists():
            link.unlink()


def strip(folder: Path) -> None:
    for file in native_files(folder):
        # Those in `.libs` were rewritten by patchelf, and stripping can then misalign them.
        if file.parent.suffix != ".libs" and ".symtab" in run("readelf", "--sections", file):
            run("strip", "--strip-unneeded", file)


def main(bundle: Path) -> None:
    for step in (hollow_out, share_blas, drop_unlinked, strip):
        step(bundle / "_internal")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
