// Decides where marks go, in pixels: near ones form a cluster, and those at one point spread out around it.
const CLUSTER_PIXELS = 38, SPREAD_PIXELS = 24, MOST_SPREAD = 200, MOST_SPREAD_UNASKED = 8, SPREADING_ZOOM = 5;

// Each point joins the first cluster within reach. The grid keeps that quick for tens of thousands.
function clustersOf(points, pixelOf) {
  const grid = new Map(), clusters = [];
  for (const point of points) {
    const { x, y } = pixelOf(point), column = Math.floor(x / CLUSTER_PIXELS), row = Math.floor(y / CLUSTER_PIXELS);
    let near;
    for (let cell = 0; cell < 9 && !near; cell++) {
      const neighbours = grid.get((column + (cell % 3) - 1) * 4096 + row + Math.floor(cell / 3) - 1);
      near = neighbours?.find((other) => Math.hypot(other.x - x, other.y - y) < CLUSTER_PIXELS);
    }
    if (near) { near.members.push(point); continue; }
    const key = column * 4096 + row, cluster = { x, y, members: [point] };
    grid.set(key, [...(grid.get(key) ?? []), cluster]);
    clusters.push(cluster);
  }
  return clusters;
}

const atOnePoint = (members) => members.every((one) => one.lat === members[0].lat && one.lon === members[0].lon);

// A ring for a few, and a sunflower's spiral for more. Of very many, the last mark holds the rest.
function spread({ x, y, members }) {
  const groups = members.slice(0, MOST_SPREAD).map((one) => [one]), isRing = members.length <= MOST_SPREAD_UNASKED;
  if (members.length > MOST_SPREAD) groups.push(members.slice(MOST_SPREAD));
  return groups.map((group, at) => {
    const angle = isRing ? (2 * Math.PI * at) / groups.length : 2.39996 * at;
    const reach = SPREAD_PIXELS * (isRing ? Math.max(0.7, groups.length / 5.5) : 0.62 * Math.sqrt(at + 1.5));
    return { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle), members: group, hub: { x, y } };
  });
}

// The cluster that has the point `opened` is spread, whatever its size, and goes on top.
function layOut(clusters, zoom, opened) {
  const marks = [], onTop = [];
  for (const cluster of clusters) {
    const { members } = cluster;
    if (members.length === 1) marks.push(cluster);
    else if (members.includes(opened)) onTop.push(...spread(cluster));
    else if (zoom >= SPREADING_ZOOM && members.length <= MOST_SPREAD_UNASKED && atOnePoint(members)) marks.push(...spread(cluster));
    else marks.push(cluster);
  }
  return [...marks.reverse(), ...onTop].map((mark) => { // The best come first, and belong on top.
    if (mark.members.length > 1) return { ...mark, radius: 10 + 3.5 * Math.log10(mark.members.length) };
    const [{ coverage, casualties, level, style }] = mark.members;
    const radius = mark.hub ? 10 : Math.min(16, 8 + 1.2 * Math.log2(coverage || 1));
    return { ...mark, level, style, radius, ring: casualties && !mark.hub ? Math.min(20, 2 + Math.sqrt(casualties)) : 0 };
  });
}
