WIDGETS: list[str] = []
