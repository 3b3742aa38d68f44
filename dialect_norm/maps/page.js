// Tooltips, zooming and picking a variant out, for the figure that holds this script.
(figure => {
  const svg = figure.querySelector("svg");
  const frame = svg.querySelector(".dn-frame");
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const origin = group => {
    const { e, f } = group.transform.baseVal[0].matrix;
    return { group, x: e, y: f };
  };

  const tip = add(figure, "div", { className: "dn-tip", hidden: true });
  for (const title of svg.querySelectorAll("title")) {
    title.parentNode.setAttribute("aria-label", title.textContent);
    title.remove();
  }
  const showTip = event => {
    const owner = event.target.closest("g[aria-label]");
    tip.hidden = !owner;
    if (!owner) return;
    tip.textContent = owner.getAttribute("aria-label");
    const box = figure.getBoundingClientRect();
    const beside = (at, size, room) => `${Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14)}px`;
    tip.style.left = beside(event.clientX - box.left, tip.offsetWidth, box.width);
    tip.style.top = beside(event.clientY - box.top, tip.offsetHeight, box.height);
  };
  svg.addEventListener("pointermove", showTip);
  svg.addEventListener("click", showTip);
  svg.addEventListener("pointerleave", () => (tip.hidden = true));

  let picked = null;
  for (const entry of svg.querySelectorAll("[data-picks]")) {
    const pick = () => {
      picked = picked === entry.dataset.picks ? null : entry.dataset.picks;
      for (const shape of svg.querySelectorAll(".dn-frame [data-key], [data-picks]"))
        shape.classList.toggle("dn-dim", picked !== null && (shape.dataset.picks ?? shape.dataset.key) !== picked);
    };
    entry.setAttribute("tabindex", 0);
    entry.setAttribute("role", "button");
    entry.addEventListener("click", pick);
    entry.addEventListener("keydown", event => event.key === "Enter" && pick());
  }

  // Markers keep their size, so zooming parts them.
  const markers = [...svg.querySelectorAll(".dn-markers > g")].map(origin);
  const [width, height] = ["width", "height"].map(side => +frame.firstElementChild.getAttribute(side));
  let view = { x: 0, y: 0, scale: 1 };
  const show = (x, y, scale) => {
    const within = (shift, side) => Math.min(0, Math.max(side * (1 - scale), shift));
    view = { x: within(x, width), y: within(y, height), scale };
    svg.querySelector(".dn-world").setAttribute("transform", `translate(${view.x} ${view.y}) scale(${scale})`);
    for (const marker of markers)
      marker.group.setAttribute("transform", `translate(${view.x + marker.x * scale} ${view.y + marker.y * scale})`);
    figure.classList.toggle("dn-zoomed", scale > 1);
  };
  const zoom = (factor, at = { x: width / 2, y: height / 2 }) => {
    const scale = Math.min(16, Math.max(1, view.scale * factor));
    const ratio = scale / view.scale;
    show(at.x - (at.x - view.x) * ratio, at.y - (at.y - view.y) * ratio, scale);
  };
  const pointer = event =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(frame.getScreenCTM().inverse());

  const buttons = add(figure, "div", { className: "dn-zoom" });
  buttons.style.left = `${(100 * origin(frame).x) / svg.viewBox.baseVal.width}%`;
  buttons.style.top = `${(100 * origin(frame).y) / svg.viewBox.baseVal.height}%`;
  add(buttons, "button", { type: "button", textContent: "+", title: "Zoom in", onclick: () => zoom(2) });
  add(buttons, "button", { type: "button", textContent: "−", title: "Zoom out", onclick: () => zoom(0.5) });
  frame.addEventListener("dblclick", event => zoom(2, pointer(event)));
  frame.addEventListener("wheel", event => {
    if (!event.ctrlKey && !event.metaKey) return; // The plain wheel scrolls the page.
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.25 : 0.8, pointer(event));
  }, { passive: false });
  let held = null;
  frame.addEventListener("pointerdown", event => (held = pointer(event)));
  svg.addEventListener("pointermove", event => {
    if (!event.buttons) held = null;
    if (!held) return;
    const now = pointer(event);
    show(view.x + now.x - held.x, view.y + now.y - held.y, view.scale);
    held = now;
  });
})(document.currentScript.closest("figure"));
