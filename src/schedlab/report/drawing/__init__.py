"""Charts as plain marks, written as SVG that fits any width and as PDF."""
