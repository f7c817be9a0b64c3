// Sets up the folium map. Text from articles only ever goes in through textContent.
// The window calls setMarkers, keep and focusOn later, and has its own filters. An exported page gets its points at once.
function startMap(map, shapes, data) {
  document.documentElement.className = data.dark ? "dark" : "";
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

  const ground = L.canvas({ pane: "tilePane" });
  const outline = { renderer: ground, interactive: false, color: colour("--border"), weight: 0.8 };
  for (const ring of shapes.countries) L.polygon(ring, { ...outline, fillColor: colour("--land"), fillOpacity: 1 }).addTo(map);
  for (const ring of shapes.states) L.polyline(ring, { ...outline, weight: 0.4 }).addTo(map);
  map.attributionControl.setPrefix("Leaflet").addAttribution("Natural Earth, US Census Bureau, GeoNames (CC BY 4.0)");

  // One canvas for all the marks: thousands of elements would take seconds.
  const canvas = add(map.getPanes().overlayPane, "canvas", { className: "marks" }), paint = badgePainter(shapes.icons, colour);
  let byPosition = new Map(), points = [], kept = [], marks = [], opened, current, clicks = 0;
  function draw() {
    const size = map.getSize(), scale = 256 * 2 ** map.getZoom(), corner = map.getPixelBounds().min;
    const pixelOf = ({ east, south }) => ({ x: east * scale - corner.x, y: south * scale - corner.y });
    const inSight = ({ x, y }) => x > -200 && y > -200 && x < size.x + 200 && y < size.y + 200;
    marks = layOut(clustersOf(kept.filter((point) => inSight(pixelOf(point))), pixelOf), map.getZoom(), opened);
    labelTowns();
    repaint();
  }
  function repaint() {
    const size = map.getSize();
    Object.assign(canvas, { width: size.x * devicePixelRatio, height: size.y * devicePixelRatio, hidden: false });
    canvas.style.width = `${size.x}px`;
    L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const mark of marks) if (mark.hub) paint.line(context, mark.hub, mark);
    for (const mark of marks) (mark.members.length > 1 ? paint.cluster : paint.single)(context, mark);
    for (const mark of marks) if (mark.members.includes(current)) paint.halo(context, mark);
  }
  map.on("moveend resize", draw).on("zoomstart", () => { canvas.hidden = true; opened = undefined; map.closePopup(); });
  window.drawnMarks = () => marks;

  function describe(point, { title, summary, url }) {
    const box = document.createElement("div"), mark = marks.find((one) => one.members.includes(point));
    add(box, "b", { textContent: title });
    add(box, "div", { textContent: summary });
    if (url) add(box, "a", { textContent: "Read the article", href: url, rel: "noreferrer" });
    const where = mark ? map.containerPointToLatLng([mark.x, mark.y]) : [point.lat, point.lon];
    L.popup({ autoPan: !data.embedded, offset: [0, -4] }).setLatLng(where).setContent(box).openOn(map);
  }
  function frame(box) {
    // Redrawing the land is the slowest step, so a view that suits the points stays.
    const zoom = Math.min(7, map.getBoundsZoom(box, false, L.point(80, 80)));
    if (Math.abs(zoom - map.getZoom()) <= 0.5 && map.getBounds().contains(box)) draw();
    else map.fitBounds(box, { padding: [40, 40], maxZoom: 7, animate: false }); // That draws too.
  }
  const markAt = ({ containerPoint: at }) => marks.findLast((mark) => Math.hypot(mark.x - at.x, mark.y - at.y) <= mark.radius + 2);
  map.on("mousemove", (event) => { map.getContainer().style.cursor = markAt(event) ? "pointer" : ""; });
  map.on("click", (event) => {
    const mark = markAt(event), [point] = mark?.members ?? [];
    if (!mark) opened = undefined;
    else if (mark.members.length === 1) current = point;
    else if (mark.hub) kept = [...mark.members, ...kept.filter((one) => !mark.members.includes(one))]; // The next of very many.
    else if (atOnePoint(mark.members) || map.getZoom() >= map.getMaxZoom()) opened = point;
    else return map.fitBounds(mark.members.map((one) => [one.lat, one.lon]), { padding: [60, 60], maxZoom: map.getZoom() + 4, animate: false });
    draw();
    if (mark?.members.length !== 1) return;
    if (data.embedded) location.hash = `${point.position}-${++clicks}`; // How the window learns of the click.
    else describe(point, point);
  });
  window.focusOn = (position, text) => {
    current = byPosition.get(position);
    map.closePopup();
    repaint();
    if (current && text) describe(current, text);
  };

  const legend = Object.assign(document.createElement("details"), { className: "panel", open: !data.embedded });
  const heading = add(legend, "summary", {}), filters = add(legend, "div", {}), types = add(legend, "div", { className: "types" });
  function addKey(row, text, level, style) {
    paint.single(add(row, "canvas", { width: 40, height: 40, style: "width: 20px" }).getContext("2d"), { x: 20, y: 20, radius: 18, level, style });
    add(row, "span", { textContent: text });
  }
  const levels = add(legend, "label", {});
  for (const level of ["town", "region", "country"]) addKey(levels, level, level, { colour: colour("--muted") });
  add(legend, "p", { textContent: "Size: coverage. Ring: casualties. Click a number to part its marks." });
  let from, to, boxes = new Map();
  if (data.period) {
    [from, to] = ["From", "To"].map((text, at) => add(add(filters, "label", { textContent: text }), "input", { type: "date", value: data.period[at] }));
    add(filters, "button", { textContent: "All days", onclick() { from.value = to.value = ""; filter(); } });
  }
  function filter(refit) {
    const inTime = (day) => !day || ((!from?.value || day >= from.value) && (!to?.value || day <= to.value));
    kept = points.filter((point) => boxes.get(point.type)?.checked !== false && inTime(point.day));
    heading.textContent = data.embedded ? `Legend: ${kept.length} shown` : `Legend and filters: ${kept.length} of ${points.length} shown`;
    if (refit && kept.length) frame(L.latLngBounds(boundsOf(kept)));
    else draw();
  }
  legend.addEventListener("change", () => filter());
  L.DomEvent.disableClickPropagation(legend).disableScrollPropagation(legend);
  Object.assign(L.control({ position: "bottomleft" }), { onAdd: () => legend }).addTo(map);

  const labels = L.layerGroup().addTo(map);
  function labelTowns() {
    const bounds = map.getBounds(), taken = [];
    labels.clearLayers();
    for (const [name, lat, lon] of data.towns) {
      if (taken.length >= 45) break;
      if (!bounds.contains([lat, lon])) continue;
      const at = map.latLngToContainerPoint([lat, lon]);
      if (taken.some((other) => Math.abs(other.x - at.x) < 90 && Math.abs(other.y - at.y) < 36)) continue;
      const mark = marks.find((one) => Math.hypot(one.x - at.x, one.y - at.y) < one.radius + 4);
      const hides = (one) => one !== mark && Math.abs(one.y - at.y) < one.radius + 6 && one.x > at.x - one.radius && one.x < at.x + 7 * name.length + 30;
      if (marks.some(hides)) continue;
      taken.push(at);
      const html = Object.assign(document.createElement("span"), { textContent: mark ? name : `· ${name}` });
      const icon = L.divIcon({ className: "town", html, iconAnchor: [mark ? at.x - mark.x - mark.radius - 4 : 2, 8] });
      labels.addLayer(L.marker([lat, lon], { icon, interactive: false, keyboard: false, pane: "tilePane", zIndexOffset: 1000 }));
    }
  }

  window.setMarkers = (given) => {
    const styles = new Map(given.styles);
    byPosition = new Map(given.markers.map(([position, lat, lon, level, type, coverage, casualties], at) => {
      const { x, y } = map.project([lat, lon], 0), style = styles.get(type);
      return [position, { position, lat, lon, level, type, coverage, casualties, style, east: x / 256, south: y / 256, ...given.texts[at] }];
    }));
  };
  // Shows only the markers at these positions, the first on top.
  window.keep = (positions, refit) => {
    points = positions.map((position) => byPosition.get(position));
    const counts = new Map();
    for (const { type, style } of points) counts.set(type, { style, count: (counts.get(type)?.count ?? 0) + 1 });
    types.replaceChildren();
    for (const [type, { style, count }] of [...counts].sort((one, other) => other[1].count - one[1].count)) {
      const row = add(types, "label", {});
      if (!data.embedded) boxes.set(type, add(row, "input", { type: "checkbox", checked: true }));
      addKey(row, `${type} (${count})`, "town", style);
    }
    opened = current = undefined;
    map.closePopup();
    filter(refit);
  };
  setMarkers(data.points);
  keep([...byPosition.keys()], true);
}

// Where nearly all the points are, so that a few strays do not shrink the rest.
function boundsOf(points) {
  const trim = points.length > 50 ? Math.floor(0.02 * points.length) : 0;
  const [lats, lons] = ["lat", "lon"].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  return [trim, points.length - 1 - trim].map((at) => [lats[at], lons[at]]);
}
