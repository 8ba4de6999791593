"""Compiles vep_acmg/_native, and ships config/ and plugins/. The rest is in pyproject.toml."""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_py import build_py

DIRECTIVES = {"boundscheck": False, "wraparound": False, "infer_types": True, "cdivision": True}
DIRECTIVES |= {"binding": False, "auto_pickle": False}  # Quicker to call, and to load.
# Folders at the top that are installed inside the package, where vep_acmg/shipped.py finds them.
SHIPPED = {"vep_acmg.presets": "config", "vep_acmg.plugins": "plugins"}


class BuildWithParsedPresets(build_py):
    def run(self):
        super().run()
        if not self.editable_mode:
            sys.path.insert(0, str(Path(__file__).parent))
            from vep_acmg.config.preparsed import preparse

            preparse(Path(self.build_lib, "vep_acmg", "presets"))


packages = ["vep_acmg"]
for package, folder in {"vep_acmg": "vep_acmg", **SHIPPED}.items():
    packages += [f"{package}.{name}" for name in find_namespace_packages(folder)]

native = Extension(
    "*", ["vep_acmg/_native/[a-z]*.py"], extra_compile_args=["-O3", "-g0", "-fno-plt"]
)
setup(
    packages=[*packages, *SHIPPED],
    package_dir={"vep_acmg": "vep_acmg", **SHIPPED},
    package_data={"": ["*"]},
    exclude_package_data={"": ["*.so"]},  # Left by an editable install.
    include_package_data=False,
    cmdclass={"build_py": BuildWithParsedPresets},
    ext_modules=cythonize([native], build_dir="build", compiler_directives=DIRECTIVES),
)
