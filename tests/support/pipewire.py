"""A private PipeWire with two speakers and two microphones, reached through its own ALSA plug-in.

`python -m tests.support.pipewire` unpacks Debian 12's packages. Installing them would change ALSA's default
device for everything else on the machine.
"""

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import numpy as np

from tests.support.room import RATE, wait_until

PACKAGES = ("pipewire", "pipewire-alsa", "pipewire-pulse", "wireplumber")
UNPACKED = Path(__file__).parents[2] / ".cache" / "pipewire"
_LIBRARIES = f"usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
_NO_HARDWARE = r"^(alsa_monitor|v4l2_monitor|libcamera_monitor)\.enable\(\)|.*bluetooth\.lua.*"


def unpack():
    def apt(*args, **options):
        return subprocess.run(["apt-get", "-qq", *args], text=True, capture_output=True, **options)

    rehearsal = ("install", "--simulate", "--no-install-recommends", *PACKAGES)
    if apt(*rehearsal).returncode:
        apt("update")
    missing = re.findall(r"^Inst (\S+)", apt(*rehearsal, check=True).stdout, re.MULTILINE)
    UNPACKED.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=UNPACKED.parent) as folder:
        tree = Path(folder, "tree")
        tree.mkdir()
        if missing:
            apt("download", *missing, cwd=folder, check=True)
        for package in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, tree], check=True)
        tree.rename(UNPACKED)


def _find(path):
    """What the machine already had was not unpacked."""
    for root in (UNPACKED, Path("/")):
        if (root / path).exists():
            return root / path
    raise FileNotFoundError(f"PipeWire's {path} is missing. script/test fetches it.")


class PipeWire:
    """Give a process `env`, as with a `Room`. The first speaker and the first microphone are the defaults."""

    def __init__(self, speakers=("builtin", "car"), microphones=("laptop", "desk")):
        self._speakers, self._microphones = speakers, microphones
        self._processes = []

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self.folder = Path(self._folder.name)
        try:
            self._configure()
            self._start_servers()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()
        self._folder.cleanup()

    def pactl(self, *args):
        return subprocess.run(["pactl", *args], env=self.env, capture_output=True).returncode == 0

    def add_microphone(self, name):
        """It hears whatever is played into the sink that stands in front of it."""
        assert self.pactl("load-module", "module-null-sink", f"sink_name=before-{name}", "channel_map=mono")
        source = (f"source_name={name}", f"master=before-{name}.monitor", "channel_map=mono")
        assert self.pactl("load-module", "module-remap-source", *source)
        wait_until(lambda: self.pactl("get-source-mute", name), "the microphone did not appear")

    def say(self, samples, into):
        play = ["pacat", "-d", f"before-{into}", "--channels=1", "--format=float32le", "--rate=16000"]
        data = np.pad(samples, 1600).astype("<f4").tobytes()
        subprocess.run([*play, "--latency-msec=100"], env=self.env, input=data, check=True, timeout=20)

    def tape(self, speaker):
        return np.fromfile(self.folder / f"{speaker}.tape", "<f4")

    def _configure(self):
        for name in ("pipewire", "wireplumber"):
            shutil.copytree(_find(f"usr/share/{name}"), self.folder / name)
        for name in ("wireplumber.conf", "main.lua.d/90-enable-all.lua"):
            path = self.folder / "wireplumber" / name
            path.write_text(re.sub(_NO_HARDWARE, "", path.read_text(), flags=re.MULTILINE))
        no_portal = 'default_access.properties["enable-flatpak-portal"] = false\n'
        (self.folder / "wireplumber/main.lua.d/51-no-portal.lua").write_text(no_portal)
        plug_in = _find(f"{_LIBRARIES}/alsa-lib/libasound_module_pcm_pipewire.so")
        (self.folder / "alsa.conf").write_text(
            f'pcm_type.pipewire {{ lib "{plug_in}" }}\n'
            "pcm.default { type pipewire }\n"
            "pcm.narrow { type pipewire rate 16000 channels 1 }\n"
            "pcm.wide { type pipewire rate 48000 channels 2 }\n"
        )
        places = {
            "HOME": self.folder,
            "XDG_RUNTIME_DIR": self.folder,
            "XDG_CONFIG_HOME": self.folder / "config",
            "XDG_STATE_HOME": self.folder / "state",
            "PULSE_SERVER": f"unix:{self.folder}/pulse/native",
            "ALSA_CONFIG_PATH": self.folder / "alsa.conf",
            "LD_LIBRARY_PATH": UNPACKED / _LIBRARIES,
            "SPA_PLUGIN_DIR": _find(f"{_LIBRARIES}/spa-0.2"),
            "PIPEWIRE_MODULE_DIR": _find(f"{_LIBRARIES}/pipewire-0.3"),
            "PIPEWIRE_CONFIG_DIR": self.folder / "pipewire",
            "WIREPLUMBER_MODULE_DIR": _find(f"{_LIBRARIES}/wireplumber-0.4"),
            "WIREPLUMBER_CONFIG_DIR": self.folder / "wireplumber",
            "WIREPLUMBER_DATA_DIR": self.folder / "wireplumber",
            "DISABLE_RTKIT": 1,
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        }
        self.env = os.environ | {name: str(value) for name, value in places.items()}

    def _start_servers(self):
        self._start([_find("usr/bin/pipewire")])
        wait_until((self.folder / "pipewire-0").exists, "PipeWire did not start")
        self._start([_find("usr/bin/wireplumber"), "-c", self.folder / "wireplumber/wireplumber.conf"])
        self._start([_find("usr/bin/pipewire"), "-c", "pipewire-pulse.conf"])
        wait_until(lambda: self.pactl("info"), "pipewire-pulse did not start")
        for name in self._speakers:
            assert self.pactl("load-module", "module-null-sink", f"sink_name={name}")
            record = ["parec", "-d", f"{name}.monitor", "--channels=1", "--format=float32le"]
            with (self.folder / f"{name}.tape").open("wb") as tape:
                self._start([*record, f"--rate={RATE}", "--latency-msec=50"], stdout=tape)
        for name in self._microphones:
            self.add_microphone(name)
        for kind, names in (("sink", self._speakers), ("source", self._microphones)):
            if names:
                self._make_default(kind, names[0])
        wait_until(lambda: all(len(self.tape(name)) for name in self._speakers), "the tapes did not start")

    def _make_default(self, kind, name):
        def done():
            self.pactl(f"set-default-{kind}", name)
            answer = subprocess.run(["pactl", f"get-default-{kind}"], env=self.env, capture_output=True)
            return answer.stdout.decode().strip() == name

        wait_until(done, "WirePlumber did not start")

    def _start(self, command, **options):
        self._processes.append(subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL, **options))


if __name__ == "__main__" and not UNPACKED.exists():
    unpack()
