WIDGETS = ["bunching", "junk_columns"]
