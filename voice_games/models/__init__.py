"""The recogniser, the voices and the small networks: finding them, and downloading them."""
