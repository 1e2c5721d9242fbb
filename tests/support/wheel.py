"""The product, built and installed away from the checkout."""

import os
import subprocess
import sys
from importlib import metadata

from packaging.requirements import Requirement

from tests.support.command import REPOSITORY


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def packages_needed_by(requirements):
    """Every installed package that these need here, directly or not."""
    found, waiting = {}, list(requirements)
    while waiting:
        wanted = Requirement(waiting.pop())
        if wanted.marker is None or wanted.marker.evaluate({"extra": ""}):
            package = metadata.distribution(wanted.name)
            assert package.version in wanted.specifier
            if found.setdefault(package.name, package) is package:
                waiting += package.requires or ()
    return found.values()


def install_wheel(folder):
    """Gives the folder of the new environment's programs. The wheel and the sdist are left in `dist`."""
    # `build` makes the wheel from the sdist, so this proves both.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", REPOSITORY)
    (wheel,) = (folder / "dist").glob("*.whl")
    programs = folder / "environment/bin"
    run(sys.executable, "-m", "venv", "--without-pip", programs.parent)
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    run(*pip, "install", "--no-deps", "--no-index", "--no-compile", "--ignore-installed", wheel)
    # Linked, which is quicker than a download. Only what the wheel declares is there, as for a user.
    (site,) = programs.parent.glob("lib/*/site-packages")
    (installed,) = metadata.distributions(path=[str(site)])
    for package in packages_needed_by(installed.requires):
        for name in {file.parts[0] for file in package.files} - {"..", *os.listdir(site)}:  # noqa: PTH208
            (site / name).symlink_to(package.locate_file(name))
    return programs
