// Zooming a map, and writing its names at one size, wherever there is room at this width and zoom.
dialectNorm.kinds.map = (figure, stage, told, { add, redrawn }) => {
  const SIZE = 11.5;
  const svg = stage.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  for (const title of svg.querySelectorAll("title")) {
    title.parentNode.setAttribute("aria-label", title.textContent);
    title.remove();
  }
  const markers = [...svg.querySelectorAll(".dn-markers > g")].map(group => {
    const { e, f } = group.transform.baseVal[0]?.matrix ?? { e: 0, f: 0 };
    return { group, x: e, y: f };
  });
  let view = { x: 0, y: 0, scale: 1 };
  let unit = 1; // pixels of the screen to one of the map

  const names = svg.querySelector(".dn-names");
  const ruler = document.createElement("canvas").getContext("2d");
  const put = (tag, attributes, textContent = "") => {
    const shape = Object.assign(document.createElementNS(svg.namespaceURI, tag), { textContent });
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    names.append(shape);
  };
  // As `place_names` does for a file, in pixels of the screen.
  const writeNames = radius => {
    names.replaceChildren();
    names.setAttribute("transform", `scale(${1 / unit})`);
    const onScreen = (x, y) => [(view.x + x * view.scale) * unit, (view.y + y * view.scale) * unit];
    const box = (x, y, across, down, cost) => ({ x, y, across, down, cost });
    const outside = ({ x, y, across, down }) =>
      x < across || y < down || x + across > width * unit || y + down > height * unit;
    const taken = markers
      .filter(({ group }) => group.dataset.place)
      .map(({ x, y }) => box(...onScreen(x, y), radius + 1, radius + 1, 1));
    const bottom = height * unit - 10;
    taken.push(box(20, 36, 16, 33, 100), box(45, bottom, 45, 12, 100), box(width * unit - 40, bottom, 40, 10, 100));
    const meet = (a, b) => Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
    const hides = own => taken.reduce((sum, other) => sum + other.cost * meet(own, other), 0);
    const written = new Set();
    for (const [text, east, south, listed] of told.names) {
      const [x, y] = onScreen(east, south);
      if (written.has(text) || outside(box(x, y, 0, 0)) || (told.crowded && !listed && view.scale < 2)) continue;
      ruler.font = `${listed ? "bold " : ""}${SIZE}px ${getComputedStyle(svg).fontFamily}`;
      const [across, down] = [ruler.measureText(text).width / 2 + 1, SIZE * 0.55];
      let best = { hidden: Infinity };
      for (const [dx, dy, away] of told.spots.slice(0, listed ? undefined : told.near)) {
        const along = length => [dx, dy].map((step, axis) => [x, y][axis] + (step * length) / Math.hypot(dx, dy));
        const end = along(radius + 3 + away);
        const own = box(end[0] + dx * across, end[1] + dy * down, across, down, 100);
        const dots = away ? [0.25, 0.5, 0.75, 1].map(part => box(...along(radius + 3 + part * away), 1, 1, 100)) : [];
        const hidden = [own, ...dots].reduce((sum, part) => sum + hides(part), 1000 * outside(own));
        if (hidden < best.hidden) best = { hidden, own, dots, line: away ? `M${along(radius)}L${end}` : "" };
        if (!hidden) break;
      }
      if (best.hidden && !listed) continue;
      written.add(text);
      taken.push(best.own, ...best.dots);
      if (listed) put("circle", { cx: x, cy: y, r: radius + 1, fill: "none", stroke: "#222", "stroke-width": 1.6 });
      if (best.line) put("path", { d: best.line, stroke: "#222" });
      const look = { class: "dn-name", "text-anchor": "middle", "font-weight": listed ? "bold" : "normal" };
      put("text", { x: best.own.x, y: best.own.y + SIZE * 0.35, ...look }, text);
    }
  };

  // Markers shrink with a narrow map, and grow no further than their own size, so zooming parts them.
  const show = (x, y, scale) => {
    const within = (shift, side) => Math.min(0, Math.max(side * (1 - scale), shift));
    view = { x: within(x, width), y: within(y, height), scale };
    const size = Math.min(scale, Math.max(1, 1 / unit));
    svg.querySelector(".dn-world").setAttribute("transform", `translate(${view.x} ${view.y}) scale(${scale})`);
    for (const { group, x, y } of markers)
      group.setAttribute("transform", `translate(${view.x + x * scale} ${view.y + y * scale}) scale(${size})`);
    figure.classList.toggle("dn-zoomed", scale > 1);
    figure.style.setProperty("--unit", unit);
    figure.style.setProperty("--marker", size * unit);
    writeNames(told.radius * size * unit);
    redrawn();
  };
  const zoom = (factor, at = { x: width / 2, y: height / 2 }) => {
    const scale = Math.min(16, Math.max(1, view.scale * factor));
    const ratio = scale / view.scale;
    show(at.x - (at.x - view.x) * ratio, at.y - (at.y - view.y) * ratio, scale);
  };
  const pointer = event => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());

  const buttons = add(stage, "div", { className: "dn-zoom" });
  add(buttons, "button", { type: "button", textContent: "+", title: "Zoom in", onclick: () => zoom(2) });
  add(buttons, "button", { type: "button", textContent: "−", title: "Zoom out", onclick: () => zoom(0.5) });
  svg.addEventListener("dblclick", event => zoom(2, pointer(event)));
  svg.addEventListener("wheel", event => {
    if (!event.ctrlKey && !event.metaKey) return; // The plain wheel scrolls the page.
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.25 : 0.8, pointer(event));
  }, { passive: false });
  let held = null;
  svg.addEventListener("pointerdown", event => (held = pointer(event)));
  svg.addEventListener("pointermove", event => {
    if (!event.buttons) held = null;
    if (!held || view.scale === 1) return;
    const now = pointer(event);
    show(view.x + now.x - held.x, view.y + now.y - held.y, view.scale);
    held = now;
  });

  return {
    marks: ".dn-markers > g[aria-label]",
    placeOf: mark => mark.dataset.place,
    fit: () => {
      unit = svg.getBoundingClientRect().width / width;
      zoom(1);
    },
    bring: mark => {
      const { x, y } = markers.find(({ group }) => group === mark);
      const [left, top] = [view.x + x * view.scale, view.y + y * view.scale];
      if (left < 0 || top < 0 || left > width || top > height)
        show(width / 2 - x * view.scale, height / 2 - y * view.scale, view.scale);
    },
    pick: key => {
      for (const shape of svg.querySelectorAll("[data-key]"))
        shape.classList.toggle("dn-dim", key !== null && shape.dataset.key !== key);
    },
  };
};
