"""Compiles the quick parts, and ships the data folders. The rest is in pyproject.toml."""

import sys
from pathlib import Path
from shutil import rmtree

from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_py import build_py

# The plain Python keeps Python's meaning. Only the primitives go without its checks.
DIRECTIVES = {"binding": False, "auto_pickle": False}  # Quicker to call, and to load.
UNCHECKED = {"boundscheck": False, "wraparound": False, "infer_types": True, "cdivision": True}
# Folders at the top that are installed inside the package, where config/yaml_files.py finds them.
SHIPPED = {
    "vep_acmg.presets": "config",
    "vep_acmg.plugins": "plugins",
    "vep_acmg.examples": "test_data",
}


class BuildWithParsedPresets(build_py):
    def run(self):
        if self.editable_mode:
            return super().run()
        built = Path(self.build_lib, "vep_acmg")
        if built.exists():  # pip leaves it behind, and a withdrawn preset would live on in it.
            rmtree(built)
        super().run()
        sys.path.insert(0, str(Path(__file__).parent))
        from vep_acmg.config.yaml_files import preparse

        preparse(built / "presets")


def extension(path):
    name, flags = ".".join(path.with_suffix("").parts), ["-O3", "-g0", "-fno-plt"]
    module = Extension(name, [path.as_posix()], extra_compile_args=flags)
    module.cython_directives = UNCHECKED if "_native" in path.parts else {}
    return module


packages = ["vep_acmg"]
for package, folder in {"vep_acmg": "vep_acmg", **SHIPPED}.items():
    packages += [f"{package}.{name}" for name in find_namespace_packages(folder)]

# The primitives, and the plain Python that has its C types in a .pxd beside it.
compiled = {*Path("vep_acmg/_native").glob("[a-z]*.py")}
compiled |= {path.with_suffix(".py") for path in Path("vep_acmg").rglob("*.pxd")}
setup(
    packages=[*packages, *SHIPPED],
    package_dir={"vep_acmg": "vep_acmg", **SHIPPED},
    package_data={"": ["*"]},
    exclude_package_data={"": ["*.so"]},  # Left by an editable install.
    include_package_data=False,
    cmdclass={"build_py": BuildWithParsedPresets},
    ext_modules=[extension(path) for path in sorted(compiled)],
    # Forced, because a file from an archive may be dated before the build of an older release.
    options={
        "build_ext": {"force": True, "cython_c_in_temp": True, "cython_directives": DIRECTIVES}
    },
)
