WIDGETS = ["alarm", "local_scale"]
