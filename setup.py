"""Builds the inner loops, which are written in Cython. All else about the package is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "binding": False,
    "boundscheck": False,
    "cdivision": True,
    "wraparound": False,
}

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts[1:]),
        [str(source)],
        language="c++",
        extra_compile_args=["-std=c++17", "-O2", "-g0", "-fno-strict-aliasing", "-w"],
    )
    for source in sorted(Path("solver").rglob("*.pyx"))
]
setup(
    ext_modules=cythonize(
        extensions, build_dir="build", include_path=["solver"], compiler_directives=DIRECTIVES
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
