WIDGETS = ["tree_limit", "tree_search"]
