WIDGETS = ["tree_search"]
