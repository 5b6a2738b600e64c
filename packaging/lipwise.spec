# PyInstaller's recipe. `packaging/bundle` runs it.

import re
import shutil
import sys
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)
from PySide6.QtGui import QImage

# Optional imports of the libraries, on paths that Lipwise never takes.
UNUSED_MODULES = [
    "PIL._avif",
    "PIL._imagingcms",
    "PIL._imagingft",
    "PIL._imagingtk",
    "PIL._webp",
    "PySide6.QtTest",
    "fontTools.ttLib",
    "matplotlib.pyplot",
    "numba.np.ufunc.omppool",
    "numba.np.ufunc.tbbpool",
    "pyqtgraph.examples",
    "pyqtgraph.opengl",
    "readline",
    "setuptools",
    "sounddevice",
    "tkinter",
    # Elsewhere Qt's voices need it.
    *["PySide6.QtNetwork"] * (sys.platform == "linux"),
]
UNUSED_FILES = re.compile(
    r"""
    PySide6/(Qt/)?translations/
    | PySide6/(Qt/)?plugins/(
        egldeviceintegrations/ | generic/ | networkinformation/ | tls/ | xcbglintegrations/
        | wayland-graphics-integration-client/
        | imageformats/(?!(lib)?qsvg)
        | platforms/libq(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)
        # It would bring all of GTK. The desktop portal gives the system's dialogs without it.
        | platformthemes/libqgtk3
    )
    | cv2/data/.*xml
    | matplotlib/mpl-data/(
        images/ | sample_data/ | fonts/(afm|pdfcorefonts)/ | fonts/ttf/(STIX|DejaVuSerif).*ttf
    )
    | pyqtgraph/icons/peegee/
    | sklearn/datasets/(data|descr|images)/
    | [^/]+\.dist-info/(RECORD|sboms/)
    | .*\.(pyi|pyx|pxd|tp)$
    """,
    re.VERBOSE,
)

here, made = Path(SPECPATH), Path(workpath)
icon, licences = made / "lipwise.png", made / "THIRD-PARTY-LICENCES.txt"
assert QImage(str(files("lipwise.resources") / "style/icon.svg")).save(str(icon))

with licences.open("w", encoding="utf-8") as out:
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        about = package.metadata
        terms = about.get("License-Expression") or (about.get("License") or "").split("\n")[0]
        out.write(f"\n{'=' * 78}\n{package.name} {package.version}: {terms}\n{'=' * 78}\n")
        for file in package.files:
            if re.match(r"(LICEN[CS]E|COPYING|NOTICE)(?!.*\.pyc?$)", file.name, re.IGNORECASE):
                out.write(file.locate().read_text("utf-8", "replace") + "\n")
    for name in ("demo/CREDIT.txt", "face/CREDIT.txt", "face/LICENSE.txt"):
        out.write((files("lipwise.models") / name).read_text("utf-8") + "\n")

analysis = Analysis(
    [str(here / "entry.py")],
    binaries=collect_dynamic_libs("mediapipe"),
    datas=[
        *collect_data_files("lipwise.resources"),
        *collect_data_files("lipwise.models"),
        *copy_metadata("lipwise", recursive=True),
    ],
    hiddenimports=[
        "lipwise.models",
        "lipwise.resources",
        "mediapipe.tasks.c",
        *collect_submodules("lipwise.app"),
        *collect_submodules("lipwise.core"),
    ],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    # Numba keys its cache on the source files.
    module_collection_mode={"lipwise": "py"},
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="lipwise",
    icon=None if sys.platform == "linux" else str(icon),
    console=sys.platform != "darwin",
)
contents = [
    entry
    for entry in (*analysis.binaries, *analysis.datas)
    if not UNUSED_FILES.match(Path(entry[0]).as_posix())
]
folder = COLLECT(program, contents, name="Lipwise")
extras = Path(DISTPATH) / "Lipwise"
for file in (icon, licences, here / "lipwise.desktop", here.parent / "LICENSE"):
    shutil.copy(file, extras)

if sys.platform == "darwin":
    usage = "Lipwise watches your lips to read them. Nothing leaves this computer."
    BUNDLE(
        folder,
        [(licences.name, str(licences), "DATA")],
        name="Lipwise.app",
        icon=str(icon),
        info_plist={"NSCameraUsageDescription": usage, "NSHighResolutionCapable": True},
    )
