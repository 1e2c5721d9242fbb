"""The pump is the small process that holds the sound device, and the only importer of sounddevice.

It is a process of its own for three reasons. Nothing that the main program does with the GIL can
starve its callback. PortAudio may hang or abort when a device vanishes, and then only this process
is lost. And PortAudio lists the devices once, so a new process is the sure way to find new ones.

It imports little, to start quickly.
"""
