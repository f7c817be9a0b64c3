// Draws the map's marks on a canvas. A filled disc is a town, an open one a region, and an open square a country.
function badgePainter(iconPaths, colour) {
  const icons = Object.fromEntries(Object.entries(iconPaths).map(([name, path]) => [name, new Path2D(path)]));
  const [paper, ink] = [colour("--paper"), colour("--ink")];

  function outline(context, x, y, radius, level) {
    context.beginPath();
    if (level === "country") context.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, 3);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  function single(context, { x, y, radius, ring, level, style }) {
    const isTown = level === "town";
    context.save();
    context.strokeStyle = style.colour;
    if (ring) { outline(context, x, y, radius + ring, level); context.lineWidth = 1; context.stroke(); }
    outline(context, x, y, radius, level);
    context.fillStyle = isTown ? style.colour : paper;
    context.fill();
    context.strokeStyle = isTown ? "#fff" : style.colour;
    context.lineWidth = isTown ? 1 : 2;
    if (level === "region") context.setLineDash([4, 2]);
    context.stroke();
    context.translate(x - radius * 0.72, y - radius * 0.72);
    context.scale(radius * 0.06, radius * 0.06);
    context.fillStyle = isTown ? "#fff" : style.colour;
    if (style.icon) context.fill(icons[style.icon]);
    context.restore();
  }

  // Its rim shows the shares of its members' colours.
  function cluster(context, { x, y, radius, members }) {
    const shares = {};
    for (const { style } of members) shares[style.colour] = (shares[style.colour] ?? 0) + 1 / members.length;
    const level = members.every((one) => one.level === "country") ? "country" : "town";
    const rim = context.createConicGradient(-Math.PI / 2, x, y);
    let turned = 0;
    for (const [shade, share] of Object.entries(shares)) {
      rim.addColorStop(Math.min(1, turned), shade);
      rim.addColorStop(Math.min(1, (turned += share)), shade);
    }
    outline(context, x, y, radius, level);
    Object.assign(context, { fillStyle: paper, strokeStyle: rim, lineWidth: 4 });
    context.fill();
    context.stroke();
    Object.assign(context, { fillStyle: ink, font: "600 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    context.fillText(members.length, x, y + 1);
  }

  function line(context, from, to) {
    Object.assign(context, { strokeStyle: colour("--muted"), lineWidth: 0.7 });
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  }

  function halo(context, { x, y, radius }) {
    outline(context, x, y, radius + 4, "town");
    Object.assign(context, { strokeStyle: ink, lineWidth: 2 });
    context.stroke();
  }
  return { single, cluster, line, halo };
}
