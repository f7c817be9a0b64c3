// Draws `data` on the folium map. Text from articles only ever goes in through textContent.
function showPoints(map, shapes, data) {
  document.documentElement.className = data.dark ? "dark" : "";
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

  const ground = L.canvas({ pane: "tilePane" });
  const outline = { renderer: ground, interactive: false, color: colour("--border"), weight: 0.8 };
  for (const ring of shapes.countries) L.polygon(ring, { ...outline, fillColor: colour("--land"), fillOpacity: 1 }).addTo(map);
  for (const ring of shapes.states) L.polyline(ring, { ...outline, weight: 0.4 }).addTo(map);
  map.attributionControl.setPrefix("Leaflet").addAttribution("Natural Earth, US Census Bureau, GeoNames (CC BY 4.0)");

  const icons = Object.fromEntries(Object.entries(shapes.icons).map(([name, path]) => [name, new Path2D(path)]));
  function drawBadge(context, x, y, radius, style, ring) {
    const circle = (size) => { context.beginPath(); context.arc(x, y, size, 0, 2 * Math.PI); };
    context.save();
    context.globalAlpha = 1;
    context.fillStyle = context.strokeStyle = style.colour;
    if (ring) { circle(radius + ring); context.lineWidth = 1.2; context.stroke(); }
    circle(radius);
    context.fill();
    context.strokeStyle = context.fillStyle = "#fff";
    context.lineWidth = 1;
    context.stroke();
    context.translate(x - radius * 0.72, y - radius * 0.72);
    context.scale(radius * 0.06, radius * 0.06);
    context.fill(icons[style.icon]);
    context.restore();
  }
  // One canvas for all the marks: thousands of elements would take seconds.
  const Badge = L.CircleMarker.extend({
    _updatePath() {
      const { style, ring } = this.options;
      if (this._renderer._drawing && !this._empty()) drawBadge(this._renderer._ctx, this._point.x, this._point.y, this._radius, style, ring);
    },
  });
  const renderer = L.canvas();
  const crowds = {};
  const marks = data.points.map((point) => {
    // Events of one town spiral out from its centre, so that zooming in parts them.
    const nth = (crowds[[point.lat, point.lon]] = (crowds[[point.lat, point.lon]] ?? -1) + 1);
    point.lat += 0.012 * Math.sqrt(nth) * Math.sin(2.4 * nth);
    point.lon += 0.015 * Math.sqrt(nth) * Math.cos(2.4 * nth);
    const ring = point.casualties ? Math.min(26, 2 + 1.3 * Math.sqrt(point.casualties)) : 0;
    const radius = Math.min(18, 6.5 + 1.5 * Math.log2(point.coverage));
    return new Badge([point.lat, point.lon], { renderer, radius, ring, weight: 2 * ring + 2, style: data.types[point.type], point });
  });
  const shown = L.featureGroup().addTo(map);

  function describe(point) {
    const box = document.createElement("div");
    add(box, "b", { textContent: point.title });
    add(box, "div", { textContent: point.summary });
    if (point.url && !data.embedded) add(box, "a", { textContent: "Read the article", href: point.url, rel: "noreferrer" });
    L.popup({ autoPan: true }).setLatLng([point.lat, point.lon]).setContent(box).openOn(map);
  }
  shown.on("click", ({ layer }) => {
    describe(layer.options.point);
    location.hash = layer.options.point.position; // How the window learns of the click.
  });
  window.focusOn = (position) => {
    const point = data.points.find((one) => one.position === position);
    if (point) describe(point); else map.closePopup();
  };

  const legend = Object.assign(document.createElement("details"), { className: "panel", open: Object.keys(data.types).length <= 6 });
  const heading = add(legend, "summary", {});
  const days = data.points.map((point) => point.day).filter(Boolean).sort();
  const dayInput = (text, value) => add(add(legend, "label", { textContent: text, hidden: !value }), "input", { type: "date", value });
  const [from, to] = days.length ? [dayInput("From", days[0]), dayInput("To", days.at(-1))] : [];
  const boxes = {};
  for (const [type, style] of Object.entries(data.types)) {
    const row = add(legend, "label", {});
    boxes[type] = add(row, "input", { type: "checkbox", checked: true });
    drawBadge(add(row, "canvas", { width: 40, height: 40, style: "width: 20px" }).getContext("2d"), 20, 20, 19, style, 0);
    add(row, "span", { textContent: `${type} (${style.count})` });
  }
  add(legend, "p", { textContent: days.length ? "Size: coverage. Ring: casualties." : "Size: coverage." });
  function filter() {
    const inTime = (day) => !day || ((!from.value || day >= from.value) && (!to.value || day <= to.value));
    const kept = marks.filter(({ options: { point } }) => boxes[point.type].checked && inTime(point.day));
    shown.clearLayers();
    kept.reverse().forEach((mark) => shown.addLayer(mark)); // The best come first, and belong on top.
    heading.textContent = `Legend and filters: ${kept.length} of ${marks.length} shown`;
  }
  legend.addEventListener("change", filter);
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
      taken.push(at);
      const html = Object.assign(document.createElement("span"), { textContent: `· ${name}` });
      const icon = L.divIcon({ className: "town", html, iconAnchor: [2, 8] });
      labels.addLayer(L.marker([lat, lon], { icon, interactive: false, keyboard: false, pane: "tilePane", zIndexOffset: 1000 }));
    }
  }
  map.on("moveend", labelTowns);
  if (data.bounds) map.fitBounds(data.bounds, { padding: [30, 30], maxZoom: 7, animate: false });
  filter();
  labelTowns();
}
