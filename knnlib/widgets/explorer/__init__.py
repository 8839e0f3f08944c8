"""The Explorer: scenes (its data), panels (its picture), editing (pointer and keys), app (its controls)."""
