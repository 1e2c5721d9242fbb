"""The one place where events meet effects, threads and the clock."""
