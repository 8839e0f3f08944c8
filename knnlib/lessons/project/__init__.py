WIDGETS = ["fold_scores"]
