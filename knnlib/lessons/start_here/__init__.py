WIDGETS = ["simple_explorer"]
