WIDGETS = ["regression_curve"]
