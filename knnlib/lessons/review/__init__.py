WIDGETS = ["rivals"]
