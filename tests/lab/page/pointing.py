"""Finding a cell on the screen by the name that the page shows for what is under the pointer."""

FIND_PLACE = """(canvas, name) => {
  const box = canvas.getBoundingClientRect(), readout = canvas.getRootNode().querySelector("#pointer");
  const isAt = (clientX, clientY) => {
    canvas.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY}));
    return `${readout.textContent} `.startsWith(`${name} `);
  };
  for (const step of [40, 20, 10, 5])
    for (let y = Math.ceil(box.top); y < box.bottom; y += step)
      for (let x = Math.ceil(box.left); x < box.right; x += step) {
        if (!isAt(x, y)) continue;
        while (x - 1 >= box.left && isAt(x - 1, y)) x--;
        while (y - 1 >= box.top && isAt(x, y - 1)) y--;
        return [x + 3, y + 3];
      }
}"""
"""It returns a point just inside the cell's top left corner. Each try costs a layout, so coarse grids come first."""
