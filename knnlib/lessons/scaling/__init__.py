WIDGETS = ["stretch"]
