// Plotly makes one SVG element for each stroke of a line with gaps, which takes a second for a large tree.
// So it is given one stand-in stroke, to place and style, and that element then gets the whole path.

const FEWEST_BULK_POINTS = 150;

function bulkStrokes(trace) {
  if (trace.mode !== "lines" || !trace.x.bdata) return null;
  const [x, y] = [trace.x, trace.y].map(({ dtype, bdata }) => new (dtype === "f4" ? Float32Array : Float64Array)(unpackedBytes(bdata)));
  return x.length >= FEWEST_BULK_POINTS && x.some(Number.isNaN) ? { x, y } : null;
}

function standIn(trace, { xaxis, yaxis }) {
  const across = ({ type, range }) => range.map((end) => (type === "log" ? 10 ** end : end));
  return { ...trace, x: across(xaxis), y: across(yaxis) };
}

function drawStrokes(group, { x, y }, { xaxis, yaxis }) {
  let path = "";
  for (let i = 0; i < x.length; i++) {
    if (!Number.isNaN(x[i])) path += `${i && !Number.isNaN(x[i - 1]) ? "L" : "M"}${xaxis.c2p(x[i])} ${yaxis.c2p(y[i])}`;
  }
  for (const element of group.querySelectorAll(".js-line, .js-fill")) element.setAttribute("d", path);
}
