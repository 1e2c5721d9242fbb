"""What passes between the program and the pump.

The pump reads a request and writes a reply, each one line of JSON. Then `COMMAND`s come in, and a `BLOCK`
goes out for each callback. Sound is float32.
"""

import struct

WIDTH = 4  # bytes in a sample

# Its kind, a piece's number or a setting, and the length in bytes of the sound that follows.
COMMAND = struct.Struct("=BQI")
PLAY_SOUND, PLAY_SPEECH, HUSH, SET_PACE, DIP = range(5)
# The last piece begun, whether speech was played, whether sound was dropped, and the lengths in bytes
# of what was recorded and what was played. Silence is not sent as played.
BLOCK = struct.Struct("=Q??II")

SERVER_DEVICES = ("default", "pulse", "pipewire")  # PortAudio's names for a whole sound server
