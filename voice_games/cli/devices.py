"""`voice-games devices`: the speakers and microphones, by the names that the settings take."""

from voice_games.audio.local import launch, server
from voice_games.errors import Failure


def run() -> int:
    inventory = launch.inventory()
    if not inventory["devices"]:
        raise Failure("No speaker or microphone was found. Plug one in, or start the sound server.")
    default_input, default_output = inventory["defaults"]
    roles: tuple[tuple[server.Role, str, int], ...] = (
        ("speaker", "max_output_channels", default_output),
        ("microphone", "max_input_channels", default_input),
    )
    for role, channels, default in roles:
        names = [
            f"{'*' if device['index'] == default else ' '} {device['name']}"
            for device in inventory["devices"]
            if device[channels]
        ]
        names += [f"  {device.description} ({device.name})" for device in server.devices(role)]
        print(f"{role.capitalize()}s:", *names or ["  none"], "", sep="\n")
    print("* is the default. Choose another by part of its name: with --speaker or --microphone,")
    print("or in the file that `voice-games settings` shows.")
    return 0
